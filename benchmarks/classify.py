"""The classifier's accuracy and speed: `python -m benchmarks.classify [--encoder NAME]`.

The peer is the six-feature logistic classifier of the paper on operations in Simple Wikipedia,
cross-validated on the same labels. The shipped classifier has seen none of them.
"""

import argparse
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.preprocessing import scale

import corpusforge
from benchmarks.harness import DATA, measured, scratch
from corpusforge.dataset.figures import table
from corpusforge.steps.classify.labels import Reading, read_labels
from corpusforge.steps.classify.scores import score_labels
from corpusforge.text.languages import language
from corpusforge.text.simplicity import simpler
from tests.datasets_by_hand import write_pairs

ASSET_NAMES = {
    "ignore": "merge,err",
    "split": "split",
    "reordering": "move",
    "deletion": "del*",
    "insertion": "in*",
    "paraphrase": "*",
}
LABELLED = {"simple-german": ("de", {}), "asset-ann": ("en", ASSET_NAMES)}


def classified(pairs: pl.DataFrame, folder: Path) -> pl.DataFrame:
    given = write_pairs(folder / "in", pairs["complex", "simple", "language"], origin="imported")
    return corpusforge.classify(given, output=folder / "out", overwrite=True, workers=1).read()


def six_features(complex_: str, simple: str) -> list[float]:
    before, after = complex_.lower().split(), simple.lower().split()
    kinds = [kind for kind, *_ in SequenceMatcher(None, before, after, False).get_opcodes()]
    runs = kinds.count("delete"), kinds.count("insert"), "replace" in kinds
    return [len(before), len(after), len(after) / len(before), *runs]


def paper_scores(pairs: pl.DataFrame, gold: pl.DataFrame) -> dict:
    features = scale([six_features(*row) for row in pairs["complex", "simple"].rows()])

    def predict(answers: pl.Series) -> np.ndarray:
        folds = {"groups": pairs["group"].to_numpy(), "cv": GroupKFold(10)}
        return cross_val_predict(LogisticRegression(), features, answers.to_numpy(), **folds)

    # The paper has a classifier of its own for one operation against several.
    if gold.width > 1:
        gold = gold.with_columns(single=gold.sum_horizontal() == 1)
    scores = score_labels(gold, pl.DataFrame({c.name: predict(c) for c in gold.get_columns()}))
    return scores | {"one_operation": scores.get("single")}


def labels(folder: Path, encoder: str | None) -> None:
    rows = []
    for name, (code, rename) in LABELLED.items():
        path = DATA / "labels" / f"{name}.jsonl"
        pairs, gold = read_labels([path], Reading([], rename, None, None, code))
        found = classified(pairs, folder).select(
            pl.col("parallel") >= 0.5,
            **{name: pl.col("operations").list.contains(name) for name in ASSET_NAMES},
        )
        options = {"language": code, "rename": rename, "encoder": encoder}
        trained = corpusforge.train_classifier(path, output=folder / name, **options)["labels"]
        systems = paper_scores(pairs, gold), score_labels(gold, found), trained
        for label, score in trained.items():
            figures = (system[label][key] for system in systems for key in ("accuracy", "f1"))
            rows.append([label, score["majority"], *figures])
    header = ["label", "majority", "six features", "F1", "shipped", "F1", "trained", "F1"]
    print(table(rows, header, digits=1))


def oasis(folder: Path) -> None:
    everything = corpusforge.ingest(DATA / "corpora" / "OasisSimp.zip", output=folder / "oasis")
    rows = []
    for (code,), pairs in everything.read().filter(split="test").group_by("language"):
        with measured() as cost:
            found = classified(pairs, folder).filter(pl.col("label") != "copy")
        other = pairs.sample(fraction=1, shuffle=True, seed=0)
        mixed = pairs.with_columns(other["simple"]).filter(other["complex"] != pairs["complex"])
        refused = (classified(mixed, folder)["label"] == "not_parallel").mean()
        before, after = found["complex"], found["simple"]
        chances = simpler(after, before, language(code), pl.concat([before.unique(), after]))
        shares = [
            (found["label"] != "not_parallel").mean(),
            refused,
            (chances > 0.5).mean(),
            (after.str.len_chars() < before.str.len_chars()).mean(),
        ]
        rows.append(
            [code, len(found), *(100 * float(s) for s in shares), int(len(pairs) / cost.cpu)]
        )
    header = ["OasisSimp test", "pairs", "parallel", "shuffled refused", "simpler side", "shorter"]
    print(table(sorted(rows), [*header, "pairs per CPU-second"], digits=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", help="also give the trained classifier this encoder")
    arguments = parser.parse_args()
    with scratch() as work:
        labels(work, arguments.encoder)
        oasis(work)
