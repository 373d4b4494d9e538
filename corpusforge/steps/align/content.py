"""Pairing documents by what they say, when their names differ.

A document is the TF-IDF vector of the stems in its opening sentences, the earliest weighing most.
FAISS shortlists neighbours on a hashed form of it, and the true cosines decide.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from xxhash import xxh32_intdigest

from corpusforge.similarity.overlap import Floats, Indices, paired_dot, unit
from corpusforge.similarity.search import nearest
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.words import words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

OPENING_SENTENCES = 60

_DIMENSIONS = 1024
_SHORTLIST = 8
_DOCUMENTS_AT_ONCE = 4096
_STEM_LETTERS = 6
# A text names its subject first: a stem there counts five times, and half that gain five words on.
_EARLY_GAIN, _EARLY_WORDS = 4, 5
# Cosines: enough where names agree, where most documents have a partner, and anywhere.
_LEAST_COSINE, _LIKELY_COSINE, _SURE_COSINE = 0.1, 0.2, 0.55
# A pair with less than this share of the usual pair's cosine is only on a related subject.
_OF_USUAL = 0.5
# How many times closer than any rival two documents must be.
_LEAD = 1.25
_STUB_WORDS = 60
_NAME = r"[\p{Lu}\d]\S*(?: [\p{Lu}\d]\S*)*"


def outline(sentences: pl.DataFrame, language: Language) -> pl.DataFrame:
    """A row per `document`: hashed `words`, `numbers`, `subject`, and `stems` with `weights`."""
    openings = sentences.group_by("document", maintain_order=True).agg(
        pl.col("title").first().fill_null("").str.replace(r"\s*\(.*\)$", ""),
        pl.col("text").str.join(" "),
        first=pl.col("text").first(),
    )

    def content_words(text: pl.Expr) -> pl.Expr:
        found = words(fold(text, language), language)
        return found.list.filter(~pl.element().is_in(sorted(language.function_words)))

    # What the document is about: its title if the text uses it, or else the first name in it.
    held, first, title = pl.col("words"), pl.col("first"), content_words(pl.col("title"))
    uses_title = (title.list.len() > 0) & (title.list.set_difference(held).list.len() == 0)
    names = first.str.extract_all(_NAME).list.eval(content_words(pl.element()))
    first_name = names.list.filter(pl.element().list.len() > 0).list.first()
    split = openings.with_columns(words=content_words(pl.col("text"))).select(
        "document",
        "words",
        numbers=held.list.filter(pl.element().str.contains(r"^\d")),
        subject=pl.coalesce(
            pl.when(uses_title).then(title),
            None if language.capitals == "none" else first_name,
            content_words(first).list.head(2),
        ),
    )
    table = split.join(_stems(split), "document", "left", maintain_order="left")
    return table.select(
        "document",
        pl.col("weights").fill_null([]),
        *(_hashed(table[name].fill_null([])) for name in ("stems", "words", "numbers", "subject")),
    )


def _stems(documents: pl.DataFrame) -> pl.DataFrame:
    """Each `document`'s distinct `stems`, with `weights` for how often and how early they come."""
    place = pl.col("place")
    early = 1 + _EARLY_GAIN * _EARLY_WORDS / (_EARLY_WORDS + place.min())
    return (
        documents.select("document", "words", place=pl.int_ranges(pl.col("words").list.len()))
        .explode("words", "place")
        .drop_nulls()
        .group_by("document", stems=pl.col("words").str.head(_STEM_LETTERS), maintain_order=True)
        .agg(weights=((1 + place.len().log()) * early).cast(pl.Float32))
        .group_by("document")
        .all()
    )


def _hashed(lists: pl.Series) -> pl.Series:
    """Lists of distinct numbers for lists of words. Unlike polars' hash, this one never changes."""
    known = lists.explode().drop_nulls().unique()
    hashes = pl.Series([xxh32_intdigest(word.encode()) for word in known], dtype=pl.UInt32)
    numbered = pl.element().unique(maintain_order=True).replace_strict(known, hashes)
    return lists.list.eval(numbered).cast(pl.List(pl.UInt32))


