"""Keys: text folded so that spellings which readers take for the same compare equal.

Keys are for matching and counting. They never replace the text.
"""

import polars as pl

from corpusforge.text import languages
from corpusforge.text.languages import Language


def fold(text: pl.Expr, language: Language) -> pl.Expr:
    """Fold case, compatibility forms, digits, quotes, invisible characters and white space.

    Punctuation and every combining mark stay: Thai tone marks and Tamil vowel signs spell words.
    """
    text = text.str.normalize("NFKC").str.to_lowercase()
    if language.fold:
        text = text.str.replace_many(language.fold)
    return text.str.replace_all(r"\p{Cf}", "").str.replace_all(r"\s+", " ").str.strip_chars()


def title_key(title: pl.Expr, language: Language | None = None) -> pl.Expr:
    """A key on which titles match whatever their case, spacing or underscores."""
    return fold(title.str.replace_all("_", " "), language or languages.language("und"))
