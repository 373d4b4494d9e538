"""The words of many texts as integers, so that each distinct word is examined only once."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.dataset.shards import Shard
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.words import WORD, spaced_out

StoredTokens = Mapping[str, Shard]

_ARRAYS = {"tokens": ["form"], "texts": ["starts", "lengths", "pieces_per_text"]}

# Once glibc has freed a block this large, it reuses the memory of smaller arrays instead of asking
# the system for each (see mallopt(3)). That spares a large `filter` many page faults.
np.empty(31 << 20, np.uint8)


class Tokens:
    """The same words as `words` gives, for all of `texts` in a row.

    `forms` lists each spelling once, as `word` and its folded `key`. Each token has its index
    there in `form`, and its text's index in `row`.
    """

    def __init__(self, texts: pl.Series, language: Language) -> None:
        self.language = language
        # Cutting at spaces is several times as fast as the word pattern, which then has to look
        # only at the distinct pieces.
        spaced = pl.select(spaced_out(pl.lit(texts).fill_null(""), language)).to_series()
        pieces = spaced.str.split(" ")
        self.pieces_per_text = pieces.list.len().to_numpy().astype(np.intp)
        self._piece, distinct = _number(pieces.explode())
        self._words_per_piece, found = _words_in(distinct)
        self._form_of_word, spellings = _number(found)
        self.forms = spellings.to_frame("word").with_columns(key=fold(pl.col("word"), language))

    def tables(self) -> dict[str, pl.DataFrame]:
        """What a stage stores for `restore`, which is faster than finding the words again."""
        tables = {f"{self.language.code}.forms": self.forms}
        for table, names in _ARRAYS.items():
            columns = {name: getattr(self, name).astype(np.uint32) for name in names}
            tables[f"{self.language.code}.{table}"] = pl.DataFrame(columns)
        return tables

    @classmethod
    def restore(cls, stored: StoredTokens, language: Language) -> Self:
        """The result can do everything but `counts`."""
        tokens = cls.__new__(cls)
        tokens.language = language
        tokens.forms = stored[f"{language.code}.forms"].read()
        for table in _ARRAYS:
            for column in stored[f"{language.code}.{table}"].read():
                setattr(tokens, column.name, column.to_numpy().astype(np.intp))
        return tokens

    @cached_property
    def form(self) -> NDArray[np.intp]:
        first = np.cumsum(self._words_per_piece) - self._words_per_piece
        word: NDArray[np.intp] = np.repeat(first.take(self._piece), self._sizes)
        # Few pieces hold several words, as "and/or" does. Each later one follows the first.
        several = np.flatnonzero(self._sizes > 1)
        later = self._sizes[several] - 1
        steps = np.arange(later.sum()) - np.repeat(np.cumsum(later) - later, later) + 1
        word[np.repeat(self._before[several], later) + steps] += steps
        return self._form_of_word.take(word)

    @cached_property
    def row(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """The index of each text's first token."""
        first_pieces: NDArray[np.intp] = np.cumsum(self.pieces_per_text) - self.pieces_per_text
        return self._before[first_pieces]

    @cached_property
    def lengths(self) -> NDArray[np.intp]:
        return np.diff(self.starts, append=self._before[-1])

    @cached_property
    def key_ids(self) -> NDArray[np.uint32]:
        """For each token, a number that it shares with those of the same key."""
        return _number(self.forms["key"])[0].astype(np.uint32).take(self.form)

    def each(self, value: pl.Expr | pl.Series) -> NDArray[Any]:
        """A value for each row of `forms`, spread over the tokens."""
        values: NDArray[Any] = self.forms.select(value).to_series().to_numpy().take(self.form)
        return values

    def total(self, value: pl.Expr | pl.Series | NDArray[Any]) -> NDArray[np.int64]:
        """The sum over each text's tokens of a whole number or a flag."""
        return self._reduce(np.add, value if isinstance(value, np.ndarray) else self.each(value))

    def most(self, value: pl.Expr) -> NDArray[np.int64]:
        """The greatest value among each text's tokens; 0 for a text without words."""
        return self._reduce(np.maximum, self.each(value))

    def in_order(self, values: NDArray[Any]) -> NDArray[np.int64]:
        """One value a token, each under 2**32, sorted within each text."""
        packed: NDArray[np.int64] = self.row << 32
        packed |= values
        packed.sort()
        packed &= 0xFFFFFFFF
        return packed

    def counts(self) -> pl.DataFrame:
        """How often each `key` occurs, as `count`."""
        seen = np.bincount(self._piece, minlength=len(self._words_per_piece))
        weights = np.repeat(seen, self._words_per_piece)
        count = pl.Series(np.bincount(self._form_of_word, weights).astype(np.int64))
        return self.forms.select("key", count=count).group_by("key", maintain_order=True).sum()

    @cached_property
    def _sizes(self) -> NDArray[np.intp]:
        """The number of words in each piece of each text."""
        return self._words_per_piece.take(self._piece)

    @cached_property
    def _before(self) -> NDArray[np.intp]:
        """The number of words before each piece, and then in all."""
        before = np.zeros(len(self._sizes) + 1, np.intp)
        np.cumsum(self._sizes, out=before[1:])
        return before

    def _reduce(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[np.int64]:
        results = np.zeros(len(self.lengths), np.int64)
        filled = self.lengths > 0
        results[filled] = operation.reduceat(values, self.starts[filled], dtype=np.int64)
        return results


def _words_in(pieces: pl.Series) -> tuple[NDArray[np.intp], pl.Series]:
    """How many words each piece holds, and all of them in order."""
    # Most pieces are one word once their punctuation is stripped, which is quicker to test for.
    bare = pieces.str.strip_chars(',.;:!?()"“”،۔')
    plain = bare.str.contains(r"^\p{L}[\p{L}\p{M}]*$")
    found = bare.filter(~plain).str.extract_all(WORD)
    is_plain = plain.to_numpy()
    sizes = np.ones(len(pieces), np.intp)
    sizes[~is_plain] = found.list.len().to_numpy()
    words = pl.concat([bare.filter(plain), found.explode().drop_nulls()])
    alone = np.repeat(is_plain, sizes)
    return sizes, words.gather(np.where(alone, alone.cumsum(), (~alone).cumsum() + plain.sum()) - 1)


def _number(strings: pl.Series) -> tuple[NDArray[np.intp], pl.Series]:
    """Each string's index among the distinct ones, and those, in order of first appearance.

    This is faster than a cast to `Categorical`: 64-bit hashes stand for the strings,
    and nearly all of them are settled by one look into a table.
    """
    hashed = strings.hash()
    first = hashed.arg_unique()
    hashes = hashed.to_numpy().view(np.int64)
    distinct = hashes[first.to_numpy()]
    mask = (4 << len(distinct).bit_length()) - 1
    slots = np.zeros(mask + 1, np.int32)
    # Backwards, so that a shared slot goes to the earlier string, which tends to be the commoner.
    slots[distinct[::-1] & mask] = np.arange(len(distinct))[::-1]
    numbers = slots.take(hashes & mask).astype(np.intp)
    displaced = np.flatnonzero(distinct.take(numbers) != hashes)
    order = np.argsort(distinct)
    numbers[displaced] = order[np.searchsorted(distinct[order], hashes[displaced])]
    return numbers, strings.gather(first)
