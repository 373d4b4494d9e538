"""The one rule that rules out leaks: a row enters a split only if no other split holds its keys."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corpusforge.quality.leaks import NONE, Role, Ties
from corpusforge.quality.leaks.nearness import Mask

Labels = NDArray[np.int16]
"""A split's number for each row or node, or NONE."""


@dataclass(frozen=True)
class Claims:
    """`owner` is each node's split and `split` each row's. `obstacle` is what barred a row."""

    ties: Ties
    owner: Labels
    split: Labels
    obstacle: NDArray[np.int32]

    @classmethod
    def begin(cls, ties: Ties, owner: Labels) -> Self:
        unplaced = np.full(ties.height, NONE, dtype=np.int16)
        return cls(ties, owner, unplaced, unplaced.astype(np.int32))

    def copy(self) -> Self:
        arrays = {name: getattr(self, name).copy() for name in ("owner", "split", "obstacle")}
        return replace(self, **arrays)

    def admit(self, rows: Mask, split: int, *, whole_items: bool = False) -> None:
        """Place those of `rows` that can be. With `whole_items`, a barred row bars its item."""
        rows = rows & (self.split == NONE)
        obstacle = self.ties.touching(rows, (self.owner != NONE) & (self.owner != split))
        if whole_items:
            item, barred = self.ties.node_per_row(Role.ITEM), obstacle != NONE
            of_item = np.full(len(self.owner), NONE)
            of_item[item[barred]] = obstacle[barred]
            obstacle = np.where(rows & ~barred, of_item[item], obstacle)
        first_barred = (obstacle != NONE) & (self.obstacle == NONE)
        self.obstacle[first_barred] = obstacle[first_barred]
        admitted = rows & (obstacle == NONE)
        self.split[admitted] = split
        self.owner[self.ties.nodes_of(admitted)] = split

    def pins(self, rows: Mask, splits: int) -> tuple[Labels, Mask]:
        """The split that each node of `rows` is tied to, and the rows that are tied to several."""
        ties, asking = self.ties, self.ties.nodes_of(rows)
        pin = np.full(len(self.owner), NONE, dtype=np.int16)
        tied = np.zeros(ties.height, dtype=np.int16)
        for split in range(splits):
            if (owned := self.owner == split).any():
                match = ties.matches(asking, owned)
                pin[match != NONE] = split
                touched = ties.rows_of(match != NONE) & rows
                tied += touched
                second = (match[ties.node] != NONE) & (touched & (tied == 2))[ties.row]
                self.obstacle[ties.row[second]] = match[ties.node[second]]
        return pin, tied > 1
