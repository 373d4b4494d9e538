"""Folders of format version 1 stay readable. Never make the files in `1/` again.

Their rows are model-written. The release is 1.1.0 of a corpus whose 1.0.0 also had `RETIRED` in
its test split, and `WITHDRAWN`; it remembers those two only as hashes and sketches.
"""

from pathlib import Path

import pytest

import corpusforge
from tests.steps.release.corpora import nearly, release_of

PAIRS, RELEASE = (Path(__file__).parent / "1" / name for name in ("pairs", "release"))
IN_TEST = "The orchard yields an abundance of apples every autumn."
RETIRED = "The committee postponed its decision until the following spring."
WITHDRAWN = "The lighthouse keeper resigned on account of his failing health."
NEW = "The bakery commenced trading in the previous century."


@pytest.mark.parametrize("folder", [PAIRS, RELEASE])
def test_it_opens_whole_and_is_valid(folder):
    assert corpusforge.Dataset(folder).manifest.format_version == 1
    assert corpusforge.load(folder).height == 3
    assert list(corpusforge.load(folder, "test")["complex"]) == [IN_TEST]
    assert corpusforge.validate(folder).ok


def test_the_dataset_gives_the_rows_of_the_release_again(tmp_path):
    again = corpusforge.release(
        PAIRS, name="tiny", version="1.2.0", previous=RELEASE, output=tmp_path, workers=1
    )
    assert corpusforge.diff(RELEASE, again)["unchanged"] == again.rows == 3


def test_the_release_passes_on_its_splits_and_withdrawals(tmp_path):
    texts = [IN_TEST, nearly(RETIRED), WITHDRAWN, NEW]
    pairs = [{"complex": text, "simple": f"Line {n}."} for n, text in enumerate(texts)]
    later = release_of(tmp_path, pairs, "2.0.0", previous=RELEASE, splits="train=1")
    splits = dict(later.read()["complex", "split"].rows())
    assert splits == {IN_TEST: "test", nearly(RETIRED): "test", NEW: "train"}
