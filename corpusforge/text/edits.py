"""The word-level edit alignment of complex and simple texts, for many pairs at once.

The longest common subsequence of words is *kept*. Of the rest, a word found on both sides has
*moved*. What remains between two kept words is a *replacement* if both sides have some, and else a
*deletion* or an *insertion*. Letter case is ignored. It needs no parser and knows no language.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

Kind = Literal["keep", "move", "replace", "delete", "insert"]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Alone, a word shorter than this is more likely another "the" than the same one in a new place.
_MOVABLE_LETTERS = 4


class Edit(NamedTuple):
    """Words `complex_start:complex_end` became words `simple_start:simple_end`."""

    kind: Kind
    complex_start: int
    complex_end: int
    simple_start: int
    simple_end: int


@dataclass(frozen=True)
class Side:
    """One side's words, of all pairs end to end. Every array has an entry for each word."""

    words: pl.Series
    pair: Indices
    position: Indices
    word: Indices  # its row in the alignment's vocabulary
    partner: Indices  # the same word's index on the other side, or -1
    kept: Mask

    @property
    def moved(self) -> Mask:
        return (self.partner >= 0) & ~self.kept

    @property
    def changed(self) -> Mask:
        return self.partner < 0

    @property
    def gap(self) -> Indices:
        """A number that the words between two kept words share, on both sides."""
        return np.cumsum(self.kept) - self.kept + self.pair

    def run_starts(self, among: Mask) -> Mask:
        """The first word of each run `among` these that is unbroken on both sides."""
        step = np.diff(self.partner, prepend=-1)
        follows: Mask = np.roll(among, 1) & (self.position > 0) & (self.changed | (step == 1))
        return among & ~follows


@dataclass(frozen=True)
class Alignment:
    """Both sides of many pairs, and the distinct lower-case words that they use."""

    complex: Side
    simple: Side
    vocabulary: pl.Series


def align_words(complex_words: pl.Series, simple_words: pl.Series) -> Alignment:
    """Align two columns of word lists, row by row."""
    from rapidfuzz.distance import LCSseq

    lists = (complex_words, simple_words)
    counts = [side.list.len().fill_null(0).to_numpy().astype(np.int64) for side in lists]
    words = [
        side.filter(n > 0).explode().cast(pl.String) for side, n in zip(lists, counts, strict=True)
    ]
    lowered = pl.concat(words).str.to_lowercase()
    vocabulary = lowered.unique(maintain_order=True)
    numbers = lowered.cast(pl.Enum(vocabulary)).to_physical().to_numpy().astype(np.int64)
    ids = np.split(numbers, [len(words[0])])
    pairs = [np.repeat(np.arange(len(n)), n) for n in counts]
    starts = [np.concatenate([[0], np.cumsum(n)]) for n in counts]

    sentences = [
        [flat[start:stop] for start, stop in pairwise(bounds.tolist())]
        for flat, bounds in zip((side.tolist() for side in ids), starts, strict=True)
    ]
    blocks = [
        (pair, block.a, block.b, block.size)
        for pair, operations in enumerate(map(LCSseq.editops, *sentences))
        for block in operations.as_matching_blocks()[:-1]
    ]
    pair, *offsets, size = np.array(blocks, dtype=np.int64).reshape(-1, 4).T
    within = np.arange(size.sum()) - np.repeat(np.cumsum(size) - size, size)
    anchors = [np.repeat(starts[i][pair] + offsets[i], size) + within for i in (0, 1)]
    kept = [np.zeros(len(side), dtype=bool) for side in ids]
    for i in (0, 1):
        kept[i][anchors[i]] = True

    loose = [np.flatnonzero(~side) for side in kept]
    found = match_in_order(
        *(pairs[i][loose[i]] * len(vocabulary) + ids[i][loose[i]] for i in (0, 1))
    )
    moves = [loose[i][found[i]] for i in (0, 1)]
    long = vocabulary.str.len_chars().to_numpy()[ids[0][moves[0]]] >= _MOVABLE_LETTERS
    together = (np.diff(moves[0]) == 1) & (np.diff(moves[1]) == 1)
    together &= np.diff(pairs[0][moves[0]]) == 0
    long[1:] |= together
    long[:-1] |= together

    sides = []
    for i in (0, 1):
        partner = np.full(len(ids[i]), -1)
        partner[anchors[i]] = anchors[1 - i]
        partner[moves[i][long]] = moves[1 - i][long]
        position = np.arange(len(ids[i])) - starts[i][pairs[i]]
        sides.append(Side(words[i], pairs[i], position, ids[i], partner, kept[i]))
    return Alignment(sides[0], sides[1], vocabulary)


