import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from corpusforge.similarity.overlap import Words, paired_dot, tfidf, unit
from corpusforge.text.languages import language
from corpusforge.text.words import split_words

ENGLISH = language("en")


def found(texts, code="en"):
    return Words.of(pl.Series(texts, dtype=pl.String), language(code))


@given(st.lists(st.text("abB ,த்-", max_size=20), max_size=6))
def test_shared_terms_equal_those_of_plain_sets(texts):
    words = [split_words(text.lower(), ENGLISH) for text in texts]
    bulk = found(texts)
    for matrix, sets in (
        (bulk.words(), [set(each) for each in words]),
        (bulk.stems(2), [{word[:2] for word in each} for each in words]),
        (bulk.bigrams(), [set(zip(each, each[1:], strict=False)) for each in words]),  # noqa: RUF007
        (
            bulk.grams(),
            [{f" {w} "[n : n + 3] for w in each for n in range(len(w))} for each in words],
        ),
    ):
        assert (matrix @ matrix.T).toarray().tolist() == [[len(a & b) for b in sets] for a in sets]


def test_a_word_that_fills_its_own_collection_weighs_little():
    words = found(["owl barn", "owl night", "owl cat", "dog cat"]).words()
    weights = tfidf(words, np.array([0, 2, 4])).toarray()
    assert weights[0, 0] < weights[0, 1] == weights[2, 0]


def test_cosines_of_chosen_pairs_keep_tone_marks_and_allow_empty_texts():
    vectors = unit(tfidf(found(["ข้าว", "ข้าว", "ข่าว", ""], "th").words()))
    cosines = paired_dot(vectors, vectors, np.zeros(3, int), np.arange(1, 4))
    assert cosines.round(5).tolist() == [1, 0, 0]
