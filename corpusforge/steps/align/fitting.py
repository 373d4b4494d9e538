"""Fitting an aligner's passes one after another, each on the beliefs of the one before."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.dataset.digests import digest
from corpusforge.dataset.errors import ForgeError
from corpusforge.metrics.gold import GoldDocument, Link
from corpusforge.metrics.links import Found
from corpusforge.similarity.overlap import Floats, Indices
from corpusforge.similarity.scorer import Scorer, sigmoid
from corpusforge.steps.align.aligner import (
    DEFAULT_MIN_SCORE,
    Aligner,
    hopeful,
    in_context,
    with_meaning,
)
from corpusforge.steps.align.candidates import Layout
from corpusforge.steps.align.groups import group
from corpusforge.steps.align.meaning import Embed, Verdict, in_doubt, probes, questions
from corpusforge.steps.align.wording import Columns, Evidence, gather
from corpusforge.text.languages import language

Mask = NDArray[np.bool_]

_CONTEXT_PASSES = 2
# The L2 penalty for each unit of the square root of the examples' total weight.
_PENALTY = 0.5
_FEWEST_EXAMPLES = 10
# A reviewed link against one that only an earlier aligner vouches for.
_REVIEW_WEIGHT = 4


@dataclass(frozen=True, eq=False)
class Lesson:
    """Labelled documents in one language, with their evidence and the fold that each is in.

    `natural` is False for variations, which teach the cheap passes and are never measured.
    """

    documents: Sequence[GoldDocument]
    folds: Indices
    weight: float
    natural: bool
    texts: pl.Series
    evidence: Evidence
    true_keys: Indices
    judged_keys: Indices
    unscored_rows: Indices

    @classmethod
    def of(
        cls, documents: Sequence[GoldDocument], folds: Indices, weight: float, *, natural: bool
    ) -> Self:
        layout = Layout(*np.array([(len(one.complex), len(one.simple)) for one in documents]).T)
        sentences = [text for one in documents for text in (*one.complex, *one.simple)]
        texts = pl.Series(sentences, dtype=pl.String)
        placed = list(zip(documents, layout.bounds, layout.middles, strict=False))

        def keys(links: Callable[[GoldDocument], Iterable[Link]]) -> Indices:
            return np.array(
                [
                    (middle + other) * layout.rows + first + one
                    for document, first, middle in placed
                    for one, other in links(document)
                ]
            )

        evidence = gather(texts, layout, language(documents[0].language))
        unscored = [first + one for document, first, _ in placed for one in document.unscored]
        true, judged = keys(lambda one: one.links), keys(lambda one: one.judged or ())
        return cls(
            documents, folds, weight, natural, texts, evidence, true, judged, np.array(unscored)
        )

    def ask(self, embed: Embed, evidence: Evidence, odds: Floats) -> tuple[pl.DataFrame, float]:
        """The encoder's answers and its trust, just as `align` gets them."""
        verdict = Verdict.of(embed, probes(self.texts, evidence, odds))
        if not verdict.trust:
            return pl.DataFrame(), 0
        return verdict.answer(embed, questions(self.texts, evidence.links, odds)), verdict.trust

    def align(self, aligner: Aligner, embed: Embed | None) -> list[Found]:
        evidence, log_odds = aligner.score(self.evidence)
        if embed and aligner.meaning:
            answers, trust = self.ask(embed, evidence, log_odds)
            log_odds = aligner.rescore(evidence, log_odds, answers, trust) if trust else log_odds
        layout, found = evidence.links.layout, []
        for pair in group(evidence.links, sigmoid(log_odds), DEFAULT_MIN_SCORE):
            number = int(layout.document[pair.complex[0]])
            ones = tuple(row - int(layout.bounds[number]) for row in pair.complex)
            others = tuple(row - int(layout.middles[number]) for row in pair.simple)
            found.append(Found(number, ones, others, pair.score))
        return [pair for pair in found if (pair.score or 0) >= DEFAULT_MIN_SCORE]


