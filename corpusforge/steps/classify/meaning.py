"""Features from a sentence encoder, for trained classifiers that ask for one.

Vectors of single words tell a synonym from an unrelated word that happens to stand in its place.
"""

import numpy as np
import polars as pl

from corpusforge.dataset.schemas import SIDES
from corpusforge.similarity.encoder import Encoder

from .edit_features import Columns, Words

# Of a pair's new words, this many a side are compared, so that a long text takes no quadratic time.
_WORDS_COMPARED = 64


def meaning_features(
    texts: pl.DataFrame, source: Words, target: Words, encoder: Encoder
) -> Columns:
    before, after = (encoder.embed(texts[side].to_list()) for side in SIDES)
    yield "cosine", np.einsum("ij,ij->i", before, after)

    sides = (source, target)
    new = [words.new & words.content for words in sides]
    rows = [np.flatnonzero(among) for among in new]
    spellings = pl.concat(w.side.words.gather(i) for w, i in zip(sides, rows, strict=True))
    distinct = spellings.unique().sort()
    vectors = encoder.embed(distinct.to_list())
    vector = np.split(distinct.search_sorted(spellings).to_numpy(), [len(rows[0])])
    starts = [
        np.searchsorted(w.side.pair[i], np.arange(w.pairs + 1))
        for w, i in zip(sides, rows, strict=True)
    ]
    nearest = [np.zeros(len(among)) for among in new]
    in_place, elsewhere = np.zeros((2, source.pairs))
    for pair in np.flatnonzero(np.diff(starts[0]) * np.diff(starts[1])):
        old, fresh = (slice(s[pair], min(s[pair + 1], s[pair] + _WORDS_COMPARED)) for s in starts)
        cosines = vectors[vector[0][old]] @ vectors[vector[1][fresh]].T
        nearest[0][rows[0][old]], nearest[1][rows[1][fresh]] = cosines.max(1), cosines.max(0)
        same_gap = source.gap[rows[0][old], None] == target.gap[rows[1][fresh]]
        in_place[pair], elsewhere[pair] = (cosines * same_gap).max(), (cosines * ~same_gap).max()
    yield "synonym_in_place", in_place
    yield "synonym_elsewhere", elsewhere
    for name, words, among, cosine in zip(SIDES, sides, new, nearest, strict=True):
        yield f"{name}_mean_synonym", words.total(among, cosine) / np.maximum(words.total(among), 1)
        yield f"{name}_farthest_synonym", words.most(among, 1 - cosine)
        yield (
            f"{name}_meaning_covered",
            words.total(words.content, np.where(among, cosine, 1))
            / np.maximum(words.total(words.content), 1),
        )
