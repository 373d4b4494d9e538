"""`report.html`: one self-contained page about a dataset or a release."""

from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import REJECTED, Shard
from corpusforge.dataset.staging import write_atomically
from corpusforge.quality.funnel import funnel
from corpusforge.quality.pages import Histogram, histogram, mark_changes, render
from corpusforge.quality.statistics import describe
from corpusforge.text.languages import Language, by_language, language
from corpusforge.text.readability import has_formulas, with_readability
from corpusforge.text.words import word_count

PLOTTED_ROWS = 5_000
SHOWN_ROWS = 400
_REJECTED_PER_REASON = 25
_SHOWN_CHARACTERS = 2_000
_PLOTTED_LANGUAGES = 6
_SIZES = {
    "pairs": "Pairs",
    "complex_sentences": "Complex texts",
    "references_per_complex": "References each",
    "complex_words": "Words, complex",
    "simple_words": "Words, simple",
    "compression": "Compression",
    "sentences": "Sentences",
    "documents": "Documents",
    "words": "Words each",
    "damaged": "Damaged",
}
_TALLIES = ("operations", "splits", "origins", "labels", "sources")
_TAGS = ("reason", "split", "language", "label", "origin")
_CAPTIONS = ("id", "title", "complex_title", "score", "operations", "detail")


def write_report(dataset: Dataset, path: Path, statistics: dict[str, Any] | None = None) -> None:
    """`statistics` are those of `describe`, if the caller has them already."""
    statistics = statistics or describe(dataset.scan())
    release = dataset.manifest.release
    plotted = _sample(dataset.shards(), PLOTTED_ROWS)
    shown = _in_turns(plotted, "language").head(SHOWN_ROWS)
    rejected = _rejected_sample(dataset.shards(REJECTED))
    page = render(
        Path(__file__).with_name("report.html"),
        title=f"{release['about'].get('title', release['name'])} {release['version']}"
        if release
        else dataset.path.name,
        kind=dataset.kind,
        release=release,
        rows=dataset.rows,
        sizes={label: statistics[key] for key, label in _SIZES.items() if key in statistics},
        table=statistics_table(statistics),
        funnel=funnel(dataset.manifest.lineage),
        plots=_pair_plots(plotted) if dataset.kind == "pairs" else _text_plots(plotted, ("text",)),
        plotted=plotted.height,
        tallies={
            name: dict([*statistics[name].items()][:12])
            for name in _TALLIES
            if statistics.get(name)
        },
        samples=_samples(shown),
        rejected=_samples(rejected),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, page.encode())


def statistics_table(statistics: dict[str, Any]) -> list[list[Any]]:
    """A header, and then a row for each figure, with a column for each language."""
    languages = statistics["languages"]
    rows = [
        [label, *(each[key] for each in languages.values())]
        for key, label in _SIZES.items()
        if key in statistics
    ]
    for measure in ("fre", "fkgl", "lix"):
        for side in (*SIDES, "text"):
            values = [each["readability"].get(side, {}).get(measure) for each in languages.values()]
            if any(value is not None for value in values):
                rows.append([measure.upper() + ("" if side == "text" else f", {side}"), *values])
    return [["Language", *languages], *rows]


def _sample(shards: list[Shard], size: int) -> pl.DataFrame:
    """The rows with the lowest ids, which are hashes: a random sample, and the same every time."""
    found = shards[0].scan().clear().collect()
    for shard in shards:
        lowest = pl.concat([found, shard.read().bottom_k(size, by="id")]).bottom_k(size, by="id")
        found = pl.DataFrame(lowest.to_arrow())  # a copy, which lets go of the shard's strings
    return found.sort("id")


def _in_turns(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    return rows.sort(pl.int_range(pl.len()).over(column), maintain_order=True)


def _rejected_sample(shards: list[Shard]) -> pl.DataFrame:
    among_first = pl.int_range(pl.len()).over("reason") < _REJECTED_PER_REASON
    parts = [
        shard.read().sample(fraction=1, shuffle=True, seed=0).filter(among_first)
        for shard in shards
    ]
    if not parts:
        return pl.DataFrame()
    rows = pl.concat(parts).sample(fraction=1, shuffle=True, seed=0).filter(among_first)
    return _in_turns(rows, "reason").head(SHOWN_ROWS)


def _samples(rows: pl.DataFrame) -> list[dict[str, Any]]:
    """Rejected rows may be pairs, sentences, or records that never became either."""
    if rows.is_empty():
        return []
    names = [*SIDES, "text", *_TAGS, *_CAPTIONS]
    absent = {name: pl.lit(None, pl.String) for name in names if name not in rows}
    rows = rows.with_columns(**absent).select(names)
    rows = rows.with_columns(
        pl.col(*SIDES, "text", "detail").cast(pl.String).str.head(_SHOWN_CHARACTERS)
    )
    return [
        row
        | {
            "marked": marked if row["complex"] is not None else None,
            "tags": [*filter(None, map(row.get, _TAGS)), *(row["operations"] or [])],
        }
        for row, marked in zip(rows.to_dicts(), mark_changes(rows), strict=True)
    ]


def _pair_plots(pairs: pl.DataFrame) -> list[Histogram | None]:
    from rapidfuzz.distance import Indel

    texts = pairs.select(pl.col(SIDES).fill_null("").str.head(_SHOWN_CHARACTERS))
    similarity = pl.Series(
        [Indel.normalized_similarity(*pair) for pair in texts.rows()], dtype=pl.Float64
    )
    compression = pairs["simple"].str.len_chars() / pairs["complex"].str.len_chars()
    return [
        histogram("Score of the link", {"pairs": pairs["score"]}, (0, 1)),
        histogram("Compression (1 is the same length)", {"pairs": compression}, (0, 2)),
        histogram("Edit similarity (1 is a copy)", {"pairs": similarity}, (0, 1)),
        *_text_plots(pairs, SIDES),
    ]


def _text_plots(rows: pl.DataFrame, columns: tuple[str, ...]) -> list[Histogram | None]:
    """Length, and readability for each language by itself, since their scales differ."""

    def lengths(part: pl.DataFrame, profile: Language) -> pl.DataFrame:
        return part.select(word_count(pl.col(name), profile) for name in columns)

    plots = [histogram("Length in words", by_language(rows, lengths).to_dict())]
    codes = rows["language"].drop_nulls().value_counts()
    codes = codes.sort("count", "language", descending=[True, False])
    for profile in filter(has_formulas, map(language, codes["language"][:_PLOTTED_LANGUAGES])):
        own = rows.filter(pl.col("language") == profile.code)
        scores = {
            name: with_readability(own.select(name), name, profile)["fkgl"] for name in columns
        }
        plots.append(histogram(f"Readability, {profile.name} (FKGL; lower is easier)", scores))
    return plots
