"""Readability formulas, syllables and word rank, against their definitions."""

import numpy as np
import polars as pl
import pytest

from corpusforge.text.frequency import look_up, ranked, word_counts, word_rank
from corpusforge.text.languages import language
from corpusforge.text.readability import FORMULAS, readability_counts, with_readability
from corpusforge.text.tokens import Tokens


def scores(text, code):
    return with_readability(pl.DataFrame({"t": [text]}), "t", language(code)).drop("t").row(0)


def test_formulas():
    # 2 sentences, 8 words, 10 syllables, 29 letters; "elephant" is long and has three syllables.
    assert scores("The cat sat down. An elephant ran off.", "en") == pytest.approx(
        (
            206.835 - 1.015 * 4 - 84.6 * 10 / 8,
            0.39 * 4 + 11.8 * 10 / 8 - 15.59,
            1.043 * 15**0.5 + 3.1291,
            4.71 * 29 / 8 + 0.5 * 4 - 21.43,
            4 + 100 / 8,
            0.0588 * 100 * 29 / 8 - 0.296 * 100 * 2 / 8 - 15.8,
        )
    )


@pytest.mark.parametrize(
    ("code", "syllables"),
    [
        ("en", {"make": 1, "table": 2, "wanted": 2, "walked": 1, "media": 3, "social": 2}),
        ("en", {"going": 2, "player": 2, "played": 1, "likely": 2, "the": 1, "1961": 1}),
        ("es", {"ciudad": 2, "poeta": 3, "día": 2, "que": 1}),
        ("de", {"Eisenbahn": 3, "Häuser": 2, "Quelle": 2}),
        ("ru", {"молоко": 3, "её": 2}),
        ("pnb", {"پانی": 2, "اوہ": 3, "دل": 0, "پان\u064a": 2}),
        ("ps", {"ښوونځي": 3, "ښه": 1}),
        ("si", {"අම්මා": 2, "ශ්\u200dරී": 1}),
        ("ta", {"தமிழ்": 2, "அம்மா": 2}),
        ("it", {"città": 2}),
    ],
)
def test_syllables(code, syllables):
    counts = readability_counts(Tokens(pl.Series(list(syllables)), language(code)), 1)
    assert dict(zip(syllables, counts["syllables"], strict=True)) == syllables


def test_five_letters_make_a_long_word_in_shahmukhi():
    counts = readability_counts(Tokens(pl.Series(["کتاب کتاباں"]), language("pnb")), 1)
    assert counts["long_words"].item() == 1


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("th", "ผมกินข้าว"),
        ("zh", "他回家了。"),
        ("ko", "집에 갔다 OK."),
        ("he", "הוא בא"),
        ("en", "..."),
    ],
)
def test_a_formula_gives_no_number_where_it_means_nothing(code, text):
    assert scores(text, code) == (None,) * len(FORMULAS)


def test_word_rank_is_the_third_quartile_of_log_ranks():
    tokens = Tokens(pl.Series(["a a a A b b b c c d", "d b", "!"]), language("en"))
    look_up(tokens, ranked([word_counts(tokens)]).lazy())
    ranks = [[1, 1, 1, 1, 1, 1, 1, 3, 3, 3], [3, 1]]
    expected = [*(np.quantile(np.log(each), 0.75) for each in ranks), np.nan]
    assert word_rank(tokens) == pytest.approx(expected, nan_ok=True)
