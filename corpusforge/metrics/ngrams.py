"""The n-grams of many texts, counted once in arrays that SARI and BLEU both read.

Every text belongs to an item (a source, its references and outputs). An n-gram is numbered within
its item, so one vector of counts holds a whole corpus and is compared with another in one step.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

ORDERS = 4

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

# What Python's `str.split` leaves, and mteval-v13a's rules as sacreBLEU applies them.
_PIECE = r"[^\s\x1c-\x1f]+"
_ENTITIES = {"<skipped>": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
_RULES_13A = (
    (r"([{-~\[-`!-&(-+:-@/])", " $1 "),
    (r"([^0-9])([.,])", "$1 $2 "),
    (r"([.,])([^0-9])", " $1 $2"),
    (r"([0-9])(-)", "$1 $2 "),
)


def tokens_13a(texts: pl.Series) -> pl.DataFrame:
    """A row a token, in order: `text` (its row in `texts`) and `token`."""
    pieces = texts.str.extract_all(_PIECE).to_frame("piece").with_row_index("text")
    pieces = pieces.explode("piece").drop_nulls()
    # No rule looks past white space, so each distinct piece is tokenised just once.
    spaced = pl.format(" {} ", "piece")
    for entity, character in _ENTITIES.items():
        spaced = spaced.str.replace_all(entity, character, literal=True)
    for pattern, replacement in _RULES_13A:
        spaced = spaced.str.replace_all(pattern, replacement)
    distinct = pieces.select(pl.col("piece").unique())
    distinct = distinct.with_columns(token=spaced.str.extract_all(_PIECE))
    tokens = pieces.join(distinct, on="piece", how="left", maintain_order="left")
    return tokens.select("text", "token").explode("token").drop_nulls()


@dataclass(frozen=True)
class Ngrams:
    """`text`, `gram` and `count` list each text's distinct n-grams, and `cell` places each n-gram
    in a table of items by order. `item` and `length` (in tokens) have an entry for each text."""

    text: Counts
    gram: Counts
    count: Counts
    cell: Counts
    item: Counts
    length: Counts
    items: int

    @classmethod
    def of(cls, texts: pl.Series, item: Counts) -> Self:
        tokens = tokens_13a(texts)
        text = tokens["text"].to_numpy().astype(np.int64)
        vocabulary = tokens["token"].unique(maintain_order=True)
        token = tokens["token"].cast(pl.Enum(vocabulary)).to_physical().to_numpy().astype(np.int64)
        length = np.bincount(text, minlength=len(texts))
        left = np.cumsum(length)[text] - np.arange(len(text))

        start, prefix = np.arange(len(text)), item[text]
        entries, cells, numbered = [], [], 0
        for order in range(ORDERS):
            fits = left[start] > order
            start = start[fits]
            key = prefix[fits] * len(vocabulary) + token[start + order]
            by_key = np.argsort(key, kind="stable")  # stable, so a text's repeats stay together
            start, key = start[by_key], key[by_key]
            owner = text[start]
            new_gram = np.diff(key, prepend=-1) != 0
            prefix = np.cumsum(new_gram) - 1
            first = np.flatnonzero(new_gram | (np.diff(owner, prepend=-1) != 0))
            entries.append(
                (owner[first], prefix[first] + numbered, np.diff(first, append=len(key)))
            )
            cells.append(item[owner[new_gram]] * ORDERS + order)
            numbered += len(cells[-1])
        owners, grams, counts = map(np.concatenate, zip(*entries, strict=True))
        items = int(item.max(initial=-1)) + 1
        return cls(owners, grams, counts, np.concatenate(cells), item, length, items)

    def total(self, texts: Mask) -> Floats:
        """How often each n-gram occurs in the chosen texts together."""
        chosen = np.flatnonzero(texts[self.text])
        totals = np.bincount(self.gram[chosen], self.count[chosen], minlength=len(self.cell))
        return totals.astype(np.float64, copy=False)

    def most(self, texts: Mask) -> Counts:
        """How often each n-gram occurs in the one chosen text that has it most often."""
        chosen, most = np.flatnonzero(texts[self.text]), np.zeros(len(self.cell), dtype=np.int64)
        np.maximum.at(most, self.gram[chosen], self.count[chosen])
        return most

    def sums(self, grams: Counts, *values: Floats | Mask) -> Floats:
        """Add up values that belong to `grams`. The shape is (items, values, orders)."""
        cell = self.cell[grams]
        sums = [np.bincount(cell, value, minlength=self.items * ORDERS) for value in values]
        return np.stack([each.reshape(-1, ORDERS) for each in sums], axis=1, dtype=np.float64)


def lay_out(
    columns: Sequence[Sequence[str]], references: Sequence[Sequence[str]]
) -> tuple[pl.Series, Counts, Counts]:
    """All texts end to end, with each one's item and role.

    Each of `columns` has a text per item, and its role is its index. An item's references follow
    with the roles `len(columns)`, `len(columns) + 1`...
    """
    sizes = np.array([len(each) for each in references], dtype=np.int64)
    if any(len(column) != len(sizes) for column in columns) or not sizes.all():
        raise ValueError("every item needs a text in each column, and at least one reference")
    items = np.arange(len(sizes))
    owner = np.repeat(items, sizes)
    nth = np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]
    texts = [text for group in (*columns, *references) for text in group]
    return (
        pl.Series(texts, dtype=pl.String),
        np.concatenate([np.tile(items, len(columns)), owner]),
        np.concatenate([np.repeat(np.arange(len(columns)), len(items)), nth + len(columns)]),
    )


def ratio(part: Floats, whole: Floats, *, empty: float = 0.0) -> Floats:
    """`part / whole`, or `empty` where there is no whole."""
    quotient: Floats = np.divide(
        part, whole, out=np.full(part.shape, float(empty)), where=whole > 0
    )
    return quotient
