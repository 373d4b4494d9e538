"""Text that is not a sentence of prose, known by its shape: no parser, and any language."""

from collections.abc import Callable

import polars as pl

from corpusforge.text.boundaries import DIRECTION_MARKS, STOPS
from corpusforge.text.languages import Language

_CLOSING = rf"[\s\"'\p{{Pe}}\p{{Pf}}\p{{Pi}}{DIRECTION_MARKS}]*$"
_SEPARATOR = "[,;،؛、]"
_NUMBER = r"\d{1,2}(?:\.\d{1,2})*"
_BULLET = (
    rf"^(?:[•·▪●◦*#►➢✓]|[-–] |\(?(?:{_NUMBER}|\p{{L}}|[ivx]{{2,4}})\)|{_NUMBER} ?(?:[.–-] |ـ))"
)
_LIST_SEPARATORS = 4
_WORDS_AN_ITEM = 3
_HEADLINE_WORDS = 20
_SENTENCE_WORDS = 3
# Repeated word pairs: about one Wikipedia sentence in two thousand has a greater share.
_REPETITION = 0.3


def is_list(text: pl.Expr, language: Language) -> pl.Expr:
    """An item with its bullet or number, cells of a table, or mostly short items and commas."""
    # Thai parts the items of a list with spaces.
    separators = text.str.count_matches(_SEPARATOR if language.spaced else f"{_SEPARATOR} ?| ")
    items = (separators >= _LIST_SEPARATORS) & (pl.col("length") <= _WORDS_AN_ITEM * separators)
    return items | text.str.contains(_BULLET) | (text.str.count_matches("[|•]") >= 2)


def is_headline(text: pl.Expr, language: Language) -> pl.Expr:
    """Short and with no stop, or all in capitals, or the title of its own document."""
    short = _lacks_stop(text, language) & (pl.col("length") <= _HEADLINE_WORDS)
    shouted = text.str.contains(r"^[^\p{Ll}\p{Lo}]*\p{Lu}{2}[^\p{Ll}\p{Lo}]*$")
    return short | shouted | (text == pl.col("title")).fill_null(False)


def is_caption(text: pl.Expr, language: Language) -> pl.Expr:
    """A photo credit, or words from the profile that point into a picture."""
    credit = r"©|Getty Images|\b(?:AP|AFP|EPA|PA) Photo|(?:REUTERS|AFP|EPA) ?/|/ ?(?:Reuters|AFP)\b"
    pattern = f"{credit}|(?i:{language.captions})" if language.captions else credit
    # Boundaries between ASCII words keep the pattern on the fast engine in text of any script.
    return text.str.contains(pattern.replace(r"\b", r"(?-u:\b)"))


def is_fragment(text: pl.Expr, language: Language) -> pl.Expr:
    """Cut off at either end, or with an unclosed bracket, or too short to say anything."""
    opens_midway = r"^[,;:.،؛)\]…]"
    if language.capitals != "none":
        opens_midway += r"|^\p{Ll}+(?:[\s,]|$)"  # but "iPhone" and "al-Farabi" may come first
    opened, closed = (text.str.count_matches(bracket, literal=True) for bracket in "()")
    return (
        _lacks_stop(text, language)
        | text.str.contains(opens_midway)
        | _ends_with(text, rf"(?:\. ?\. ?\.|…|[[,:;]--[.{language.extra_stops}]])")
        | (opened != closed)
        | (pl.col("length") < _SENTENCE_WORDS)
    )


def is_repetitive(text: pl.Expr, language: Language) -> pl.Expr:
    """The same words over and over, as a translation model writes when it loops."""
    return pl.col("repetition") > _REPETITION


def _lacks_stop(text: pl.Expr, language: Language) -> pl.Expr:
    if language.splitter != "stops":
        return pl.lit(False)
    return ~_ends_with(text, f"[{STOPS}{language.extra_stops}]")


def _ends_with(text: pl.Expr, pattern: str) -> pl.Expr:
    return text.str.contains(pattern + _CLOSING)


# Each value of `--drop`, with the name of its rule.
SHAPES: dict[str, tuple[str, Callable[[pl.Expr, Language], pl.Expr]]] = {
    "lists": ("list", is_list),
    "headlines": ("headline", is_headline),
    "captions": ("caption", is_caption),
    "fragments": ("fragment", is_fragment),
    "repetitive": ("repetitive", is_repetitive),
}
