import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpusforge import ForgeError
from tests.dataset.toy_steps import lose_rows, shorten, tag_some
from tests.datasets_by_hand import write_sentences

TEXTS = ["one", "two", "a rather long one", "four", "five", "another long one"]


@pytest.fixture
def source(sentences):
    return sentences(TEXTS, shard_rows=1)


@pytest.fixture
def trace(tmp_path):
    (tmp_path / "trace").mkdir()
    return tmp_path / "trace"


def done(trace):
    lines = (trace / "done").read_text().splitlines()
    (trace / "done").unlink()
    return lines


def test_one_worker_and_two_write_the_same_bytes(source, tmp_path):
    one = shorten(source, output=tmp_path / "one", workers=1)
    two = shorten(source, output=tmp_path / "two", workers=2)
    assert one.read()["text"].to_list() == ["one", "two", "four", "five"]
    assert one.manifest.files == two.manifest.files
    assert one.manifest.fingerprint == two.manifest.fingerprint


@settings(max_examples=15)
@given(st.lists(st.text("ab ", min_size=1, max_size=15), min_size=1, max_size=8), st.integers(1, 4))
def test_every_row_is_kept_or_rejected(tmp_path, texts, shard_rows):
    source = write_sentences(tmp_path / "in", texts, shard_rows)
    result = shorten(source, output=tmp_path / "out", overwrite=True, workers=1)
    long = [text for text in texts if len(text) > 9]
    assert result.read()["text"].to_list() == [text for text in texts if len(text) <= 9]
    assert [row["text"] for row in result.rejected().to_dicts()] == long
    assert result.manifest.rejected == ({"too_long": len(long)} if long else {})


def test_a_step_that_loses_rows_writes_nothing(source, tmp_path):
    with pytest.raises(AssertionError, match="unaccounted"):
        lose_rows(source, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_failed_step_resumes_and_redoes_only_corrupt_shards(source, trace, tmp_path):
    options = {"output": tmp_path / "out", "trace": trace, "workers": 1}
    (trace / "fail five").touch()
    with pytest.raises(ForgeError, match="cannot do five"):
        shorten(source, **options)
    assert not (tmp_path / "out").exists()
    assert done(trace) == TEXTS[:4]

    for path in tmp_path.glob(".out.partial/work/*.data.parquet"):
        if pl.read_parquet(path)["text"].to_list() == ["two"]:
            path.write_bytes(path.read_bytes()[:-9])
    (trace / "fail five").unlink()
    result = shorten(source, **options)
    assert done(trace) == ["two", *TEXTS[4:]]
    assert result.read().equals(shorten(source, output=tmp_path / "unbroken", workers=1).read())
    assert not list(tmp_path.glob(".*"))


def test_a_dead_worker_is_reported_and_survived(source, trace, tmp_path):
    (trace / "die four").touch()
    with pytest.raises(ForgeError, match="worker died"):
        shorten(source, output=tmp_path / "out", trace=trace, workers=2)
    (trace / "die four").unlink()
    assert shorten(source, output=tmp_path / "out", trace=trace, workers=1).rows == 4


def test_changing_one_input_shard_repeats_only_that_shard(source, sentences, trace, tmp_path):
    options = {"output": tmp_path / "out", "trace": trace, "workers": 1, "overwrite": True}
    shorten(source, **options)
    done(trace)
    result = shorten(sentences(["uno", *TEXTS[1:]], shard_rows=1), **options)
    assert done(trace) == ["uno"]
    assert result.read()["text"].to_list() == ["uno", "two", "four", "five"]
    assert result.manifest.rejected == {"too_long": 2}


def test_another_option_reuses_nothing(source, tmp_path):
    shorten(source, output=tmp_path / "out", workers=1)
    assert shorten(source, output=tmp_path / "out", longest=3, overwrite=True, workers=1).rows == 2


def test_shards_share_one_schema_so_that_they_can_be_globbed(source, tmp_path):
    tag_some(source, output=tmp_path / "out")
    tags = pl.read_parquet(tmp_path / "out/data/*.parquet")["tag"]
    assert tags.to_list() == [None, "x", None, None, None, None]
