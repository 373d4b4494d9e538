"""`forge select`. The samples are model-written."""

from collections import Counter

import polars as pl
import pytest

import corpusforge
from corpusforge.dataset.errors import ForgeError

NUMBERED = [f"Sentence number {n} is here." for n in range(60)]


@pytest.fixture
def run(tmp_path):
    return lambda dataset, name="out", **options: corpusforge.select(
        dataset, output=tmp_path / name, overwrite=True, workers=1, **options
    )


def texts(dataset):
    return dataset.read()["text"].to_list()


@pytest.mark.parametrize(
    ("by", "winner"), [("length", 0), ("clauses", 1), ("rare_words", 2), ("lexical_density", 2)]
)
def test_each_criterion(run, sentences, by, winner):
    pool = [
        "It is in the house of the man in the town on the hill in the town.",
        "It is the man who is in the house that is on the hill.",
        "Subterranean aquifers replenish slowly.",
        "It is the man.",
    ]
    assert texts(run(sentences(pool, shard_rows=2), count=1, by=by)) == [pool[winner]]


def test_the_most_complex_are_kept_in_order_and_the_rest_accounted_for(run, sentences):
    hard = "Although aquifers replenish slowly, farmers who irrigate extract water because it pays."
    pool = ["It is a dog.", hard, hard.upper(), "It is a dog that ran.", f"{hard} !x", "It is."]
    result = run(sentences(pool, damaged=pl.col("text").str.ends_with("x")), count=2)
    assert texts(result) == [hard, pool[3]]
    assert result.read()["complexity"].is_sorted(descending=True)
    assert result.manifest.rejected == {"damaged": 1, "duplicate": 1, "not_selected": 2}


def test_a_sample_follows_its_seed_and_not_the_shards(run, sentences):
    drawn = texts(run(sentences(NUMBERED), count=10, sample=True))
    assert len(drawn) == 10 and drawn != NUMBERED[:10]
    resharded = sentences(NUMBERED, shard_rows=7)
    assert texts(run(resharded, count=10, sample=True)) == drawn
    assert texts(run(resharded, count=10, sample=True, seed=1)) != drawn


def test_a_small_group_leaves_its_turns_to_the_others(run, sentences):
    topics = pl.Series(["a"] * 40 + ["b"] * 18 + ["c"] * 2)
    result = run(sentences(NUMBERED, topic=topics), count=12, balance="topic")
    assert Counter(result.read()["topic"]) == {"a": 5, "b": 5, "c": 2}


def test_balance_over_named_categories(run, sentences):
    categories = pl.Series([["News", "Sport"], ["Food"], ["Art"], []] * 15)
    dataset = sentences(NUMBERED, categories=categories)
    result = run(dataset, count=8, sample=True, balance="categories", groups="sport,Food,Law")
    assert result.manifest.lineage[-1].details["chosen_by_group"] == {
        "Food": 4,
        "Law": 0,
        "sport": 4,
    }
    assert result.manifest.rejected["outside_groups"] == 30


@pytest.mark.parametrize(("count", "share", "rare", "plain"), [(12, 0.25, 3, 9), (40, 0.5, 6, 6)])
def test_the_share_of_rare_words_holds_with_the_balance(run, sentences, count, share, rare, plain):
    pool = [f"A{'h' * n} {text}" if n < 6 else text for n, text in enumerate(NUMBERED)]
    dataset = sentences(pool, topic=pl.Series(["a", "b"] * 30))
    result = run(
        dataset, count=count, sample=True, rare_share=share, rare_words="1-1", balance="topic"
    )
    assert Counter(text[0] for text in texts(result)) == {"A": rare, "S": plain}
    assert Counter(result.read()["topic"]) == {"a": 6, "b": 6}
    assert ("Only 12 of the 40" in result.summary) == (count == 40)


def test_earlier_rounds_are_left_out_by_their_text(run, sentences, pairs):
    dataset = sentences(NUMBERED[:6])
    first = run(dataset, "first", count=3, sample=True)
    rest = [text for text in NUMBERED[:6] if text not in texts(first)]
    written = pairs([(rest[0].lower(), "Simple.")])
    assert texts(run(dataset, count=6, exclude=[first, written])) == rest[1:]


@pytest.mark.parametrize("header", ["", "Spanish;English\r\n"])
def test_translations_are_found_through_a_table(run, sentences, tmp_path, header):
    table = tmp_path / "parallel.csv"
    rows = "Llueve mucho.;It rains (lluvia) a lot.\r\nNieva.;It snows.\r\n"
    rows += "Vino. Se fue.;He came and went.\r\n"
    table.write_text(header + rows, encoding="utf-8-sig")
    english = sentences(["It rains a lot.", "He came and went.", "It hails."], "english")
    spanish = sentences(["Nieva.", "Llueve mucho.", "Vino.", "Se fue."], language="es")
    result = run(spanish, translating=english, parallel=table)
    assert texts(result) == ["Llueve mucho.", "Vino.", "Se fue."]
    assert "no translation here: 1" in result.summary
    with pytest.raises(ForgeError, match="no column of its own"):
        run(sentences(["Otra."], "other", language="es"), translating=english, parallel=table)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--count"),
        ({"count": 1, "balance": "category"}, "Did you mean 'categories'"),
        ({"count": 1, "groups": "a"}, "needs --balance"),
        ({"count": 1, "sample": True, "by": "length"}, "only one"),
    ],
)
def test_mistakes_are_named(run, sentences, options, message):
    with pytest.raises(ForgeError, match=message):
        run(sentences(NUMBERED), **options)


def test_nothing_to_choose_from(run, sentences):
    assert "Only 0 of the 5" in run(sentences([]), count=5, rare_share=0.5).summary


def test_a_band_that_nothing_reads_is_pointed_out(run, sentences):
    assert "--rare-share 1" in run(sentences(NUMBERED), count=2, rare_words="2-5").summary
