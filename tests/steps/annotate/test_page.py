"""The task pages, in a real browser and by keyboard alone."""

import pytest

from corpusforge.steps.annotate import annotate_report

# WCAG's contrast of every piece of text with what lies behind it, and controls without a name.
AUDIT = """() => {
  const luminance = (colour) => {
    const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = colour.match(/[\\d.]+/g).map((c) => linear(c / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgba") ? behind(element.parentElement) : colour;
  };
  const shown = [...document.querySelectorAll("body *")].filter((e) => e.offsetParent);
  const contrasts = shown.filter((e) => e.textContent.trim()).map((e) => {
    const both = [getComputedStyle(e).color, behind(e)].map(luminance);
    return Math.max(...both) / Math.min(...both);
  });
  return {
    contrast: Math.min(...contrasts),
    unnamed: shown.filter((e) => e.matches("input, textarea") && !e.labels.length).length,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  };
}"""


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_rating_by_keyboard_survives_a_reload(export, mined, tab, download):
    round = export(mined, task="rate", people="a", format="html")
    page = tab(round.file("a"))
    press(page, "Enter 5 4 3 Enter 1 2")
    page.reload()
    assert page.inner_text("#position") == "Item 2 of 6"
    assert page.inner_text("#progress") == "1 of 6 answered"
    press(page, "Shift+Enter 4")

    aspects = annotate_report(round.folder, download(page))["aspects"]
    means = {name: each["mean"] for name, each in aspects.items()}
    assert means == {"fluency": 2.5, "adequacy": 3, "simplicity": 3}


def test_a_review_asks_for_the_correction(export, mined, tab, download):
    round = export(mined, task="review", people="a", format="html", sample=3)
    page = tab(round.file("a"))
    press(page, "Enter 1 Enter 3 2 Enter 2 Enter")
    assert "Change the text" in page.inner_text("#message")
    page.keyboard.type(" Yes.")
    press(page, "Enter")
    assert page.is_visible("#finish")

    dataset = round.take(download(page))
    assert dataset.read().filter("corrected")["simple"].item().endswith(". Yes.")
    assert dataset.rejected()["detail"].to_list() == ["not_simpler"]


def test_labels_move_to_another_browser_in_a_saved_file(export, mined, tab, download):
    round = export(mined, task="label", people="a", format="html")
    page = tab(round.file("a"))
    press(page, "Enter 1 2 3 2 Enter 8 Enter")
    saved = download(page)
    page.evaluate("localStorage.clear()")
    page.reload()
    page.set_input_files("#file", saved)
    page.get_by_text("Item 3 of 6").wait_for()

    operations = annotate_report(round.folder, download(page))["operations"]
    assert set(operations) == {"split", "deletion", "not_parallel"}


def test_reading_time_stops_before_the_question(export, mined, tab, download):
    round = export(mined, task="compare", people="a", format="html", sample=2)
    page = tab(round.file("a"))
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.reload()
    press(page, "1 Enter")
    for seconds in (2, 7):
        assert not page.is_visible("#answers")
        page.clock.run_for(seconds * 1000)
        press(page, "Enter")
        page.clock.run_for(60_000)
        press(page, "4 Enter")

    report = annotate_report(round.folder, download(page))
    conditions = report["levels"]["beginner"].values()
    assert sorted(each["median_seconds"] for each in conditions) == [2, 7]


def test_markup_stays_text_and_direction_follows_the_language(export, sentences, tab, tmp_path):
    text = "BBC </script><img src=x onerror=alert(1)> نے آکھیا۔"
    (tmp_path / "rules.txt").write_text("<b>Be brief</b>")
    dataset = sentences([text], language="pnb")
    round = export(
        dataset, task="write", people="a", format="html", guidelines=tmp_path / "rules.txt"
    )
    page = tab(round.file("a"))
    assert "<b>Be brief</b>" in page.inner_text("#intro")
    press(page, "Enter")
    assert page.inner_text("p.text") == text
    assert page.locator(".text:dir(rtl):lang(pnb)").count() == 2


def test_without_storage_the_page_warns_and_still_saves(export, selected, tab, download):
    round = export(selected, task="write", people="a", format="html")
    page = tab(round.file("a"))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    press(page, "Enter")
    page.keyboard.type("Kept.")
    assert "does not keep your answers" in page.inner_text("#message")
    assert round.take(download(page)).read()["simple"].to_list() == ["Kept."]


@pytest.mark.parametrize("task", ["write", "review", "label", "rate", "compare"])
def test_contrast_names_and_reflow(export, mined, tab, task):
    page = tab(export(mined, task=task, people="a", format="html", sample=1).file("a"))
    page.set_viewport_size({"width": 320, "height": 640})
    for _ in range(4):
        audit = page.evaluate(AUDIT)
        assert audit["contrast"] >= 4.5
        assert audit["unnamed"] == audit["overflow"] == 0
        if not page.is_visible("#finish"):
            press(page, "Enter")
    assert page.is_visible("#finish")
