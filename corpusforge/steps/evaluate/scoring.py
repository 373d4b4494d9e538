"""Every measure for every system and baseline, with intervals and paired tests."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from corpusforge.dataset.digests import digest
from corpusforge.dataset.package import VERSION
from corpusforge.metrics.bertscore import BertScore
from corpusforge.metrics.measures import Measure, interval, overall, p_value, resampled
from corpusforge.metrics.ngrams import Floats
from corpusforge.metrics.overlap import overlap_measures
from corpusforge.metrics.sari import Variant
from corpusforge.metrics.surface import surface_measures, truncated
from corpusforge.text import languages
from corpusforge.text.languages import by_language

IDENTITY, TRUNCATION, REFERENCE = "identity", "truncation", "reference"
TESTED = ("sari", "bleu", "bertscore")


@dataclass(frozen=True)
class Settings:
    variant: Variant
    bertscore: BertScore | None
    resamples: int
    seed: int


@dataclass(frozen=True)
class Evaluation:
    """`outputs` and `measures` are those of the user's systems. `figures` is what --json prints."""

    items: pl.DataFrame
    outputs: dict[str, pl.Series]
    measures: dict[str, list[Measure]]
    references: list[Measure]
    figures: dict[str, Any]


def score_systems(
    items: pl.DataFrame, systems: dict[str, pl.Series], ranks: pl.DataFrame, settings: Settings
) -> Evaluation:
    cut = by_language(items, lambda rows, language: truncated(rows["complex"], language).to_frame())
    outputs = [*systems.values(), items["complex"], cut.to_series()]
    measures = overlap_measures(items, outputs, settings.variant)
    signature = _signature(items, settings)
    if settings.bertscore:
        semantic, model = settings.bertscore.measures(items, outputs)
        measures = [[*own, more] for own, more in zip(measures, semantic, strict=True)]
        signature += f"|bertscore:{model}"
    for own, output in zip(measures, outputs, strict=False):
        own += surface_measures(items.with_columns(simple=output), ranks)
    references = items.with_row_index("item").explode("references").rename({"references": "simple"})
    item = references["item"].to_numpy().astype(np.int64)
    measures[-1] += [measure.averaged(item) for measure in surface_measures(references, ranks)]

    scores = [_Scores(own, settings) for own in measures]
    own_scores = dict(zip(systems, scores, strict=False))
    baselines = dict(zip((IDENTITY, TRUNCATION, REFERENCE), scores[len(systems) :], strict=True))
    first = next(iter(systems))
    results = {
        name: each.to_json()
        | {
            "test": each.against(IDENTITY, baselines[IDENTITY])
            if name == first
            else each.against(first, own_scores[first])
        }
        for name, each in own_scores.items()
    }
    figures = results[first] | {
        "items": len(items),
        "references": len(references),
        "signature": signature,
        "systems": results,
        "baselines": {name: each.to_json() for name, each in baselines.items()},
    }
    own_measures = dict(zip(systems, measures, strict=False))
    return Evaluation(items, systems, own_measures, measures[-1], figures)


class _Scores:
    def __init__(self, measures: list[Measure], settings: Settings) -> None:
        self.overall = overall(measures)
        self.draws: dict[str, Floats] = resampled(measures, settings.resamples, settings.seed)

    def to_json(self) -> dict[str, Any]:
        intervals = {name: interval(draws) for name, draws in self.draws.items()}
        return self.overall | {"intervals": intervals}

    def against(self, name: str, other: "_Scores") -> dict[str, Any]:
        """The paired bootstrap: both were scored on the same resampled corpora."""
        test: dict[str, Any] = {"against": name}
        for metric in TESTED:
            mine, theirs = self.overall.get(metric), other.overall.get(metric)
            if mine is not None and theirs is not None:
                draws = self.draws[metric] - other.draws[metric]
                test[metric] = {
                    "difference": mine - theirs,
                    "interval": interval(draws),
                    "p": p_value(mine - theirs, draws),
                }
        return test


def _signature(items: pl.DataFrame, settings: Settings) -> str:
    """All that must be equal for two scores to be comparable."""
    codes, sizes = sorted(items["language"].unique()), items["references"].list.len().to_numpy()
    segmented = not all(languages.language(code).spaced for code in codes)
    fields = {
        "sari": f"{settings.variant},lower",
        "bleu": "mixed,exp",
        "tok": "icu+13a" if segmented else "13a",
        "lang": "+".join(codes),
        "items": len(items),
        "refs": sizes.min() if sizes.min() == sizes.max() else f"{sizes.min()}-{sizes.max()}",
        "data": digest(items.select("complex", "references").rows())[:8],
        "bs": settings.resamples,
        "seed": settings.seed,
        "version": VERSION,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())
