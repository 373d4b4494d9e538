"""Versions never change, keep each other's splits, honour withdrawals, and can be compared."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time

import polars as pl
import pytest

import corpusforge
from corpusforge import ForgeError
from corpusforge.dataset.digests import checksums
from corpusforge.steps.release.lists import naming_columns, read_entries, sentence_columns
from corpusforge.steps.release.versions import precedence
from tests.steps.release.corpora import again, everything_in, nearly, release_of, rows, sentence


def test_the_same_call_is_up_to_date_and_any_other_is_refused(tmp_path):
    before = checksums(release_of(tmp_path, rows(5)).path)
    assert checksums(release_of(tmp_path, rows(5)).path) == before
    with pytest.raises(ForgeError, match="never overwritten"):
        release_of(tmp_path, rows(6))
    assert checksums(tmp_path / "releases/made-up/1.0.0") == before
    assert [path.name for path in (tmp_path / "releases").iterdir()] == ["made-up"]


def test_versions_are_semantic(tmp_path):
    ordered = ["1.0.0-2", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0", "1.2.0", "1.10.0"]
    assert sorted(ordered[3:] + ordered[:3], key=precedence) == ordered
    with pytest.raises(ForgeError, match=r"MAJOR\.MINOR\.PATCH"):
        again(tmp_path, version="v1.0")
    with pytest.raises(ForgeError, match="cannot name a folder"):
        again(tmp_path, version="1.0.0", name="../elsewhere")


def test_an_old_test_set_never_trains_though_only_the_last_version_is_at_hand(tmp_path):
    test = corpusforge.load(release_of(tmp_path, rows(40)), "test").to_dicts()
    second = release_of(tmp_path, rows(10, start=40), "2.0.0")
    download = shutil.copytree(second.path, tmp_path / "download")
    returning = [
        {"complex": nearly(row["complex"]), "simple": sentence(n), "complex_doc": f"new {n}"}
        for n, row in enumerate(test)
    ]
    options = {"previous": download, "splits": "train=1"}
    third = release_of(tmp_path / "elsewhere", returning + rows(5, start=50), "3.0.0", **options)
    assert third.manifest.release["splits"] == {"train": 5, "test": 4}
    assert "carry over from made-up 2.0.0" in third.summary and "made-up 1.0.0" in third.summary


def test_a_row_that_bridges_two_old_splits_is_set_aside(tmp_path):
    first = release_of(tmp_path, rows(20))
    train, test = (corpusforge.load(first, split)["complex"][0] for split in ("train", "test"))
    second = release_of(tmp_path, [*rows(20), {"complex": train, "simple": nearly(test)}], "1.1.0")
    assert second.manifest.rejected == {"bridges_splits": 1}
    assert second.read().equals(first.read())


def test_lines_that_are_numbered_anew_keep_their_splits(tmp_path):
    def lines(pairs):
        return [{side: row[side] for side in ("complex", "simple")} for row in pairs]

    first = release_of(tmp_path, lines(rows(40, start=7)))
    second = release_of(tmp_path, lines(rows(47)), "1.1.0")
    assert second.rows == 47
    assert {*first.read()["complex", "split"].rows()} < {*second.read()["complex", "split"].rows()}


def test_withdrawn_text_leaves_where_it_is_quoted_or_respelled(tmp_path):
    pairs = rows(10)
    text, pairs[0]["simple"] = pairs[0]["complex"], "No, thanks."
    pairs[1]["complex"] = f"It is said that {text}"
    pairs[2]["simple"] = "no , thanks !"
    pairs[3]["simple"] = "No, thanks are not due."
    release_of(tmp_path, pairs)
    (tmp_path / "documents.txt").write_text("d0")
    second = again(tmp_path, version="1.0.1", withdraw=tmp_path / "documents.txt")
    assert second.manifest.rejected == {"withdrawn": 3}
    assert text not in everything_in(second)


def test_a_withdrawal_needs_only_the_last_release_and_lasts(tmp_path, caplog):
    pairs = [
        row | {"complex_url": f"https://n{n}.example.org/é_{n}"} for n, row in enumerate(rows(20))
    ]
    pairs[3]["complex_url"] = "http://www.daily.news.example/3"
    pairs[4]["complex_url"] = "http://othernews.example/4"
    first = release_of(tmp_path, pairs)
    by_id = first.read().filter(pl.col("complex") == pairs[0]["complex"])["id"].item()
    entries = [
        "URL",
        by_id,
        "hard:d1",
        "http://n2.example.org/%C3%A9_2/#top",
        "News.example",
        "typo",
    ]
    listed = tmp_path / "asked-by-someone.csv"
    listed.write_text("\n".join(entries))
    shutil.rmtree(tmp_path / "pairs-1.0.0")

    second = again(tmp_path, version="1.0.1", withdraw=listed)
    assert "1 of 5 entries of --withdraw name no row ('typo')" in caplog.text
    gone = [row["complex"] for row in pairs[:4]]
    assert second.read().equals(first.read().filter(~pl.col("complex").is_in(gone)))
    renamed = {"complex": pairs[1]["complex"], "simple": sentence(1)}
    later_news = rows(1, start=20)[0] | {"complex_url": "https://news.example/new"}
    third = release_of(tmp_path, [*pairs, renamed, later_news], "2.0.0")
    assert third.manifest.rejected == {"withdrawn": 6}
    for text in (*gone, "news.example/3", "someone"):
        assert text not in everything_in(second) + everything_in(third)

    listed.write_text("another typo")
    with pytest.raises(ForgeError, match="names nothing"):
        again(tmp_path, version="2.0.1", withdraw=listed)


def test_one_reference_can_be_withdrawn_alone_and_takes_what_was_made_from_it(tmp_path, pairs):
    item = [{"complex": sentence("item"), "simple": sentence(n)} for n in range(3)]
    item[0]["simple"] = item[0]["complex"][:41]  # a deletion, so the item's other rows quote it
    parent = pairs(item)
    ids = parent.read()["id"]
    item[2] |= {"origin": "generated", "generated_from": ids[0]}
    first = release_of(tmp_path, [{"origin": "written"} | row for row in item])
    (tmp_path / "ids.txt").write_text(ids[0])
    second = again(tmp_path, first, version="1.0.1", withdraw=tmp_path / "ids.txt")
    third = again(tmp_path, second, version="1.0.2")
    assert list(second.read()["id"]) == list(third.read()["id"]) == [ids[1]]


def test_lists_are_read_from_lines_tables_and_datasets(tmp_path, pairs):
    (tmp_path / "a.csv").write_text('id;text\n1;"One; two."\n')
    (tmp_path / "b.jsonl").write_text('{"simple": ["Three.", "Four."]}\n')
    pairs([("Five.", "Six.")])
    assert {"One; two.", "Three.", "Four.", "Five.", "Six."} <= set(
        read_entries(tmp_path, sentence_columns)
    )
    (tmp_path / "c.csv").write_text("Asked\n\nNo.,Source URL\n1,https://a.example/x\n")
    assert read_entries(tmp_path / "c.csv", naming_columns) == ["https://a.example/x"]


def test_diff_shows_rows_and_recipe(tmp_path, forge):
    first = release_of(tmp_path, rows(10))
    pairs = rows(11, start=2)
    pairs[0]["complex_title"] = "A title"
    second = release_of(tmp_path, pairs, "1.1.0", splits="train=1")
    found = corpusforge.diff(first, second)
    assert [found[kind] for kind in ("added", "removed", "changed", "unchanged")] == [3, 2, 1, 7]
    assert found["changed_columns"] == {"complex_title": 1}
    text = forge("diff", first.path, second.path).stdout
    assert "release: splits: not set -> train=1.0" in text and pairs[-1]["simple"] in text


def test_a_full_disk_leaves_no_release(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("corpusforge.steps.release.build.write_croissant", full)
    with pytest.raises(ForgeError, match="Free some space"):
        release_of(tmp_path, rows(5))
    assert not list((tmp_path / "releases").rglob("1.0.0"))


@pytest.mark.skipif(os.name == "nt", reason="needs SIGSTOP")
def test_a_second_run_is_refused_and_a_killed_one_leaves_nothing(tmp_path, pairs):
    dataset = pairs(rows(20), origin="imported")
    words = ["-m", "corpusforge", "release", "pairs", "--name", "made-up", "--version", "1.0.0"]
    process = subprocess.Popen([sys.executable, *words], cwd=tmp_path)
    try:
        while not list(tmp_path.glob("releases/.*/new/*/data")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(ForgeError, match="Another run"):
            again(tmp_path, dataset, version="1.1.0")
    finally:
        process.kill()
        process.wait()
    assert not (tmp_path / "releases/made-up").exists()
    assert corpusforge.validate(again(tmp_path, dataset, version="1.0.0")).ok
