"""SARI and BLEU against published values, sacreBLEU, and a slow count of n-grams."""

from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from corpusforge.metrics.bleu import bleu
from corpusforge.metrics.measures import overall
from corpusforge.metrics.ngrams import tokens_13a
from corpusforge.metrics.overlap import overlap_measures
from corpusforge.metrics.sari import sari

texts = st.lists(st.sampled_from(["a", "A", "b", "c", "d."]), max_size=8).map(" ".join)
corpora = st.lists(
    st.tuples(texts, texts, st.lists(texts, min_size=1, max_size=4)), min_size=1, max_size=5
)


def grams(text, order):
    tokens = Tokenizer13a()(text.lower()).split()
    return Counter(zip(*(tokens[start:] for start in range(order)), strict=False))


def slow_sari(corpus):
    scores = []
    for order in range(1, 5):
        totals = np.zeros((3, 3))
        for source, output, references in corpus:
            old, new = (
                sum([grams(text, order)] * len(references), Counter()) for text in (source, output)
            )
            wanted = sum((grams(text, order) for text in references), Counter())
            added = [Counter(side.keys() - old.keys()) for side in (new, wanted)]
            operations = (added, (old & new, old & wanted), (old - new, old - wanted))
            totals += [[(a & b).total(), a.total(), b.total()] for a, b in operations]
        scores.append([200 * right / max(made + due, 1) for right, made, due in totals])
    return np.mean(scores, axis=0)


@given(corpora)
def test_sari_equals_a_slow_count(corpus):
    assert sari(*zip(*corpus, strict=True))[1:] == pytest.approx(slow_sari(corpus))


@given(corpora)
def test_bleu_equals_sacrebleu(corpus):
    _, outputs, references = zip(*corpus, strict=True)
    padded = [[each[n] if n < len(each) else None for each in references] for n in range(4)]
    assert bleu(outputs, references) == pytest.approx(BLEU().corpus_score(outputs, padded).score)


@given(st.lists(st.sampled_from([*"a1.,-'\"( )\\`[~$\t\x1c\xa0é۔", "&amp;", "&lt;", "<skipped>"])))
def test_tokens_equal_sacrebleus(pieces):
    text = "".join(pieces)
    assert tokens_13a(pl.Series([text]))["token"].to_list() == Tokenizer13a()(text).split()


def test_hugging_faces_variant_gives_the_value_on_its_card():
    references = [
        "About 95 species are currently known.",
        "About 95 species are now accepted.",
        "95 species are now accepted.",
    ]
    source, output = "About 95 species are currently accepted.", "About 95 you now get in."
    assert sari([source], [output], [references], "huggingface").score == pytest.approx(26.9536019)
    assert sari([source], [source], [[source]], "huggingface").score == 100


def test_a_held_out_reference_is_scored_against_the_others_alone():
    source, first, second = "the big cat sat on the mat", "the cat sat on it", "a big cat sat down"
    items = pl.DataFrame(
        {"complex": [source, "left out"], "references": [[first, second], ["x"]], "language": "en"}
    )
    held_out = overall(overlap_measures(items, [items["complex"]])[-1])
    turns = sari([source] * 2, [first, second], [[second], [first]])
    assert held_out["sari"] == pytest.approx(turns.score)
