import json
import zipfile
from collections import Counter

import openpyxl
import polars as pl
import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.annotate import annotate_report


def assignments(round):
    return json.loads((round.folder / "study.json").read_bytes())["assignments"]


@pytest.mark.parametrize(("overlap", "twice"), [(1, 0), (1.25, 10), (2, 40)])
def test_overlap_is_exact_and_loads_are_equal(export, sentences, overlap, twice):
    dataset = sentences([f"Sentence number {n}." for n in range(40)])
    round = export(dataset, task="write", people=["a", "b", "c"], overlap=overlap, batch_size=10)
    asked = assignments(round)
    per_row = Counter(each["question"]["row"] for each in asked)
    assert len(per_row) == 40
    assert sum(count == 2 for count in per_row.values()) == twice
    assert len({(each["person"], each["question"]["row"]) for each in asked}) == len(asked)
    loads = Counter(each["person"] for each in asked).values()
    assert max(loads) - min(loads) <= 1
    assert max(Counter(each["batch"] for each in asked).values()) == 10


def test_equal_exports_are_equal_files(export, mined):
    first, second = (export(mined, task="review", people="2", sample=4) for _ in range(2))
    assert [path.read_bytes() for path in sorted(first.folder.iterdir())] == [
        path.read_bytes() for path in sorted(second.folder.iterdir())
    ]
    assert first.figures["assignments"] == 4


def test_damaged_sentences_stay_out(export, sentences):
    dataset = sentences(["Whole.", "It has people."], damaged=pl.col("text") != "Whole.")
    round = export(dataset)
    assert [row["Sentence"] for row in round.sheet("person-1").rows] == ["Whole."]
    assert round.figures["left_out"] == {"damaged": 1}


@pytest.mark.parametrize(("design", "readers"), [("rating", 3), ("choice", 6)])
@pytest.mark.parametrize("format", ["xlsx", "html"])
def test_conditions_are_counterbalanced_and_blind(export, mined, tmp_path, design, readers, format):
    fronted = tmp_path / "topicfirst.txt"
    fronted.write_text("".join(f"Topic {n} comes first.\n" for n in range(6)))
    round = export(
        mined,
        task="compare",
        people=str(readers),
        system=fronted,
        conditions="complex,reference",
        design=design,
        format=format,
    )
    seen = [
        (each["person"], each["question"]["item"], tuple(each["question"]["conditions"]))
        for each in assignments(round)
    ]
    assert set(Counter((person, item) for person, item, _ in seen).values()) == {1}
    assert set(Counter((item, shown) for _, item, shown in seen).values()) == {1}
    assert set(Counter((person, shown) for person, _, shown in seen).values()) == {6 // readers}
    path = round.file("person-1")
    if format == "html":
        content = path.read_bytes()
    else:
        content = b"".join(map(zipfile.ZipFile(path).read, zipfile.ZipFile(path).namelist()))
    assert b"comes first" in content
    assert b"topicfirst" not in content


def test_with_partial_overlap_each_item_is_read_in_every_condition(export, pairs):
    dataset = pairs([(f"Source {n}.", f"Target {n}.") for n in range(40)])
    asked = assignments(export(dataset, task="compare", people="5", overlap=2))
    seen = {(each["question"]["item"], *each["question"]["conditions"]) for each in asked}
    assert len(seen) == 80
    by_reader = Counter((each["person"], *each["question"]["conditions"]) for each in asked)
    assert len(by_reader) == 10 and min(by_reader.values()) >= 4


def test_no_one_reviews_their_own_work(export, selected, writing):
    people = ["first", "second"]
    write = export(selected, task="write", people=people)
    for person in people:
        write.answer(person, writing)
    review = export(write.take(), task="review", people=people[::-1], writers=write.folder)
    for person, other in (people, people[::-1]):
        reviewed = {row["Original"] for row in review.sheet(person).rows}
        assert reviewed == {row["Sentence"] for row in write.sheet(other).rows}


def test_unanswered_items_go_out_again_until_none_is_left(export, selected, writing):
    first = export(selected, task="write", people=["a", "b"], overlap=2)
    first.answer("a", writing)
    first.answer("b", writing, first=2)
    second = export(selected, task="write", people=["a", "c"], unanswered=first.folder)
    assert second.figures["people"]["a"]["items"] == 0  # has written all six already
    assert second.figures["people"]["c"] == {"pseudonym": "writer-3", "items": 4, "files": 1}
    second.answer("c", writing, first=3)
    third = export(selected, task="write", people="b", unanswered=[first.folder, second.folder])
    assert third.figures["assignments"] == 1
    third.answer("b", writing)

    written = first.take(second.folder, third.folder).read()
    assert written.group_by("complex_id").len()["len"].to_list() == [2] * 6
    folders = [first.folder, second.folder, third.folder]
    with pytest.raises(ForgeError, match="Every item has been answered"):
        export(selected, task="write", people="b", unanswered=folders)


def test_a_reader_gets_back_their_own_unanswered_trials(export, mined):
    first = export(mined, task="compare", people=["a", "b"], format="xlsx")
    first.answer("a", lambda row: {"Ease": 3}, first=4)
    second = export(mined, task="compare", people="a", format="xlsx", unanswered=first.folder)
    assert {row["Text"] for row in second.sheet("a").rows} == {
        row["Text"] for row in first.sheet("a").rows[4:]
    }


def test_headings_labels_and_guidelines_in_the_users_language(export, mined, tmp_path):
    (tmp_path / "labels.txt").write_text("ونڈ\n\nترتیب\n", encoding="utf-8")
    (tmp_path / "rules.txt").write_text("=سوکھے لفظ ورتو۔", encoding="utf-8")
    (tmp_path / "words.toml").write_text('language = "pnb"\ncomplex = "اصل"', encoding="utf-8")
    round = export(
        mined,
        task="label",
        people="a",
        labels=tmp_path / "labels.txt",
        guidelines=tmp_path / "rules.txt",
        wording=tmp_path / "words.toml",
    )
    answers, guidelines = openpyxl.load_workbook(round.file("a")).worksheets
    assert answers.sheet_view.rightToLeft
    assert ("=سوکھے لفظ ورتو۔", "s") in [(cell.value, cell.data_type) for cell in guidelines["A"]]
    round.answer("a", lambda row: {"ترتیب": "x"} if "bridge" in row["اصل"] else None)
    assert round.take().read()["human_operations"].to_list() == [["ترتیب"], *[None] * 5]
    assert annotate_report(round.folder)["operations"]["ترتیب"]["count"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"overlap": 3}, "--overlap is 3, but --people gives only 2"),
        ({"people": ["First", "first"]}, "no file of its own"),
        ({"people": "../.."}, "no file of its own"),
        ({"task": "label"}, "holds sentences"),
        ({"aspects": "style"}, "--aspects is for --task rate and compare"),
        ({"labels": "comment"}, "Two columns would be headed 'comment'"),
        ({"labels": "missing.txt"}, "missing.txt does not exist"),
        ({"task": "compare", "conditions": "complex"}, "two conditions or more"),
    ],
)
def test_mistakes_are_refused_and_leave_nothing(export, selected, tmp_path, options, message):
    with pytest.raises(ForgeError, match=message):
        export(selected, **{"task": "write", "people": "2"} | options)
    assert not list(tmp_path.glob("*tasks*"))
