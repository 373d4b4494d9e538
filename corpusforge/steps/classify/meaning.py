"""Features from a sentence encoder, for trained classifiers that ask for one.

A cosine says more beside those of the pair's rivals: the other texts that either side is near.
"""

import numpy as np
import polars as pl

from corpusforge.dataset.schemas import SIDES
from corpusforge.similarity.encoder import Encoder
from corpusforge.similarity.search import nearest

from .edit_features import Columns

_RIVALS = 16


def meaning_features(texts: pl.DataFrame, encoder: Encoder) -> Columns:
    distinct = [texts[side].unique().sort() for side in SIDES]
    vectors = [encoder.embed(side.to_list()) for side in distinct]
    rows = [side.search_sorted(texts[side.name]).to_numpy() for side in distinct]
    cosine = np.einsum("ij,ij->i", vectors[0][rows[0]], vectors[1][rows[1]])
    yield "cosine", cosine
    for this, side in enumerate(SIDES):
        rivals = nearest(vectors[this], vectors[1 - this], _RIVALS)[0][rows[this]]
        yield f"{side}_behind_best", rivals[:, 0] - cosine
        yield f"{side}_margin", cosine - rivals[:, :4].mean(axis=1)
        yield f"{side}_wide_margin", cosine - rivals.mean(axis=1)
        yield f"{side}_better_rivals", np.log1p((rivals > cosine[:, None] + 1e-4).sum(axis=1))
