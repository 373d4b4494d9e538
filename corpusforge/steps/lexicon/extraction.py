"""`forge lexicon`: count the edits that writers make again and again, and write them as a table."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import polars as pl

from corpusforge.dataset.commands import Job, product
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.progress import log
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.metrics.items import training_filter
from corpusforge.steps.lexicon.candidates import ENTRY, candidates, occurrences
from corpusforge.text import languages
from corpusforge.text.languages import Language
from corpusforge.text.lexicon import kind_of

_COLUMNS = ("complex", "simple", "kind", "count", "sentences", "share", "language")
_SHOWN = 10
_NOTHING_SEEN = pl.DataFrame(schema={"language": str, "complex_key": str, "seen": pl.UInt32})
# An edit must be usual (made this often where it could be) or be made in several sentences.
# Dropping or adding words, or changing function words, depends so much on context that it must
# be both.
_USUAL_SHARE = 0.3


@product
def lexicon(
    job: Job,
    dataset: Annotated[Dataset, Option("Pairs or a release.")],
    *,
    split: Annotated[str | None, Option("The split to read; by default, all but `test`.")] = None,
    language: Annotated[str | None, Option("Read only the pairs in this language.")] = None,
    min_count: Annotated[int, Option("Pairs in which an edit must be made.", min=1)] = 2,
    min_share: Annotated[
        float,
        Option("Of the pairs that hold a phrase, the share that must edit it so.", min=0, max=1),
    ] = 0.1,
    max_words: Annotated[int, Option("Words in the longest phrase.", min=1, max=12)] = 4,
) -> Figures:
    """Draw complex-to-simple words and phrases from pairs, as a .tsv, .csv or .xlsx table."""
    write = _writer(job.target)
    wanted = training_filter(dataset, split, language) & (pl.col("origin") != "generated")
    shards = dataset.shards()
    found = job.map("find edits", partial(_find, wanted, max_words), shards)
    if not found.counts["pairs"]:
        raise ForgeError(
            f"{dataset} has no pairs to learn from: those that are generated or in the test "
            "split are left out. To read the test split all the same, add --split test."
        )
    entries = _counted(found.scan()).filter(pl.col("count") >= min_count)
    phrases = entries.select("language", "complex_key").unique()
    seen = job.map("count phrases", partial(_count, wanted, phrases), shards)
    rows = _chosen(entries, seen.scan(), min_share, min_count)
    if rows.is_empty():
        log.warning("lexicon: no edit recurs, so the table is empty. Try --min-count 1.")
    write(rows.select(_COLUMNS).with_columns(pl.col("simple").replace("", None)))

    kinds = Counter(rows["kind"])
    words = rows.filter(~pl.any_horizontal(pl.col("^.*_key$").str.contains(" "))).height
    figures = {"pairs": found.counts["pairs"], "entries": len(rows), **kinds}
    figures |= {"single_words": words, "phrases": len(rows) - words}
    top = table(rows.select(_COLUMNS[:-1]).head(_SHOWN).rows(), _COLUMNS[:-1])
    return Figures(
        figures, f"{top}\n\n{table((k.replace('_', ' '), n) for k, n in figures.items())}"
    )


def _by_language(shard: Shard, wanted: pl.Expr) -> list[tuple[pl.DataFrame, Language]]:
    rows = shard.scan().filter(wanted).select(*SIDES, "complex_id", "language").collect()
    groups = rows.partition_by("language")
    return [(group, languages.language(group["language"][0])) for group in groups]


def _find(wanted: pl.Expr, longest: int, shard: Shard) -> Batch:
    groups = _by_language(shard, wanted)
    found = [candidates(pairs, language, longest) for pairs, language in groups]
    read = sum(len(pairs) for pairs, _ in groups)
    return Batch(pl.concat(found) if found else None, counts={"pairs": read})


def _count(wanted: pl.Expr, phrases: pl.DataFrame, shard: Shard) -> Batch:
    counts = [
        occurrences(pairs, language, own["complex_key"])
        for pairs, language in _by_language(shard, wanted)
        if len(own := phrases.filter(language=language.code))
    ]
    return Batch(pl.concat([_NOTHING_SEEN, *counts], how="diagonal"))


def _counted(found: pl.LazyFrame) -> pl.DataFrame:
    """Each entry in its commonest spelling, unless writers made the opposite edit as often."""
    entries = found.group_by(ENTRY).agg(
        pl.col(SIDES).mode().max(), count=pl.len(), sentences=pl.col("complex_id").n_unique()
    )
    opposite = entries.select(
        "language", complex_key="simple_key", simple_key="complex_key", undone="count"
    )
    both = entries.join(opposite, on=ENTRY, how="left")
    return both.filter(pl.col("count") > 2 * pl.col("undone").fill_null(0)).collect()


def _chosen(
    entries: pl.DataFrame, seen: pl.LazyFrame, min_share: float, min_count: int
) -> pl.DataFrame:
    totals = seen.group_by("language", "complex_key").agg(pl.col("seen").sum()).collect()
    entries = entries.join(totals, on=["language", "complex_key"])
    kinds, grammatical = [], []
    for code, complex_key, simple_key in entries.select(ENTRY).iter_rows():
        before, after = complex_key.split(), simple_key.split()
        kinds.append(kind_of(before, after))
        grammatical.append(languages.language(code).function_words.issuperset(before))
    entries = entries.with_columns(
        kind=pl.Series(kinds, dtype=pl.String),
        grammatical=pl.Series(grammatical, dtype=pl.Boolean),
        share=(pl.col("count") / pl.col("seen")).round(3),
    )
    contextual = pl.col("grammatical") | (pl.col("kind") != "substitution")
    usual, widespread = pl.col("share") >= _USUAL_SHARE, pl.col("sentences") >= min_count
    general = pl.when(contextual).then(usual & widespread).otherwise(usual | widespread)
    return entries.filter(pl.col("share") >= min_share, general).sort(
        "count", "share", *ENTRY, descending=[True, True, False, False, False]
    )


def _writer(path: Path) -> Callable[[pl.DataFrame], object]:
    """Every phrase starts with a letter, so no spreadsheet takes one for a formula."""
    match path.suffix.lower():
        case ".xlsx":
            return lambda rows: rows.write_excel(path, "Lexicon", autofit=True)
        case ".csv" | ".tsv" | ".txt" as suffix:
            # Without the byte-order mark, Excel misreads every letter outside ASCII.
            separator = "," if suffix == ".csv" else "\t"
            return lambda rows: rows.write_csv(
                path, separator=separator, include_bom=suffix == ".csv"
            )
    raise ForgeError(f"A lexicon is a table, so {path.name} must end in .tsv, .csv or .xlsx.")
