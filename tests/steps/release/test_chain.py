"""Three commands are enough, and people are never overruled."""

from typing import Annotated

import polars as pl
import pytest

import corpusforge
from corpusforge import Dataset, ForgeError
from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import step
from corpusforge.dataset.options import Option
from corpusforge.dataset.shards import Batch
from tests.steps.release.corpora import again, everything_in, release_of, rows

GOOD = (
    "The bridge, which was constructed by the municipality in 1902, traverses the river Avon.",
    "The bridge was built in 1902. It crosses the river Avon.",
)
COPY = ("The town has a market on every Saturday.",) * 2
UNRELATED = ("Copper conducts electricity better than most metals.", "She sang two songs.")


def dump(name, text):
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en"><siteinfo>'
        f"<dbname>{name}</dbname></siteinfo><page><title>Bridge</title><ns>0</ns><id>1</id>"
        f"<revision><id>2</id><text>{text}</text></revision></page></mediawiki>"
    )


def test_two_dumps_that_share_one_article_give_a_release(tmp_path, monkeypatch, load_dataset):
    monkeypatch.chdir(tmp_path)
    damaged = "The bridge has {{some unknown template}} arches of grey stone."
    for name, text in zip(("enwiki", "simplewiki"), GOOD, strict=True):
        (tmp_path / f"{name}.xml").write_text(dump(name, f"{text} {damaged} {COPY[0]}"))
    corpusforge.ingest("simplewiki.xml", output="work/simple")
    corpusforge.ingest("enwiki.xml", matching="work/simple", output="work/complex")
    corpusforge.align("work/complex", "work/simple", encoder="none", output="work/pairs")
    release = corpusforge.release("work/pairs", name="simplewiki", version="1.0.0")
    assert list(load_dataset(release)["train"]["complex"]) == [GOOD[0]]
    assert "arches" not in everything_in(release)


def test_machines_pairs_are_classified_and_deduplicated_and_peoples_are_not(tmp_path):
    texts = {"aligned": [GOOD, GOOD, COPY, UNRELATED], "imported": [("Same.", "Same.")] * 2}
    pairs = [
        {"complex": c, "simple": s, "origin": origin, "reviewed": False}
        for origin in texts
        for c, s in texts[origin]
    ]
    pairs.append(
        {"complex": "Accepted.", "simple": "Accepted.", "origin": "mined", "reviewed": True}
    )
    release = release_of(tmp_path, pairs)
    assert sorted(release.read()["complex"]) == ["Accepted.", "Same.", "Same.", GOOD[0]]
    assert release.manifest.rejected == {"copy": 1, "duplicate": 1, "not_parallel": 1}
    assert "Ran classify and dedupe" in release.summary
    assert pl.read_parquet(release.path / "record/set_aside.parquet").height == 3
    assert "Copper" not in everything_in(release) and "Saturday" not in everything_in(release)


def test_labels_that_are_there_are_trusted_but_faulty_text_is_not(tmp_path):
    pairs = [row | {"origin": "aligned", "label": "simplification"} for row in rows(5)]
    pairs[0]["label"] = "not_simpler"
    pairs[1]["simple"] = "It is a [[river]]."
    pairs[2]["simple"] = "Это река."
    pairs[3]["damaged"] = True
    release = release_of(tmp_path, pairs)
    assert list(release.manifest.rejected) == [
        "damaged",
        "markup_residue",
        "not_simpler",
        "wrong_script",
    ]
    assert "classify" not in [record.step for record in release.manifest.lineage]


@pytest.mark.parametrize(("check", "odd"), [("markup", "Type [[this]]."), ("script", "Да.")])
def test_one_odd_row_of_peoples_is_named_and_released(tmp_path, caplog, check, odd):
    pairs = rows(3)
    pairs[0]["simple"] = odd
    release = release_of(tmp_path, pairs)
    assert release.rows == 3 and corpusforge.validate(release).ok
    assert f"warning {check}" in caplog.text and odd in caplog.text
    assert check not in release.manifest.release["validation"]
    pairs[1]["simple"] = odd
    with pytest.raises(ForgeError, match=f"FAILED {check}"):
        release_of(tmp_path, pairs, "2.0.0")


def test_a_row_in_two_inputs_is_released_once_but_two_writers_both_count(tmp_path, pairs):
    first = pairs(rows(3), "first", origin="written", writer="writer-1")
    wider = pairs(rows(4), "wider", origin="written", writer="writer-1")
    other = pairs(rows(1), "other", origin="written", writer="writer-2")
    release = again(tmp_path, first, wider, other, version="1.0.0")
    assert release.read()["id"].n_unique() == release.rows == 5
    assert release.manifest.rejected == {"repeated_row": 3}


def test_nothing_to_release_is_explained(tmp_path, pairs, sentences):
    with pytest.raises(ForgeError, match=r"no pairs to release[\s\S]*copy"):
        again(tmp_path, pairs([COPY]), version="1.0.0")
    with pytest.raises(ForgeError, match="holds sentences"):
        again(tmp_path, sentences(["One."]), version="1.0.0")
    assert not (tmp_path / "releases/made-up").exists()


def test_the_card_quotes_the_precision_of_a_reviewed_sample(tmp_path, pairs):
    @step
    def reviewed(job, dataset: Annotated[Dataset, Option("Pairs.")]):
        estimate = {
            "precision": 0.93,
            "low": 0.86,
            "high": 0.97,
            "reviewed": 100,
            "population": 900,
        }
        stage = job.map("copy", lambda shard: Batch(shard.read()), dataset.shards())
        return Outcome("pairs", [stage], details={"estimated_precision": estimate})

    dataset = reviewed(pairs([GOOD]), output=tmp_path / "reviewed")
    card = (again(tmp_path, dataset, version="1.0.0").path / "README.md").read_text("utf-8")
    assert "precision: 93.0%** (95% interval 86.0% to 97.0%)" in card and "100 out of 900" in card
