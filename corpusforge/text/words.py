"""Words: found by pattern where spaces part them, and by ICU's dictionaries where none do."""

from functools import cache
from typing import TYPE_CHECKING

import polars as pl

from corpusforge.text.languages import Language

if TYPE_CHECKING:
    import regex

# Marks and joiners belong to their word. So do the apostrophe of "don't", the hyphen of
# "well-known" and the separators of "1,250.5".
_RUN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}" + "\u200c\u200d]*"
WORD = rf"(?:\d+(?:[.,]\d+)*[.,])?{_RUN}(?:['’-]{_RUN})*"


def words(text: pl.Expr, language: Language) -> pl.Expr:
    """The list of words in each text, as written and without punctuation."""
    return spaced_out(text, language).str.extract_all(WORD)


def word_count(text: pl.Expr, language: Language) -> pl.Expr:
    """Length as papers report it: pieces between white space, or words where none is written.

    A dash that stands alone counts, so this can exceed the length of `words`.
    """
    if language.spaced:
        return text.str.count_matches(r"\S+")
    return words(text, language).list.len()


def split_words(text: str, language: Language) -> list[str]:
    """The same list as `words`, for one string."""
    return _word_pattern().findall(text if language.spaced else _segment(text, language))


def spaced_out(text: pl.Expr, language: Language) -> pl.Expr:
    """The text with a space between its words, where the script writes none."""
    if language.spaced:
        return text

    def segment(texts: pl.Series) -> pl.Series:
        return pl.Series([text and _segment(text, language) for text in texts], dtype=pl.String)

    return text.map_batches(segment, return_dtype=pl.String, is_elementwise=True)


def _segment(text: str, language: Language) -> str:
    from icu4py.breakers import WordBreaker

    return " ".join(WordBreaker(text, language.code))


@cache
def _word_pattern() -> "regex.Pattern[str]":
    import regex  # The standard module cuts Tamil and Sinhala words apart at their marks.

    return regex.compile(WORD)
