"""From evidence to pairs: a probability for each candidate, then one pair a sentence at most."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.similarity.overlap import Floats, Indices
from corpusforge.similarity.scorer import Scorer, sigmoid

WEIGHTS = Path(__file__).with_name("weights.json")
# Candidates with lower log-odds cannot become even near misses, and are not stored.
_FLOOR, _CEILING = -4.0, 12.0

Scorers = Mapping[str, Scorer]


@cache
def shipped() -> Scorers:
    """`wording` judges without an encoder, `meaning` with one, and `context` has the last word."""
    stored = json.loads(WEIGHTS.read_bytes())
    return {name: Scorer.from_json(scorer) for name, scorer in stored.items()}


def judge(candidates: pl.DataFrame, evidence: dict[str, Floats], scorers: Scorers) -> pl.DataFrame:
    """The candidates worth keeping: `first` and `second` (row numbers, in order) and `log_odds`."""
    log_odds = scorers["wording"].log_odds(evidence)
    if "meaning" in candidates.columns:
        log_odds = scorers["meaning"].log_odds(evidence | {"wording": log_odds})
    ends = ("row", "other")
    return candidates.select(
        "copy",
        "grams",
        first=pl.min_horizontal(ends),
        second=pl.max_horizontal(ends),
        log_odds=log_odds,
    ).filter(pl.col("log_odds") > _FLOOR)


def distinct(judged: pl.DataFrame) -> pl.DataFrame:
    """Each pair once, though both of its sentences may have proposed it."""
    return judged.group_by("first", "second").max().sort("first", "second")


def scored(judged: pl.DataFrame, sentences: int, split: int, scorers: Scorers) -> pl.DataFrame:
    """Distinct pairs with their probability as `score`. `belief` ranks those that round to 1."""
    pairs = distinct(judged)
    belief, rivals = pairs["log_odds"].to_numpy().copy(), ~pairs["copy"].to_numpy()
    belief[rivals] = scorers["context"].log_odds(context(pairs.filter(rivals), sentences, split))
    beyond = np.maximum(pairs["log_odds"].to_numpy() - _CEILING, 0)
    return pairs.with_columns(score=sigmoid(belief), belief=belief + beyond).drop("log_odds")


def context(pairs: pl.DataFrame, sentences: int, split: int) -> dict[str, Floats]:
    """How each pair stands among those that share a sentence with it, and in its corpus.

    A middling pair is likely true where most sentences have a clear partner, and false where
    hardly any has: between unrelated corpora, every best match is a coincidence.
    """
    log_odds = np.clip(pairs["log_odds"].to_numpy(), _FLOOR, _CEILING)
    ends = np.stack([pairs["first"].to_numpy(), pairs["second"].to_numpy()])
    odds = np.exp(log_odds, dtype=np.float64)
    # Belief propagation: a rival counts only so far as it has no better partner of its own.
    free = np.ones(ends.shape)
    for _ in range(3):
        claims = odds * free[::-1]
        claimed = np.bincount(ends.ravel(), claims.ravel(), sentences)[ends]
        free = 1 / (1 + np.maximum(claimed - claims, 0))
    contested = -np.log(free)
    possible = min(split, sentences - split) if split else sentences / 2
    clear = sigmoid(2 * (log_odds - 2)).sum(dtype=np.float64)
    # Pairs that lose to a clear one are false, so they show how often chance looks convincing here.
    beaten = contested.max(axis=0) > np.maximum(log_odds, 0) + 2
    decoys = sigmoid(log_odds[beaten]).sum(dtype=np.float64)
    doubtful = (np.abs(log_odds[contested.max(axis=0) < 0.5]) < 2).sum()
    found = {
        "decoy_share": np.full(len(odds), np.log((decoys + 0.3) / (clear + 10))),
        "doubtful_share": np.full(len(odds), np.log((doubtful + 1) / (clear + 10))),
        "log_odds": log_odds,
        "least_contested": contested.min(axis=0),
        "most_contested": contested.max(axis=0),
        "paired_share": np.full(len(odds), np.log(min((clear + 1) / (possible + 10), 0.6))),
    }
    return {name: values.astype(np.float32) for name, values in found.items()}


def winners(first: Indices, second: Indices) -> NDArray[np.bool_]:
    """Which pairs are taken when they choose in the order given, and no sentence is used twice."""
    taken = np.zeros(len(first), bool)
    used = bytearray(int(second.max(initial=0)) + 1)
    for place, (one, other) in enumerate(zip(first, second, strict=True)):
        if not (used[one] or used[other]):
            taken[place] = used[one] = used[other] = True
    return taken
