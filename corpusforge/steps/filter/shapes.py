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
_HEADLINE_CHARS = 200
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
    if language.splitter == "stops":
        short = _lacks_stop(text, language) & (pl.col("length") <= _HEADLINE_WORDS)
    else:
        short = _in_short_paragraph(text, language)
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
        (_lacks_stop if language.splitter == "stops" else _hangs)(text, language)
        | text.str.contains(opens_midway)
        | _ends_with(text, rf"(?:\. ?\. ?\.|…|[[,:;]--[.{language.extra_stops}]])")
        | (opened != closed)
        | (pl.col("length") < _SENTENCE_WORDS)
    )


def is_repetitive(text: pl.Expr, language: Language) -> pl.Expr:
    """The same words over and over, as a translation model writes when it loops."""
    return pl.col("repetition") > _REPETITION


def is_continuation(text: pl.Expr, language: Language) -> pl.Expr:
    """Not first in its paragraph. Where no stops are written, such a start is only a guess."""
    return _same_as_above("doc_id") & _same_as_above("paragraph") & (pl.col("position") > 0)


def _lacks_stop(text: pl.Expr, language: Language) -> pl.Expr:
    return ~_ends_with(text, f"[{STOPS}{language.extra_stops}]")


def _hangs(text: pl.Expr, language: Language) -> pl.Expr:
    """Without stops, the signs of a cut are a linking word at an edge, and half a quotation."""
    first, last = ("|".join(sorted(words)) for words in (language.never_first, language.never_last))
    opened, closed = (text.str.count_matches(mark, literal=True) for mark in "“”")
    return text.str.contains(f"^(?:{first})|(?:{last})$") | (opened != closed)


def _in_short_paragraph(text: pl.Expr, language: Language) -> pl.Expr:
    """Another paragraph must follow, and no sentence be missing, as after an earlier filter."""
    follows = _same_as_above("doc_id") & (pl.col("position").diff() == 1)
    whole = (follows | (pl.col("position") == 0)) & follows.shift(-1)
    # A sentence beside a gap counts as too long by itself.
    sizes = pl.when(whole).then(text.str.len_chars()).otherwise(_HEADLINE_CHARS + 1).cum_sum()
    opens = ~is_continuation(text, language).fill_null(False)
    before = pl.when(opens).then(sizes.shift(fill_value=0)).forward_fill()
    after = pl.when(opens.shift(-1, fill_value=True)).then(sizes).backward_fill()
    return after - before <= _HEADLINE_CHARS


def _same_as_above(column: str) -> pl.Expr:
    return pl.col(column) == pl.col(column).shift()


def _ends_with(text: pl.Expr, pattern: str) -> pl.Expr:
    return text.str.contains(pattern + _CLOSING)


# Each value of `--drop`, with the name of its rule.
SHAPES: dict[str, tuple[str, Callable[[pl.Expr, Language], pl.Expr]]] = {
    "lists": ("list", is_list),
    "headlines": ("headline", is_headline),
    "captions": ("caption", is_caption),
    "fragments": ("fragment", is_fragment),
    "continuations": ("continuation", is_continuation),
    "repetitive": ("repetitive", is_repetitive),
}
