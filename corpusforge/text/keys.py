"""Keys: text folded so that spellings which readers take for the same compare equal.

Keys are for matching and counting. They never replace the text.
"""

import unicodedata
from functools import cache

import polars as pl

from corpusforge.text import languages
from corpusforge.text.languages import Language

# The zero of each set of digits in living use: Arabic, Persian, nine Indic ones, Sinhala, Thai,
# Lao, Tibetan, Burmese and Khmer.
_ZEROS = "٠۰०০੦૦୦௦౦೦൦෦๐໐༠၀០"
_PUNCTUATION = {"'": "‘’‚‹›ʼ`", '"': "“”„«»", "-": "‐‒–—―−", "": "\u0640"}  # U+0640 is tatweel.


def fold(text: pl.Expr, language: Language) -> pl.Expr:
    """Fold case, compatibility forms, digits, quotes, invisible characters and white space.

    Punctuation and every combining mark stay: Thai tone marks and Tamil vowel signs spell words.
    """
    # Most text is plain ASCII, which needs lower case alone. Nulls cost the other calls nothing.
    rest: pl.Expr = pl.when(text.str.contains(r"[^\x20-\x5f\x61-\x7e]|  ")).then(text)
    rest = rest.str.normalize("NFKC").str.to_lowercase().str.replace_many(_replacements(language))
    rest = rest.str.replace_all(r"\p{Cf}", "").str.replace_all(r"\s{2,}|[\s--\x20]", " ")
    return rest.fill_null(text.str.to_lowercase()).str.strip_chars()


def sentence_key(text: pl.Expr, language: Language) -> pl.Expr:
    """`fold` without punctuation or spacing, so that tokenised and plain text match.

    A mark between two digits stays, since 1.5 is not 15.
    """
    unspaced = fold(text, language).str.replace_all(" ", "", literal=True)
    guarded = unspaced.str.replace_all(r"([0-9])[.,:/-]([0-9])", "${1}·${2}")
    unmarked = guarded.str.replace_all(r"[^\p{L}\p{M}\p{N}·]+", "")
    return pl.when(unmarked == "").then(text).otherwise(unmarked)


def title_key(title: pl.Expr, language: Language | None = None) -> pl.Expr:
    """A key on which titles match whatever their case, spacing or underscores."""
    return fold(title.str.replace_all("_", " "), language or languages.language("und"))


@cache
def _replacements(language: Language) -> dict[str, str]:
    digits = (chr(ord(zero) + value) for zero in _ZEROS for value in range(10))
    return (
        {digit: str(unicodedata.digit(digit)) for digit in digits}
        | {mark: plain for plain, marks in _PUNCTUATION.items() for mark in marks}
        | language.fold
    )
