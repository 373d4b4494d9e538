"""What a release holds, and that every reader opens it."""

import json
import re

import polars as pl
import pytest

import corpusforge
from corpusforge import ForgeError
from corpusforge.dataset.digests import checksums
from corpusforge.steps.release.metadata.about import read_about
from corpusforge.steps.release.metadata.licences import combined_licence
from corpusforge.steps.release.tables import folder_of
from tests.steps.release.conftest import ATTACK
from tests.steps.release.corpora import again, everything_in, release_of, rows


def assert_every_reader_opens(released, load_dataset):
    import duckdb
    import pandas as pd
    import pyarrow.parquet as pq

    for config, sizes in released.manifest.release["configs"].items():
        assert load_dataset(released, config).num_rows == sizes
        folder, total = released.path / folder_of(config), sum(sizes.values())
        table = pq.read_table(folder)
        assert not re.search("large|view|dictionary", str(table.schema.types))
        assert len(table) == len(pd.read_parquet(folder)) == len(pl.read_parquet(folder)) == total
        assert len(duckdb.read_parquet(f"{folder}/*.parquet")) == total
        assert len(corpusforge.load(released, config=config)) == total


def test_every_config_opens_in_every_reader(released, load_dataset):
    assert list(released.manifest.release["configs"]) == ["default", "references", "en", "ps"]
    assert_every_reader_opens(released, load_dataset)


def test_three_rows_with_only_two_columns_open_in_every_reader(tmp_path, load_dataset):
    import mlcroissant

    table = tmp_path / "three.csv"
    pl.DataFrame(rows(3))["complex", "simple"].write_csv(table)
    dataset = corpusforge.ingest(table, language="en", output=tmp_path / "three", workers=1)
    release = again(tmp_path, dataset, version="1.0.0")
    assert_every_reader_opens(release, load_dataset)
    assert len(list(mlcroissant.Dataset(release.path / "croissant.json").records("default"))) == 3


def test_load_gives_a_split_and_names_the_others(released):
    assert set(corpusforge.load(str(released.path), split="test")["split"]) == {"test"}
    items = corpusforge.load(released, config="references")
    assert items["references"].list.len().value_counts().sort("count").rows() == [(3, 1), (1, 60)]
    with pytest.raises(ForgeError, match="Did you mean 'validation'"):
        corpusforge.load(released, split="valid")


def test_mlcroissant_accepts_the_metadata_and_reads_rows_through_it(released):
    import mlcroissant

    dataset = mlcroissant.Dataset(released.path / "croissant.json")
    assert not dataset.metadata.issues.errors and not dataset.metadata.issues.warnings
    assert len(list(dataset.records("references"))) == 61


