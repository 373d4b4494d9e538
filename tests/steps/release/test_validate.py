"""Every check, in a case where it fails."""

import json
import shutil

import polars as pl
import pytest

import corpusforge
from corpusforge import ForgeError
from tests.datasets_by_hand import write_frame
from tests.steps.release.corpora import nearly, release_of, rows


def failures(path, **options):
    verdict = corpusforge.validate(path, **options)
    failed = [c for c in verdict["checks"] if c["critical"] and not c["passed"]]
    assert verdict.ok == (not failed)
    return {check["name"]: " ".join(check["examples"]) for check in failed}


@pytest.fixture
def download(released, tmp_path):
    return shutil.copytree(released.path, tmp_path / "download")


def test_a_download_is_valid_with_what_the_hub_adds(download):
    (download / ".gitattributes").write_text("*.parquet filter=lfs")
    assert failures(download) == {}


@pytest.mark.parametrize("name", ["data/test-00000.parquet", "README.md", "manifest.json"])
def test_one_changed_byte(download, name):
    content = (download / name).read_bytes()
    (download / name).write_bytes(content[:-1] + b" ")
    found = failures(download)
    assert found["checksums"] == f"{name} has changed"
    assert ("parquet" in found) == name.endswith("parquet")


def test_a_missing_file_fails_the_command(download, forge):
    (download / "data/test-00000.parquet").unlink()
    (download / "notes.txt").write_text("Added.")
    text = forge("validate", download, status=1).stdout
    assert "data/test-00000.parquet is missing" in text and "notes.txt is not listed" in text
    assert "FAILED row count" in text and "FAILED row digests" in text


def test_a_planted_leak_names_both_rows(download):
    path = download / "data/train-00000.parquet"
    train, victim = pl.read_parquet(path), corpusforge.load(download, "test").row(0, named=True)
    train[0, "simple"] = nearly(victim["complex"])
    train[1, "split"] = "test"
    train.write_parquet(path)
    found = failures(download)
    assert (
        f"row {victim['id']} of test shares a sentence with row {train[0, 'id']}" in found["leaks"]
    )
    assert train[1, "id"] in found["splits"]


@pytest.mark.parametrize(
    ("check", "column", "value"),
    [
        ("nulls", "complex_id", None),
        ("nulls", "simple", " "),
        ("ranges", "score", 1.5),
        ("ranges", "origin", "found"),
        ("script", "complex", "Это не английский."),
        ("markup", "simple", "It has {{convert|3|km}} of roads."),
    ],
)
def test_a_faulty_row_is_named(tmp_path, pairs, check, column, value):
    frame = pairs(rows(8)).read()
    frame[6, column] = value
    found = failures(write_frame(tmp_path / "faulty", frame, shard_rows=5))
    assert list(found) == [check] and found[check].startswith(f"row {frame[6, 'id']}: ")


def test_faults_of_the_whole_table(tmp_path, pairs):
    frame = pairs(rows(3)).read()
    faulty = {
        "unique ids": pl.concat([frame, frame[:1]]),
        "row count": frame.clear(),
        "schema": frame.with_columns(pl.col("score").cast(pl.String)),
    }
    for check, broken in faulty.items():
        assert list(failures(write_frame(tmp_path / check, broken, shard_rows=3))) == [check]


def test_sentences_are_checked_unless_marked_damaged(sentences):
    assert list(failures(sentences(["A [[link]] stayed.", "Fine."]))) == ["markup"]
    assert failures(sentences(["A [[link]] stayed."], "marked", damaged=True)) == {}


def test_users_suites_count_over_all_shards(tmp_path, pairs, monkeypatch):
    def expect(kind, **kwargs):
        return {"type": f"expect_column_{kind}", "kwargs": kwargs, "meta": {"check": kind}}

    expectations = [
        expect("values_to_be_between", column="simple_words", min_value=2, mostly=0.75),
        expect("values_to_be_unique", column="simple"),
        expect("mean_to_be_between", column="score", min_value=0.95),
        expect("values_to_not_be_null", column="absent"),
    ]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "validation").mkdir()
    (tmp_path / "validation/mine.json").write_text(json.dumps({"expectations": expectations}))
    dataset = pairs(
        [("A.", "One."), ("B.", "The same."), ("C.", "The same."), ("D.", "And more.")],
        shard_rows=2,
    )
    assert list(failures(dataset)) == [e["meta"]["check"] for e in expectations[1:]]

    (tmp_path / "typo.json").write_text(json.dumps({"expectations": [expect("values_to_be_nice")]}))
    with pytest.raises(ForgeError, match=r"typo\.json, expectation 1"):
        corpusforge.validate(dataset, suite="typo.json")


def test_a_release_that_fails_never_exists_and_a_suite_can_be_replaced(tmp_path):
    pairs = [{"complex": "Wikis write links as [[this]].", "simple": "Links have brackets."}]
    with pytest.raises(ForgeError, match=r"failed validation[\s\S]*\[\[this\]\]"):
        release_of(tmp_path, pairs)
    assert list((tmp_path / "releases").iterdir()) == []
    (tmp_path / "lax.json").write_text('{"name": "pairs", "expectations": []}')
    assert release_of(tmp_path, pairs, suite=tmp_path / "lax.json").rows == 1
