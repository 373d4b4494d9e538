"""Numbers that describe a text, for rules and rankings. Each is computed only when asked for."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.dataset.errors import ForgeError
from corpusforge.text.frequency import look_up, word_rank
from corpusforge.text.languages import Language
from corpusforge.text.readability import FORMULAS, formulas, readability_counts, sentence_counts
from corpusforge.text.scripts import script_share
from corpusforge.text.tokens import StoredTokens, Tokens

NEED_FREQUENCIES = frozenset({"rare_words", "rarest_rank", "word_rank", "lexical_density"})
# Where a profile lists no function words, this many of the commonest words stand in for them.
_FUNCTION_WORDS = 50

# Numbers are neither rare words nor everyday ones.
_IS_WORD = ~pl.col("key").str.contains(r"\d")


@dataclass(frozen=True)
class Band:
    """The words seen from `least` to `most` times."""

    least: int
    most: int

    @classmethod
    def parse(cls, text: str) -> "Band":
        match = re.fullmatch(r"\s*(\d+)\s*[-–]\s*(\d+)\s*", text)
        if not match or int(match[1]) > int(match[2]):
            raise ForgeError(
                f"--rare-words takes the least and the most times that a rare word is seen, such "
                f"as 5-50, and got {text!r}."
            )
        return cls(int(match[1]), int(match[2]))


@dataclass
class Measures:
    """Texts of one language. Each public method gives the column of its name.

    `frequencies` is a frequency table. `whole_sentences` says that no text holds more than one.
    `stored_tokens` are those of these very texts, from the stage that counted their words.
    """

    texts: pl.Series
    language: Language
    frequencies: pl.LazyFrame | None = None
    band: Band | None = None
    whole_sentences: bool = True
    scripts: Sequence[str] = ()
    stored_tokens: StoredTokens | None = None

    def columns(self, names: Iterable[str]) -> pl.DataFrame:
        """`text`, and the named measures or readability formulas."""
        found = {}
        for name in sorted(names, key=lambda name: name == "length"):
            if name in FORMULAS:
                found[name] = self._readability[name]
            elif name != "text":
                measure: Callable[[], Any] = getattr(self, name)
                found[name] = pl.Series(measure(), nan_to_null=True)
        return pl.DataFrame({"text": self.texts, **found})

    def chars(self) -> pl.Series:
        return self.texts.str.len_chars()

    def length(self) -> pl.Series | NDArray[np.int64]:
        """In words, as `word_count` has them. The texts are tidy, so counting spaces is enough."""
        if not self.language.spaced:
            return self._tokens.lengths
        if "_tokens" in vars(self):  # they are counted already
            return self._tokens.pieces_per_text
        return self.texts.str.count_matches(" ", literal=True) + 1

    def script_share(self) -> NDArray[np.float64]:
        return script_share(self._tokens, self.scripts)

    def proper_nouns(self) -> NDArray[np.int64]:
        """Capitalised words, apart from function words ("I") and the text's first word."""
        tokens = self._tokens
        names = tokens.each(pl.col("word").str.contains(r"^\p{Lu}") & ~self._is_function_word)
        first, lengths = tokens.starts[tokens.lengths > 0], tokens.lengths[tokens.lengths > 0]
        # A first word is a name if another follows it, as in "Mira Holt wrote".
        names[first] &= np.append(names, False)[first + 1] & (lengths > 1)
        return tokens.total(names)

    def clauses(self) -> pl.Series | NDArray[np.int64]:
        """Words that open a clause; commas and semicolons where the profile lists none."""
        if not self.language.clauses:
            return self.texts.str.count_matches("[,;،؛、，]")
        return self._tokens.total(_is_one_of(self.language.clauses, self.language))

    def repetition(self) -> NDArray[np.float64]:
        """The share of a text's pairs of neighbouring words that it has used before."""
        tokens = self._tokens
        keys = tokens.key_ids
        pairs = keys * np.uint32(2_654_435_761) + np.roll(keys, -1)  # a hash, so it may wrap
        last = (tokens.starts + tokens.lengths - 1)[tokens.lengths > 0]
        pairs[last] = 0xFFFFFFFF  # a text's last word has no neighbour
        return self._repeats(pairs) / np.maximum(tokens.lengths - 1, 1)

    def rare_words(self) -> NDArray[np.int64]:
        assert self.band
        in_band = pl.col("count").is_between(self.band.least, self.band.most)
        return self._counted.total(in_band & _IS_WORD)

    def rarest_rank(self) -> NDArray[np.int64]:
        """The rank of the rarest word. One that the table lacks is rarer than any limit."""
        rank = pl.when(pl.col("count") > 0).then("rank").otherwise(2**31)
        return self._counted.most(rank * _IS_WORD)

    def word_rank(self) -> NDArray[np.float64]:
        return word_rank(self._counted)

    def lexical_density(self) -> NDArray[np.float64]:
        """Distinct content words, as a share of all words."""
        tokens = self._counted
        common = pl.col("rank") <= _FUNCTION_WORDS
        function = self._is_function_word if self.language.function_words else common
        content = tokens.each(_IS_WORD & ~function)
        # All other words share one number, and so count as repeats after the first.
        repeats = self._repeats(np.where(content, tokens.key_ids + 1, 0))
        distinct = tokens.lengths - repeats - (tokens.total(~content) > 0)
        density: NDArray[np.float64] = distinct / np.maximum(tokens.lengths, 1)
        return density

    @cached_property
    def _tokens(self) -> Tokens:
        if self.stored_tokens and len(self.texts):
            return Tokens.restore(self.stored_tokens, self.language)
        return Tokens(self.texts, self.language)

    @cached_property
    def _counted(self) -> Tokens:
        assert self.frequencies is not None
        look_up(self._tokens, self.frequencies)
        return self._tokens

    @cached_property
    def _readability(self) -> pl.DataFrame:
        sentences = 1 if self.whole_sentences else sentence_counts(self.texts, self.language)
        return readability_counts(self._tokens, sentences).select(**formulas(self.language))

    @property
    def _is_function_word(self) -> pl.Expr:
        return _is_one_of(self.language.function_words, self.language)

    def _repeats(self, values: NDArray[Any]) -> NDArray[np.int64]:
        """How many of each text's values equal an earlier one."""
        tokens = self._tokens
        ordered = tokens.in_order(values)
        repeated = np.zeros(len(ordered), bool)
        repeated[1:] = ordered[1:] == ordered[:-1]
        repeated[tokens.starts[tokens.lengths > 0]] = False
        return tokens.total(repeated)


@cache
def _is_one_of(words: frozenset[str], language: Language) -> pl.Expr:
    listed = Tokens(pl.Series([" ".join(words)]), language).forms["key"]
    return pl.col("key").is_in(listed.implode())
