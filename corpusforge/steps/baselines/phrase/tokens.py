"""From text to the lower-case tokens that the model sees, and from a translation back to text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from corpusforge.text.languages import Language
from corpusforge.text.words import WORD, spaced_out

STOPS = frozenset(".!?۔؟।")
_HUGS_PREVIOUS = STOPS | frozenset(",;:%)]}،؛»”’")
_HUGS_NEXT = frozenset("([{$«“‘")
_SPACED_PAIR = re.compile(r"[\da-zß-ӿ]{2}")  # digits, and Latin, Greek or Cyrillic letters

Phrase = tuple[str, ...]


def tokenise(texts: pl.Series, language: Language) -> pl.Series:
    """Each text's words and marks, as written."""
    return pl.select(spaced_out(pl.lit(texts), language).str.extract_all(rf"{WORD}|\S")).to_series()


def is_mark(token: str) -> bool:
    return not token[0].isalnum()


@dataclass(frozen=True)
class Source:
    """A text to translate. What is copied from it keeps its letter case and its spacing."""

    text: str
    language: Language

    @cached_property
    def written(self) -> list[str]:
        return list(tokenise(pl.Series([self.text]), self.language)[0])

    @cached_property
    def tokens(self) -> Phrase:
        return tuple(token.lower() for token in self.written)

    @cached_property
    def _gaps(self) -> list[str]:
        """The white space before each token."""
        gaps, end = [], 0
        for token in self.written:
            start = self.text.index(token, end)
            gaps.append(self.text[end:start])
            end = start + len(token)
        return gaps

    def render(self, steps: Sequence[tuple[int, int, Phrase]], cases: Mapping[str, str]) -> str:
        """The text of target phrases, each given with the span of tokens that it replaces.

        `cases` has the usual spelling of the words that are capitalised within a sentence.
        """
        text, previous, previous_place = "", "", None
        for start, end, target in steps:
            unused = list(range(start, end))
            for number, token in enumerate(target):
                place = next((at for at in unused if self.tokens[at] == token), None)
                word = cases.get(token, token)
                if place is not None:
                    unused.remove(place)
                    if place or token not in self.language.function_words:
                        word = self.written[place]
                as_in_source = previous_place is not None and place == previous_place + 1
                if not as_in_source and place != 0 and (not previous or previous in STOPS):
                    word = word[0].upper() + word[1:]
                if not previous:
                    text = self.written[0] if place == 0 else word
                elif as_in_source and place is not None:
                    text += self._gaps[place] + word
                else:
                    hugs = token in _HUGS_PREVIOUS or previous in _HUGS_NEXT
                    hugs |= '"' in (previous, token) and text.count('"') % 2 == 1
                    # Thai keeps the spaces that it had, and those between foreign words or numbers.
                    had_space = number == 0 and self._gaps[start]
                    foreign = _SPACED_PAIR.fullmatch(previous[-1] + token[0])
                    spaced = self.language.spaced or had_space or foreign
                    text += f" {word}" if spaced and not hugs else word
                previous, previous_place = token, place
        return text
