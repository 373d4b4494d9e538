"""Rebuild the shipped classifier and the simplicity weights: `python -m benchmarks.fit_classifier`.

It reads only sets whose licences allow fitting, and none that `benchmarks.classify` measures on.
"""

import json
import random
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import DATA
from benchmarks.synthetic_edits import Editor
from corpusforge.similarity.scorer import Scorer
from corpusforge.similarity.shingles import shared_shingles
from corpusforge.steps.classify import model
from corpusforge.steps.classify.features import pair_features
from corpusforge.text import simplicity
from corpusforge.text.languages import language
from corpusforge.text.tokens import Tokens

SETS = {"deplain-web": "de", "porsimples": "pt", "simplewiki": "en", "vikidia": "en"}
OPERATIONS = ("split", "merge", "deletion", "insertion", "paraphrase", "reordering")
COLUMNS = ["complex", "simple", "language"]


def documents(name: str) -> list[dict]:
    lines = (DATA / "alignment" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def gold_pairs(name: str) -> pl.DataFrame:
    """The linked groups of one set, without copies."""
    rows = [
        [
            " ".join(document[side][i] for i in places)
            for side, places in zip(COLUMNS, group, strict=False)
        ]
        for document in documents(name)
        for group in document["groups"]
    ]
    pairs = pl.DataFrame(rows, schema=COLUMNS[:2], orient="row")
    return pairs.filter(pl.col("complex") != pl.col("simple")).with_columns(
        language=pl.lit(SETS[name])
    )


def unlinked_pairs(name: str) -> pl.DataFrame:
    """For each simple sentence, the likest one of its document that it is not linked to."""
    chance, rows = random.Random(0), []
    for number, document in enumerate(documents(name)):
        linked = {tuple(link) for link in document["links"]}
        complex_ = list(enumerate(document["complex"]))
        for j, simple in enumerate(document["simple"]):
            rows += [
                (text, simple, f"{number}/{j}")
                for i, text in chance.sample(complex_, min(len(complex_), 30))
                if (i, j) not in linked
            ]
    pairs = pl.DataFrame(rows, schema=[*COLUMNS[:2], "item"], orient="row")
    in_complex, in_simple, in_both = shared_shingles(pairs["complex"], pairs["simple"])
    pairs = pairs.with_columns(overlap=in_both / np.sqrt(in_complex * in_simple))
    # Above this overlap an unlinked sentence is mostly a repeat of the linked one.
    pairs = pairs.filter(pl.col("overlap") < 0.6).sort(
        "overlap", descending=True, maintain_order=True
    )
    likest = pairs.unique("item", keep="first", maintain_order=True)
    return likest.select(*COLUMNS[:2], language=pl.lit(SETS[name]))


def shuffled(pairs: pl.DataFrame) -> pl.DataFrame:
    other = pairs["simple"].shuffle(seed=0)
    return pairs.with_columns(simple=other).filter(other != pairs["simple"])


def parallel_examples() -> pl.DataFrame:
    """Each set and kind of pair counts by `weight`, whatever its size."""
    parts = []
    for name in SETS:
        gold = gold_pairs(name)
        for pairs, answer, weight in (
            (gold, True, 1000),
            (unlinked_pairs(name), False, 500),
            (shuffled(gold), False, 500),
        ):
            pairs = pairs.sample(min(len(pairs), 1500), seed=0)
            parts.append(pairs.with_columns(answer=answer, weight=weight / len(pairs)))
    return pl.concat(parts)


def operation_examples() -> pl.DataFrame:
    rows = []
    for name, code in SETS.items():
        sentences = [text for document in documents(name) for text in document["complex"]]
        single = [text for text in sentences if text.endswith(".") and ". " not in text]
        editor = Editor(single, language(code))
        for complex_, simple, done in (editor.pair() for _ in range(4000)):
            rows.append((complex_, simple, code, *(name in done for name in OPERATIONS)))
    return pl.DataFrame(rows, schema=[*COLUMNS, *OPERATIONS], orient="row")


def fit_simplicity() -> dict[str, dict[str, float]]:
    differences, weights = [], []
    for name, code in SETS.items():
        pairs, profile = gold_pairs(name), language(code)
        corpus = pl.Series([t for d in documents(name) for side in COLUMNS[:2] for t in d[side]])
        counts = Tokens(corpus, profile).counts()
        before, after = (
            simplicity.difficulty(pairs[side], profile, counts) for side in COLUMNS[:2]
        )
        differences.append(before - after)
        weights += [len(pairs) ** -0.5] * len(pairs)
    harder, fitted = pl.concat(differences), {}
    for name, table in (("plain", harder.drop("rarity")), ("with_corpus", harder)):
        both_ways = np.vstack([table.to_numpy(), -table.to_numpy()])
        answers = np.repeat([True, False], len(table))
        line = LogisticRegression(C=10, fit_intercept=False).fit(both_ways, answers, weights * 2)
        fitted[name] = dict(zip(table.columns, line.coef_[0].round(3).tolist(), strict=True))
    return fitted


def fit_operations() -> dict[str, model.Head]:
    examples = operation_examples()
    features = pair_features(examples).to_dict()
    return {
        name: model.Head(
            Scorer.fit(features, examples[name], networks=1, penalty=30, iterations=60)
        )
        for name in OPERATIONS
    }


def fit_parallel() -> model.Head:
    examples = parallel_examples()
    features = pair_features(examples).to_dict()
    return model.Head(
        Scorer.fit(features, examples["answer"], examples["weight"], penalty=30, iterations=60)
    )


def main() -> None:
    simplicity.WEIGHTS.write_text(json.dumps(fit_simplicity(), indent=2) + "\n")
    heads = {model.PARALLEL: fit_parallel()} | fit_operations()
    model.Classifier(heads).save(Path(model.__file__).parent)


if __name__ == "__main__":
    main()
