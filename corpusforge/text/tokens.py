"""The words of many texts as integers, so that each distinct word is examined only once."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.words import WORD, spaced_out


class Tokens:
    """The same words as `words` gives, for all of `texts` in a row.

    `forms` lists spellings as `word` and its folded `key`; a spelling may be listed twice. Each
    token has its index there in `form` and its text's index in `row`.
    """

    def __init__(self, texts: pl.Series, language: Language) -> None:
        self.language = language
        # Cutting at spaces is several times as fast as the word pattern, which then has to look
        # only at the distinct pieces.
        lists = pl.select(spaced_out(pl.lit(texts).fill_null(""), language).str.split(" "))
        pieces = lists.to_series().explode()
        piece, distinct = _number(pieces)
        found = distinct.str.extract_all(WORD)
        self.forms = pl.DataFrame({"word": found.explode().drop_nulls()}).with_columns(
            key=fold(pl.col("word"), language)
        )
        sizes = found.list.len().to_numpy().astype(np.int64)
        repeats = sizes[piece]
        shift = (np.cumsum(sizes) - sizes)[piece] - (np.cumsum(repeats) - repeats)
        self.form: NDArray[np.int64] = np.repeat(shift, repeats) + np.arange(repeats.sum())
        piece_row = np.repeat(np.arange(len(texts)), lists.to_series().list.len().to_numpy())
        self.row: NDArray[np.int64] = np.repeat(piece_row, repeats)
        self.lengths = np.bincount(self.row, minlength=len(texts))
        self.starts = np.cumsum(self.lengths) - self.lengths

    def each(self, value: pl.Expr) -> NDArray[Any]:
        """An expression over the columns of `forms`, for every token."""
        values: NDArray[Any] = self.forms.select(value).to_series().to_numpy()[self.form]
        return values

    def total(self, value: pl.Expr | NDArray[Any]) -> NDArray[np.int64]:
        """The sum over each text's tokens of a whole number or a flag."""
        values = self.each(value) if isinstance(value, pl.Expr) else value
        return self._reduce(np.add, values)

    def most(self, values: NDArray[Any]) -> NDArray[np.int64]:
        """The greatest of each text's values; 0 for a text without words."""
        return self._reduce(np.maximum, values)

    def in_order(self, values: NDArray[Any]) -> NDArray[np.int64]:
        """One value a token, each under 2**32, sorted within each text."""
        ordered: NDArray[np.int64] = np.sort(self.row << 32 | values) & 0xFFFFFFFF
        return ordered

    @cached_property
    def key_ids(self) -> NDArray[np.uint32]:
        """For each token, a number that it shares with those of the same key."""
        return _number(self.forms["key"])[0][self.form]

    def counts(self) -> pl.DataFrame:
        """How often each `key` occurs, as `count`."""
        seen = np.bincount(self.form, minlength=self.forms.height)
        counted = self.forms.select("key", count=pl.Series(seen, dtype=pl.Int64))
        return counted.group_by("key", maintain_order=True).sum()

    def _reduce(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[np.int64]:
        results = np.zeros(len(self.lengths), np.int64)
        filled = self.lengths > 0
        results[filled] = operation.reduceat(values, self.starts[filled], dtype=np.int64)
        return results


def _number(strings: pl.Series) -> tuple[NDArray[np.uint32], pl.Series]:
    """Each string's index among the distinct ones, and those."""
    coded = strings.cast(pl.Categorical(pl.Categories.random()))
    codes: NDArray[np.uint32] = coded.to_physical().to_numpy()
    example = np.zeros(int(codes.max(initial=0)) + 1 if len(codes) else 0, np.int64)
    example[codes] = np.arange(len(codes))
    return codes, strings.gather(example)
