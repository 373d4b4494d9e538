"""No leaks, shares that hold, and what leaves to make it so."""

import random
from collections import Counter

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpusforge
from corpusforge import ForgeError
from tests.steps.release.corpora import (
    again,
    everything_in,
    leaks,
    nearly,
    release_of,
    rows,
    sentence,
)


def shares(release):
    return {name: size / release.rows for name, size in release.manifest.release["splits"].items()}


def set_aside(release):
    return pl.read_parquet(release.path / "record/set_aside.parquet")


def planted(pairs, among, times, chance):
    for _ in range(times):
        row, other = chance.choice(pairs), chance.choice(among)
        copy = chance.choice([str, str.upper, nearly])
        row[chance.choice(["complex", "simple"])] = copy(
            other[chance.choice(["complex", "simple"])]
        )
    return pairs


@settings(max_examples=4)
@given(st.integers(0, 999), st.integers(5, 70), st.integers(1, 4))
def test_planted_duplicates_leak_neither_within_a_version_nor_across(
    tmp_path_factory, seed, times, size
):
    folder, chance = tmp_path_factory.mktemp("planted"), random.Random(seed)
    first = rows(90, per_document=size)
    first = planted(first, first, times, chance)
    new = planted(rows(60, start=90, per_document=size), first, times, chance)
    one = release_of(folder, first)
    two = release_of(folder, chance.sample(first, 60) + new, "1.1.0")
    assert leaks(pl.concat([one.read(), two.read()])) == []
    for release, count in ((one, 90), (two, 120)):
        assert release.rows + sum(release.manifest.rejected.values()) == count
        assert release.rows > count / 2


def test_texts_from_one_template_do_not_leak_where_minhash_sees_a_crowd(tmp_path):
    chance = random.Random(0)
    places = [sentence(n, 1)[:-1] for n in range(25)]
    template = "{} is a small commune near {} in the department of {} in northern France."
    pairs = [row | {"complex": template.format(*chance.sample(places, 3))} for row in rows(400)]
    release = release_of(tmp_path, pairs, splits={"train": 0.5, "test": 0.5})
    assert leaks(release.read()) == []
    assert shares(release)["test"] == pytest.approx(0.5, abs=0.02)


def test_one_sentence_of_a_longer_side_ties_rows_too(tmp_path):
    pairs = rows(40)
    for row, other in zip(pairs[:20], pairs[20:], strict=True):
        row["simple"] += " " + other["complex"]
    split = dict(release_of(tmp_path, pairs, splits="a=1,b=1").read()["complex", "split"].rows())
    assert Counter(split.values()) == {"a": 20, "b": 20}
    assert all(split[pairs[n]["complex"]] == split[pairs[n + 20]["complex"]] for n in range(20))


def test_boilerplate_is_set_aside_and_does_not_swallow_the_corpus(tmp_path):
    pairs = rows(400, per_document=4)
    for row in pairs[::4]:
        row["simple"] = "This article is a stub."
    release = release_of(tmp_path, pairs)
    assert shares(release) == pytest.approx(
        {"train": 0.8, "validation": 0.1, "test": 0.1}, abs=0.02
    )
    assert leaks(release.read()) == []
    assert set(set_aside(release)["detail"]) == {"shares a sentence with train"}
    assert release.read().filter(pl.col("simple") != "This article is a stub.").height == 300


def test_each_language_gets_the_shares(tmp_path):
    pairs = [row | {"language": "de" if n < 40 else "en"} for n, row in enumerate(rows(200))]
    configs = release_of(tmp_path, pairs, splits="fit=75,held_out=25").manifest.release["configs"]
    assert configs["de"] == {"fit": 30, "held_out": 10}


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        ("train=0.8,test=0.4", "add up to 1.2"),
        ("dev-set=1", "'dev_set'"),
        ("all=1", "'all'"),
        ("a=-1,b=2", "-1"),
    ],
)
def test_shares_that_cannot_work_are_refused(tmp_path, splits, message):
    with pytest.raises(ForgeError, match=message):
        again(tmp_path, version="1.0.0", splits=splits)


def test_given_splits_stay_and_the_item_that_leaks_leaves_whole(tmp_path):
    pairs = [row | {"split": "test" if n < 4 else "validation"} for n, row in enumerate(rows(8))]
    pairs += [pairs[0], pairs[4] | {"simple": nearly(pairs[1]["complex"])}]
    release = release_of(tmp_path, pairs)
    assert release.manifest.release["splits"] == {"validation": 3, "test": 5}
    assert (
        set_aside(release)["split", "reason"].rows() == [("validation", "leaks_across_splits")] * 2
    )
    dealt = release_of(tmp_path / "dealt", pairs, splits="train=1")
    assert dealt.manifest.release["splits"] == {"train": 10}


def test_a_benchmark_is_kept_out_in_every_form(tmp_path):
    pairs = [row | {"complex_title": None} for row in rows(12)]
    texts = [sentence(f"benchmark {n}") for n in range(4)] + ["No, thanks."]
    pairs[0]["complex"], pairs[1]["simple"] = texts[0], nearly(texts[1])
    pairs[2]["simple"] = f"{sentence('before')[:-1]}, and {texts[2].lower()}"
    pairs[3]["complex_title"], pairs[4]["simple"] = texts[3], texts[4]
    tokenised = [text.lower().replace(".", " .").replace(",", " ,") for text in texts]
    (tmp_path / "benchmark.txt").write_bytes("\r\n\r\n".join(tokenised).encode("utf-16"))
    release = release_of(tmp_path, pairs, keep_out=tmp_path / "benchmark.txt")
    assert release.manifest.rejected == {"kept_out": 5}
    assert not any(text[1:-1] in everything_in(release) for text in texts)


def test_generated_rows_stay_out_of_test_unless_asked_for(tmp_path):
    pairs = [row | {"origin": "written"} for row in rows(30)]
    pairs += [row | {"origin": "generated", "simple": sentence(n)} for n, row in enumerate(pairs)]
    release = release_of(tmp_path, pairs)
    assert list(corpusforge.load(release, "test")["origin"]) == ["written"] * 3
    assert release.manifest.rejected == {"generated_in_test": 3}
    assert release_of(tmp_path / "asked", pairs, generated_in_test=True).rows == 60
