"""Numbers and names: what must not change in a simplification.

A name is a capitalised word inside a sentence. A sentence's first word may be one too, unless the
texts in hand also write it in lower case.
"""

import re
import tomllib
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from corpusforge.text.edits import Mask
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.words import spaced_out

NUMBER = r"(?:\B-)?[0-9]+(?:[.,][0-9]+)*"
# One is left out, since most languages use its word as an article or a pronoun too.
_SPELT_VALUES = (*range(2, 20), *range(20, 100, 10), *(10**power for power in range(2, 10)))
_CAPITALISED = r"\p{Lu}\w*"
# What stands before the stop tells a sentence's end from "Dr.", "Mrs." or an initial.
_STOP = r"(?:[\p{Ll}\d)]{3}|\s[\p{Ll}\d]{2}) ?[.!?]\S*\s"
# What ends a sentence, and the capitalised word that opens the next.
OPENER = rf"""(^|{_STOP}|:\s|["“„«])\W*({_CAPITALISED})"""


def facts_changed(complex_: pl.Series, simple: pl.Series, language: Language) -> Mask:
    """Whether the simple text gives a number or a name that the complex text does not.

    Leaving one out is no change, nor is inflecting a name or spelling a number out.
    """
    before, after = _Texts(complex_, language), _Texts(simple, language)
    changed = _any(after.numbers.join(before.numbers, on=["row", "word"], how="anti"), len(simple))
    changed |= _any(after.names.pipe(before.lacking), len(simple))
    if language.capitals == "nouns":
        return changed
    ordinary = _lower_case_words(complex_, simple)
    lost, gained = (
        _any(one.openers.pipe(other.lacking).filter(~ordinary), len(simple))
        for one, other in ((before, after), (after, before))
    )
    # Simplifying often changes how a sentence opens; only a swap before the same word is a sign.
    second_word = r"^\S+\s+(\S+)"
    swapped = complex_.str.extract(second_word) == simple.str.extract(second_word)
    return np.asarray(changed | (lost & gained & swapped.fill_null(False).to_numpy()))


class _Texts:
    """Texts, and their facts as tables of `row` and folded `word`."""

    def __init__(self, texts: pl.Series, language: Language) -> None:
        self._language = language
        rows = pl.DataFrame({"text": texts}).with_row_index("row")
        self._frame = rows.with_columns(folded=fold(pl.col("text"), language))

    def _found(self, lists: pl.Expr) -> pl.DataFrame:
        found = self._frame.select("row", word=lists).explode("word").drop_nulls()
        return found.with_columns(word=fold(pl.col("word"), self._language))

    def _inside(self, pattern: str) -> pl.DataFrame:
        found = self._found(
            pl.col("text").str.replace_all(OPENER, "${1} ").str.extract_all(pattern)
        )
        return found.filter(~_is_function_word(pl.col("word"), self._language))

    @property
    def numbers(self) -> pl.DataFrame:
        spelt = number_words(self._language)
        pattern = "|".join(
            [NUMBER, *(rf"(?-u:\b){w}(?-u:\b)" if w.isascii() else rf"\b{w}\b" for w in spelt)]
        )
        # 1,500 and 1 500 are 1500, and 2,5 is 2.5.
        text = spaced_out(pl.col("folded"), self._language)
        text = text.str.replace_all(r"([0-9]) ([0-9]{3})\b", "${1}${2}")
        number = pl.col("word").replace(spelt).str.replace_all(r"[.,]([0-9]{3})\b", "$1")
        number = number.str.replace(",", ".").str.replace(r"^0+([0-9])", "$1")
        return self._found(text.str.extract_all(pattern)).with_columns(word=number)

    @property
    def names(self) -> pl.DataFrame:
        if self._language.capitals != "nouns":
            return self._inside(rf"\b{_CAPITALISED}")
        # Where every noun has a capital, trust only acronyms and runs of capitalised words.
        runs = self._inside(rf"\b{_CAPITALISED}(?: {_CAPITALISED})+|\b\p{{Lu}}{{2,}}\b")
        return runs.with_columns(pl.col("word").str.split(" ")).explode("word")

    @property
    def openers(self) -> pl.DataFrame:
        found = self._frame.select("row", word=pl.col("text").str.extract_all(OPENER))
        word = pl.col("word").str.extract(rf"({_CAPITALISED})$")
        found = found.explode("word").drop_nulls().with_columns(word=fold(word, self._language))
        return found.with_columns(function_word=_is_function_word(pl.col("word"), self._language))

    def lacking(self, found: pl.DataFrame) -> pl.DataFrame:
        """The words of `found` that the text of the same row does not have, in any inflection."""
        # Folding can turn a letter into punctuation, as with the apostrophe of Kaʼba.
        word = pl.col("word").str.replace_all(r"\W+", " ").str.strip_chars()

        def stem(dropped: int, shortest: int) -> pl.Expr:
            return " " + word.str.head(
                (word.str.len_chars().cast(pl.Int32) - dropped).clip(shortest)
            )

        # The two agree but for the last letter of one: Kazan and Kazani, but not Martin and Martha.
        whole = pl.lit(self._spaced[found["row"]])
        clipped = whole.str.replace_all(r"(\w{4})\w ", "$1 ")
        return found.filter(
            ~whole.str.contains(stem(1, 4), literal=True),
            ~clipped.str.contains(stem(2, 4) + " ", literal=True),
            ~clipped.str.contains(stem(3, 5) + " ", literal=True),
        )

    @cached_property
    def _spaced(self) -> pl.Series:
        return " " + self._frame["folded"].str.replace_all(r"\W+", " ") + " "


def _lower_case_words(*texts: pl.Series) -> pl.Expr:
    """Whether an opener is an ordinary word, going by these texts."""
    seen = pl.concat(texts).unique().str.extract_all(r"\b\p{Ll}+").explode().unique()
    return pl.col("function_word") | pl.col("word").is_in(seen.implode())


def _is_function_word(word: pl.Expr, language: Language) -> pl.Expr:
    return word.is_in(pl.Series(sorted(language.function_words), dtype=pl.String).implode())


def _any(found: pl.DataFrame, count: int) -> Mask:
    return np.bincount(found["row"].to_numpy(), minlength=count) > 0


@cache
def number_words(language: Language) -> dict[str, str]:
    """The digits that each number word stands for."""
    from icu4py.messageformat import MessageFormat

    code, found = language.code.partition("-")[0], {}
    speller = MessageFormat("{n, spellout}", code)
    for value in reversed(_SPELT_VALUES):
        spelt = speller.format({"n": value}).lower().replace("\xad", "")
        # Of "one hundred" the last word counts. Of "ten thousand" too, until 1,000 takes it over.
        word = re.split(r"[ \u200b]", spelt)[-1] if value >= 100 else spelt.replace("\u200b", "")
        if not re.search(r"[\d -]", word):
            found[word] = str(value)
    table = tomllib.loads(Path(__file__).with_name("number_words.toml").read_text("utf-8"))
    further = table.get(code, {}).items()
    return found | {form: value for value, forms in further for form in forms.split()}
