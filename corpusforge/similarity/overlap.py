"""Texts as sparse TF-IDF vectors of their words, word pairs and character n-grams.

Everything is computed in bulk from one `Words`, so put both sides of a comparison in it:

    found = Words.of(pl.concat([complex, simple]), language)
    vectors = unit(tfidf(found.grams()))
    cosines = paired_dot(vectors, vectors, complex_rows, len(complex) + simple_rows)
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.words import words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Indices = NDArray[np.integer[Any]]
Floats = NDArray[np.float32]

_PAIRS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Words:
    """The folded words of some texts, as numbers. Its matrices have a row per text, of 0 and 1."""

    vocabulary: pl.Series
    ids: Indices  # every word of every text in order, as its place in the vocabulary
    lengths: Indices  # words in each text

    @classmethod
    def of(cls, texts: pl.Series, language: Language) -> Words:
        # Finding words and folding them is slow, so it is done once for each distinct piece.
        pieces = texts.fill_null("").str.split(" ")
        distinct, piece_ids = _numbered(pieces.explode())
        piece = fold(pl.col("piece"), language)
        found = distinct.to_frame("piece").select(words(piece, language)).to_series()
        vocabulary, word_ids = _numbered(found.explode().drop_nulls())
        sizes = found.list.len().to_numpy().astype(np.int64)
        counts = sizes[piece_ids]
        ids = word_ids[runs((np.cumsum(sizes) - sizes)[piece_ids], counts)]
        ends = np.cumsum(counts)[np.cumsum(pieces.list.len().to_numpy(), dtype=np.int64) - 1]
        return cls(vocabulary, ids, np.diff(ends, prepend=0))

    def words(self) -> csr_array:
        """Which words each text has. The columns follow `vocabulary`."""
        return _presence(self.ids, self.lengths, len(self.vocabulary))

    def stems(self, letters: int = 5) -> csr_array:
        """Which word beginnings each text has: a stemmer for any language that adds suffixes."""
        stems = self.vocabulary.str.head(letters).rank("dense").to_numpy().astype(np.int64) - 1
        return _presence(stems[self.ids], self.lengths, len(self.vocabulary))

    def bigrams(self) -> csr_array:
        """Which pairs of adjacent words each text has."""
        text = np.repeat(np.arange(len(self.lengths)), self.lengths)
        pairs = (self.ids[:-1] * len(self.vocabulary) + self.ids[1:])[text[:-1] == text[1:]]
        distinct, columns = np.unique(pairs, return_inverse=True)
        return _presence(columns, np.maximum(self.lengths - 1, 0), len(distinct))

    def grams(self, size: int = 3) -> csr_array:
        """Which runs of `size` characters each text has, within words and counting their edges."""
        found = self.words() @ self._spellings(size)
        found.data[:] = 1
        return found

    def _spellings(self, size: int) -> csr_array:
        """The n-grams of each word of the vocabulary, which is far smaller than the text."""
        padded = (" " + self.vocabulary + " ").str.pad_end(size)
        lengths = padded.str.len_chars().to_numpy().astype(np.int64)
        letters = np.frombuffer("".join(padded).encode("utf-32-le"), dtype=np.uint32)
        counts = lengths - size + 1
        starts = runs(np.cumsum(lengths) - lengths, counts)
        hashes = np.zeros(len(starts), dtype=np.uint64)
        for offset in range(size):
            hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + letters[starts + offset]
        distinct, columns = np.unique(hashes, return_inverse=True)
        return _presence(columns, counts, len(distinct))


def tfidf(presence: csr_array, bounds: Indices | None = None) -> csr_array:
    """Weigh each term by how few texts have it.

    With `bounds`, rows `bounds[k]` to `bounds[k + 1]` are a collection of their own: a word that
    fills one document then counts for little there, however rare it is elsewhere.
    """
    weighted = presence.copy()
    holders = np.zeros(presence.shape[1], dtype=np.int64)
    for first, last in pairwise([0, presence.shape[0]] if bounds is None else bounds):
        span = slice(presence.indptr[first], presence.indptr[last])
        terms = presence.indices[span].astype(np.intp)
        np.add.at(holders, terms, 1)
        weighted.data[span] = np.log(np.float32(last - first + 1) / holders[terms].astype("f4"))
        holders[terms] = 0
    return weighted


def unit(vectors: csr_array) -> csr_array:
    """Rows scaled to length 1, so that dot products are cosines. Empty rows stay empty."""
    scaled = vectors.copy()
    scaled.data **= 2
    norms = np.sqrt(row_sums(scaled))
    scaled.data = vectors.data / np.repeat(np.maximum(norms, 1e-9), np.diff(vectors.indptr))
    return scaled


def row_sums(vectors: csr_array) -> Floats:
    return np.asarray(vectors @ np.ones(vectors.shape[1], dtype=np.float32), dtype=np.float32)


def paired_dot(left: csr_array, right: csr_array, rows: Indices, columns: Indices) -> Floats:
    """The dot product of `left[rows[k]]` and `right[columns[k]]` for each k, in bounded memory."""
    products = np.empty(len(rows), dtype=np.float32)
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        products[part] = row_sums(left[rows[part]].multiply(right[columns[part]]))
    return products


def runs(starts: Indices, lengths: Indices) -> Indices:
    """`range(start, start + length)` for each start and length, end to end."""
    shifts: Indices = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return np.arange(len(shifts)) + shifts


def _numbered(values: pl.Series) -> tuple[pl.Series, Indices]:
    """The distinct values in order of appearance, and the place of each value among them."""
    distinct = values.unique(maintain_order=True)
    return distinct, values.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int64)


def _presence(columns: Indices, lengths: Indices, width: int) -> csr_array:
    from scipy.sparse import csr_array

    starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    ones = np.ones(len(columns), dtype=np.float32)
    matrix = csr_array((ones, columns.astype(np.int32), starts), shape=(len(lengths), width))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix
