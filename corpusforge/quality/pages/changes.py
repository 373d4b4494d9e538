"""Pairs cut into runs of text, so that a page can mark which words changed."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from corpusforge.dataset.schemas import SIDES
from corpusforge.text.edits import edit_table
from corpusforge.text.languages import Language, by_language
from corpusforge.text.words import words


class Run(NamedTuple):
    """`kind` is that of an `Edit`. White space and punctuation between edits are `keep`."""

    kind: str
    text: str


class Marked(NamedTuple):
    """Each side's runs, which joined give its text exactly."""

    complex: list[Run]
    simple: list[Run]


def mark_changes(pairs: pl.DataFrame) -> list[Marked]:
    """One entry for each row of a frame with `complex`, `simple` and `language`."""
    texts = pairs.select(pl.col(SIDES).fill_null(""), "language")
    if texts.is_empty():
        return []
    split = by_language(texts, _words)
    edits = edit_table(split["complex"], split["simple"]).filter(pl.col("kind") != "keep")
    sides = []
    for side in SIDES:
        start, end = f"{side}_start", f"{side}_end"
        spans: list[list[tuple[int, int, str]]] = [[] for _ in range(texts.height)]
        for pair, *span in edits.sort(start).select("pair", start, end, "kind").iter_rows():
            spans[pair].append(tuple(span))
        rows = zip(texts[side], split[side].to_list(), spans, strict=True)
        sides.append([[run for run in _runs(*row) if run.text] for row in rows])
    return [Marked(*both) for both in zip(*sides, strict=True)]


def _words(texts: pl.DataFrame, language: Language) -> pl.DataFrame:
    return texts.select(words(pl.col(side), language) for side in SIDES)


def _runs(text: str, its_words: list[str], spans: list[tuple[int, int, str]]) -> Iterator[Run]:
    places, end = [], 0
    for word in its_words:
        start = text.index(word, end)
        places.append((start, end := start + len(word)))
    done = 0
    for first, after, kind in spans:
        if first < after:
            start, end = places[first][0], places[after - 1][1]
            yield Run("keep", text[done:start])
            yield Run(kind, text[start:end])
            done = end
    yield Run("keep", text[done:])
