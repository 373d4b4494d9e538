"""Which texts of a corpus are near-equal: Jaccard 0.8 over character 5-grams of folded text.

Only the sketches of all texts are held in memory. A text itself is fetched when its sketch
resembles another.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.quality.leaks.crowds import nearest_in_crowd
from corpusforge.quality.leaks.families import CROWD, Indices, components, find_families, groups_of
from corpusforge.quality.leaks.keys import BANDING, THRESHOLD
from corpusforge.similarity.shingles import jaccard

Mask = NDArray[np.bool_]

_AT_ONCE = 1 << 17
# Where a text survives only as a sketch, this much agreement counts as near. It lies under the
# threshold by 2.7 standard errors, since a missed leak costs more than a row set aside.
_AGREEMENT = 0.7


class Nearness:
    """`keys` are the texts that resemble any other; `first` and `second` index the near pairs.

    `tables` are `TEXTS` tables. One may lack `folded`; then the sketches decide, except against
    the `settled` keys, which were compared with that text while it was still there.
    """

    def __init__(self, tables: Sequence[pl.LazyFrame], settled: pl.Series | None = None) -> None:
        texts = (
            pl.concat(table.select("key", "length", "bare") for table in tables)
            .collect()
            .unique("key")
            .sort("length", "key")  # of texts made from one template, the shortest is the nearest
        )
        family, first, second, agreement = find_families(_sketches(texts["key"], tables))
        twins = texts.with_row_index().select("index", leader=pl.col("index").min().over("bare"))
        twin, leader = twins.filter(pl.col("index") != pl.col("leader")).to_numpy().T
        involved = np.bincount(family)[family] > 1
        involved[twin] = involved[leader] = True
        place = np.cumsum(involved) - 1
        first, second = place[first], place[second]

        self.keys = texts["key"].filter(involved)
        self._bare = components(len(self.keys), place[twin], place[leader])
        self._texts = _fetch(self.keys, tables)
        lost = self._texts.is_null().to_numpy()
        near = agreement >= _AGREEMENT
        if settled is not None:
            known = self.keys.is_in(settled.implode()).to_numpy()
            near &= ~(known[first] & known[second])
        readable = np.flatnonzero(~(lost[first] | lost[second]))
        for start in range(0, len(readable), _AT_ONCE):
            pairs = readable[start : start + _AT_ONCE]
            near[pairs] = (
                jaccard(self._texts[first[pairs]], self._texts[second[pairs]]) >= THRESHOLD
            )
        self.first = np.concatenate([first[near], place[twin]])
        self.second = np.concatenate([second[near], place[leader]])

        family = family[involved]
        crowded = np.flatnonzero((np.bincount(family)[family] > CROWD) & ~lost)
        self._crowds = [crowded[members] for members in groups_of(family[crowded])]

    def partners(self, asking: Mask, among: Mask) -> Indices:
        """For each text that is `asking`, a near one from `among`. Elsewhere, -1."""
        partner = np.full(len(self.keys), -1)
        partner[self._bare[among]] = np.flatnonzero(among)
        partner = np.where(asking, partner[self._bare], -1)
        for one, other in ((self.first, self.second), (self.second, self.first)):
            found = asking[one] & among[other]
            partner[one[found]] = other[found]
        # MinHash lists only some of the pairs in a crowd of like texts, so there all are tried.
        for crowd in self._crowds:
            unsure, others = crowd[asking[crowd] & (partner[crowd] < 0)], crowd[among[crowd]]
            if len(unsure) and len(others):
                found_at = nearest_in_crowd(self._texts[unsure], self._texts[others])
                partner[unsure] = np.where(found_at < 0, -1, others[found_at])
        return partner


def _sketches(keys: pl.Series, tables: Sequence[pl.LazyFrame]) -> NDArray[np.uint8]:
    order = keys.arg_sort().to_numpy()
    ascending = keys.to_numpy()[order]
    sketch = np.empty((len(keys), BANDING.size), dtype=np.uint8)
    for table in tables:
        part = table.select("key", "sketch").collect()
        places = order[np.searchsorted(ascending, part["key"].to_numpy())]
        sketch.view(np.int64)[places] = part["sketch"].to_numpy()
    return sketch


def _fetch(keys: pl.Series, tables: Sequence[pl.LazyFrame]) -> pl.Series:
    wanted = keys.to_frame("key")
    found = [
        table.select("key", "folded").collect().join(wanted, on="key", how="semi")
        for table in tables
        if "folded" in table.collect_schema()
    ]
    texts = pl.concat(found).unique("key")
    return wanted.join(texts, on="key", how="left", maintain_order="left")["folded"]
