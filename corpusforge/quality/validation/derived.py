"""Columns that a suite may test although no table stores them, such as `simple_words`."""

from collections.abc import Callable, Collection

import polars as pl

from corpusforge.text.languages import Language, by_language
from corpusforge.text.words import word_count


def script_share(text: pl.Expr, language: Language) -> pl.Expr:
    """The share of letters in the language's script; null if it has none, or there are none."""
    if not language.scripts:
        return pl.lit(None, pl.Float64)
    own = "".join(rf"\p{{{script}}}" for script in language.scripts)
    foreign = text.str.count_matches(rf"[\p{{L}}--[{own}]]")
    # Counting letters is slow, and needed only in the few texts that mix scripts.
    letters = pl.when(foreign > 0).then(text).str.replace_all(r"\P{L}+", "").str.len_chars()
    return pl.when(text.str.contains(r"\p{L}")).then(1 - (foreign / letters).fill_null(0))


_MEASURES: dict[str, Callable[[pl.Expr, Language], pl.Expr]] = {
    "script_share": script_share,
    "words": word_count,
}
_DERIVED = {
    f"{text}_{name}": (text, measure)
    for text in ("text", "complex", "simple")
    for name, measure in _MEASURES.items()
}


def derivable(columns: Collection[str]) -> list[str]:
    return [name for name, (text, _) in _DERIVED.items() if text in columns and name not in columns]


def measured_text(column: str) -> str:
    """The text that a derived column measures. Any other column stands for itself."""
    return _DERIVED[column][0] if column in _DERIVED else column


def with_derived(rows: pl.DataFrame, wanted: Collection[str]) -> pl.DataFrame:
    chosen = {name: _DERIVED[name] for name in derivable(rows.columns) if name in wanted}

    def derive(part: pl.DataFrame, language: Language) -> pl.DataFrame:
        return part.with_columns(
            measure(pl.col(text), language).alias(name) for name, (text, measure) in chosen.items()
        )

    return by_language(rows, derive) if chosen else rows
