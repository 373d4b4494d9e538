import json

import openpyxl
import pytest

import corpusforge
from corpusforge.dataset.errors import ForgeError
from corpusforge.metrics.gold import GoldDocument
from corpusforge.steps.align.reviews import read_reviews
from corpusforge.steps.align.train import deal
from tests.steps.align.articles import made_up, side


def write(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def train(data, folder, **options):
    return corpusforge.train_aligner(data, encoder="none", output=folder / "model", **options)


def test_a_fitted_model_learns_what_the_labels_say(sentences, tmp_path):
    def first_half_only(records):
        return [one | {"links": [link for link in one["links"] if link[0] < 5]} for one in records]

    figures = train(write(tmp_path / "gold.jsonl", first_half_only(made_up(40))), tmp_path, folds=2)
    measured = figures["sets"]["gold.jsonl"]
    assert measured["link_f1"] > measured["shipped_link_f1"] + 0.1

    unseen = first_half_only(made_up(10, seed=1))
    sides = [sentences(side(unseen, name), name) for name in ("complex", "simple")]
    pairs = corpusforge.align(
        *sides, model=tmp_path / "model", encoder="none", output=tmp_path / "pairs"
    )
    scored = corpusforge.evaluate(pairs, gold=write(tmp_path / "unseen.jsonl", unseen))
    assert scored["link_f1"] > measured["shipped_link_f1"] + 0.1


def test_documents_that_share_a_text_share_a_fold():
    levels = [("a", "b"), ("x", "y"), ("b", "c"), ("p", "q"), ("a", "c")]
    documents = [GoldDocument("", "en", [one], [other], frozenset()) for one, other in levels]
    assert deal(documents, 3).tolist() == [0, 1, 0, 2, 0]


def test_too_little_data_is_refused(tmp_path):
    gold = write(tmp_path / "gold.jsonl", made_up(1))
    with pytest.raises(ForgeError, match="two or more documents"):
        train(gold, tmp_path)
    with pytest.raises(ForgeError, match="too few links"):
        train(gold, tmp_path, folds=0)


def test_reviews_correct_the_links_that_people_saw(sentences, tmp_path):
    records = made_up(12)
    sides = [sentences(side(records, name), name) for name in ("complex", "simple")]
    pairs = corpusforge.align(*sides, encoder="none", output=tmp_path / "pairs")
    with pytest.raises(ForgeError, match="no reviewed pair"):
        train(pairs, tmp_path)
    tasks = tmp_path / "tasks"
    corpusforge.annotate_export(pairs, task="review", people="1", sample=40, output=tasks)
    (path,) = tasks.glob("*.xlsx")
    book = openpyxl.load_workbook(path)
    header, *rows = book.worksheets[0].rows
    verdict = [cell.value for cell in header].index("Verdict")
    for number, row in enumerate(rows):
        row[verdict].value = "accept" if number % 4 else "reject"
    book.save(path)
    reviews = corpusforge.annotate_import(pairs, [tasks], output=tmp_path / "reviews")

    def links(frame):
        return (frame["complex_positions"].list.len() * frame["simple_positions"].list.len()).sum()

    wrong = links(reviews.rejected().filter(human_parallel=False))
    right = links(reviews.read().filter(human_parallel=True))
    documents = read_reviews(reviews)
    assert sum(len(one.judged - one.links) for one in documents) == wrong >= 10
    assert any(one.links - one.judged for one in documents)
    assert train(reviews, tmp_path, folds=2)["true_links"] == right
