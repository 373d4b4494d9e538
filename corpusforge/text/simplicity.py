"""Which of two texts that say the same thing is the simpler, in any language.

A logistic model over the differences between the two in a few measures of difficulty. Its weights,
in `simplicity.json`, are fitted by `benchmarks/fit_classifier.py`.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.text.languages import Language
from corpusforge.text.tokens import Tokens

WEIGHTS = Path(__file__).with_name("simplicity.json")
# A stop inside a text, but not after an initial or a short title, nor before lower case.
SENTENCE_BREAK = r"(?:\w{3}|\W[\p{Ll}\p{Lo}\d]\w|[^\w\s]) ?\p{STerm}\W*\s\W*[\p{Lu}\p{Lo}\d]"
# In a smaller corpus most words occur once, and their counts say nothing.
_MIN_CORPUS_WORDS = 5000


def simpler(
    texts: pl.Series, than: pl.Series, language: Language, corpus: pl.Series | None = None
) -> NDArray[np.float32]:
    """Row by row, the probability that `texts` is the simpler. Swapping them gives one minus it.

    Given the sentences of a `corpus`, or a sample of them, it also weighs how rare the words are.
    """
    counts = Tokens(corpus, language).counts() if corpus is not None else None
    if counts is not None and counts["count"].sum() < _MIN_CORPUS_WORDS:
        counts = None
    harder = difficulty(than, language, counts) - difficulty(texts, language, counts)
    weights = _weights()["plain" if counts is None else "with_corpus"]
    log_odds = np.sum([harder[name].to_numpy() * weights[name] for name in weights], axis=0)
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), dtype=np.float32)


def difficulty(texts: pl.Series, language: Language, counts: pl.DataFrame | None) -> pl.DataFrame:
    """The measures, for each text. `counts` are a corpus's, as `Tokens.counts` gives them."""
    texts = texts.fill_null("")
    tokens = Tokens(texts, language)
    size = pl.col("key").str.len_chars()
    words = np.maximum(tokens.lengths, 1)
    letters = np.maximum(tokens.total(size), 1)
    characters = np.maximum(texts.str.len_chars().to_numpy(), 1)
    sentences = texts.str.count_matches(SENTENCE_BREAK).to_numpy() + 1
    measures = {
        "length": np.log(characters),
        "sentence_length": np.log(characters / sentences),
        "word_length": np.log(letters / words),
        "long_words": np.log1p(tokens.total(size >= language.long_word)),
        "commas": np.log1p(texts.str.count_matches(r"[,;،؛、，]").to_numpy() / sentences),
        "asides": np.log1p(texts.str.count_matches(r"[(\[（—]| [-–] ").to_numpy()),
    }
    if counts is not None:
        seen = pl.col("key").replace_strict(counts["key"], counts["count"], default=1)
        rarity = np.log(float(counts["count"].sum()) / tokens.each(seen))
        measures["rarity"] = np.bincount(tokens.row, rarity, minlength=len(texts)) / words
    return pl.DataFrame(measures)


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return weights
