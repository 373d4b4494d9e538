"""Each paper's recipe, from a toy corpus to its table, with small models standing in."""

from importlib.util import find_spec

import polars as pl
import pytest

import corpusforge
from corpusforge.dataset.package import bundled
from tests.steps.baselines.made_up import toy_pairs

T5, FLAN = "google-t5/t5-small", "google/flan-t5-small"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, **variables: corpusforge.run(f"{name}-experiment", set=variables, workers=1)


def table(path, rows):
    pl.DataFrame(rows).with_columns(language=pl.lit("en")).write_csv(path)
    return str(path)


def test_pusim(run, tmp_path):
    rows = pl.DataFrame(toy_pairs()[:60]).drop("split")
    result = run("pusim", pairs=table(tmp_path / "written.csv", rows), language="en")
    assert [step["run"] for step in result["steps"][-2:]] == ["evaluate", "evaluate"]
    assert all(f"trained-on-{number}" in result.text for number in range(1, 5))


def test_oasissimp(run, tmp_path):
    rows = [pair for pair in toy_pairs()[:52] if pair["split"] == "validation"] + toy_pairs()[
        1:12:10
    ]
    models = {"model": FLAN, "bertscore_model": "sentence-transformers/all-MiniLM-L6-v2"}
    corpus = table(tmp_path / "corpus.csv", rows)
    result = run("oasissimp", corpus=corpus, language="en", temperatures="0.1,0.9", **models)
    assert all(f"{shots}-shot" in result.text for shots in (0, 1, 5))
    assert "BERTScore" in result.text


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="spaCy's English pipeline is absent")
def test_topic_fronting(run, tmp_path):
    corpus = table(tmp_path / "corpus.csv", toy_pairs()[:60])
    result = run("topic-front", corpus=corpus, readers="3", sample="3")
    assert "fronted" in result.text
    assert len(list(tmp_path.glob("work/*/study/**/*.html"))) == 3


def test_operations(run, tmp_path):
    rows = [
        {"complex": p["complex"], "simple": p["simple"], "operations": "deletion"}
        if number % 2
        else {"complex": p["complex"], "simple": f"{p['complex']} Yes.", "operations": "insertion"}
        for number, p in enumerate(toy_pairs())
    ]
    dumps = {side: str(bundled("pipelines") / f"demo/{side}.xml") for side in ("complex", "simple")}
    result = run("operations", labels=table(tmp_path / "labels.csv", rows), encoder="none", **dumps)
    assert "majority" in result.text.lower()
    assert "operations:" in result.text


def test_back_translation(run, pairs, tmp_path):
    models = dict.fromkeys(["tokenizer", "translation_model", "out_model"], T5)
    models |= dict.fromkeys(["summarisation_model", "back_model"], FLAN)
    data = {"pairs": str(pairs(toy_pairs()[:4]).path), "test": table("t.csv", toy_pairs()[4:5])}
    result = run("backtranslation", language="en", pivot="de", epochs="1", **data, **models)
    for system in ("transformer", "translation", "summarisation", "back-translation"):
        assert system in result.text
