"""Minimum-error-rate training: decode, pool the alternatives, and move the weights towards the
alternatives with the best SARI; then decode again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.shards import Batch
from corpusforge.metrics.measures import Measure
from corpusforge.metrics.ngrams import Floats
from corpusforge.metrics.overlap import overlap_measures
from corpusforge.text.languages import language

from .decoder import decode
from .model import Features, PhraseModel

FIRST_WEIGHTS = Features(
    forward=1.0,
    backward=0.1,
    support=0.1,
    words=0.5,
    changes=0.5,
    asides=0.0,
    aside_forward=1.0,
    distortion=-1.0,
    language_model=0.3,
)

# SARI alone is best served by deleting most of a sentence, so BLEU may fall only this far.
_LEAST_BLEU_SHARE = 0.88
_ROUNDS = 6
_ALTERNATIVES = 6
_BATCH = 50
_JITTER = 0.3
_STEPS = np.array([0.0, *(sign * size for size in (0.03, 0.08, 0.2, 0.5) for sign in (1, -1))])
# `forward` sets the scale. The bounds keep each weight's sense, whatever a small pool suggests.
_BOUNDS = {"forward": (1, 1), "distortion": (-3, -0.3), "language_model": (0.1, 2)}


@dataclass(frozen=True)
class Tuned:
    weights: Features
    sari: float
    bleu: float


def tune(job: Job, folder: Path, items: pl.DataFrame) -> Tuned:
    """The weights that scored best when the model in `folder` really decoded `items`."""
    items = items.with_row_index("item")
    copying = _figures(overlap_measures(items, [items["complex"]])[0], np.arange(len(items)))
    least_bleu = _LEAST_BLEU_SHARE * copying[1]

    def merit(sari: float, bleu: float) -> float:
        return sari - max(0.0, least_bleu - bleu)

    weights, tried, pool = FIRST_WEIGHTS, [], pl.DataFrame()
    batches = list(items.select("item", "complex").iter_slices(_BATCH))
    for number in range(1, _ROUNDS + 1):
        alternatives = partial(_alternatives, folder, weights, number)
        found = job.map(f"tuning {number} of {_ROUNDS}", alternatives, batches).scan().collect()
        pool = pl.concat([found, pool]) if len(pool) else found
        pool = pool.unique(["item", "text", "features"], keep="first", maintain_order=True)
        measures = overlap_measures(items[pool["item"]], [pool["text"]])[0]
        tried.append(Tuned(weights, *_figures(measures, pool["first"].arg_true().to_numpy())))
        pool = pool.with_columns(first=False)
        weights = _climb(pool, weights, lambda rows: merit(*_figures(measures, rows)))  # noqa: B023
    return max(tried, key=lambda tuned: merit(tuned.sari, tuned.bleu))


def _alternatives(folder: Path, weights: Features, seed: int, items: pl.DataFrame) -> Batch:
    """Each item's translation (`first`), its runners-up, and those under slightly other weights."""
    model, rows = PhraseModel.read(folder), []
    for item, text in items.iter_rows():
        noise = np.random.default_rng([seed, item]).normal(0, _JITTER, len(weights))
        translations = [
            translation
            for each in (weights, Features(*_bounded(weights + noise).tolist()))
            for translation in decode(text, language(model.language), model, each, _ALTERNATIVES)
        ]
        rows += [
            (item, not rank, each.text, [round(float(value), 6) for value in each.features])
            for rank, each in enumerate(translations)
        ]
    return Batch(pl.DataFrame(rows, schema=["item", "first", "text", "features"], orient="row"))


def _figures(measures: list[Measure], rows: np.ndarray) -> tuple[float, float]:
    sari, bleu = (m.score(m.statistics[rows].sum(axis=0, keepdims=True))[0, 0] for m in measures)
    return float(sari), float(bleu)


def _bounded(weights: Floats) -> Floats:
    low, high = zip(*(_BOUNDS.get(name, (-9, 9)) for name in Features._fields), strict=True)
    return np.clip(weights, low, high)


def _climb(pool: pl.DataFrame, start: Features, merit: Callable[[np.ndarray], float]) -> Features:
    """Coordinate ascent, in steps small enough that the pool still resembles the decoder."""
    features = np.array(pool["features"].to_list())
    rows_of = pool.with_row_index().group_by("item", maintain_order=True).agg("index")["index"]
    widest = rows_of.list.len().to_numpy().max()
    grid = np.array([np.resize(rows, widest) for rows in rows_of.to_list()])

    def merit_of(weights: Floats) -> float:
        chosen = (features @ weights)[grid].argmax(axis=1)
        return merit(grid[np.arange(len(grid)), chosen])

    weights = np.array(start, dtype=np.float64)
    for _ in range(3):
        for direction in np.eye(len(weights)):
            weights = max((_bounded(weights + step * direction) for step in _STEPS), key=merit_of)
    return Features(*weights.round(4).tolist())
