"""The exact search among like texts agrees with the true Jaccard similarity."""

import random

import numpy as np
import polars as pl

from corpusforge.quality.leaks import crowds
from corpusforge.similarity.shingles import jaccard


def from_template(count, seed):
    chance = random.Random(seed)
    template = "{} is a commune of {} people in the north of the department of the Somme, since {}."
    return pl.Series(
        template.format(chance.randrange(10**6), chance.randrange(999), chance.randrange(9))
        for _ in range(count)
    )


def test_a_partner_is_found_exactly_when_there_is_one(monkeypatch):
    for name, size in {"_BLOCK_TEXTS": 50, "_PIECE_TEXTS": 70, "_TILE": 30, "_SHORTEST": 5}.items():
        monkeypatch.setattr(crowds, name, size)
    texts, others = from_template(100, 1), from_template(150, 2)
    every = texts.to_frame("one").join(
        others.to_frame("other"), how="cross", maintain_order="left_right"
    )
    near = (jaccard(every["one"], every["other"]) >= 0.8).reshape(100, 150)
    found = crowds.nearest_in_crowd(texts, others)
    assert 10 < near.any(axis=1).sum() < 90
    assert np.array_equal(found >= 0, near.any(axis=1))
    assert near[found >= 0, found[found >= 0]].all()


def test_past_the_limit_texts_still_meet_their_neighbours(monkeypatch):
    monkeypatch.setattr(crowds, "MAX_PAIRS", 1)
    monkeypatch.setattr(crowds, "_BLOCK_TEXTS", 200)
    monkeypatch.setattr(crowds, "_SHORTEST", 1)
    others = from_template(500, 3)
    texts = others[:20] + " Yes."
    found = crowds.nearest_in_crowd(texts, others)
    assert (found >= 0).all() and (jaccard(texts, others[found]) >= 0.8).all()
