"""Rows in groups that go to one split together, and cutting a group that has swallowed the rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpusforge.quality.leaks import NONE, Role, Ties
from corpusforge.quality.leaks.families import Indices, components
from corpusforge.quality.leaks.nearness import Mask

from .claims import Labels


@dataclass(frozen=True)
class Groups:
    """`number` is each row's group. `pin` is the split that a group must go to, or NONE."""

    number: Indices
    pin: Labels


class Links:
    """What holds `rows` together: a document, an item, or a class of near-equal sentences.

    `pin` gives the split, if any, to which earlier claims tie each node.
    """

    def __init__(self, ties: Ties, rows: Mask, pin: Labels) -> None:
        present = ties.nodes_of(rows)
        first, second = ties.near_pairs
        both = present[first] & present[second]
        link_of = components(len(present), first[both], second[both]).astype(np.int32)
        self._pin, torn = _agreed(link_of[present], pin[present], len(present))
        self._is_text = np.zeros(len(present), dtype=bool)
        self._is_text[link_of] = ties.role == Role.TEXT

        own = rows[ties.row]
        row, link = ties.row[own], link_of[ties.node[own]]
        self._size = np.bincount(link, minlength=len(present))
        binding = (self._size[link] > 1) | (self._pin[link] != NONE)
        self._row, self._link = row[binding], link[binding]
        delegate = np.zeros(len(present), dtype=np.int32)
        delegate[self._link] = self._row
        self._component = components(ties.height, self._row, delegate[self._link])
        pinned = own & (pin[ties.node] != NONE)
        self._component_pin, self._torn = _agreed(
            self._component[ties.row[pinned]], pin[ties.node[pinned]], ties.height
        )
        self._pin[torn] = NONE
        self.largest = int(np.bincount(self._component[rows], minlength=1).max())

    def groups(self, limit: float) -> Groups:
        """Connected rows, cut apart where they exceed `limit` or are tied to several splits.

        A cut group is joined again link by link while it stays under the limit: documents and items
        first, and the rarest first. What is left open is then the boilerplate.
        """
        height = len(self._component)
        sizes = np.bincount(self._component, minlength=height)
        cut = (self._torn | (sizes > limit))[self._component]
        if not cut.any():
            return Groups(self._component, self._component_pin)
        row, link = self._row[cut[self._row]], self._link[cut[self._row]]
        loose = self._pin[link] == NONE
        order = np.lexsort(
            (link, self._size[link], loose & ~self._is_text[link], self._is_text[link])
        )
        row, link = row[order], link[order]
        largest_document = self._size[link[~self._is_text[link]]].max(initial=0)

        forest = _Forest(height)
        starts = np.flatnonzero(np.diff(link, prepend=-1))
        pins, texts = self._pin[link[starts]].tolist(), self._is_text[link[starts]].tolist()
        ends = [*starts[1:].tolist(), len(link)]
        for start, end, pin, text in zip(starts.tolist(), ends, pins, texts, strict=True):
            room = limit if text else max(limit, 2 * largest_document) if pin == NONE else height
            forest.join(row[start:end].tolist(), pin, room)
        roots = np.array([forest.root(each) for each in range(height)])
        pin_of_root = np.array(forest.pin, dtype=np.int16)
        return Groups(
            np.where(cut, height + roots, self._component),
            np.concatenate([self._component_pin, pin_of_root]),
        )


class _Forest:
    """Union-find, with a size and a pin for each tree."""

    def __init__(self, count: int) -> None:
        self.parent, self.size, self.pin = list(range(count)), [1] * count, [NONE] * count

    def root(self, member: int) -> int:
        parent = self.parent
        while parent[member] != member:
            parent[member] = parent[parent[member]]
            member = parent[member]
        return member

    def join(self, members: list[int], pin: int, room: float) -> None:
        """Join the members' trees, unless they would outgrow `room` or disagree in their pins."""
        roots = {self.root(member) for member in members}
        size = sum(self.size[root] for root in roots)
        pins = {pin, *(self.pin[root] for root in roots)} - {NONE}
        if len(pins) <= 1 and (size <= room or len(roots) == 1):
            top = min(roots)
            for root in roots:
                self.parent[root] = top
            self.size[top], self.pin[top] = size, max(pins, default=NONE)


def _agreed(sets: NDArray[np.integer], pins: Labels, count: int) -> tuple[Labels, Mask]:
    """A pin for each of `count` sets, and the sets whose members have different ones."""
    sets, pins = sets[pins != NONE], pins[pins != NONE]
    pin = np.full(count, NONE, dtype=np.int16)
    pin[sets] = pins
    torn = np.zeros(count, dtype=bool)
    torn[sets[pin[sets] != pins]] = True
    return pin, torn