@dataclass(frozen=True)
class Contents:
    """The outlines of some complex and some simple documents, and their vectors."""

    complex: pl.DataFrame
    simple: pl.DataFrame
    complex_vectors: csr_array
    simple_vectors: csr_array
    hashes: Indices  # of each column of the vectors

    @classmethod
    def of(cls, complex_: pl.DataFrame, simple: pl.DataFrame) -> Contents:
        from scipy.sparse import csr_array

        both = pl.concat([complex_, simple])
        stems, weights = (
            both[name].explode().drop_nulls().to_numpy() for name in ("stems", "weights")
        )
        hashes, columns, holders = np.unique(stems, return_inverse=True, return_counts=True)
        # As if among more documents, or the words that two of three share would look common.
        weights = weights * np.log((len(both) + 20) / (holders + 1))[columns]
        starts = np.concatenate([[0], np.cumsum(both["stems"].list.len().to_numpy(), dtype=int)])
        shape = (len(both), len(hashes))
        vectors = unit(csr_array((weights.astype(np.float32), columns, starts), shape=shape))
        return cls(complex_, simple, vectors[: len(complex_)], vectors[len(complex_) :], hashes)

    def closest(self, *, look_alikes: bool = False) -> pl.DataFrame:
        """The `complex` and `simple` documents that are each other's closest, and at all close.

        `rival` is the next highest `cosine` that either has.
        """
        cosine, ends = pl.col("cosine"), ("row", "column")
        rivals = [(cosine.top_k(2).sum() - cosine.max()).over(end) for end in ends]
        best = (
            self._shortlist(look_alikes)
            .with_columns(rival=pl.max_horizontal(rivals))
            .filter(cosine == cosine.max().over(end) for end in ends)
            .unique("row", maintain_order=True)
            .unique("column", maintain_order=True)
        )
        return best.select(
            "cosine",
            "rival",
            complex=self.complex["document"].gather(best["row"]),
            simple=self.simple["document"].gather(best["column"]),
        )

    def pairs(self) -> pl.DataFrame:
        """The closest documents that are about the same thing, and not merely related ones.

        Where few documents have a partner, a closest one is more often a coincidence.
        """
        cosine = pl.col("cosine")
        clear = self.closest().filter(cosine >= _LIKELY_COSINE, cosine >= _LEAD * pl.col("rival"))
        common = 2 * len(clear) >= min(len(self.complex), len(self.simple))
        usual = cosine >= _OF_USUAL * cosine.median()
        return clear.filter((cosine >= _SURE_COSINE) | (usual & common))

    def unrelated(self, pairs: pl.DataFrame) -> bool:
        """Whether these pairs of documents have little in common, and no more than others do."""
        rows, columns = (
            pairs[side].replace_strict(outlines["document"], range(len(outlines))).to_numpy()
            for side, outlines in (("complex", self.complex), ("simple", self.simple))
        )
        vectors = self.complex_vectors, self.simple_vectors
        named, shifted = (
            float(np.median(paired_dot(*vectors, rows, np.roll(columns, step)))) for step in (0, 1)
        )
        return named < min(_LEAST_COSINE, 2 * shifted + 0.01)

    def _shortlist(self, look_alikes: bool) -> pl.DataFrame:
        found = [pl.DataFrame(schema={"row": pl.Int64, "column": pl.Int64, "cosine": pl.Float32})]
        base = self._dense(self.simple_vectors)
        for start in range(0, len(self.complex), _DOCUMENTS_AT_ONCE):
            queries = self._dense(self.complex_vectors[start : start + _DOCUMENTS_AT_ONCE])
            _, neighbours = nearest(queries, base, _SHORTLIST)
            rows = np.repeat(np.arange(len(queries)) + start, neighbours.shape[1])
            columns = neighbours.ravel()
            cosines = paired_dot(self.complex_vectors, self.simple_vectors, rows, columns)
            near = pl.DataFrame({"row": rows, "column": columns, "cosine": cosines})
            near = near.filter(cosines >= _LEAST_COSINE)
            alike = _only_alike(self.complex[near["row"]], self.simple[near["column"]])
            found.append(near if look_alikes else near.filter(~alike))
        return pl.concat(found)

    def _dense(self, vectors: csr_array) -> Floats:
        """Signed feature hashing, which keeps dot products on average."""
        hashes = self.hashes[vectors.indices]
        signed = np.where(hashes >> 31, vectors.data, -vectors.data)
        shape = (vectors.shape[0], _DIMENSIONS)
        folded = type(vectors)((signed, hashes % _DIMENSIONS, vectors.indptr), shape=shape)
        return np.asarray(folded.toarray(), dtype=np.float32)


def _only_alike(ones: pl.DataFrame, others: pl.DataFrame) -> pl.Series:
    """Two fillings of one template: neither names the other's subject, and little else agrees."""

    def absent(column: str, own: pl.DataFrame, other: pl.DataFrame) -> pl.Series:
        return own[column].list.set_difference(other["words"]).list.len()

    strangers = (absent("subject", ones, others) > 0) & (absent("subject", others, ones) > 0)
    stub = (ones["words"].list.len() < _STUB_WORDS) | (others["words"].list.len() < _STUB_WORDS)
    other_figures = 2 * absent("numbers", others, ones) > others["numbers"].list.len() + 1
    return strangers & (stub | other_figures)
