import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpusforge
from tests.datasets_by_hand import write_pairs
from tests.steps.baselines.made_up import toy_pairs


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrase")
    unseen = {"complex": "They commenced work.", "simple": "They began work.", "split": "test"}
    data = write_pairs(folder / "pairs", [*toy_pairs(), *[unseen] * 5])
    corpusforge.train_phrase(data, output=folder / "model", workers=1)
    return folder / "model"


def test_it_learns_substitutions_and_asides_and_copies_the_rest(model, sentences, simplify):
    source = sentences(["McAllister purchased a Fiat 500-L (a red one) last year."])
    assert simplify(source, "phrase", model=model) == ["McAllister bought a Fiat 500-L last year."]


def test_it_learns_nothing_from_the_test_split(model, sentences, simplify):
    assert simplify(sentences(["They commenced."]), "phrase", model=model) == ["They commenced."]


@given(st.lists(st.text("xyzZé ้ก\"'$-/", min_size=1, max_size=20), min_size=1, max_size=3))
def test_unknown_text_passes_through_unharmed(model, sentences, simplify, texts):
    texts = [" ".join(f"q{text}".split()) for text in texts]
    assert simplify(sentences(texts), "phrase", model=model, workers=1) == texts


def test_with_no_validation_split_it_tunes_on_held_out_items(pairs, tmp_path):
    data = pairs(toy_pairs()[:40], split=None)
    figures = corpusforge.train_phrase(data, output=tmp_path / "model", workers=1)
    assert (figures["pairs"], figures["tuning_items"]) == (40, 6)


def test_languages_are_not_mixed(model, pairs, simplify, tmp_path):
    mixed = pairs(toy_pairs(), language=pl.Series(["en", "de"] * 60))
    with pytest.raises(corpusforge.ForgeError, match="--language"):
        corpusforge.train_phrase(mixed, output=tmp_path / "model")
    with pytest.raises(corpusforge.ForgeError, match="trained on en"):
        simplify(mixed, "phrase", model=model)


def test_quotation_marks_stay_beside_a_changed_word(model, sentences, simplify):
    source = sentences(['The farmer "purchased" a boat last year.'])
    assert simplify(source, "phrase", model=model) == ['The farmer "bought" a boat last year.']


def test_thai_keeps_its_spaces_and_parts_foreign_words(pairs, simplify, tmp_path):
    rows = [(f"เขา {n} รับประทานข้าวที่ NYC", f"เขา {n} กินข้าวที่ New York") for n in range(20)]
    data = pairs(rows, language="th")
    corpusforge.train_phrase(data, output=tmp_path / "model", workers=1)
    assert simplify(data, "phrase", model=tmp_path / "model") == [simple for _, simple in rows]
