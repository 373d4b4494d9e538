import json

import numpy as np
import pytest
from scipy import stats

from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.annotate import annotate_report


def table(tmp_path, text):
    path = tmp_path / "ratings.csv"
    path.write_text(text, encoding="utf-8")
    return path


def test_the_asset_ratings(shared, forge):
    done = forge("annotate", "report", shared / "labels" / "asset-ratings.csv", "--json")
    figures = json.loads(done.stdout)
    assert figures["scale"] == [0, 100]
    assert set(figures["aspects"]) == {"meaning", "fluency", "simplicity"}
    for aspect in figures["aspects"].values():
        assert (aspect["items"], aspect["ratings"]) == (100, 1500)
        assert aspect["interval"][0] < aspect["mean"] < aspect["interval"][1]
        assert 0 < aspect["fleiss_kappa"] < aspect["fleiss_kappa_two_bands"] < 1
    assert figures["correlations"]["meaning"]["levenshtein"]["spearman"] > 0.5


def test_raters_who_differ_only_within_bands_agree_on_two(tmp_path):
    rows = "1,a,4\n1,b,5\n2,a,1\n2,b,3\n3,a,5\n3,b,4\n4,a,2\n4,b,\n"
    report = annotate_report(table(tmp_path, f"item,rater,fluency\n{rows}"))
    fluency = report["aspects"]["fluency"]
    assert fluency["mean"] == pytest.approx(24 / 7)
    assert fluency["fleiss_kappa"] < 0
    assert fluency["fleiss_kappa_two_bands"] == 1
    assert (fluency["items"], fluency["kappa_items"]) == (4, 3)
    assert "prefer alpha" in str(report)


def test_columns_and_scale_can_be_named(tmp_path):
    path = table(tmp_path, "Satz;Note\n1;7\n1;6,5\n2;1\n")
    report = annotate_report(path, column={"item": "Satz", "rating": "Note"}, scale="1-7")
    assert report["aspects"]["rating"]["mean"] == pytest.approx(14.5 / 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,rating\n1,good\n", "line 2: the rating 'good' is not a number"),
        ("item,rating\n1,7\n2,3\n", "--scale 1-7"),
        ("item,rating\n1,44\n2,3\n3,3\n4,2\n5,1\n", "from 1 to 44"),
        ("item,rater,rating\n1,a,2\n1,a,3\n", "line 3: a has rated"),
        ("who,what\n1,2\n", "--column item=ID"),
    ],
)
def test_doubtful_tables_are_refused(tmp_path, text, message):
    with pytest.raises(ForgeError, match=message):
        annotate_report(table(tmp_path, text))


def test_rated_systems_are_told_apart_and_correlated(export, mined, simple_of, tmp_path):
    outputs = {"good": list(simple_of.values()), "cut": [text[:20] for text in simple_of]}
    for name, lines in outputs.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines))
    round = export(mined, task="rate", people="2", system=[tmp_path / f"{n}.txt" for n in outputs])
    for person in ("person-1", "person-2"):
        round.answer(person, lambda row: {"Adequacy": 5 if row["Simplified"][-1] == "." else 2})

    report = annotate_report(round.folder)
    assert report == annotate_report(round.take())
    means = {name: c["aspects"]["adequacy"]["mean"] for name, c in report["conditions"].items()}
    assert means == {"good": 5, "cut": 2}
    assert report["aspects"]["adequacy"]["fleiss_kappa"] == 1
    assert report["correlations"]["adequacy"]["sari"]["pearson"] > 0.9
    lengths = [
        len(t.strip()) / len(s)
        for lines in outputs.values()
        for s, t in zip(simple_of, lines, strict=True)
    ]
    expected = stats.spearmanr(np.repeat([5, 2], 6), lengths).statistic
    assert report["correlations"]["adequacy"]["compression"]["spearman"] == pytest.approx(expected)


def test_choices_by_condition_and_reading_level(export, mined, simple_of):
    round = export(mined, task="compare", design="choice", people="a,b", format="xlsx")
    for person, level, likes_simple in (("a", "beginner", True), ("b", "advanced", False)):
        sheet = round.sheet(person)
        for row in sheet.rows:
            row["Easier text"] = "a" if (row["Text A"] not in simple_of) == likes_simple else "b"
        sheet.rows[3]["Reading level"] = level
        sheet.save()

    report = annotate_report(round.take())
    chosen = {
        level: conditions["reference"]["aspects"]["chosen"]["mean"]
        for level, conditions in report["levels"].items()
    }
    assert chosen == {"beginner": 1, "advanced": 0}
    assert report["choices"]["head_to_head"]["complex over reference"]["mean"] == 0.5
    assert report["choices"]["first_text_chosen"] == 0.5
    assert report["choices"]["fleiss_kappa"] == -1
    assert "beginner" in str(report)


def test_a_disputed_pair_counts_a_half(export, mined):
    round = export(mined, task="review", people="a,b", overlap=2)
    round.answer("a", lambda row: {"Verdict": "accept"})
    round.answer("b", lambda row: {"Verdict": "reject"}, first=3)
    assert annotate_report(round.folder)["estimated_precision"]["precision"] == 0.75


def test_a_reviewed_sample_estimates_precision(export, pairs):
    mined = pairs([(f"Source {n}.", f"Target {n}.") for n in range(200)], origin="mined")
    round = export(mined, task="review", people="a", sample=20)
    assert annotate_report(round.folder)["people"] == {
        "reviewer-1": {"assigned": 20, "answered": 0}
    }
    verdicts = iter(["accept"] * 18 + ["reject"] * 2)
    round.answer("a", lambda row: {"Verdict": next(verdicts)})

    report = annotate_report(round.folder)
    low, high = stats.binomtest(18, 20).proportion_ci(method="wilson")
    assert report["estimated_precision"] == pytest.approx(
        {"precision": 0.9, "low": low, "high": high, "reviewed": 20, "population": 200}
    )
    assert "Estimated precision: 90.0%" in str(report)
