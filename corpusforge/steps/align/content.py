"""Pairing documents by what they say, when their names differ.

A document is the TF-IDF vector of its opening sentences. FAISS shortlists neighbours on a hashed
form of it, and the true cosines decide.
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
# Enough for documents whose names agree, and for those with nothing but their content.
_LEAST_COSINE, _SURE_COSINE = 0.1, 0.2
# How many times closer than any rival two documents must be.
_LEAD = 1.25
_STUB_WORDS = 60
_NAME = r"[\p{Lu}\d]\S*(?: [\p{Lu}\d]\S*)*"


def outline(sentences: pl.DataFrame, language: Language) -> pl.DataFrame:
    """A row per `document`: its hashed `terms` and their `counts`, its `numbers`, its `subject`."""
    openings = sentences.group_by("document", maintain_order=True).agg(
        pl.col("title").first().fill_null("").str.replace(r"\s*\(.*\)$", ""),
        pl.col("text").str.join(" "),
        first=pl.col("text").first(),
    )

    def content_words(text: pl.Expr) -> pl.Expr:
        found = words(fold(text, language), language)
        return found.list.filter(~pl.element().is_in(sorted(language.function_words)))

    # What the document is about: its title if the text uses it, or else the first name in it.
    terms, first = pl.col("terms"), pl.col("first")
    titled = content_words(pl.col("title"))
    named = first.str.extract_all(_NAME).list.eval(content_words(pl.element()))
    split = openings.with_columns(terms=content_words(pl.col("text"))).select(
        "document",
        "terms",
        numbers=terms.list.filter(pl.element().str.contains(r"^\d")).list.unique(
            maintain_order=True
        ),
        subject=pl.coalesce(
            pl.when(titled.list.len() > 0, titled.list.set_difference(terms).list.len() == 0).then(
                titled
            ),
            named.list.filter(pl.element().list.len() > 0).list.first()
            if language.capitals != "none"
            else None,
            content_words(first).list.head(2),
        ),
    )
    runs = terms.list.sort().list.eval(pl.element().rle())
    counted = split.with_columns(
        terms=runs.list.eval(pl.element().struct.field("value")),
        counts=runs.list.eval(pl.element().struct.field("len")),
    )
    vocabulary = pl.concat([split["terms"], split["subject"]]).explode().drop_nulls().unique()
    hashes = pl.Series([xxh32_intdigest(word.encode()) for word in vocabulary], dtype=pl.UInt32)
    return counted.with_columns(
        pl.col("terms", "numbers", "subject").list.eval(
            pl.element().replace_strict(vocabulary, hashes, return_dtype=pl.UInt32)
        )
    )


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
        terms, counts = (
            both[name].explode().drop_nulls().to_numpy() for name in ("terms", "counts")
        )
        hashes, columns, holders = np.unique(terms, return_inverse=True, return_counts=True)
        # As if among more documents, or the words that two of three share would look common.
        weights = (1 + np.log(counts)) * np.log((len(both) + 20) / (holders + 1))[columns]
        starts = np.concatenate([[0], np.cumsum(both["terms"].list.len().to_numpy(), dtype=int)])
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
        """The closest documents that are surely about the same thing."""
        cosine = pl.col("cosine")
        return self.closest().filter(cosine >= _SURE_COSINE, cosine >= _LEAD * pl.col("rival"))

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
        return own[column].list.set_difference(other["terms"]).list.len()

    strangers = (absent("subject", ones, others) > 0) & (absent("subject", others, ones) > 0)
    stub = (ones["terms"].list.len() < _STUB_WORDS) | (others["terms"].list.len() < _STUB_WORDS)
    other_figures = 2 * absent("numbers", others, ones) > others["numbers"].list.len() + 1
    return strangers & (stub | other_figures)