def match_in_order(first: Indices, second: Indices) -> tuple[Indices, Indices]:
    """Indices that pair the n-th occurrence of a key in `first` with its n-th in `second`."""
    order, other = np.argsort(first, kind="stable"), np.argsort(second, kind="stable")
    keys, others = first[order], second[other]
    occurrence = np.arange(len(keys)) - np.searchsorted(keys, keys)
    place = np.searchsorted(others, keys) + occurrence
    found = place < np.searchsorted(others, keys, side="right")
    in_order = np.argsort(order[found])
    return order[found][in_order], other[place[found]][in_order]


def edit_table(complex_words: pl.Series, simple_words: pl.Series) -> pl.DataFrame:
    """Every pair's edits, a row each: `pair` (its row number), then the fields of `Edit`.

    Each word lies in exactly one edit. Edits come in the order of the complex text.
    """
    alignment = align_words(complex_words, simple_words)
    source, target = alignment.complex, alignment.simple
    matched = [
        _runs(source, among).select(
            "pair",
            "gap",
            kind=pl.lit(kind),
            complex_start="start",
            complex_end="end",
            simple_start=(start := pl.lit(target.position).gather(pl.col("partner"))),
            simple_end=start + pl.col("end") - pl.col("start"),
        )
        for kind, among in (("keep", source.kept), ("move", source.moved))
    ]
    dropped, added = (
        _runs(side, side.changed).select(
            "pair",
            "gap",
            pl.col("start", "end").name.prefix(prefix),
            nth=pl.int_range(pl.len()).over("gap"),
        )
        for prefix, side in (("complex_", source), ("simple_", target))
    )
    changed = dropped.join(added, on=["pair", "gap", "nth"], how="full", coalesce=True)
    kind = (
        pl.when(pl.col("simple_start").is_null())
        .then(pl.lit("delete"))
        .when(pl.col("complex_start").is_null())
        .then(pl.lit("insert"))
        .otherwise(pl.lit("replace"))
    )
    table = pl.concat([*matched, changed.with_columns(kind=kind)], how="diagonal")
    table = table.sort(
        "gap", pl.col("kind") == "keep", "complex_start", "simple_start", nulls_last=True
    )
    # An edit with no words on one side stands where the previous edit ended on that side.
    for side in ("complex", "simple"):
        place = pl.col(f"{side}_end").forward_fill().over("pair").fill_null(0)
        table = table.with_columns(pl.col(f"{side}_start", f"{side}_end").fill_null(place))
    return table.select("pair", *Edit._fields)


def _runs(side: Side, among: Mask) -> pl.DataFrame:
    first = side.run_starts(among)
    length = np.bincount(np.cumsum(first)[among] - 1, minlength=0)
    start = side.position[first]
    columns = {"pair": side.pair, "gap": side.gap, "partner": side.partner}
    runs = {name: values[first] for name, values in columns.items()}
    return pl.DataFrame({**runs, "start": start, "end": start + length})


def edits(complex_words: Sequence[str], simple_words: Sequence[str]) -> list[Edit]:
    """The edits of one pair. For more than a few hundred pairs, `edit_table` is far quicker."""
    columns = (
        pl.Series([list(w)], dtype=pl.List(pl.String)) for w in (complex_words, simple_words)
    )
    return [Edit(*row) for row in edit_table(*columns).drop("pair").iter_rows()]
