"""OasisSimp, as its publishers ship it."""

import polars as pl

import corpusforge


def test_oasissimp_keeps_its_test_sets_whole(shared, tmp_path):
    imported = corpusforge.ingest(
        shared / "corpora/OasisSimp.zip", output=tmp_path / "in", workers=1
    )
    release = corpusforge.release(
        imported, name="oasis", version="1.0.0", output=tmp_path, workers=1
    )
    assert corpusforge.load(release, "test").equals(corpusforge.load(imported, "test"))
    left = pl.read_parquet(release.path / "record/set_aside.parquet")
    assert set(left["split"]) == {"validation"} and 0 < left["complex_id"].n_unique() < 100
    assert "items of validation" in release.summary
