"""Numbers and names: what must not change in a simplification, and what sets like sentences apart.

A name is a capitalised word inside a sentence. A sentence's first word may be one too, unless the
texts in hand also write it in lower case.
"""

import tomllib
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from corpusforge.text.edits import Mask, edit_table
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.words import words

NUMBER = r"(?:\B-)?[0-9]+(?:[.,][0-9]+)*"
_CAPITALISED = r"\p{Lu}\w*"
# What stands before the stop tells a sentence's end from "Dr.", "Mrs." or an initial.
_STOP = r"(?:[\p{Ll}\d)]{3}|\s[\p{Ll}\d]{2}) ?[.!?]\S*\s"
_OPENER = rf"""(^|{_STOP}|:\s|["“„«])\W*{_CAPITALISED}"""


def facts_changed(complex_: pl.Series, simple: pl.Series, language: Language) -> Mask:
    """Whether the simple text gives a number or a name that the complex text does not.

    Leaving one out is no change, nor is inflecting a name or spelling a number out.
    """
    before, after = _Texts(complex_, language), _Texts(simple, language)
    changed = _any(after.numbers.join(before.numbers, on=["row", "word"], how="anti"), len(simple))
    changed |= _any(after.names.pipe(before.lacking, inflected=True), len(simple))
    if language.capitals == "nouns":
        return changed
    ordinary = _lower_case_words(complex_, simple)
    lost, gained = (
        _any(one.openers.pipe(other.lacking, inflected=True).filter(~ordinary), len(simple))
        for one, other in ((before, after), (after, before))
    )
    # Simplifying often changes how a sentence opens; only a swap before the same word is a sign.
    second_word = r"^\S+\s+(\S+)"
    swapped = complex_.str.extract(second_word) == simple.str.extract(second_word)
    return changed | (lost & gained & swapped.fill_null(False).to_numpy())


def facts_differ(first: pl.Series, second: pl.Series, language: Language) -> Mask:
    """Whether two nearly equal texts may differ in a number or a name. In doubt, they do."""
    one, other = _Texts(first, language), _Texts(second, language)
    ordinary = _lower_case_words(first, second)
    differ = np.zeros(len(first), dtype=bool)
    for this, that in ((one, other), (other, one)):
        numbers = this.numbers.join(that.numbers, on=["row", "word"], how="anti")
        differ |= _any(numbers, len(first)) | _any(that.lacking(this.capitalised), len(first))
        opens_with_name = _any(that.lacking(this.openers).filter(~ordinary), len(first))
        differ |= opens_with_name & _any(this.lacking(that.openers), len(first))
    rows = np.flatnonzero(~differ & first.str.contains(r"\p{Lo}").to_numpy())
    differ[rows] = _caseless_word_replaced(one.folded[rows], other.folded[rows], language)
    return differ


