"""An evaluation as tables, which the terminal and the HTML report both show."""

from typing import Any, NamedTuple

from corpusforge.dataset.figures import table
from corpusforge.steps.evaluate.scoring import TESTED

_HEADINGS = {
    "sari": "SARI",
    "sari_add": "add",
    "sari_keep": "keep",
    "sari_delete": "delete",
    "bleu": "BLEU",
    "bertscore": "BERTScore",
    "compression": "compression",
    "levenshtein": "Levenshtein",
    "copies": "copies",
    "splits": "splits",
    "lexical_complexity": "word rank",
    "fre": "FRE",
    "fkgl": "FKGL",
    "lix": "LIX",
}
_AGAINST_REFERENCES = ("sari", "sari_add", "sari_keep", "sari_delete", "bleu", "bertscore")
_BASELINES = {"reference": "reference, left out in turn"}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str | None]]


def labelled_scores(figures: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The systems, then the baselines in brackets."""
    baselines = figures["baselines"].items()
    return {**figures["systems"], **{f"({_BASELINES.get(n, n)})": each for n, each in baselines}}


def tables(figures: dict[str, Any]) -> list[Table]:
    scores = labelled_scores(figures)
    shown = [key for key in _HEADINGS if any(s.get(key) is not None for s in scores.values())]
    scored = [key for key in shown if key in _AGAINST_REFERENCES]
    described = [key for key in shown if key not in scored]
    tests: list[list[str | None]] = [
        [
            f"{name} - {each['test']['against']}",
            _HEADINGS[key],
            f"{test['difference']:+.{_digits(key)}f}",
            _span(key, test["interval"]),
            f"{test['p']:.3f}",
        ]
        for name, each in figures["systems"].items()
        for key in TESTED
        if (test := each["test"].get(key))
    ]
    return [
        Table(
            "Against the references",
            ["", "SARI", "95% interval", *(_HEADINGS[key] for key in scored[1:])],
            [
                [
                    name,
                    _figure("sari", each["sari"]),
                    _span("sari", each["intervals"]["sari"]),
                    *(_figure(key, each[key]) for key in scored[1:]),
                ]
                for name, each in scores.items()
            ],
        ),
        Table(
            "Against the source",
            ["", *(_HEADINGS[key] for key in described)],
            [[name, *(_figure(k, each[k]) for k in described)] for name, each in scores.items()],
        ),
        Table("Paired bootstrap", ["", "metric", "difference", "95% interval", "p"], tests),
    ]


def as_text(figures: dict[str, Any]) -> str:
    blocks = [table(rows, [title, *header[1:]]) for title, header, rows in tables(figures)]
    return "\n\n".join([*blocks, figures["signature"]])


def _figure(key: str, value: float | None) -> str | None:
    if value is None:
        return None
    return f"{value:.0%}" if key in ("copies", "splits") else f"{value:.{_digits(key)}f}"


def _span(key: str, ends: list[float] | None) -> str | None:
    return " to ".join(f"{end:.{_digits(key)}f}" for end in ends) if ends else None


def _digits(key: str) -> int:
    return 4 if key == "bertscore" else 2
