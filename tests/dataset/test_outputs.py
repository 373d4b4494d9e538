import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import corpusforge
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


def test_brackets_in_an_output_are_no_pattern(source, tmp_path, monkeypatch):
    (here := tmp_path / "study [1]").mkdir()
    monkeypatch.chdir(here)
    assert shorten(source, output="out [2]").path == here / "out [2]"


def test_the_current_folder_is_not_replaced(source, out, monkeypatch):
    out.mkdir()
    monkeypatch.chdir(out)
    with pytest.raises(ForgeError, match="current folder"):
        shorten(source, output=".")
    assert shorten(source, output="result").rows == 1


def test_a_loop_of_links_is_named(source, out):
    out.symlink_to(out)
    with pytest.raises(ForgeError, match="loop of symbolic links"):
        shorten(source, output=out)


def test_nothing_is_written_inside_a_release(source, pairs, out):
    given = pairs([("The feline reposed upon the rug.", "The cat sat.")], origin="imported")
    release = corpusforge.release(given, name="cats", version="1.0.0", output=out).path
    before = sorted(release.rglob("*"))
    for write in (shorten, listing):
        with pytest.raises(ForgeError, match="inside the release"):
            write(source, output=release / "new" / "more")
    with pytest.raises(ForgeError, match="inside the release"):
        corpusforge.inspect(source, html=release / "more.html")
    assert sorted(release.rglob("*")) == before


def test_another_programs_manifest_above_the_output_is_no_obstacle(source, out, tmp_path):
    (tmp_path / "manifest.json").write_text('{"release": "1.0"}')
    assert shorten(source, output=out).rows == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not text")
def test_a_pattern_may_match_a_name_that_is_not_text(tmp_path, out):
    (tmp_path / "caf\udce9.txt").write_text("The cat sat here.")
    assert corpusforge.ingest(tmp_path / "*.txt", language="en", output=out).rows == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_results_sent_to_a_full_disk_get_one_message(source):
    words = [sys.executable, "-m", "corpusforge", "inspect", source, "--json"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error: The results could not be printed")
