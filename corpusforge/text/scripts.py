"""Which script a text is written in, and the glosses in another that can be taken out of it."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.text.languages import Language
from corpusforge.text.tokens import Tokens

_SAMPLE_ROWS = 500
# A letter's name starts with that of its script, but for these.
_SCRIPT_NAMES = {"Cjk": "Han", "Canadian": "Cans", "Meetei": "Meetei_Mayek", "Ol": "Ol_Chiki"}


def check_scripts(names: Sequence[str]) -> None:
    for name in names:
        try:
            known = name.replace("_", "").isalpha()
            pl.Series([""]).str.contains(_letters([name]) if known else "[")
        except pl.exceptions.ComputeError:
            raise ForgeError(
                f"Unicode has no script named {name!r}. Give --script a name such as Latin, "
                "Arabic or Sinhala."
            ) from None


def scripts_of(dataset: Dataset, language: Language, column: str) -> tuple[str, ...]:
    """The profile's scripts, or else the commonest one in the language's first rows."""
    if language.scripts:
        return language.scripts
    rows = dataset.scan().filter(pl.col("language") == language.code).head(_SAMPLE_ROWS)
    letters = Counter(filter(str.isalpha, "".join(rows.select(column).collect().to_series())))
    scripts: Counter[str] = Counter()
    for letter, count in letters.items():
        name = unicodedata.name(letter, "CJK").split()[0].title()
        scripts[_SCRIPT_NAMES.get(name, name)] += count
    commonest = tuple(name for name, _ in scripts.most_common(1)) or ("Latin",)
    check_scripts(commonest)
    return commonest


def script_share(tokens: Tokens, scripts: Sequence[str]) -> NDArray[np.float64]:
    """The share of each text's letters and marks that are in `scripts`; 0 if it has none."""
    word = pl.col("word")
    letters = tokens.total(word.str.replace_all(r"[^\p{L}\p{M}]+", "").str.len_chars())
    foreign = tokens.total(word.str.count_matches(_foreign(scripts)))
    share: NDArray[np.float64] = (letters - foreign) / np.maximum(letters, 1)
    return share


def without_glosses(text: pl.Expr, scripts: Sequence[str]) -> pl.Expr:
    """Remove brackets that hold words of another script alone, or after a label ("Greek:").

    Brackets with a figure ("5 km"), one letter or a Roman numeral are not glosses.
    """
    foreign = _foreign(scripts)
    telling = f"[{foreign}--[ivxIVX]]"
    other = rf"[^()\[\]\d{_letters(scripts)}]*"
    label = r"(?:[^()\[\]0-9: ]+(?: [^()\[\]0-9: ]+)?:)?"
    inside = f"{label}{other}(?:{telling}{other}{foreign}|{foreign}{telling}){other}"
    # The full pattern is slow, so it sees only texts with a foreign letter in brackets.
    likely = pl.when(text.str.contains(rf"[(\[][^()\[\]]*{foreign}")).then(text)
    bare = likely.str.replace_all(rf" ?(?:\({inside}\)|\[{inside}\])", "").str.strip_chars()
    return pl.when(bare.str.contains(_letters(scripts))).then(bare).otherwise(text)


def _letters(scripts: Sequence[str]) -> str:
    return rf"[[\p{{L}}\p{{M}}]&&[{_any_of(scripts)}]]"


def _foreign(scripts: Sequence[str]) -> str:
    return rf"[[\p{{L}}\p{{M}}]--[{_any_of([*scripts, 'Common', 'Inherited'])}]]"


def _any_of(scripts: Sequence[str]) -> str:
    return "".join(rf"\p{{sc={name}}}" for name in scripts)
