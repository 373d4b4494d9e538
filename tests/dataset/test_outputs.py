import json
import shutil

import pytest

from corpusforge import Dataset, ForgeError
from corpusforge.dataset.staging import staged
from tests.dataset.toy_steps import listing, shorten


@pytest.fixture
def source(sentences):
    return sentences(["one", "a rather long one"])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_an_equal_call_is_up_to_date_wherever_its_input_lies(source, out, tmp_path):
    shorten(source, output=out)
    written = (out / "manifest.json").stat().st_mtime_ns
    shorten(shutil.copytree(source, tmp_path / "moved"), output=out, workers=1)
    assert (out / "manifest.json").stat().st_mtime_ns == written


def test_a_stale_dataset_is_replaced_only_on_request(source, out):
    shorten(source, output=out)
    with pytest.raises(ForgeError, match="--overwrite"):
        shorten(source, output=out, longest=99)
    assert Dataset(out).rows == 1
    assert shorten(source, output=out, longest=99, overwrite=True).rows == 2


@pytest.mark.parametrize("dataset_too", [False, True])
def test_files_of_the_users_own_are_never_replaced(source, out, dataset_too):
    if dataset_too:
        shorten(source, output=out, longest=1)
    out.mkdir(exist_ok=True)
    (out / "thesis.txt").write_text("years of work")
    with pytest.raises(ForgeError, match="never replaced"):
        shorten(source, output=out, overwrite=True)
    assert (out / "thesis.txt").read_text() == "years of work"


@pytest.mark.parametrize("place", [".", "..", "data/inner"])
def test_an_input_is_never_written_over(source, place):
    with pytest.raises(ForgeError, match="the input"):
        shorten(source, output=source.path / place, overwrite=True)
    assert Dataset(source).read().height == 2


def test_a_corrupt_shard_is_named_to_readers_and_can_be_made_again(source, out, tmp_path):
    shorten(source, output=out)
    (out / "data/000000.parquet").write_bytes(b"rot")
    for attempt in [(out, tmp_path / "next"), (source, out)]:
        with pytest.raises(ForgeError, match=r"000000\.parquet .*changed"):
            shorten(attempt[0], output=attempt[1])
    assert shorten(source, output=out, overwrite=True).read()["text"].to_list() == ["one"]


def test_a_second_run_at_one_folder_is_refused(source, out):
    with staged(out), pytest.raises(ForgeError, match="Another run"):
        shorten(source, output=out)
    assert shorten(source, output=out).rows == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "damaged"), ("[]", "damaged"), (json.dumps({"format_version": 99}), "Upgrade")],
)
def test_a_manifest_that_cannot_be_read_says_why(source, out, content, message):
    (source.path / "manifest.json").write_text(content)
    with pytest.raises(ForgeError, match=message):
        shorten(source.path, output=out)


def test_lineage_lists_every_step_and_no_path(source, out, tmp_path):
    last = shorten(shorten(source, output=out), output=tmp_path / "last", longest=2)
    lineage = json.loads((last.path / "manifest.json").read_text())["lineage"]
    assert [record["step"] for record in lineage] == ["given", "shorten", "shorten"]
    assert lineage[-1]["options"]["longest"] == 2
    assert tmp_path.name not in json.dumps(lineage)
    assert [dataset.path for dataset in last.upstream] == [out]


def test_an_edited_product_is_kept_and_never_replaced(source, out):
    assert listing(source, output=out) == {"lines": 2}
    listing(source, output=out, heading="Every", overwrite=True)
    assert out.read_text().startswith("Every\none")
    out.write_text("corrected by a person")
    assert listing(source, output=out, heading="Every") == {"lines": 2}
    with pytest.raises(ForgeError, match="changed after it was written"):
        listing(source, output=out, overwrite=True)
    assert out.read_text() == "corrected by a person"
