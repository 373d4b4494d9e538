"""`forge inspect`. The samples are model-written."""

import json
import shutil

import polars as pl
import pytest

import corpusforge
from corpusforge.dataset.errors import ForgeError

PAIRS = [
    ("The council deliberated at considerable length.", "The council talked. It took long."),
    ("The council deliberated at considerable length.", "They talked."),
    ("It rained.", "It rained."),
]


def test_an_item_counts_once_however_many_references_it_has(forge, pairs):
    figures = json.loads(forge("inspect", pairs(PAIRS), "--json").stdout)
    assert (figures["rows"], figures["complex_sentences"], figures["copies"]) == (3, 2, 1)
    assert figures["references_per_complex"] == 1.5
    assert figures["complex_words"] == 4
    assert figures["simple_words"] == pytest.approx(10 / 3)
    assert figures["readability"]["complex"]["fkgl"] > figures["readability"]["simple"]["fkgl"]


def test_mixed_languages_are_described_apart(pairs):
    rows = [
        {"complex": "ผมกินข้าวที่บ้าน", "simple": "ผมกิน", "language": "th"},
        {"complex": "It rained hard.", "simple": "It rained.", "language": "en"},
    ]
    figures = corpusforge.inspect(pairs(rows), examples=5)
    assert figures["complex_words"] == 4 and figures["readability"] is None
    assert figures["languages"]["th"]["readability"]["complex"]["fkgl"] is None
    assert len(figures["examples"]) == 2
    assert "complex  It rained hard.\nsimple   It rained." in str(figures)


def test_an_empty_dataset(sentences, pairs):
    assert corpusforge.inspect(sentences([]))["sentences"] == 0
    assert corpusforge.inspect(pairs([]), examples=1)["complex_words"] is None


@pytest.fixture
def selected(tmp_path, sentences):
    texts = ["Too short.", "The river floods the fields in most years.", "The sea is calm."]
    kept = corpusforge.filter(sentences(texts), min_words=3, output=tmp_path / "kept")
    return corpusforge.select(kept, count=1, by="length", output=tmp_path / "selected")


def test_the_funnel_follows_the_lineage(selected):
    figures = corpusforge.inspect(selected)
    assert [step["rows"] for step in figures["funnel"]] == [3, 2, 1]
    assert "min_words" in str(figures) and "not_selected" in str(figures)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("too  SHORT", "dropped by filter: min_words"),
        ("The sea is calm.", "dropped by select: not_selected"),
        ("floods the fields", "It is in"),
        ("a.* (never) seen", "No folder"),
    ],
)
def test_why_gives_the_fate_of_a_sentence(selected, text, verdict):
    assert verdict in corpusforge.inspect(selected, why=text)["verdict"]


def test_why_finds_moved_folders_and_admits_to_missing_ones(selected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work").mkdir()
    (tmp_path / "kept").rename(tmp_path / "work" / "kept")
    assert "min_words (2)" in str(corpusforge.inspect(selected, why="Too short"))
    shutil.rmtree(tmp_path / "work")
    assert "filter: no folder was found" in str(corpusforge.inspect(selected, why="Too short"))


def test_why_explains_a_sentence_that_align_left_unused(sentences, tmp_path):
    both = "The river floods the lower fields in most years."
    hard = sentences({"River": [both, "Zinc was mined by monks."], "Sea": ["It is salty."]}, "hard")
    easy = sentences({"River": [both]}, "easy")
    aligned = corpusforge.align(hard, easy, encoder="none", output=tmp_path / "pairs", workers=1)
    assert corpusforge.inspect(aligned, why="Zinc")["verdict"].endswith("align: no_link.")
    assert "document_not_paired" in corpusforge.inspect(aligned, why="salty")["verdict"]


def test_why_reads_a_release_s_record_of_what_it_set_aside(pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    licences = {"complex_license": "CC0-1.0", "simple_license": "CC0-1.0"}
    labels = pl.Series(["simplification", "not_simpler", "copy"])
    dataset = pairs(PAIRS, label=labels, **licences)
    release = corpusforge.release(dataset, name="tiny", version="1.0.0", workers=1)
    assert corpusforge.inspect(release, why="It rained")["verdict"].endswith("release: copy.")
    assert corpusforge.inspect(release, why="It took long")["present"]


def test_html_writes_a_report(pairs, tmp_path):
    corpusforge.inspect(pairs(PAIRS), html=tmp_path / "report.html")
    assert "FKGL" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["pairs/report.html", "notes.csv"])
def test_html_replaces_nothing_but_a_page_of_its_own(pairs, tmp_path, name):
    with pytest.raises(ForgeError, match="--html"):
        corpusforge.inspect(pairs(PAIRS), html=tmp_path / name)


def test_oasissimp_table_1(shared, tmp_path):
    corpus = shared / "corpora" / "OasisSimp.zip"
    dataset = corpusforge.ingest(corpus, output=tmp_path / "oasis", workers=1)
    names = ("complex_sentences", "references_per_complex", "complex_words", "simple_words")
    found = {
        code: [figures[name] for name in names]
        for code, figures in corpusforge.inspect(dataset)["languages"].items()
    }
    assert found["en"] == pytest.approx([2500, 2.86, 24.35, 17.23], abs=0.005)
    assert found["si"] == pytest.approx([2500, 5.00, 30.12, 28.78], abs=0.005)
    assert found["ta"] == pytest.approx([520, 4.66, 23.22, 17.65], abs=0.005)
    # The paper's 28.81 includes the item that has no reference.
    assert found["ps"] == pytest.approx([2499, 3.00, 28.81, 25.06], abs=0.01)
    # The paper does not name its Thai segmenter.
    assert found["th"][:2] == pytest.approx([1499, 5.06], abs=0.005)
    assert found["th"][2:] == pytest.approx([48.24, 37.77], rel=0.1)
