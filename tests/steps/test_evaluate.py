import json

import polars as pl
import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.evaluate import evaluate
from corpusforge.steps.ingest import ingest

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# Model-written. The references of one item need not be neighbours.
ROWS = [
    ("The physician prescribed rest and fluids.", "The doctor said to rest."),
    ("Numerous residents relocated after the flood.", "Many people moved after the flood."),
    ("The physician prescribed rest and fluids.", "The doctor told him to rest and drink."),
    ("The museum acquired three ancient manuscripts.", "The museum got three old books."),
]
OUTPUT = ["The doctor prescribed rest.", "There was a flood. Many residents moved.", ROWS[3][0]]


@pytest.fixture
def lines(tmp_path):
    def write(texts, name="system.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
        return tmp_path / name

    return write


def parallel(pairs, folder, stem, references):
    sources, *columns = (
        (folder / f"{stem}.{ending}").read_text(encoding="utf-8").splitlines()
        for ending in ("orig", *(f"simp.{n}" for n in range(references)))
    )
    return pairs([pair for column in columns for pair in zip(sources, column, strict=True)], stem)


def test_easses_check_values(shared, pairs):
    corpora = shared / "corpora"
    access = corpora / "turkcorpus" / "ACCESS.txt"
    turk = parallel(pairs, corpora / "turkcorpus", "test.truecase.detok", 8)
    assert evaluate(turk, system=access)["sari"] == pytest.approx(41.381013, abs=1e-6)
    asset = evaluate(parallel(pairs, corpora / "asset", "asset.test", 10), system=access)
    parts = [asset[key] for key in ("sari_add", "sari_keep", "sari_delete")]
    assert parts == pytest.approx([6.538999, 62.994214, 50.845006], abs=1e-6)
    assert asset["baselines"]["identity"]["sari"] == pytest.approx(20.733826, abs=1e-6)


def test_the_russian_papers_check_values(shared, tmp_path, lines):
    rsse = ingest(
        shared / "corpora" / "rsse" / "dev_sents.csv", language="ru", output=tmp_path / "r"
    )
    figures = evaluate(rsse, system=lines(rsse.read()["complex"].unique(maintain_order=True)))
    truncation = figures["baselines"]["truncation"]
    assert round(figures["sari"], 2) == 11.04
    assert (round(truncation["sari"], 2), round(truncation["compression"], 2)) == (22.84, 0.78)
    assert round(truncation["levenshtein"], 3) == 0.873


def test_the_command_prints_strict_json(forge, pairs, lines):
    done = forge("evaluate", pairs(ROWS), "--system", lines(OUTPUT), "--json")
    figures = json.loads(done.stdout, parse_constant=pytest.fail)
    assert figures["sari"] == pytest.approx(
        (figures["sari_add"] + figures["sari_keep"] + figures["sari_delete"]) / 3
    )
    assert figures["compression"] == pytest.approx((27 / 41 + 40 / 45 + 1) / 3)
    assert figures["copies"] == figures["splits"] == pytest.approx(1 / 3)
    assert figures["baselines"]["identity"]["levenshtein"] == 1
    assert figures["fkgl"] < figures["baselines"]["identity"]["fkgl"]
    assert "|items:3|refs:1-2|" in figures["signature"]


def test_the_paired_test_tells_a_real_gain_from_none(pairs, lines):
    rows = [(f"Residents of town {n} relocated.", f"People of town {n} moved.") for n in range(30)]
    good = [simple if n % 3 else source for n, (source, simple) in enumerate(rows)]
    systems = [lines(good, "a/out.txt"), lines(good, "b/out.txt"), lines(s for s, _ in rows)]
    figures = evaluate(pairs(rows), system=systems)
    first, twin, copy = figures["systems"].values()
    assert list(figures["systems"]) == ["a/out.txt", "b/out.txt", "system"]
    assert first["intervals"]["sari"][0] < first["sari"] < first["intervals"]["sari"][1]
    assert twin["test"]["sari"] == {"difference": 0, "interval": [0, 0], "p": 1}
    assert copy["test"]["sari"]["difference"] < 0
    assert copy["test"]["sari"]["p"] < 0.01
    assert figures["baselines"]["reference"]["sari"] is None  # one reference each


def test_thai_is_segmented_first(pairs, lines):
    dataset = pairs([("นักเรียนเดินทางไปโรงเรียนทุกวัน", "เด็กไปโรงเรียนทุกวัน")], language="th")
    figures = evaluate(dataset, system=lines(["เด็กเดินทางไปโรงเรียนทุกวัน"]))
    assert figures["sari_add"] > 0 and figures["sari_keep"] > 0
    assert "tok:icu+13a" in figures["signature"]


def test_split_language_and_number_of_references(pairs, lines):
    rows = pl.DataFrame(ROWS, schema=["complex", "simple"], orient="row").with_columns(
        split=pl.Series(["test", "test", "test", "train"]),
        language=pl.Series(["en", "de", "en", "en"]),
    )
    dataset, one = pairs(rows), lines(OUTPUT[:1])
    assert evaluate(dataset, system=one, split="test", language="en")["references"] == 2
    assert (
        evaluate(dataset, system=one, split="test", language="en", references=1)["references"] == 1
    )
    assert evaluate(dataset, system=lines(OUTPUT, "all.txt"))["fkgl"] is None
    with pytest.raises(ForgeError, match="Did you mean 'test'"):
        evaluate(dataset, system=one, split="tset")


def test_an_empty_line_is_an_output_and_a_missing_one_is_refused(pairs, lines):
    dataset = pairs(ROWS)
    assert evaluate(dataset, system=lines(["", "", "", ""]))["compression"] == 0
    with pytest.raises(ForgeError, match=r"has 2 lines, but .* has 3 items"):
        evaluate(dataset, system=lines(OUTPUT[:2]))


def test_gold_links_score_an_alignment(pairs, lines):
    sides = {"complex": [ROWS[0][0], ROWS[1][0]], "simple": [ROWS[0][1], ROWS[1][1]]}
    gold = lines([json.dumps({"id": "0", **sides, "links": [[0, 0], [1, 1]]})], "gold.jsonl")
    figures = evaluate(pairs(ROWS[:1]), gold=gold)
    assert (figures["link_precision"], figures["link_recall"]) == (1, 0.5)


def test_the_report_shows_text_as_text_and_replaces_only_itself(pairs, lines, browser, tmp_path):
    dataset, report = pairs(ROWS), tmp_path / "report.html"
    system = lines([*OUTPUT[:2], "<script>document.title = 1</script>"])
    for _ in range(2):
        evaluate(dataset, system=system, html=report)
    page = browser.new_page()
    page.goto(report.as_uri())
    assert page.title() == "Evaluation on pairs"
    assert "<script>document.title" in page.inner_text("main")
    assert (page.locator("svg").count(), page.locator(".example").count()) == (5, 3)
    with pytest.raises(ForgeError, match="never replaced"):
        evaluate(dataset, system=system, html=system)


def test_bertscore_agrees_with_the_package(pairs, lines):
    bert_score = pytest.importorskip("bert_score")
    from corpusforge.similarity.hub import fetch_model

    references = [[ROWS[0][1], ROWS[2][1]], [ROWS[1][1]], [ROWS[3][1]]]
    theirs = bert_score.score(OUTPUT, references, model_type=str(fetch_model(MODEL)), num_layers=4)
    raw = [float(scores.mean()) for scores in theirs]

    figures = evaluate(
        pairs(ROWS), system=lines(OUTPUT), bertscore="rescaled", bertscore_model=MODEL
    )
    floors = [float(f) for f in figures["signature"].partition("L4,rescaled=")[2].split("/")]
    ours = [figures[key] for key in ("bertscore_precision", "bertscore_recall", "bertscore")]
    assert [floor + (1 - floor) * score for floor, score in zip(floors, ours, strict=True)] == (
        pytest.approx(raw, abs=1e-4)
    )
    assert all(0 < floor < score for floor, score in zip(floors, raw, strict=True))
