"""Fits the weights that mining ships with: `python -m benchmarks.fit_mining`.

They come from `mining_tasks` alone. The sets that mining is measured on are never read here.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from benchmarks.harness import DATA
from benchmarks.mining_tasks import Task, tasks
from corpusforge.similarity.overlap import Words
from corpusforge.similarity.scorer import Scorer
from corpusforge.similarity.search import Index
from corpusforge.steps.align.mining import evidence, verdict
from corpusforge.steps.align.mining.corpus import Corpus
from corpusforge.steps.align.mining.postings import Postings
from corpusforge.text.languages import language

TASKS = 400
ROWS = 120_000


@dataclass(frozen=True)
class Example:
    """A task's shortlisted candidates, with the encoder's evidence or without it."""

    items: np.ndarray
    split: int
    candidates: pl.DataFrame
    features: dict[str, np.ndarray]

    @classmethod
    def of(cls, task: Task, vectors: np.ndarray | None, code: str = "und") -> "Example":
        corpus = Corpus.of([Words.of(pl.Series(task.texts), language(code))], task.split)
        postings, shortlists = Postings.of(corpus), []
        for block in corpus.blocks(4096):
            pairs = [postings.neighbours(corpus, block, evidence.NEIGHBOURS)]
            if vectors is not None:
                partners = corpus.partners(block.start)
                index = Index(vectors[partners.start : partners.stop])
                pairs.append(evidence.neighbours_by_meaning(index, vectors, block, partners))
            shortlists.append(evidence.shortlist(corpus, *np.hstack(pairs), vectors))
        around, candidates = evidence.neighbourhoods(shortlists, len(corpus)), pl.concat(shortlists)
        return cls(task.items, task.split, candidates, evidence.features(candidates, around))

    def labelled(self, features: dict[str, np.ndarray], pairs: pl.DataFrame) -> pl.DataFrame:
        """`pairs` opens with two columns of row numbers. Large tasks are weighted down."""
        one, other = self.items[pairs[:, :2].to_numpy().T]
        weight = min(1.0, 300 / len(self.items)) ** 0.5
        rows = pl.DataFrame(features | {"true": one == other}).with_columns(weight=weight)
        # Unlinked sentences this alike nearly always turn out to say the same thing.
        return rows.filter((one == other) | (pairs["grams"].to_numpy() < 0.75), ~pairs["copy"])


def fit(examples: list[Example]) -> dict[str, Scorer]:
    def first_pass(example: Example, **more: np.ndarray) -> pl.DataFrame:
        return example.labelled(example.features | more, example.candidates)

    def second_pass(example: Example) -> pl.DataFrame:
        pairs = verdict.distinct(verdict.judge(example.candidates, example.features, scorers))
        pairs = pairs.filter(~pl.col("copy"))
        context = verdict.context(pairs, len(example.items), example.split)
        return example.labelled(context, pairs)

    scorers = {"wording": _fit(first_pass(e) for e in examples if "meaning" not in e.candidates)}
    scorers["meaning"] = _fit(
        first_pass(example, wording=scorers["wording"].log_odds(example.features))
        for example in examples
        if "meaning" in example.candidates
    )
    return scorers | {"context": _fit(map(second_pass, examples))}


def _fit(tables: Iterable[pl.DataFrame]) -> Scorer:
    """On a sample that favours true pairs, weighted back to the whole."""
    table = pl.concat(table for table in tables if len(table))
    chance = np.where(table["true"], 1, 0.3)
    chance *= min(1, ROWS / chance.sum())
    drawn = np.random.default_rng(0).random(len(table)) < chance
    weights, table = (table["weight"].to_numpy() / chance)[drawn], table.filter(drawn)
    features = table.drop("true", "weight").to_dict()
    return Scorer.fit(
        features, table["true"], weights / weights.mean(), units=8, networks=4, penalty=20
    )


def main() -> None:
    examples = []
    for task in tasks(DATA, TASKS):
        examples.append(Example.of(task, None))
        if task.vectors is not None:
            examples.append(Example.of(task, task.vectors))
    stored = {name: scorer.to_json() for name, scorer in fit(examples).items()}
    verdict.WEIGHTS.write_text(json.dumps(stored) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