def test_exports_hold_the_same_rows(released):
    exports = released.path / "exports"
    test = corpusforge.load(released, "test")
    lines = (exports / "jsonl/test.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line) for line in lines] == test.to_dicts()
    english = test.filter(pl.col("language") == "en")
    assert (exports / "fairseq/en/test.simple").read_text().splitlines() == list(english["simple"])
    credits = pl.read_parquet(released.path / "attribution.parquet")
    assert credits.height == 2 * 31 and set(credits["license"]) == {"CC-BY-SA-4.0"}


def test_easse_files_stay_in_step_without_empty_references(tmp_path):
    texts = [("One long\u2028text.", "A."), ("Another.", "B."), ("One long\u2028text.", "C.")]
    release = release_of(tmp_path, [{"complex": c, "simple": s, "split": "test"} for c, s in texts])
    files = {p.name: p.read_text().splitlines() for p in (release.path / "exports/easse").iterdir()}
    assert files == {
        "test.orig": ["One long text.", "Another."],
        "test.simp.0": ["A.", "B."],
        "test.simp.1": ["C.", "B."],
    }


def test_tiny_corpora_of_one_version_leave_out_splits_and_load_their_own_rows(
    tmp_path, load_dataset
):
    for start in (0, 3):
        pairs = rows(3, start)
        release = release_of(tmp_path / str(start), pairs)
        assert "Left out validation and test" in release.summary
        loaded = load_dataset(release)
        assert list(loaded) == ["train"]
        assert list(loaded["train"]["simple"]) == [row["simple"] for row in pairs]


def test_the_same_input_gives_the_same_bytes_whatever_the_workers(tmp_path, pairs, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    dataset = pairs(rows(40), shard_rows=15, origin="imported")
    one, two = (again(tmp_path / str(n), dataset, version="1.0.0", workers=n) for n in (1, 2))
    assert checksums(one.path) == checksums(two.path)


def test_the_card_says_what_it_was_told_and_shows_html_as_text(tmp_path, released):
    from markdown_it import MarkdownIt

    card = (released.path / "README.md").read_text("utf-8")
    assert all(s in card for s in ("license: cc-by-sa-4.0", "The Corpus Group", "Made **up**."))
    (tmp_path / "card.json").write_text(json.dumps({"title": ATTACK, "description": "<b>Bold"}))
    pairs = [{"complex": ATTACK, "simple": "Plain.", "complex_source": ATTACK}]
    release = release_of(tmp_path, pairs, card=tmp_path / "card.json")
    body = (release.path / "README.md").read_text("utf-8").partition("\n---\n")[2]
    html = MarkdownIt().enable("table").render(body)
    assert not re.search('<(script|img|b)[ >]|<a href="b"', html)
    assert html.count("&lt;script&gt;window.ran = 1&lt;/script&gt; &lt;img") == 3


def test_no_name_or_local_path_is_released_unasked(tmp_path):
    private = {"rater": "Private Person", "stars": 4, "complex_url": f"file://{tmp_path}/a.txt"}
    pairs = [row | private | {"topic": "rivers", "writer": "writer-1"} for row in rows(3)]
    release = release_of(tmp_path, pairs, keep_columns="topic")
    assert release.read().columns[-3:] == ["writer", "stars", "topic"]
    assert "Left out the columns rater" in release.summary
    assert not re.search(f"Private Person|{re.escape(str(tmp_path))}", everything_in(release))


def test_a_users_columns_are_not_taken_for_ours_of_the_same_name(tmp_path):
    table, private = tmp_path / "own.csv", dict.fromkeys(("writer", "reviewed"), "Private Person")
    pl.DataFrame([row | private for row in rows(3)]).write_csv(table)
    options = {"language": "en", "keep_columns": [*private], "workers": 1}
    dataset = corpusforge.ingest(table, output=tmp_path / "own", **options)
    assert "Private Person" not in everything_in(again(tmp_path, dataset, version="1.0.0"))


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        (["CC BY 4.0", "https://creativecommons.org/licenses/by/4.0/"], "cc-by-4.0"),
        (["Creative Commons Attribution-ShareAlike 3.0 Unported", "cc-by-sa-4.0"], "cc-by-sa-4.0"),
        (["CC0", "CC-BY-4.0", "CC-BY-SA-4.0"], "cc-by-sa-4.0"),
        (["CC-BY-4.0", "CC-BY-NC-4.0"], "cc-by-nc-4.0"),
        (["CC-BY-SA-4.0", "CC-BY-NC-4.0"], "unknown"),
        (["CC-BY-SA-4.0", "CC-BY-NC-SA-4.0"], "unknown"),
        (["CC-BY-SA-4.0", None], "unknown"),
        (["CC-BY-SA-4.0", "GPL-3.0"], "unknown"),
        (["CC BY-SA"], "other"),
    ],
)
def test_the_licence_follows_from_the_sources(stated, expected):
    assert combined_licence(stated).id == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("card.toml", '\ufeffAuthors = ["A group"]\r\ndescription = "Text."\r\n'),
        ("card.yaml", "author: A group\ndescription: Text.\n"),
        ("card.md", "---\nauthors:\n- name: A group\n---\nText.\n"),
    ],
)
def test_card_files_in_any_usual_form(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_about(tmp_path / name) == {"authors": ["A group"], "description": "Text."}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('citaton = "x"', "Did you mean 'citation'"),
        ('license = "MIT"', "follows from its rows"),
        ("a b", "line 1"),
    ],
)
def test_a_faulty_card_file_is_explained(tmp_path, content, message):
    (tmp_path / "card.toml").write_text(content)
    with pytest.raises(ForgeError, match=message):
        read_about(tmp_path / "card.toml")
