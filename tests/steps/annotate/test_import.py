import csv
import random
import shutil
from dataclasses import asdict

import polars as pl
import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.annotate import annotate_import


def as_csv(rows, path, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path


def written(dataset):
    return dict(dataset.read().select("complex", "simple").rows())


def test_writing_becomes_references_under_pseudonyms(export, selected, writing, simple_of):
    round = export(selected, task="write", people=["Kestrel Q", "Plover"], overlap=2)
    round.answer("Kestrel", lambda row: writing(row) | {"Paraphrase": "X", "Split": "no"}, first=5)
    signed = {"Comment": "Hard. PLOVER", "Seen by Kestrel": "yes"}
    round.answer("Plover", lambda row: {"Simplification": row["Sentence"], **signed}, first=2)
    dataset = round.take(license="CC-BY-4.0")

    rows = dataset.read()
    assert rows["complex_id"].unique_counts().to_list() == [2, 2, 1, 1, 1]
    assert rows["id"].is_unique().all()
    first = rows.row(0, named=True)
    assert first["simple"] == simple_of[first["complex"]]
    assert (first["origin"], first["writer"]) == ("written", "writer-1")
    assert (first["complex_doc"], first["complex_positions"]) == ("0", [0])
    assert (first["human_operations"], first["simple_license"]) == (["paraphrase"], "CC-BY-4.0")
    assert dataset.manifest.rejected == {"unanswered": 1}
    assert dataset.manifest.lineage[-1].details["people"] == {
        "writer-1": "5 of 6 answered, 0% copies",
        "writer-2": "2 of 6 answered, 100% copies",
    }
    public = f"{asdict(dataset.manifest)} {rows.rows()} {dataset.read('answers').rows()}".lower()
    assert "kestrel" not in public and "plover" not in public
    assert "hard. [name]; seen_by_[name]: yes" in public


@pytest.mark.parametrize("seed", range(6))
def test_what_people_do_to_a_file_changes_nothing(
    export, selected, writing, simple_of, tmp_path, seed
):
    round, chance = export(selected, task="write", people="a"), random.Random(seed)
    sheet = round.sheet("a").fill(writing)
    chance.shuffle(sheet.rows)
    order = chance.sample([*sheet.rows[0], "My notes"], len(sheet.rows[0]) + 1)
    if seed % 3 == 0:
        order.remove("id")
    sheet.rows = [
        {f" {name.upper()}": row.get(name, "ask later") for name in order} for row in sheet.rows
    ]
    sheet.rows.insert(2, dict.fromkeys(sheet.rows[0]))
    if seed % 2:
        path = as_csv(sheet.rows, tmp_path / "mine.csv", "utf-16" if seed > 1 else "utf-8-sig", ";")
    else:
        path = sheet.save(tmp_path / "mine.xlsx")
    again = shutil.copy(path, path.with_stem("mine (1)"))

    dataset = round.take(path, again)
    assert written(dataset) == simple_of
    assert dataset.manifest.lineage[-1].accounts[1].dropped == {"repeated": 6}
    assert set(dataset.read("answers")["comment"]) == {"my_notes: ask later"}


def test_a_fuller_file_replaces_an_earlier_one_on_the_record(
    export, selected, writing, simple_of, tmp_path
):
    round = export(selected, task="write", people="a")
    draft = round.sheet("a").fill(lambda row: {"Simplification": "Draft."}, first=1)
    final = round.sheet("a").fill(writing)
    dataset = round.take(final.save(tmp_path / "a.xlsx"), draft.save(tmp_path / "z.xlsx"))
    assert written(dataset) == simple_of
    assert dataset.read("answers").filter(status="replaced")["written"].to_list() == ["Draft."]


def test_two_whole_files_that_differ_need_a_decision(export, selected, writing, tmp_path):
    round = export(selected, task="write", people="a")
    round.answer("a", writing)
    other = round.sheet("a").fill(lambda row: {"Simplification": "Better."}, first=1)
    path = other.save(tmp_path / "other.xlsx")
    with pytest.raises(ForgeError, match=r"row 2 answer one item differently.*--prefer"):
        round.take(path)
    assert round.take(prefer=path).read()["simple"][0] == "Better."


def test_sorting_without_the_ids_is_refused(export, selected, writing):
    round = export(selected, task="write", people="a")
    sheet = round.sheet("a").fill(writing)
    sheet.rows[0]["id"], sheet.rows[1]["id"] = sheet.rows[1]["id"], sheet.rows[0]["id"]
    sheet.save()
    with pytest.raises(ForgeError, match=r"row 2: .*only some columns were sorted"):
        round.take()


def test_a_few_rows_sent_later_are_not_outdone_by_the_whole_file(
    export, selected, writing, tmp_path
):
    round = export(selected, task="write", people="a")
    round.answer("a", writing)
    mended = round.sheet("a").fill(lambda row: {"Simplification": "Better."}).rows[:1]
    with pytest.raises(ForgeError, match="--prefer"):
        round.take(as_csv(mended, tmp_path / "mended.csv"))


@pytest.mark.parametrize(
    ("task", "column"), [("write", "Simplification"), ("review", "Correction")]
)
def test_a_text_beside_the_wrong_sentence_is_refused(export, mined, task, column):
    round = export(mined, task=task, people="a")
    stray = {column: "Throughout the province, people grow wheat."}
    round.answer("a", lambda row: stray if "museum" in str(row) else None)
    with pytest.raises(ForgeError, match=r"row \d: .* written for another row, 'Wheat is"):
        round.take()


@pytest.mark.parametrize("filler", ["-", "N/A", "?", "x", "..."])
def test_a_filler_is_no_text(export, mined, writing, filler):
    write = export(mined, task="write", people="a")
    write.answer("a", writing)
    write.answer("a", lambda row: {"Simplification": filler}, first=1)
    assert write.take().manifest.rejected == {"unanswered": 1}
    review = export(mined, task="review", people="a")
    review.answer("a", lambda row: {"Verdict": "accept", "Correction": filler})
    assert written(review.take()) == written(mined)


def test_a_slip_mended_in_the_original_is_kept_as_a_comment(export, mined):
    round = export(mined, task="review", people="a")
    round.answer("a", lambda row: {"Verdict": "accept", "Original": row["Original"] + "!"}, 1)
    dataset = round.take()
    assert written(dataset) == written(mined)
    assert dataset.read("answers")["comment"][0].endswith(".!")


@pytest.mark.parametrize(
    ("task", "cells", "message"),
    [
        ("rate", {"Fluency": "4.5"}, "row 2: Fluency is '4.5'. Make it one of: 1, 2"),
        ("rate", {"Fluency": 6}, "Fluency is '6'"),
        ("rate", {"Fluency": 4, "id": "bbbbbbbbbbbb"}, "no task has the id"),
        ("rate", {"Fluency": 4, "Simplified": "Something else."}, "not the one that was sent"),
        ("label", {"Split": "maybe"}, "Split is 'maybe'"),
        ("review", {"Verdict": "hmm"}, "one of: accept, correct, reject"),
        ("review", {"Verdict": "accept", "Correction": "fine"}, "also corrected to 'fine'"),
        ("review", {"Verdict": "accept", "Original": "Other."}, "not the one that was sent"),
        ("write", {"Sentence": "Typed over it."}, "Simplification is empty"),
        ("write", {"Simplification": "Err:509"}, "took it for a formula"),
        ("write", {}, "No item has been answered"),
    ],
)
def test_what_cannot_be_understood_is_refused(export, mined, task, cells, message):
    round = export(mined, task=task, people="a")
    round.answer("a", lambda row: cells, first=1)
    with pytest.raises(ForgeError, match=message):
        round.take()


def test_a_csv_that_lost_its_letters_is_refused(export, sentences, tmp_path):
    round = export(sentences(["اوہ گھر گیا۔"], language="pnb"), task="write", people="a")
    rows = round.sheet("a").fill(lambda row: {"Simplification": "اوہ گیا۔"}).rows
    with pytest.raises(ForgeError, match="question marks"):
        round.take(as_csv(rows, tmp_path / "a.csv", "cp1252"))


def test_a_sentence_that_a_spreadsheet_computed_is_still_known(export, pairs):
    round = export(pairs([("=SUM adds figures.", "=SUM adds.")]), task="review", people="a")
    round.answer("a", lambda row: {"Original": "#NAME?", "Simplified": "Err:509", "Verdict": "a"})
    assert round.take().read().select("simple", "corrected").rows() == [("=SUM adds.", False)]


def test_answers_need_their_study_and_their_dataset(export, selected, sentences, writing, tmp_path):
    round = export(selected, task="write", people="a")
    path = round.sheet("a").fill(writing).save(tmp_path / "back" / "a.xlsx")
    with pytest.raises(ForgeError, match=r"no study\.json"):
        annotate_import(selected, [path], output=tmp_path / "out")
    with pytest.raises(ForgeError, match="6 of the 6 rows"):
        annotate_import(sentences(["Other."], "other"), [round.folder, path], output=tmp_path / "o")


def test_a_review_gives_the_corrected_dataset(export, mined):
    cells = {
        "bridge": {"Verdict": "Accepted"},
        "flood": {"Correction": "Many people left."},
        "physician": {"Verdict": "accept", "Simplified": "The doctor said to rest."},
        "Wheat": {"Verdict": "r"},
        "museum": {"Verdict": "reject", "Reason to reject": "not simpler"},
        "Trains": {"Verdict": "correct"},
    }
    round = export(mined, task="review", people="a")
    round.answer("a", lambda row: next(c for word, c in cells.items() if word in row["Original"]))
    dataset = round.take()

    assert dataset.read().select("simple", "reviewed", "corrected", "human_parallel").rows() == [
        ("The council said yes to a bridge.", True, False, True),
        ("Many people left.", True, True, True),
        ("The doctor said to rest.", True, True, True),
        ("Trains leave the north station hourly.", False, False, None),
    ]
    assert dataset.rejected()["human_parallel"].to_list() == [False, True]
    assert dataset.manifest.rejected == {"rejected_in_review": 2}
    estimate = dataset.manifest.lineage[-1].details["estimated_precision"]
    assert (estimate["precision"], estimate["reviewed"], estimate["population"]) == (0.2, 5, 6)


def test_reviewers_vote_and_a_second_review_keeps_the_first(export, selected):
    round = export(selected, task="review", people="a,b,c", overlap=3)
    for person, verdicts in {"a": "aar", "b": "arr", "c": "r"}.items():
        typed = iter(verdicts)
        round.answer(person, lambda row, typed=typed: {"Verdict": next(typed, None)})
    dataset = round.take()
    assert dataset.kind == "sentences"
    assert dataset.rejected()["reason"].to_list() == ["disputed_in_review", "rejected_in_review"]

    second = export(dataset, task="review", people="a")
    second.answer(
        "a", lambda row: {"Correction": "Wheat grows."} if "Wheat" in row["Sentence"] else None
    )
    rows = second.take().read()
    assert rows["reviewed"].to_list() == [True, True, False, False]
    assert rows["text"][1] == "Wheat grows."


def test_labels_are_those_of_the_majority(export, mined):
    round = export(mined, task="label", people="a,b,c", overlap=3)
    for person, marks in {"a": ["Split", "Deletion"], "b": ["Split"], "c": ["Merge"]}.items():
        special = {"Wheat": ["Not parallel"], "Trains": ["None of these"]}
        round.answer(
            person,
            lambda row, marks=marks, special=special: dict.fromkeys(
                special.get(row["Original"].split()[0], marks), "x"
            ),
        )
    dataset = round.take()
    assert dataset.read()["human_operations"].to_list() == [["split"]] * 4 + [[]]
    assert dataset.rejected().select("reason", "human_parallel").rows() == [
        ("labelled_not_parallel", False)
    ]


def test_ratings_are_read_in_any_script_and_averaged(export, mined):
    round = export(mined, task="rate", people="a,b")
    round.answer("a", lambda row: {"Fluency": "۴", "Adequacy": 5.0, "Simplicity": "3 (so-so)"})
    round.answer("b", lambda row: {"Fluency": "5/5", "Adequacy": "n/a"})
    means = round.take().read().select(pl.col("^rated_.*$")).unique()
    assert means.to_dicts() == [{"rated_fluency": 4.5, "rated_adequacy": 5, "rated_simplicity": 3}]


def test_more_references_for_pairs_join_their_items(export, mined, writing):
    round = export(mined, task="write", people="a")
    round.answer("a", writing)
    assert round.take().read()["complex_id"].equals(mined.read()["complex_id"])
