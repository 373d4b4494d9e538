import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpusforge
from corpusforge.dataset.errors import ForgeError

HARD = "The old harbour, which fishermen had used for centuries, was reconstructed after the storm."
EASY = "The old harbour was rebuilt after the storm."
EXAMPLES = {
    "simplification": (HARD, EASY),
    "copy": (EASY, "the old harbour was rebuilt after the storm ."),
    "not_simpler": (EASY, HARD),
    "not_parallel": (HARD, "Bees visit many flowers on a warm day."),
}
MILL = "The village mill ground wheat for all the farms in the valley during the autumn."


@pytest.fixture
def classify(tmp_path):
    return lambda dataset, **options: corpusforge.classify(
        dataset, output=tmp_path / "out", overwrite=True, **{"workers": 1} | options
    )


def test_the_command_labels_all_and_drops_only_what_is_named(forge, pairs, tmp_path):
    given_ = pairs(list(EXAMPLES.values()), origin="imported")
    done = forge("classify", given_.path, "-o", "out", "--drop", "copy,not_parallel", "--json")
    printed = json.loads(done.stdout)
    assert printed["details"]["labels"] == dict.fromkeys(EXAMPLES, 1)
    assert printed["rejected"] == {"copy": 1, "not_parallel": 1}
    kept = pl.read_parquet(tmp_path / "out/data/*.parquet")
    assert kept["label"].to_list() == ["simplification", "not_simpler"]
    assert kept.select(given_.read().columns).equals(given_.read()[[0, 2]])


@pytest.mark.parametrize(
    ("simple", "operations"),
    [
        (MILL, []),
        ("The village mill ground wheat during the autumn.", ["deletion"]),
        (MILL.replace("ground", "crushed"), ["paraphrase"]),
        (MILL.replace("wheat", "wheat and golden barley"), ["insertion"]),
        (
            "During the autumn the village mill ground wheat for all the farms in the valley.",
            ["reordering"],
        ),
        (
            MILL.replace("wheat for", "wheat. It was for"),
            ["split", "insertion"],
        ),
        ("The mill ground corn for all the farms.", ["deletion", "paraphrase"]),
    ],
)
def test_operations(classify, pairs, simple, operations):
    (row,) = classify(pairs([(MILL, simple)])).read().iter_rows(named=True)
    assert row["operations"] == operations
    assert row["several_operations"] == (len(operations) > 1)


def test_a_merge_and_a_changed_number_are_flagged(classify, pairs):
    rows = [
        ("The mill opened in 1902. It ground wheat.", "The mill opened in 1920 and ground wheat.")
    ]
    (row,) = classify(pairs(rows)).read().iter_rows(named=True)
    assert "merge" in row["operations"]
    assert row["facts_changed"]


def test_languages_may_be_mixed_and_need_no_spaces(classify, pairs):
    thai = "ชาวบ้านช่วยกันซ่อมสะพานไม้ข้ามแม่น้ำซึ่งพังเสียหายจากพายุเมื่อสัปดาห์ที่ผ่านมา"
    rows = [
        {"complex": thai, "simple": "ชาวบ้านช่วยกันซ่อมสะพานไม้ที่พังจากพายุ", "language": "th"},
        {"complex": HARD, "simple": EASY, "language": "en"},
        {"complex": thai, "simple": "แมวชอบนอนกลางวันบนเก้าอี้", "language": "th"},
    ]
    labels = classify(pairs(rows, origin="mined")).read()["label"].to_list()
    assert labels == ["simplification", "simplification", "not_parallel"]


def test_peoples_pairs_are_labelled_but_spared_on_request(classify, pairs):
    copy = {"complex": EASY, "simple": EASY}
    rows = [copy | {"origin": origin} for origin in ("aligned", "mined", "imported", "written")]
    given_ = pairs([*rows, copy | {"origin": "aligned", "reviewed": True}])
    kept = classify(given_, drop=["copy"], spare_people=True).read()
    assert kept["origin"].to_list() == ["imported", "written", "aligned"]
    assert set(kept["label"]) == {"copy"}
    assert classify(given_, drop=["copy"]).rows == 0


def test_the_bar_for_aligned_pairs_rises_where_many_are_in_doubt(classify, pairs):
    doubtful = {
        "complex": HARD,
        "simple": "The harbour was badly damaged in the storm.",
        "score": 0.9,
    }
    sure = {"complex": HARD, "simple": "The old harbour was reconstructed.", "score": 0.99}
    assert set(classify(pairs([doubtful, sure])).read()["label"]) == {"simplification"}
    crowd = pairs([doubtful] * 300 + [sure], shard_rows=200)
    result = classify(crowd, drop=["not_parallel"])
    assert set(result.read()["simple"]) == {sure["simple"]}
    assert "--min-parallel" in result.summary
    assert classify(crowd, drop=["not_parallel"], min_parallel=0.5).rows == 301


def test_a_raised_bar_also_asks_for_a_pair_to_be_no_harder(classify, pairs):
    doubtful = {"complex": HARD, "simple": "The harbour was badly damaged in the storm."}
    longer = {"complex": HARD, "simple": HARD.replace("The ", "All the ", 1), "score": 0.99}
    assert classify(pairs([longer])).read()["label"][0] == "simplification"
    labelled = classify(pairs([longer] + [doubtful | {"score": 0.9}] * 300)).read()
    assert labelled["label"][0] == "not_simpler"
    assert "_harder" not in labelled.columns


@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.text("aB 1.-ก\u200d", max_size=12)] * 2), max_size=4))
def test_any_text_gets_a_verdict(classify, pairs, rows):
    found = classify(pairs(rows)).read()
    assert found.height == len(rows)
    assert found["parallel"].is_between(0, 1).all()
    assert found.select("label", "operations", "facts_changed").null_count().row(0) == (0, 0, 0)


def test_mistakes_are_named(classify, pairs, sentences, tmp_path):
    with pytest.raises(ForgeError, match="holds sentences"):
        classify(sentences([EASY]))
    with pytest.raises(ForgeError, match="Did you mean 'copy'"):
        classify(pairs([(HARD, EASY)]), drop=["copie"])
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "classifier.json").write_text('{"format": 1, "heads": {"a": 3}}')
    with pytest.raises(ForgeError, match="is not a classifier"):
        classify(pairs([(HARD, EASY)]), model=tmp_path / "model")


def test_people_wrote_parallel_pairs_and_shuffled_ones_are_not(classify, pairs, shared, tmp_path):
    rows = corpusforge.ingest(
        shared / "corpora" / "OasisSimp.zip", output=tmp_path / "oasis"
    ).read()
    rows = rows.sample(fraction=1, shuffle=True, seed=0).group_by("language").head(300)
    rows = rows.select("complex", "simple", "language")

    def parallel_shares(simple):
        found = classify(pairs(rows.with_columns(simple), origin="imported")).read()
        return found.group_by("language").agg((pl.col("label") != "not_parallel").mean())["label"]

    assert parallel_shares("simple").min() > 0.92
    assert parallel_shares(pl.col("simple").reverse().over("language")).max() < 0.03
