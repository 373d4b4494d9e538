"""The graph of rows and their keys, in arrays small enough for millions of rows."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.quality.leaks.families import Indices
from corpusforge.quality.leaks.keys import Role
from corpusforge.quality.leaks.nearness import Mask, Nearness

NONE = -1


class Ties:
    """Each distinct key is a *node*. `row`, `node` and `side` have an entry for each key of a row.

    `tables` are the `KEYS` tables of consecutive shards. Masks over rows are named `rows`, and
    masks over nodes `nodes`.
    """

    def __init__(self, tables: Iterable[pl.DataFrame], nearness: Nearness) -> None:
        self.height = 0
        parts = []
        for table in tables:
            parts.append(table.with_columns(pl.col("row") + self.height))
            self.height += table["row"].n_unique()
        entries = pl.concat(parts)
        keys = pl.concat([entries["key"], nearness.keys])
        nodes = keys.rank("dense").to_numpy().astype(np.int32) - 1
        self.keys = keys.unique().sort()
        self.row = entries["row"].to_numpy().astype(np.int32)
        self.node, self._near_node = nodes[: entries.height], nodes[entries.height :]
        self.side = entries["side"].to_numpy()
        self.whole = (entries["role"] == Role.TEXT).to_numpy()
        self.role = np.full(len(self.keys), Role.TEXT, dtype=np.uint8)
        self.role[self.node] = entries["role"].clip(upper_bound=Role.TEXT).to_numpy()
        self._nearness = nearness

    @property
    def near_pairs(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        return self._near_node[self._nearness.first], self._near_node[self._nearness.second]

    def among(self, keys: pl.Series) -> Mask:
        """The nodes that have one of these keys."""
        return self.keys.is_in(keys.implode()).to_numpy()

    def nodes_of(self, rows: Mask) -> Mask:
        nodes = np.zeros(len(self.keys), dtype=bool)
        nodes[self.node[rows[self.row]]] = True
        return nodes

    def rows_of(self, nodes: Mask) -> Mask:
        rows = np.zeros(self.height, dtype=bool)
        rows[self.row[nodes[self.node]]] = True
        return rows

    def node_per_row(self, role: Role) -> NDArray[np.int32]:
        """Each row's item, or one of its documents or texts; NONE where it has none."""
        nodes = np.full(self.height, NONE, dtype=np.int32)
        entries = self.role[self.node] == role
        nodes[self.row[entries]] = self.node[entries]
        return nodes

    def matches(self, asking: Mask, nodes: Mask) -> NDArray[np.int32]:
        """For each node that is `asking`, the one of `nodes` that it is or is near, or NONE."""
        match = np.full(len(self.keys), NONE, dtype=np.int32)
        near = self._near_node
        partner = self._nearness.partners(asking[near] & ~nodes[near], nodes[near])
        match[near] = np.where(partner < 0, NONE, near[partner])
        same = np.flatnonzero(asking & nodes)
        match[same] = same
        return match

    def touching(self, rows: Mask, nodes: Mask) -> Indices:
        """For each of `rows`, one of `nodes` that it holds or is near. Elsewhere, NONE."""
        touched = np.full(self.height, NONE)
        if rows.any() and nodes.any():
            match = self.matches(self.nodes_of(rows), nodes)[self.node]
            entries = (match != NONE) & rows[self.row]
            touched[self.row[entries]] = match[entries]
        return touched
