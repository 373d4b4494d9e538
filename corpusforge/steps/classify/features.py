"""What the classifier sees of a pair: its edits, its overlap and its punctuation.

The shipped classifier's features depend on the pair alone. Those of rarity and meaning, which
trained classifiers add, also look at the pairs around it.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from corpusforge.dataset.schemas import SIDES
from corpusforge.similarity import overlap
from corpusforge.similarity.encoder import Encoder
from corpusforge.similarity.shingles import shared_shingles
from corpusforge.text.edits import align_words
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language, by_language
from corpusforge.text.simplicity import SENTENCE_BREAK
from corpusforge.text.words import words

from .edit_features import (
    Columns,
    Words,
    describe_words,
    gap_features,
    shared_features,
    side_features,
)
from .meaning import meaning_features

# Easy-read writers take compounds apart with hyphens or dots, and writers of the Arabic script
# mix up the forms of yeh even where these are different letters.
_LOOSE = {"-": " ", "·": " "} | dict.fromkeys("يېۍئےى", "ی")
# Aligning words takes quadratic time, so a whole chapter is judged by its opening.
_MAX_CHARACTERS = 20_000
_MARKS = {
    "stops": r"\p{STerm}",
    "breaks": SENTENCE_BREAK,
    "commas": r"[,،、，]",
    "brackets": r"[(\[（]",
    "colons": r"[:;؛]",
    "quotes": r"""["“”„«»]|''|``""",
    "dashes": r"\s[-–]\s|—",
    "hyphens": r"\w-\w",
    "questions": r"[?؟？]",
    "final_stop": r"\p{STerm}\W*$",
    "final_colon": r":$",
}


def pair_features(
    pairs: pl.DataFrame,
    word_counts: Mapping[str, int] | None = None,
    encoder: Encoder | None = None,
) -> pl.DataFrame:
    """A row of float32 features for each row of `complex`, `simple` and `language`.

    `word_counts` adds features that weigh words by their rarity; `encoder` adds those of meaning.
    """

    def features(part: pl.DataFrame, language: Language) -> pl.DataFrame:
        texts = part.select(pl.col(SIDES).fill_null("").str.head(_MAX_CHARACTERS))
        lists = word_lists(texts, language)
        joined = lists.select(pl.all().list.join(" "))
        alignment = align_words(*lists.get_columns())
        sides = describe_words(alignment, joined, language)
        columns = [
            *shared_features(*sides),
            *gap_features(*sides),
            *_overlap(joined),
            *_marks(texts, language),
        ]
        for name, side in zip(SIDES, sides, strict=True):
            own = [*side_features(side), *(_rarity(side, word_counts) if word_counts else ())]
            columns += [(f"{name}_{feature}", values) for feature, values in own]
        columns += _rare_overlap(joined, language) if word_counts else []
        columns += meaning_features(texts, encoder) if encoder else []
        return pl.DataFrame({name: values.astype(np.float32) for name, values in columns})

    return by_language(pairs, features)


def word_lists(texts: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Each side's words, folded more loosely than keys are."""
    loose = (fold(pl.col(side), language).str.replace_many(_LOOSE) for side in SIDES)
    return texts.select(words(text, language) for text in loose)


def _overlap(joined: pl.DataFrame) -> Columns:
    """Character n-grams see through inflection, compounds and errors in finding words."""
    for size in (3, 5):
        in_complex, in_simple, in_both = shared_shingles(joined["complex"], joined["simple"], size)
        yield f"complex_{size}grams", in_both / in_complex
        yield f"simple_{size}grams", in_both / in_simple
        yield f"shared_{size}grams", np.log1p(in_both)


def _marks(texts: pl.DataFrame, language: Language) -> Columns:
    has_stop = texts["simple"].str.contains(_MARKS["final_stop"]).to_numpy()
    yield "simple_unfinished", np.where(has_stop | (language.splitter != "stops"), 0, 1)
    for name, pattern in _MARKS.items():
        before, after = (
            texts[side].str.count_matches(pattern).to_numpy().astype(np.int64) for side in SIDES
        )
        yield f"{name}_lost", np.clip(before - after, 0, 3)
        yield f"{name}_gained", np.clip(after - before, 0, 3)


def _rare_overlap(joined: pl.DataFrame, language: Language) -> Columns:
    """Shared 4-grams, each counting for more the fewer of these texts have it."""
    texts = pl.concat(joined.get_columns())
    distinct = texts.unique().sort()
    vectors = overlap.unit(overlap.tfidf(overlap.Words.of(distinct, language).grams(4)))
    rows = np.split(distinct.search_sorted(texts).to_numpy(), 2)
    yield "rare_4grams", overlap.paired_dot(vectors, vectors, *rows).astype(np.float64)


def _rarity(words: Words, counts: Mapping[str, int]) -> Columns:
    seen = words.side.words.replace_strict(counts, default=1, return_dtype=pl.Float64).to_numpy()
    rarity = np.log((max(counts.values()) + 1) / seen)
    yield "rarity_echoed", words.share(words.echoed, rarity)
    yield "rarity_echoed_sum", np.log1p(words.total(words.echoed & words.content, rarity))
    yield "rarest_echoed", words.most(words.echoed, rarity)
    yield "rarest_new", words.most(words.new, rarity)
    yield "rarity_new_sum", np.log1p(words.total(words.new, rarity))
