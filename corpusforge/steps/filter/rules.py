"""Filter rules. Each is a named polars expression that is true of the rows to reject.

A rule on text reads `text`, its `SURROUNDINGS` and any measure in `text.measures`, by column name,
and is applied to each side of a pair. A rule on rows reads the dataset's own columns. Null rejects
nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from corpusforge.steps.filter.shapes import SHAPES
from corpusforge.text.languages import Language

# The least and the most that is allowed of each measure.
Limits = Mapping[str, tuple[float | None, float | None]]

# What prose has no use for: symbols other than currency, per cent and degree signs, and the
# punctuation of markup and addresses.
_SPECIAL = r"[[\p{S}\p{Co}@&#*_{}\[\]\\•†‡§¶]--[\p{Sc}°]]"


@dataclass(frozen=True)
class Rule:
    """`value` is what was measured, for the rejected row's `detail`."""

    name: str
    fails: pl.Expr
    value: pl.Expr | None = None


@dataclass(frozen=True)
class TextRules:
    """What the user asked of a text."""

    limits: Limits
    rare_words: bool
    everyday: int | None
    special_characters: str | None
    drop: Sequence[str]

    def rules(self, language: Language) -> Iterator[Rule]:
        text = pl.col("text")
        for measure, (least, most) in self.limits.items():
            name = "words" if measure == "length" else measure
            if measure != "proper_nouns" or language.capitals == "names":
                yield from bounds(name, pl.col(measure), least, most)
        if self.rare_words:
            yield Rule("no_rare_word", pl.col("rare_words") == 0)
        if self.everyday:
            yield Rule("not_everyday", pl.col("rarest_rank") > self.everyday)
        if self.special_characters or "special" in self.drop:
            listed = [rf"\x{{{ord(each):x}}}" for each in self.special_characters or ""]
            pattern = f"[{''.join(listed)}]" if listed else _SPECIAL
            found = text.str.extract(pattern, 0)
            yield Rule("special_characters", text.str.contains(pattern), found)
        for option, (name, shape) in SHAPES.items():
            if option in self.drop:
                yield Rule(name, shape(text, language))


def bounds(name: str, value: pl.Expr, least: float | None, most: float | None) -> Iterator[Rule]:
    """Rules named after the options that set them. A value at a limit passes."""
    if least is not None:
        yield Rule(f"min_{name}", value < least, value)
    if most is not None:
        yield Rule(f"max_{name}", value > most, value)


def pair_rules(
    length_ratio: tuple[float | None, float | None],
    min_score: float | None,
    labels: Sequence[str] | None,
    operations: Sequence[str] | None,
    without_operations: Sequence[str] | None,
) -> Iterator[Rule]:
    ratio = pl.col("simple").str.len_chars() / pl.col("complex").str.len_chars().clip(1)
    yield from bounds("length_ratio", ratio, *length_ratio)
    yield from bounds("score", pl.col("score"), min_score, None)
    if labels:
        label = pl.col("label")
        yield Rule("label", ~label.is_in(labels).fill_null(False), label)
    if operations:
        yield Rule("missing_operation", _among(operations).list.len().fill_null(0) == 0)
    if without_operations:
        used = _among(without_operations)
        yield Rule("unwanted_operation", used.list.len() > 0, used.list.join(" "))


def _among(operations: Sequence[str]) -> pl.Expr:
    return pl.col("operations").list.set_intersection(list(operations))
