"""The public corpora and scraped news, read with the plain command."""

import polars as pl
import pytest

from tests.steps.ingest.raw_files import account, read


def test_oasissimp_gives_its_papers_table(shared, tmp_path):
    pairs = read(tmp_path, {}, shared / "corpora/OasisSimp.zip", language=None).read()
    counts = pairs.group_by("language").agg(pl.n_unique("complex_id"), pl.len()).sort("language")
    assert [(code, items, round(size / items, 2)) for code, items, size in counts.rows()] == [
        ("en", 2500, 2.86),
        ("ps", 2499, 3.0),
        ("si", 2500, 5.0),
        ("ta", 520, 4.66),
        ("th", 1499, 5.06),
    ]
    assert set(pairs["split"]) == {"validation", "test"}


@pytest.mark.parametrize(
    ("name", "items", "pairs"),
    [
        ("asset", 2359, 23590),
        ("turkcorpus", 359, 2872),
        ("wikilarge", 992, 992),
        ("rsse", 1000, 3406),
    ],
)
def test_corpora(shared, tmp_path, name, items, pairs):
    frame = read(tmp_path, {}, shared / "corpora" / name).read()
    assert (frame["complex_id"].n_unique(), frame["id"].n_unique()) == (items, pairs)


@pytest.mark.parametrize(
    ("name", "language", "records", "kept"),
    [
        ("documents/vikidia-simple.jsonl.xz", "en", 1200, 1200),
        ("documents/wikipedia-complex.jsonl", "en", 482, 482),
        ("documents/onestop-levels.tar.gz", "en", 378, 378),
        ("news/html", "en", 30, 30),
        ("news/html-expected.json", "en", 30, 30),
        ("news/news-please.json", None, 1, 1),
        ("news/pashto.csv", "ps", 498, 471),
        ("news/pus_news_2020-sentences.txt", None, 5197, 5197),
        ("news/shahmukhi.txt", "pnb", 5821, 5821),
        ("news/tamil.tar.gz", "ta", 500, 500),
        ("news/wget.warc.gz", "en", 48, 22),
        ("news/whirlwind.warc.gz", None, 4, 1),
        ("news/whirlwind.warc.wet.gz", None, 2, 1),
    ],
)
def test_documents(shared, tmp_path, name, language, records, kept):
    dataset = read(tmp_path, {}, shared / name, language=language)
    assert account(dataset)[:2] == (records, kept)
    assert dataset.read()["doc_id"].n_unique() == kept
