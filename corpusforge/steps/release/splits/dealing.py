"""Dealing the rows that have no split yet, so that shares are met and few rows are lost."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpusforge.quality.leaks import NONE, Role
from corpusforge.quality.leaks.families import Indices, groups_of
from corpusforge.quality.leaks.nearness import Mask

from .claims import Claims, Labels
from .groups import Groups, Links

Amounts = NDArray[np.float64]

_TOLERANCE = 0.01
# To come one point nearer to the shares is worth four points of the rows.
_COST_OF_LOSS = 0.25
_NEVER_CUT = 20
_ROUNDS = 6
# A group with more than this share of its language's rows is placed by size and not by lot.
_LARGE = 0.01


@dataclass(frozen=True)
class Deal:
    """`rows` are to be dealt. `counted` rows, those placed earlier among them, make up the shares.

    Each `stratum` (a language) gets the shares by itself. `lots` are random numbers that follow
    from the rows' content. `allowed[split]` are the rows that may enter that split.
    """

    claims: Claims
    rows: Mask
    counted: Mask
    shares: Amounts
    stratum: Indices
    lots: NDArray[np.int64]
    allowed: list[Mask]

    def best(self, pin: Labels) -> Claims:
        """Keep connected rows together. Only if that misses the shares, try cutting them apart."""
        links = Links(self.claims.ties, self.rows, pin)
        aims = self._targets(self._amounts(np.where(self.rows, 0, self.claims.split)))
        best = self._play(links.groups(math.inf), aims)
        smallest = self.shares[self.shares > 0].min()
        limit = max(aims.sum() * smallest / 2, _NEVER_CUT)
        if links.largest <= limit or self._miss(best) <= min(_TOLERANCE, smallest / 4):
            return best
        groups = links.groups(limit if limit > _NEVER_CUT else max(aims.sum() * smallest, 2))
        for _ in range(_ROUNDS):
            tried = self._play(groups, aims)
            best = min(best, tried, key=self._cost)
            amounts = self._amounts(tried.split)
            # If one split still takes all, the rows are alike through and through.
            if self._miss(tried) <= _TOLERANCE / 2 or np.count_nonzero(amounts.sum(axis=0)) < 2:
                break
            # Rows are lost unevenly, so a split that fell short is dealt more next time.
            aims = (aims + self._targets(amounts) - amounts).clip(0)
        return best

    def _play(self, groups: Groups, aims: Amounts) -> Claims:
        claims = self.claims.copy()
        dealt = self._with_their_documents(self._deal(groups, aims))
        # The largest split claims first: it holds most of the rows with any common sentence.
        order = np.argsort(-self.shares, kind="stable").tolist()
        for split in order:
            claims.admit((dealt == split) & self.allowed[split], split)
        for split in reversed(order):
            if self.shares[split] and split != order[0]:
                barred_by = np.where(claims.obstacle == NONE, NONE, claims.owner[claims.obstacle])
                claims.admit(self.rows & (barred_by == split) & self.allowed[split], split)
        for split in order:  # a row that its own group's split cannot take may fit another
            tied = claims.ties.rows_of(claims.owner == split)
            claims.admit(self.rows & (tied | (self.shares[split] > 0)) & self.allowed[split], split)
        return claims

    def _deal(self, groups: Groups, aims: Amounts) -> Labels:
        """Each row's split, with groups whole and the amounts as near to `aims` as they allow."""
        rows = np.flatnonzero(self.rows)
        rows = rows[np.argsort(self.lots[rows], kind="stable")]
        numbers, first, group = np.unique(
            groups.number[rows], return_index=True, return_inverse=True
        )
        weight = np.bincount(group, self.counted[rows])
        split = groups.pin[numbers]
        dealt = self.claims.split.copy()
        dealt[rows] = split[group]
        lacking = aims - self._amounts(dealt)
        # Not by a group's lowest lot, which would put the large groups first.
        by_lot = np.argsort(self.lots[rows[first]] % (1 << 24), kind="stable")
        free = by_lot[split[by_lot] == NONE]
        strata = self.stratum[rows[first[free]]]
        for members in groups_of(strata):
            room = np.where(self.shares > 0, lacking[strata[members[0]]], -math.inf)
            split[free[members]] = _fill(weight[free[members]], room, self.shares)
        dealt[rows] = split[group]
        return np.where(self.rows, dealt, NONE).astype(np.int16)

    def _with_their_documents(self, dealt: Labels) -> Labels:
        """Unplace the rows that were dealt apart from most rows of one of their documents."""
        ties = self.claims.ties
        entries = (ties.role[ties.node] == Role.DOCUMENT) & (dealt[ties.row] != NONE)
        row, document = ties.row[entries], ties.node[entries]
        most = np.zeros(len(row), dtype=np.int32)
        winner = np.zeros(len(row), dtype=np.int16)
        for split in np.argsort(self.shares, kind="stable"):
            votes = np.bincount(document[dealt[row] == split], minlength=len(ties.keys))[document]
            winner[votes > most] = split
            np.maximum(most, votes, out=most, casting="unsafe")
        dealt[row[dealt[row] != winner]] = NONE
        return dealt

    def _amounts(self, split: NDArray[np.integer]) -> Amounts:
        """Counted rows, by stratum and split."""
        placed = self.counted & (split != NONE)
        shape = (self.stratum.max() + 1, len(self.shares))
        cells = np.ravel_multi_index((self.stratum[placed], split[placed]), shape)
        return np.bincount(cells, minlength=math.prod(shape)).reshape(shape).astype(np.float64)

    def _targets(self, amounts: Amounts) -> Amounts:
        return np.outer(amounts.sum(axis=1), self.shares)

    def _miss(self, claims: Claims) -> float:
        """The share of rows that would have to move for every split to have its due."""
        amounts = self._amounts(claims.split)
        return float(np.abs(amounts - self._targets(amounts)).sum() / 2 / max(amounts.sum(), 1))

    def _cost(self, claims: Claims) -> float:
        lost = (self.rows & self.counted & (claims.split == NONE)).sum()
        return self._miss(claims) + _COST_OF_LOSS * float(lost / max(self.counted.sum(), 1))


def _fill(weights: Amounts, room: Amounts, shares: Amounts) -> Labels:
    """A split for each group: the large ones where most room is left, and the rest in turn."""
    split = np.full(len(weights), NONE, dtype=np.int16)
    large = np.flatnonzero(weights > _LARGE * weights.sum())
    for group in large[np.argsort(-weights[large], kind="stable")]:
        split[group] = room.argmax()
        room[split[group]] -= weights[group]
    rest = split == NONE
    room = room.clip(0) if (room > 0).any() else shares
    borders = np.cumsum(room)[:-1] / room.sum() * weights[rest].sum()
    middles = np.cumsum(weights[rest]) - weights[rest] / 2
    split[rest] = np.searchsorted(borders, middles, side="right").clip(max=np.flatnonzero(room)[-1])
    return split
