import json
import random

import numpy as np
import polars as pl
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

import corpusforge
from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.classify.trees import Trees

WORDS = [
    "river",
    "stone",
    "garden",
    "window",
    "market",
    "summer",
    "bridge",
    "forest",
    "candle",
    "letter",
    "winter",
    "meadow",
]


def examples(count=60, seed=0):
    """A third are cut short, a third grow, and a third do both."""
    chance, rows = random.Random(seed), []
    for number in range(count):
        words = chance.sample(WORDS, 9)
        names = [["Kürzung"], ["added words"], ["Kürzung", "added words"]][number % 3]
        simple = words[: 5 if "Kürzung" in names else 9]
        simple = ["quite", "plainly", *simple] if "added words" in names else simple
        rows.append({"complex": " ".join(words), "simple": " ".join(simple), "operations": names})
    return rows


@pytest.fixture
def train(tmp_path):
    def run(data, **options):
        if isinstance(data, list):
            pl.DataFrame(data).write_ndjson(data := tmp_path / "labels.jsonl")
        options = {"folds": 2, "workers": 1} | options
        return corpusforge.train_classifier(
            data, output=tmp_path / "model", overwrite=True, **options
        )

    return run


def test_a_users_own_names_are_learned_and_then_used(forge, pairs, tmp_path):
    pl.DataFrame(examples()).write_ndjson(tmp_path / "labels.jsonl")
    done = forge("train", "classifier", "labels.jsonl", "-o", "model", "--json", "--workers", 1)
    figures = json.loads(done.stdout)
    assert figures["folds"] == 10
    for score in figures["labels"].values():
        assert score["majority"] == pytest.approx(200 / 3)
        assert score["accuracy"] == score["f1"] == 100
    fresh = examples(6, seed=1)
    given = pairs([(row["complex"], row["simple"]) for row in fresh])
    found = corpusforge.classify(given, model=tmp_path / "model", output=tmp_path / "out").read()
    expected = [sorted(name.lower().replace(" ", "_") for name in r["operations"]) for r in fresh]
    assert found["operations"].to_list() == expected


def test_a_spreadsheet_of_ticks_gives_what_lists_do(train, tmp_path):
    lines = ["My labels;;;", "Original;Simplified;Kürzung;Added words", ";;;"]
    for row in examples():
        ticks = ("x" if name in row["operations"] else "" for name in ("Kürzung", "added words"))
        lines.append(";".join([row["complex"], row["simple"], *ticks]))
    (tmp_path / "sheet.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    assert train(tmp_path / "sheet.csv")["labels"] == train(examples())["labels"]


def test_labels_are_merged_and_what_is_left_out_is_reported(train):
    rows = examples()
    rows[0]["operations"] += ["odd", "noise"]
    rows[1]["simple"] = ""
    figures = train(rows, rename={"ignore": "noise", "deletion": "kür*,cut"})
    assert set(figures["labels"]) == {"added_words", "deletion", "one_operation"}
    assert (figures["left_out"], figures["empty_rows"], figures["pairs"]) == (["odd"], 1, 59)


def test_one_label_a_pair_is_also_scored_as_one_choice(train):
    rows = [row | {"operations": " and ".join(row["operations"])} for row in examples()]
    score = train(rows)["labels"]["every_operation"]
    assert (score["majority"], score["accuracy"]) == pytest.approx((100 / 3, 100))


def test_a_group_is_never_on_both_sides_of_a_fold(train):
    """Each document's rows are equal and its label is random, so only a leak could score well."""
    chance = random.Random(0)
    rows = [
        {
            "complex": " ".join(chance.choices(WORDS, k=12)),
            "simple": " ".join(chance.choices(WORDS, k=7)),
        }
        | {"document": number, "parallel": chance.random() < 0.5}
        for number in range(40)
    ]
    rows = [row | {"line": 10 * row["document"] + n} for row in rows for n in range(10)]
    assert train(rows)["labels"]["not_parallel"]["accuracy"] < 75
    assert train(rows, group_by="line")["labels"]["not_parallel"]["accuracy"] > 90


def test_an_annotated_dataset_is_read_without_its_test_split(train, pairs):
    rows = [
        {"complex": r["complex"], "simple": r["simple"], "human_operations": r["operations"]}
        | {"human_parallel": True, "split": "test" if n < 12 else "train", "operations": ["split"]}
        for n, r in enumerate(examples())
    ]
    figures = train(pairs(rows).path)
    assert figures["pairs"] == 48
    assert set(figures["labels"]) == {"added_words", "kürzung", "one_operation"}


def test_an_encoder_is_kept_with_the_model(train, pairs, tmp_path):
    train(examples(30), encoder="sentence-transformers/all-MiniLM-L6-v2")
    assert "cosine" in (tmp_path / "model" / "classifier.json").read_text("utf-8")
    given = pairs([(row["complex"], row["simple"]) for row in examples(1, seed=2)])
    found = corpusforge.classify(given, model=tmp_path / "model", output=tmp_path / "out").read()
    assert found["operations"].to_list() == [["kürzung"]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"complex": "A b.", "other": "A."}], "no column `simple`"),
        ([{"complex": "A b.", "simple": "A."}], "no column that looks like labels"),
        ([{"complex": "A b.", "simple": " ", "label": "cut"}], "No labelled row has both"),
        (examples(4), "too few examples"),
        ([row | {"document": "only"} for row in examples()], "in one group"),
        ([row | {"good": "yes" if n else "mabye"} for n, row in enumerate(examples())], "'mabye'"),
    ],
)
def test_mistakes_are_named(train, rows, message, tmp_path):
    with pytest.raises(ForgeError, match=message):
        train(rows)
    assert not (tmp_path / "model").exists()


def test_stored_trees_predict_as_scikit_learn_does(monkeypatch):
    table = np.random.default_rng(0).normal(size=(300, 6)).astype(np.float32)
    labels = table[:, 0] * table[:, 1] > 0.2
    fitted, fit = [], HistGradientBoostingClassifier.fit
    monkeypatch.setattr(
        HistGradientBoostingClassifier, "fit", lambda self, *a: fitted.append(self) or fit(self, *a)
    )
    trees = Trees.from_json(json.loads(json.dumps(Trees.fit(table, labels).to_json())))
    assert trees.log_odds(table) == pytest.approx(fitted[0].decision_function(table), abs=1e-3)