def fit(lessons: Sequence[Lesson], embed: Embed | None, held_out: int | None = None) -> Aligner:
    """Fit on every document that is not in the fold `held_out`."""
    examples = _Examples(held_out)
    for lesson in lessons:
        features = lesson.evidence.features
        # A stand-in for a belief, so that links far behind a sentence's best are sampled thinly.
        guess = np.where(features["gram_simple_share"] > 0.75, 0.025, 0.004)
        examples.add(lesson, lesson.evidence, features, guess)
    wording = examples.fit(networks=2)
    states = [hopeful(one.evidence, wording.log_odds(one.evidence.features)) for one in lessons]

    context = []
    for _ in range(_CONTEXT_PASSES):
        examples, columns = _Examples(held_out), [in_context(*state) for state in states]
        for lesson, (evidence, log_odds), features in zip(lessons, states, columns, strict=True):
            examples.add(lesson, evidence, features, sigmoid(log_odds))
        context.append(examples.fit(networks=4))
        states = [
            (evidence, context[-1].log_odds(features))
            for (evidence, _), features in zip(states, columns, strict=True)
        ]

    examples = _Examples(held_out)
    for lesson, (evidence, log_odds) in zip(lessons, states, strict=True):
        if embed and lesson.natural:
            answers, trust = lesson.ask(embed, evidence, log_odds)
            if trust:
                features = with_meaning(evidence, log_odds, answers)
                examples.add(lesson, evidence, features, sigmoid(log_odds), in_doubt(log_odds))
    meaning = examples.fit(units=0, strength=_PENALTY / 6) if examples.suffice else None
    fitted_on = [
        document_digest(document)
        for lesson in lessons
        for document, fold in zip(lesson.documents, lesson.folds, strict=True)
        if lesson.natural and fold != held_out
    ]
    return Aligner(wording, context, meaning, sorted(fitted_on))


def document_digest(document: GoldDocument) -> str:
    return digest(document.simple)[:10]


class _Examples:
    """The rows that one scorer is fitted on. Easy ones are sampled, and weigh more for it."""

    def __init__(self, held_out: int | None) -> None:
        self._held_out = held_out
        self._chance = np.random.default_rng(0)
        self._frames: list[pl.DataFrame] = []

    def add(
        self,
        lesson: Lesson,
        evidence: Evidence,
        features: Columns,
        belief: NDArray[np.floating[Any]],
        eligible: Mask | bool = True,
    ) -> None:
        links = evidence.links
        true = np.isin(links.keys, lesson.true_keys)
        judged = np.isin(links.keys, lesson.judged_keys)
        share = np.where(judged, 1, np.clip(30 * abs(true - belief), 0.1, 1))
        weight = lesson.weight * np.where(judged, _REVIEW_WEIGHT, 1) / share
        chosen = (
            eligible
            & (lesson.folds[links.document] != self._held_out)
            & ~np.isin(links.complex, lesson.unscored_rows)
            & (self._chance.random(len(links)) < share)
        )
        frame = pl.DataFrame(features).cast(pl.Float32)
        self._frames.append(frame.with_columns(true=true, weight=weight).filter(chosen))

    @property
    def suffice(self) -> bool:
        true = sum(int(frame["true"].sum()) for frame in self._frames)
        return min(true, sum(map(len, self._frames)) - true) >= _FEWEST_EXAMPLES

    def fit(self, strength: float = _PENALTY, **shape: int) -> Scorer:
        if not self.suffice:
            raise ForgeError(
                "There are too few links, or too few sentences that could be mistaken for them, "
                "to fit an aligner. Label more documents: a few hundred links are a start."
            )
        rows = pl.concat(self._frames)
        penalty = strength * float(rows["weight"].sum()) ** 0.5
        features = rows.drop("true", "weight").to_dict()
        return Scorer.fit(
            features, rows["true"], rows["weight"], penalty=penalty, iterations=100, **shape
        )
