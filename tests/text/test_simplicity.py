import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusforge.text.languages import language
from corpusforge.text.simplicity import simpler


def chance(text, than, corpus=None):
    return simpler(pl.Series([text]), pl.Series([than]), language("en"), corpus)[0]


def test_a_split_is_simpler_though_it_is_longer():
    whole = "The mill, which opened in spring, employed forty people."
    split = "The mill opened in the spring. The mill employed forty people."
    assert len(split) > len(whole)
    assert chance(split, whole) > 0.7


def test_a_corpus_tells_common_words_from_rare_ones():
    common, rare = "They found a large house.", "They found a roomy abode."
    assert chance(common, rare) == pytest.approx(0.5)
    assert chance(common, rare, pl.Series([common] * 1500)) > 0.7


@given(st.text(max_size=40), st.text(max_size=40))
def test_swapping_the_sides_gives_the_other_probability(one, other):
    assert chance(one, other) + chance(other, one) == pytest.approx(1, abs=1e-5)
