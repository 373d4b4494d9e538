"""The report, in Chromium."""

import pytest

import corpusforge
from corpusforge.quality.report import write_report
from tests.steps.release.conftest import ATTACK, PASHTO


@pytest.fixture
def visit(browser):
    """Open a file, and require that it fetches nothing and raises no error."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
    yield lambda path: page.goto(path.as_uri()) and page
    page.close()
    assert trouble == []


def test_a_release_shows_plots_and_searchable_pairs_in_their_direction(visit, released):
    page = visit(released.path / "report.html")
    captions = " ".join(page.locator("figcaption").all_inner_texts())
    assert all(
        name in captions for name in ("Score", "Compression", "Edit similarity", "Readability")
    )
    assert page.locator("#rejected").count() == 0
    assert page.locator("article:visible").count() == 25
    page.fill("#kept input", "ښار زوړ")
    sides = page.locator("article:visible .text")
    assert sides.all_inner_texts() == list(PASHTO.values())
    assert sides.first.evaluate("side => getComputedStyle(side).direction") == "rtl"
    assert sides.last.locator("ins").all_inner_texts() == ["زوړ دی"]


def test_any_dataset_shows_its_rejected_rows_and_html_stays_text(visit, pairs, tmp_path):
    rows = [{"complex": f"{ATTACK} Long.", "simple": ATTACK, "complex_title": ATTACK}] * 2
    write_report(corpusforge.dedupe(pairs(rows), output=tmp_path / "kept"), tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0
    assert page.locator("#kept .text").last.inner_text() == ATTACK
    page.select_option("#rejected select", "duplicate")
    assert page.locator("#rejected article:visible").count() == 1


def test_sentences_and_empty_datasets_have_reports(visit, sentences, pairs, tmp_path):
    for dataset, texts in ((sentences(["One line."]), ["One line."]), (pairs([]), [])):
        write_report(dataset, tmp_path / "page.html")
        assert visit(tmp_path / "page.html").locator(".text").all_inner_texts() == texts
