"""Rebuild the shipped classifier and the simplicity weights: `python -m benchmarks.fit_classifier`.

It reads only sets whose licences allow fitting, and none that `benchmarks.classify` measures on.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import DATA
from benchmarks.synthetic_edits import Editor
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.userfiles import read_table
from corpusforge.similarity.scorer import Scorer
from corpusforge.similarity.shingles import shared_shingles
from corpusforge.steps.classify import model
from corpusforge.steps.classify.features import pair_features
from corpusforge.text import simplicity
from corpusforge.text.languages import language
from corpusforge.text.tokens import Tokens

SETS = {"deplain-web": "de", "porsimples": "pt", "simplewiki": "en", "vikidia": "en"}
OPERATIONS = ("split", "merge", "deletion", "insertion", "paraphrase", "reordering")
COLUMNS = [*SIDES, "language"]
# Whether a pair is parallel is judged on the few features that mean the same in every script.
OVERLAP = [f"{side}_{name}" for side in SIDES for name in ("echoed", "3grams", "5grams", "words")]
OVERLAP += ["shared_content", "kept_runs"]
# An aligned pair is judged on how much of the simple side the complex side supports.
SUPPORT = [f"simple_{name}" for name in ("echoed", "unechoed", "3grams", "longest_new_stretch")]
SUPPORT += [f"simple_{name}" for name in ("new_numbers", "unfinished", "words", "closes_changed")]
SUPPORT += ["complex_echoed", "final_stop_lost", "kept_runs"]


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
    pairs = pl.DataFrame(rows, schema=SIDES, orient="row")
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
    pairs = pl.DataFrame(rows, schema=[*SIDES, "item"], orient="row")
    in_complex, in_simple, in_both = shared_shingles(pairs["complex"], pairs["simple"])
    pairs = pairs.with_columns(overlap=in_both / np.sqrt(in_complex * in_simple))
    # Above this overlap an unlinked sentence is mostly a repeat of the linked one.
    pairs = pairs.filter(pl.col("overlap") < 0.6).sort(
        "overlap", descending=True, maintain_order=True
    )
    likest = pairs.unique("item", keep="first", maintain_order=True)
    return likest.select(*SIDES, language=pl.lit(SETS[name]))


def shuffled(pairs: pl.DataFrame) -> pl.DataFrame:
    other = pairs["simple"].shuffle(seed=0)
    return pairs.with_columns(simple=other).filter(other != pairs["simple"])


def reworded(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs with less in common, as in freer rewriting and in languages of many endings."""
    chance, pool = random.Random(0), " ".join(pairs["simple"]).split()

    def reword(words: list[str]) -> Iterator[str]:
        share = chance.uniform(0.1, 0.6) * min(1, len(words) / 15)
        for word in words:
            if chance.random() < share:
                yield chance.choice(pool)
            elif len(word) > 6 and chance.random() < 0.5:
                yield word[:-2] + chance.choice(pool)[-2:]
            else:
                yield word

    return pairs.with_columns(
        simple=pl.Series(" ".join(reword(t.split())) for t in pairs["simple"])
    )


def doubled(pairs: pl.DataFrame) -> pl.DataFrame:
    """Each pair joined to the one before it: long texts share more by chance."""
    return pairs.with_columns(pl.col(s) + " " + pl.col(s).shift(fill_value="") for s in SIDES)


def parallel_examples() -> pl.DataFrame:
    """Each set and kind of pair counts by its weight, whatever its size."""
    parts = []
    for name in SETS:
        gold = gold_pairs(name)
        same_topic = doubled(gold).with_columns(pl.col("simple").shift(3)).drop_nulls()
        for pairs, answer, weight in (
            (gold, True, 1000),
            (reworded(gold), True, 500),
            (doubled(reworded(gold)), True, 300),
            (unlinked_pairs(name), False, 400 if name == "deplain-web" else 150),
            (shuffled(gold), False, 700),
            (shuffled(doubled(gold)), False, 300),
            (same_topic, False, 100),
        ):
            pairs = pairs.sample(min(len(pairs), 700), seed=0)
            parts.append(pairs.with_columns(answer=answer, weight=weight / len(pairs)))
    return pl.concat(parts)


def labelled_alignments() -> pl.DataFrame:
    """Model-labelled output of the aligner. The file holds places in the documents, not text."""
    texts = {
        (name, side, str(document["id"])): document.get("text") or " ".join(document["sentences"])
        for name in ("wikipedia", "vikidia")
        for side in SIDES
        for path in (DATA / "documents").glob(f"{name}-{side}.jsonl*")
        for document in read_table(path).iter_rows(named=True)
    }

    def quoted(row: dict[str, str], side: str) -> str:
        text = " ".join(texts[row["set"], side, row[f"{side}_doc"]].split())
        spans = (map(int, span.split("-")) for span in row[f"{side}_spans"].split())
        return " ".join(text[slice(*span)] for span in spans)

    rows = read_table(Path(__file__).parent / "data" / "aligned-labels.csv").iter_rows(named=True)
    return pl.DataFrame(
        {side: quoted(row, side) for side in SIDES}
        | {"language": "en", "label": row["label"], "score": float(row["score"])}
        for row in rows
    )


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
        corpus = pl.Series([t for d in documents(name) for side in SIDES for t in d[side]])
        counts = Tokens(corpus, profile).counts()
        before, after = (simplicity.difficulty(pairs[side], profile, counts) for side in SIDES)
        # These sets often explain as well as simplify. What adds to its source is not learned from.
        differences.append((before - after).filter(pl.col("length") > -0.1))
        weights += [len(differences[-1]) ** -0.5] * len(differences[-1])
    harder, fitted = pl.concat(differences), {}
    for name, table in (("plain", harder.drop("rarity")), ("with_corpus", harder)):
        # Length carries over between languages best, so the other weights are penalised more.
        scale = np.array(
            [1 if column in ("length", "sentence_length") else 0.15 for column in table.columns]
        )
        both_ways = np.vstack([table.to_numpy(), -table.to_numpy()]) * scale
        answers = np.repeat([True, False], len(table))
        line = LogisticRegression(C=10, fit_intercept=False).fit(both_ways, answers, weights * 2)
        fitted[name] = dict(
            zip(table.columns, (line.coef_[0] * scale).round(3).tolist(), strict=True)
        )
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
    features = pair_features(examples).select(OVERLAP).to_dict()
    answers, weights = examples["answer"], examples["weight"]
    return model.Head(Scorer.fit(features, answers, weights, units=6, penalty=10, iterations=60))


def fit_faithful() -> model.Head:
    examples = labelled_alignments()
    features = pair_features(examples).select(*SUPPORT, model.link_odds(examples["score"]))
    answers = examples["label"] != "not_parallel"
    return model.Head(Scorer.fit(features.to_dict(), answers, units=0, penalty=5))


def main() -> None:
    simplicity.WEIGHTS.write_text(json.dumps(fit_simplicity(), indent=2) + "\n")
    heads = {model.PARALLEL: fit_parallel(), model.FAITHFUL: fit_faithful()} | fit_operations()
    model.Classifier(heads).save(Path(model.__file__).parent)


if __name__ == "__main__":
    main()
