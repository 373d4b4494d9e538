"""A report's figures as tables for the terminal."""

from collections.abc import Iterator

from corpusforge.dataset.figures import table
from corpusforge.steps.annotate.findings import Findings, is_short

_COMMENTS_SHOWN = 10


def as_text(figures: Findings) -> str:
    sections = (
        _people,
        _aspects,
        _conditions,
        _choices,
        _operations,
        _review,
        _correlations,
        _comments,
    )
    return "\n\n".join(block for section in sections for block in section(figures))


def _people(figures: Findings) -> Iterator[str]:
    if people := figures.get("people"):
        header = [name.replace("_", " ") for name in next(iter(people.values()))]
        yield table(([name, *each.values()] for name, each in people.items()), ["person", *header])


def _aspects(figures: Findings) -> Iterator[str]:
    if not (aspects := figures.get("aspects")):
        return
    keys = ("fleiss_kappa", "fleiss_kappa_two_bands", "krippendorff_alpha")
    rows = [
        [name, each["items"], *_mean(each), *(each[key] for key in keys)]
        for name, each in aspects.items()
    ]
    header = ["aspect", "texts", "ratings", "mean", "95% interval", "kappa", "two bands", "alpha"]
    low, high = figures["scale"]
    categories = "its points" if is_short((low, high)) else "five equal bands"
    notes = [
        f"The scale is {low:g} to {high:g}. Fleiss' kappa is over {categories}, then over its top "
        "two fifths against the rest.\nKrippendorff's alpha is for interval data."
    ]
    if any(0 < each["kappa_items"] < each["items"] for each in aspects.values()):
        notes.append(
            "Ratings are missing: kappa takes only texts with the usual number, so prefer alpha."
        )
    yield "\n".join([table(rows, header), *notes])


def _conditions(figures: Findings) -> Iterator[str]:
    def rows(conditions: Findings) -> Iterator[list[object]]:
        for name, each in conditions.items():
            for aspect, mean in each["aspects"].items():
                yield [name, aspect, *_mean(mean), each["median_seconds"]]

    header = ["condition", "aspect", "ratings", "mean", "95% interval", "median seconds"]
    if conditions := figures.get("conditions"):
        yield table(rows(conditions), header)
    if levels := figures.get("levels"):
        by_level = ([level, *row] for level, own in levels.items() for row in rows(own))
        yield table(by_level, ["reading level", *header])


def _choices(figures: Findings) -> Iterator[str]:
    if choices := figures.get("choices"):
        rows = ([pair, *_mean(each)] for pair, each in choices["head_to_head"].items())
        yield (
            f"{table(rows, ['chosen', 'trials', 'share', '95% interval'])}\n"
            f"Text A was chosen in {choices['first_text_chosen']:.0%} of trials. "
            f"{_agreement(choices)}"
        )


def _operations(figures: Findings) -> Iterator[str]:
    if operations := figures.get("operations"):
        headings = {"count": "count", "share": "share"}
        if figures["task"] == "label":
            headings |= {"fleiss_kappa": "kappa", "krippendorff_alpha": "alpha"}
        rows = ([name, *(each[key] for key in headings)] for name, each in operations.items())
        yield table(rows, ["operation", *headings.values()])


def _review(figures: Findings) -> Iterator[str]:
    if verdicts := figures.get("verdicts"):
        yield f"{table(verdicts.items(), ['verdict', 'count'])}\n{_agreement(figures['agreement'])}"
    if estimate := figures.get("estimated_precision"):
        yield (
            "Estimated precision: {precision:.1%} (95% interval {low:.1%} to {high:.1%}), from "
            "{reviewed:,} of {population:,} pairs.".format(**estimate)
        )


def _correlations(figures: Findings) -> Iterator[str]:
    aspects = figures.get("correlations", {})
    if metrics := dict.fromkeys(name for each in aspects.values() for name in each):
        rows = (
            [name, *(each[name]["spearman"] if name in each else None for each in aspects.values())]
            for name in metrics
        )
        yield table(rows, ["Spearman's correlation", *aspects])


def _comments(figures: Findings) -> Iterator[str]:
    if comments := figures.get("comments"):
        lines = [f"  {each['person']}: {each['comment']}" for each in comments[:_COMMENTS_SHOWN]]
        yield "\n".join([f"Comments ({len(comments):,}; --json has all, with their texts)", *lines])


def _mean(mean: Findings) -> list[object]:
    ends = mean["interval"]
    return [mean["ratings"], mean["mean"], ends and f"{ends[0]:.2f} to {ends[1]:.2f}"]


def _agreement(figures: Findings) -> str:
    kappa, alpha = figures["fleiss_kappa"], figures["krippendorff_alpha"]
    if alpha is None:
        return "Agreement needs items that several people answered, and answers that vary."
    return f"Fleiss' kappa: {table([[kappa]])}. Krippendorff's alpha: {alpha:.2f}."
