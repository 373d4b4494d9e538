"""Paragraphs from plain or scraped text, where a line break may fall inside a sentence.

A blank line always ends a paragraph. A single line break does too, unless the sentence plainly
runs on. So headings, bylines and list items stay apart, and wrapped lines are joined.
"""

import re
from itertools import groupby, pairwise

from corpusforge.text.boundaries import CLOSERS, DIRECTION_MARKS, STOPS, boundaries
from corpusforge.text.languages import Language
from corpusforge.text.sentences import split_sentences
from corpusforge.text.thai import runs_on
from corpusforge.text.tidy import tidy

# Headings and verse are seldom wider than this, and prose is seldom wrapped narrower than that.
_WIDE_LINE = 56
_NARROWEST_WRAP = 24
_LIST_ITEM = re.compile(r"[•·▪●◦*#>–—-]\s|[•▪●◦]|\(?(?:\d{1,2}|[a-z])[.)]\s")
_STOP = re.compile(f"[{STOPS}]")


def split_paragraphs(text: str, language: Language) -> list[str]:
    """The tidied paragraphs of `text`."""
    lines = map(tidy, text.replace("\u2029", "\n\n").splitlines())
    paragraphs: list[list[str]] = []
    for filled, group in groupby(lines, key=bool):
        if not filled:
            continue
        block = list(group)
        width = _wrap_width(block)
        paragraphs.append([block[0]])
        for line, following in pairwise(block):
            if _runs_on(line, following, width, language):
                paragraphs[-1].append(following)
            else:
                paragraphs.append([following])
    return [" ".join(parts) for parts in paragraphs]


def _wrap_width(block: list[str]) -> float:
    """The width past which a line counts as full. Lines with no stop at all are not prose."""
    if not any(map(_STOP.search, block)):
        return float("inf")
    return min(_WIDE_LINE, max(_NARROWEST_WRAP, *map(len, block)))


def _runs_on(line: str, following: str, width: float, language: Language) -> bool:
    last, first = line.rpartition(" ")[2], following.partition(" ")[0]
    if _LIST_ITEM.match(following):
        return False
    if first[0] in ".,;،؛۔)" or first in language.never_first:
        return True
    if language.splitter == "thai":
        return runs_on(line, following, language) or last.endswith(",")
    if (
        last[-1] == "."
        and first.isalpha()
        and first.istitle()
        and boundaries(language).is_ordinary(last[:-1])
    ):
        return False  # as the next test would say, at several times the cost
    if _STOP.fullmatch(line.rstrip(CLOSERS + DIRECTION_MARKS + " ")[-1:]):
        return len(split_sentences(f"{line[-80:]} {first}", language)[-1]) > len(first)
    if line.endswith(":") and not first[0].islower():
        return False
    if first[0].islower() or last[-1] in ",،;؛(-–—" or last in language.function_words:
        return True
    if first in language.clauses:
        return True
    if first in language.starters and len(line) < 2 * _WIDE_LINE:
        return False
    return len(line) + 1 + len(first) > width
