"""What rows of sentences and of pairs share: cleaning text, and building columns from it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING
from unicodedata import normalize

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.schemas import TABLES
from corpusforge.text.tidy import tidy

if TYPE_CHECKING:
    import regex

_RESERVED = {"reason", "detail"}.union(*({c.name for c in t.columns} for t in TABLES.values()))
_STRIP_SECONDS = 10


class Cleaner:
    """Tidies a paragraph and removes what `--strip` matches. `counts` gathers what is reported."""

    def __init__(self, strip: Sequence[str], counts: Counter[str]) -> None:
        self.patterns = compile_patterns(strip)
        self.counts = counts

    def __call__(self, text: str) -> str:
        text = tidy(text)
        for pattern in self.patterns:
            try:
                rest = pattern.sub("", text, timeout=_STRIP_SECONDS)
            except TimeoutError:
                raise ForgeError(
                    f"--strip {pattern.pattern!r} ran for over {_STRIP_SECONDS} seconds on one "
                    "paragraph. Write it without one repeat inside another."
                ) from None
            if len(rest) < len(text):
                self.counts["stripped_paragraphs"] += 1
                text = tidy(rest)
        return text


def compile_patterns(strip: Sequence[str]) -> list["regex.Pattern[str]"]:
    """Patterns for `regex`, whose `\\w` takes in the marks that Sinhala and Tamil words have."""
    if not strip:
        return []
    import regex

    patterns = []
    for pattern in strip:
        try:
            patterns.append(regex.compile(normalize("NFC", pattern)))
        except regex.error as error:
            raise ForgeError(
                f"--strip {pattern!r} is not a regular expression: {error}. "
                "Put a backslash before a bracket that stands for itself."
            ) from None
    return patterns


def strings(name: str, values: Sequence[str | None]) -> pl.Series:
    try:
        return pl.Series(name, values, pl.String)
    except UnicodeError:  # JSON can spell half a character, which no column can hold.
        return strings(name, [v and v.encode(errors="replace").decode() for v in values])


def frame_of(rows: Sequence[Sequence[str | None]], names: Sequence[str]) -> pl.DataFrame:
    """A frame of string columns."""
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pl.DataFrame([strings(*column) for column in zip(names, columns, strict=True)])


def extra_columns(
    extras: Sequence[Mapping[str, str | None] | None], names: Sequence[str]
) -> list[pl.Series]:
    """The user's own columns. One named like a column of ours gets the prefix `original_`."""
    return [
        strings(
            f"original_{name}" if name in _RESERVED else name,
            [extra.get(name) if extra else None for extra in extras],
        )
        for name in names
    ]
