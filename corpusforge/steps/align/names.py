"""The keys on which documents pair by name, from the strictest to the loosest.

Keys are frames of `document` and `key`, made from one side's table of documents.
"""

from collections.abc import Iterator

import polars as pl

from corpusforge.text.keys import title_key
from corpusforge.text.languages import by_language

Keys = tuple[pl.DataFrame, pl.DataFrame]

_SUFFIX = r"(?i)(\.(txt|text|md|html?|xml|sgml|json|docx?|pdf|gz|bz2|xz|zst))+$"
_TOKEN = r"[\p{L}\p{M}\p{N}]+"
# A word that ends or opens this share of a side's file names marks the level, not the document.
_MARKER_SHARE = 0.3
_MOST_MARKERS = 3


def exact(documents: pl.DataFrame, column: str) -> pl.DataFrame:
    return documents.select("document", key=column)


def folded(documents: pl.DataFrame) -> pl.DataFrame:
    return by_language(
        documents,
        lambda rows, language: rows.select("document", key=title_key(pl.col("title"), language)),
    )


def redirected(documents: pl.DataFrame, redirects: pl.LazyFrame) -> pl.DataFrame:
    """Each document under every title that redirects to it."""
    if not redirects.collect_schema():
        return exact(documents, "title").clear()
    targets = documents.lazy().select(
        "document", "source", "language", target=title_key(pl.col("title"))
    )
    aliases = redirects.select("source", "title", target=title_key(pl.col("target")))
    return folded(aliases.join(targets, ["source", "target"]).collect(engine="streaming"))


def file_names(complex_: pl.DataFrame, simple: pl.DataFrame) -> Iterator[Keys]:
    """Paths and then base names, less the words that mark a level: `Amazon-adv`, `easy_Amazon`."""
    path = pl.col("doc_id").str.replace(_SUFFIX, "")
    for name in (path, _base_name(path)):
        words = [
            side.select("document", key=title_key(name).str.extract_all(_TOKEN))
            for side in (complex_, simple)
        ]
        for ends in ((), (-1,), (0,), (-1, 0)):
            yield _unmarked(words[0], ends), _unmarked(words[1], ends)


def look_up(listed: pl.Series, documents: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
    """The document that each `line` of a user's list names: by title, id, redirect or file."""
    code = documents["language"].mode().min() or "und"
    given = listed.to_frame("title").with_columns(language=pl.lit(code)).with_row_index("document")

    def base_names(named: pl.DataFrame, column: str) -> pl.DataFrame:
        return folded(named.with_columns(title=_base_name(pl.col(column))))

    ways = [
        (exact(given, "title"), exact(documents, "title")),
        (exact(given, "title"), exact(documents, "doc_id")),
        (folded(given), folded(documents)),
        (folded(given), aliases),
        (
            base_names(given.filter(pl.col("title").str.contains(_SUFFIX)), "title"),
            base_names(documents, "doc_id"),
        ),
    ]
    found = pl.concat(
        wanted.rename({"document": "line"}).join(keys, "key").sort("document")
        for wanted, keys in ways
    )
    first = found.unique("line", keep="first").sort("line")
    return first.select("line", pl.col("document").alias(listed.name))


def _base_name(path: pl.Expr) -> pl.Expr:
    return path.str.replace(_SUFFIX, "").str.replace(r"^.*[/\\]", "")


def _unmarked(names: pl.DataFrame, ends: tuple[int, ...]) -> pl.DataFrame:
    words = pl.col("key")
    for end in ends:
        for _ in range(_MOST_MARKERS):
            sharing = pl.len().over(words.list.get(end, null_on_oob=True))
            usual = sharing >= max(_MARKER_SHARE * len(names), min(len(names), 2))
            rest = words.list.slice(0, words.list.len() - 1) if end else words.list.slice(1)
            names = names.with_columns(
                key=pl.when(usual & (words.list.len() > 1)).then(rest).otherwise(words)
            )
    return names.with_columns(words.list.join(" "))
