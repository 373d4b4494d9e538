import random

import numpy as np
import polars as pl
import pytest
from datasketch import MinHash
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from corpusforge.similarity.minhash import Banding, candidates, signatures, sketches
from corpusforge.similarity.shingles import jaccard, shingle_hashes

LATIN, THAI = "abcdefghijklmnop ", "กขคงจชดตนบมยรลวสอาิี่้"


def grams(text):
    return {text[i : i + 5] for i in range(max(len(text) - 4, 1))}


def brute_force(texts, threshold):
    table = CountVectorizer(analyzer=grams, binary=True).fit_transform(texts)
    shared = (table @ table.T).toarray()
    similarity = shared / (shared.diagonal() + shared.diagonal()[:, None] - shared)
    return set(map(tuple, np.argwhere(np.triu(similarity >= threshold, 1)).tolist()))


def families(letters):
    chance, texts = random.Random(0), []
    for _ in range(300):
        text = "".join(chance.choices(letters, k=chance.randint(30, 200)))
        for _ in range(4):
            texts.append(text)
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(letters) + text[at + 1 :]
    return texts


def test_signatures_are_datasketchs_own():
    texts = pl.Series(["", "no", "it is red.", "น้ำท่วมถนนหลายสาย", "a longer sentence " * 9])
    for text, signature in zip(texts, signatures(texts, 128), strict=True):
        theirs = MinHash(
            128, hashfunc=lambda g: int(shingle_hashes(pl.Series([g]), np.uint32)[0, 0])
        )
        for gram in grams(text):
            theirs.update(gram)
        assert signature.tolist() == theirs.hashvalues.tolist()


@given(st.lists(st.tuples(*[st.text("abน้😀 ", max_size=14)] * 2), min_size=1, max_size=6))
def test_jaccard_is_that_of_the_sets(pairs):
    expected = [len(grams(a) & grams(b)) / len(grams(a) | grams(b)) for a, b in pairs]
    assert jaccard(*map(pl.Series, zip(*pairs, strict=True))).tolist() == expected


@pytest.mark.parametrize("letters", [LATIN, THAI])
@pytest.mark.parametrize("threshold", [0.5, 0.8, 0.95])
def test_nearly_all_true_pairs_are_found_and_no_others(letters, threshold):
    texts = families(letters)
    true = brute_force(texts, threshold)
    column, banding = pl.Series(texts), Banding.plan(threshold, 0.999)
    one, other = candidates(sketches(column, banding), banding, np.zeros(len(texts), np.uint64))
    confirmed = jaccard(column[one], column[other]) >= threshold
    found = set(zip(one[confirmed], other[confirmed], strict=True))
    assert found <= true
    assert len(found) >= 0.99 * len(true) > 50
