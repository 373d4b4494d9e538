import random

import numpy as np
import polars as pl
import pytest
from datasketch import MinHash
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer

from corpusforge.similarity.minhash import near_duplicates, signatures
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
    found = set(near_duplicates(pl.Series(texts), threshold)["first", "second"].rows())
    assert found <= true
    assert len(found) >= 0.99 * len(true) > 50


def test_a_crowd_is_connected_as_brute_force_would_with_few_pairs():
    chance = random.Random(1)
    template = "".join(chance.choices(LATIN, k=100))
    texts = [
        template + "".join(chance.choices(LATIN, k=chance.randint(3, 40))) for _ in range(1500)
    ]

    def components(pairs):
        links = coo_array((np.ones(len(pairs)), tuple(np.array(pairs).T)), shape=(1500, 1500))
        return connected_components(links, directed=False)[1].tolist()

    found = near_duplicates(pl.Series(texts), recall=1 - 1e-6)["first", "second"].rows()
    true = list(brute_force(texts, 0.8))
    assert components(found) == components(true)
    assert len(found) < len(true) / 4
