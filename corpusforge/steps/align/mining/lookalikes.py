"""Pairs that are alike for the wrong reason: one sentence twice, or one template filled twice."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.text.edits import edit_table
from corpusforge.text.facts import facts_changed
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.simplicity import SENTENCE_BREAK
from corpusforge.text.tokens import Tokens
from corpusforge.text.words import words

Mask = NDArray[np.bool_]

_COPY_RATIO = 96  # of 100, by characters
_FRAME = 0.5  # the share of words that two fillings of one template have in place, at least
_TIGHT_FRAME = 0.7
_MOST_SLOTS = 3
_RARE = 5e-5  # a word's share of the corpus


def near_copies(first: pl.Series, second: pl.Series, language: Language) -> Mask:
    """Texts a few characters apart, unless those split a sentence."""
    from rapidfuzz.fuzz import ratio
    from rapidfuzz.process import cpdist

    folded = [pl.select(fold(pl.lit(texts), language)).to_series() for texts in (first, second)]
    alike = cpdist(*folded, scorer=ratio, score_cutoff=_COPY_RATIO) > 0
    breaks = [texts.str.count_matches(SENTENCE_BREAK).to_numpy() for texts in (first, second)]
    return np.asarray(alike & (breaks[0] == breaks[1]))


def same_template(
    first: pl.Series, second: pl.Series, language: Language, corpus: pl.Series | None
) -> Mask:
    """Texts with one frame of words, where each has a name or a number that the other lacks.

    Names show by their capitals, which many scripts do not have. So given a sample of the one
    `corpus` that both come from, a rare word in the place of another counts too: a simplification
    would have put a common one there.
    """
    lists = [
        pl.select(words(fold(pl.lit(texts), language), language)).to_series()
        for texts in (first, second)
    ]
    edits = edit_table(*lists)
    kept = edits.filter(pl.col("kind") == "keep")
    in_place = np.bincount(kept["pair"], kept["complex_end"] - kept["complex_start"], len(first))
    frame = in_place / np.maximum(np.maximum(*(each.list.len().to_numpy() for each in lists)), 1)
    template = np.zeros(len(first), bool)
    # Across two corpora a fact may be restated in a rewrite, which then changes much else too.
    changes = np.bincount(edits.filter(pl.col("kind") != "keep")["pair"], minlength=len(first))
    framed = (frame >= _FRAME) & ((changes <= _MOST_SLOTS) | (corpus is not None))
    if len(rows := np.flatnonzero(framed)):
        one, other = first[rows], second[rows]
        template[rows] = facts_changed(one, other, language) & facts_changed(other, one, language)
    if corpus is not None:
        swapped = _only_swaps_rare_words(edits, lists, language, corpus)
        template |= swapped & (frame >= _TIGHT_FRAME)
    return template


def _only_swaps_rare_words(
    edits: pl.DataFrame, lists: list[pl.Series], language: Language, corpus: pl.Series
) -> Mask:
    counts = Tokens(corpus, language).counts()
    common = counts.filter(pl.col("count") > (pl.col("count").sum() * _RARE).clip(2))["key"]
    known = pl.concat([common, pl.Series(sorted(language.function_words), dtype=pl.String)])
    changes = edits.filter(pl.col("kind") != "keep")
    rare = []
    for side, held in zip(("complex", "simple"), lists, strict=True):
        start, end = pl.col(f"{side}_start"), pl.col(f"{side}_end")
        span = pl.lit(held.gather(changes["pair"])).list.slice(start, end - start)
        has_rare = span.list.eval(~pl.element().is_in(known.implode())).list.any()
        rare.append(changes.select(has_rare.fill_null(False)).to_series().to_numpy())
    replaced = (changes["kind"] == "replace").to_numpy()
    swaps, others = (
        np.bincount(changes["pair"], which, len(lists[0]))
        for which in (replaced & rare[0] & rare[1], ~replaced)
    )
    return np.asarray((swaps > 0) & (others == 0))