class _Texts:
    """Texts, and their facts as tables of `row` and folded `word`."""

    def __init__(self, texts: pl.Series, language: Language) -> None:
        self._language = language
        self._frame = pl.DataFrame({"text": texts}).with_row_index("row")
        self._frame = self._frame.with_columns(folded=fold(pl.col("text"), language))
        self.folded = self._frame["folded"]

    def _found(self, lists: pl.Expr) -> pl.DataFrame:
        found = self._frame.select("row", word=lists).explode("word").drop_nulls()
        return found.with_columns(word=fold(pl.col("word"), self._language))

    def _inside(self, pattern: str) -> pl.DataFrame:
        found = self._found(
            pl.col("text").str.replace_all(_OPENER, "${1} ").str.extract_all(pattern)
        )
        return found.filter(~_is_function_word(pl.col("word"), self._language))

    @property
    def numbers(self) -> pl.DataFrame:
        spelt = _number_words(self._language.code.partition("-")[0])
        pattern = "|".join(
            [NUMBER, *(rf"(?-u:\b){w}(?-u:\b)" if w.isascii() else rf"\b{w}\b" for w in spelt)]
        )
        # 1,500 and 1 500 are 1500, and 2,5 is 2.5.
        text = pl.col("folded").str.replace_all(r"([0-9]) ([0-9]{3})\b", "${1}${2}")
        number = pl.col("word").replace(spelt).str.replace_all(r"[.,]([0-9]{3})\b", "$1")
        number = number.str.replace(",", ".").str.replace(r"^0+([0-9])", "$1")
        return self._found(text.str.extract_all(pattern)).with_columns(word=number)

    @property
    def capitalised(self) -> pl.DataFrame:
        return self._inside(rf"\b{_CAPITALISED}")

    @property
    def names(self) -> pl.DataFrame:
        if self._language.capitals != "nouns":
            return self.capitalised
        # Where every noun has a capital, trust only acronyms and runs of capitalised words.
        runs = self._inside(rf"\b{_CAPITALISED}(?: {_CAPITALISED})+|\b\p{{Lu}}{{2,}}\b")
        return runs.with_columns(pl.col("word").str.split(" ")).explode("word")

    @property
    def openers(self) -> pl.DataFrame:
        found = self._frame.select("row", word=pl.col("text").str.extract_all(_OPENER))
        word = pl.col("word").str.extract(rf"({_CAPITALISED})$")
        found = found.explode("word").drop_nulls().with_columns(word=fold(word, self._language))
        return found.with_columns(function_word=_is_function_word(pl.col("word"), self._language))

    def lacking(self, found: pl.DataFrame, inflected: bool = False) -> pl.DataFrame:
        """The words of `found` that the text of the same row does not have."""
        # Folding can turn a letter into punctuation, as with the apostrophe of Kaʼba.
        word = pl.col("word").str.replace_all(r"\W+", " ").str.strip_chars()
        if inflected:
            sought = " " + word.str.head((word.str.len_chars().cast(pl.Int32) - 2).clip(4))
        else:
            sought = " " + word + " "
        return found.filter(~pl.lit(self._spaced[found["row"]]).str.contains(sought, literal=True))

    @cached_property
    def _spaced(self) -> pl.Series:
        return " " + self.folded.str.replace_all(r"\W+", " ") + " "


def _lower_case_words(*texts: pl.Series) -> pl.Expr:
    """Whether an opener is an ordinary word, going by these texts."""
    seen = pl.concat(texts).unique().str.extract_all(r"\b\p{Ll}+").explode().unique()
    return pl.col("function_word") | pl.col("word").is_in(seen.implode())


def _caseless_word_replaced(first: pl.Series, second: pl.Series, language: Language) -> Mask:
    """Without capitals any word may be a name, so only a slip of spelling is safely not one."""
    from rapidfuzz.distance import LCSseq

    lists = pl.DataFrame({"complex": first, "simple": second}).select(
        words(pl.col(side), language) for side in ("complex", "simple")
    )
    replaced = edit_table(*lists.get_columns()).filter(pl.col("kind") == "replace")
    before, after = (column.to_list() for column in lists.get_columns())
    result = np.zeros(len(first), dtype=bool)
    for pair, _, old_start, old_end, new_start, new_end in replaced.iter_rows():
        old, new = before[pair][old_start:old_end], after[pair][new_start:new_end]
        if not any(language.function_words.issuperset(span) for span in (old, new)):
            spelt = "".join(old), "".join(new)
            in_common = LCSseq.similarity(*spelt)
            unlike = [len(letters) - in_common for letters in spelt]
            result[pair] |= min(unlike) >= 1 and sum(unlike) >= 3
    return result


def _is_function_word(word: pl.Expr, language: Language) -> pl.Expr:
    return word.is_in(pl.Series(sorted(language.function_words), dtype=pl.String).implode())


def _any(found: pl.DataFrame, count: int) -> Mask:
    return np.bincount(found["row"].to_numpy(), minlength=count) > 0


@cache
def _number_words(code: str) -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("number_words.toml").read_text("utf-8"))
    entries = zip(table["words"].get(code, "").split(), table["values"], strict=False)
    return {
        form: str(value) for entry, value in entries if entry != "-" for form in entry.split("/")
    }
