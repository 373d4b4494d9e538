"""Whether two nearly equal texts differ in a name or a number word, and so must both stay.

Only the stretches of words in which they differ are looked at. Digits need no look: texts with
other digits are never compared.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import polars as pl

from corpusforge.text.facts import OPENER, number_words
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.words import spaced_out

from .grades import Grade, thai_grades

# Written before a word that has its capital for standing first.
_FIRST = "\x01"
# A shorter word with a letter changed is another word: "Group A", "Henry VI".
_SLIP_LETTERS = 3
_MISSPELT_NAME_LETTERS = 5
# A spelling that this many texts have is established.
_ESTABLISHED = 3


class _Text(NamedTuple):
    whole: str
    written: list[str]
    folded: list[str]


class Usage:
    """In how many of some texts each word stands, as written. Openers' capitals say nothing."""

    def __init__(self, texts: pl.Series) -> None:
        self._texts = texts

    @cached_property
    def _counts(self) -> Counter[str]:
        inside = self._texts.unique().str.replace_all(OPENER, "${1} ")
        found = inside.str.extract_all(r"\w+").list.unique().explode().drop_nulls()
        return Counter(dict(found.value_counts().rows()))

    def of_opener(self, word: str) -> Grade:
        capital, lower = self._counts[word], self._counts[word.lower()]
        if capital == lower:
            return Grade.LIKELY
        return Grade.NAME if capital > lower else Grade.ORDINARY

    def misspelt(self, one: str, other: str) -> bool:
        """Whether one is an established word, and the other that word garbled in one text alone.

        A changed letter, or another beginning or end, too often makes a real name: Iran and Iraq.
        """
        rare, common = sorted(self._counts[word] for word in (one, other))
        inner = one[:2] == other[:2] and one[-1] == other[-1]
        garbled = inner and (len(one) != len(other) or sorted(one) == sorted(other))
        long = max(len(one), len(other)) >= _MISSPELT_NAME_LETTERS
        return garbled and long and rare <= 1 and common >= _ESTABLISHED


def names_differ(
    first: pl.Series, second: pl.Series, language: Language, usage: Usage
) -> list[bool]:
    """Row by row, whether the texts may differ in a name or a number word. In doubt, they do."""
    texts = _split(pl.concat([first, second]).unique(), language)
    numbers = number_words(language)

    def grade(written: str, folded: str) -> Grade:
        word = written.lstrip(_FIRST)
        has_capital = word != word.lower()
        if folded in numbers:
            return Grade.NAME
        if folded in language.function_words:  # but "May" and "WHO" inside a sentence
            return Grade.LIKELY if has_capital and word == written else Grade.ORDINARY
        if has_capital:
            return Grade.NAME if word == written else usage.of_opener(word)
        return Grade.POSSIBLE if word == word.upper() else Grade.ORDINARY

    def highest(text: _Text, span: slice) -> Grade:
        grades = list(map(grade, text.written[span], text.folded[span]))
        if language.scripts == ("Thai",):
            known = thai_grades(text.whole, text.written, span)
            grades = [k if g == Grade.POSSIBLE else g for g, k in zip(grades, known, strict=True)]
        return max(grades, default=Grade.ABSENT)

    def differ(one: _Text, other: _Text) -> bool:
        return any(
            _is_change_of_name(
                "".join(one.written[old]).replace(_FIRST, ""),
                "".join(other.written[new]).replace(_FIRST, ""),
                (highest(one, old), highest(other, new)),
                usage,
            )
            for old, new in _stretches(one.folded, other.folded)
            if "".join(one.folded[old]) != "".join(other.folded[new])
        )

    return [differ(texts[one], texts[other]) for one, other in zip(first, second, strict=True)]


def _is_change_of_name(before: str, after: str, grades: tuple[Grade, Grade], usage: Usage) -> bool:
    """A slip, which is one letter added, dropped or changed or two swapped, must prove more."""
    from rapidfuzz.distance import OSA

    lower, higher = sorted(grades)
    is_slip = OSA.distance(before.lower(), after.lower()) == 1
    if is_slip and higher == Grade.UNLISTED:
        return lower >= Grade.LIKELY and _letter_changed(before, after)
    if not is_slip or max(len(before), len(after)) < _SLIP_LETTERS:
        return lower + higher >= Grade.NAME
    if lower >= Grade.LIKELY:
        return not usage.misspelt(before, after)
    return lower == higher == Grade.POSSIBLE and _letter_changed(before, after)


def _split(texts: pl.Series, language: Language) -> dict[str, _Text]:
    marked = pl.first().str.replace_all(OPENER, "${1} " + _FIRST + "${2}")
    written = texts.to_frame().select(spaced_out(marked, language)).to_series()
    written = written.str.replace_all(_FIRST + " ", _FIRST).str.extract_all(rf"{_FIRST}?\w+")
    distinct = written.explode().drop_nulls().unique()
    keys = distinct.to_frame().select(fold(pl.first().str.strip_prefix(_FIRST), language))
    key = dict(zip(distinct, keys.to_series(), strict=True))
    return {
        text: _Text(text, words, [key[word] for word in words])
        for text, words in zip(texts, written.to_list(), strict=True)
    }


def _stretches(one: Sequence[str], other: Sequence[str]) -> list[tuple[slice, slice]]:
    """What lies between the words that both have in the same order."""
    from rapidfuzz.distance import LCSseq

    found, a, b = [], 0, 0
    for block in LCSseq.editops(one, other).as_matching_blocks():
        found.append((slice(a, block.a), slice(b, block.b)))
        a, b = block.a + block.size, block.b + block.size
    return found


def _letter_changed(before: str, after: str) -> bool:
    """Whether a slip puts one letter for another, as many pairs of names do. Marks do not count."""
    changed = [a + b for a, b in zip(before, after, strict=False) if a != b]
    return len(before) == len(after) and len(changed) == 1 and any(map(str.isalpha, changed[0]))
