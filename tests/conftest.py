"""Fixtures for every test: the `forge` command, small datasets, and the public data if present."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.datasets_by_hand import write_pairs, write_sentences

SHARED = Path(os.environ.get("FORGE_DATA") or Path(__file__).parents[2] / "shared" / "data")

# Apart from the user's own cache, but kept between runs, since converting a model takes a while.
os.environ["FORGE_CACHE"] = str(Path(__file__).parents[1] / ".pytest_cache" / "forge")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the public data is absent; FORGE_DATA names its folder")
    return SHARED


@pytest.fixture
def forge(tmp_path):
    """Run the real command in `tmp_path`, and require `status` of it, without a traceback."""

    def run(*arguments, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "corpusforge", *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def sentences(tmp_path):
    """`sentences({"Title": ["One.", "Two."]})` or `sentences(["One.", "Two."])`: a dataset."""
    return lambda documents, name="sentences", **more: write_sentences(
        tmp_path / name, documents, **more
    )


@pytest.fixture
def pairs(tmp_path):
    """`pairs([("Complex.", "Simple.")])`, or a list of dictionaries of columns: a dataset."""
    return lambda rows, name="pairs", **more: write_pairs(tmp_path / name, rows, **more)


@pytest.fixture(scope="module")
def browser():
    """Chromium, as Playwright drives it."""
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (executable := next(found, None)):
        pytest.skip("Chromium is not installed")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=quiet)
