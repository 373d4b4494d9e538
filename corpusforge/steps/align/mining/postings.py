"""Neighbours by wording: an inverted index of stems and of pairs of adjacent stems.

A sentence looks up its rarest terms until it has met a fixed number of others, so the work for
each sentence does not grow with the corpus.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from corpusforge.similarity.overlap import Indices, runs
from corpusforge.steps.align.mining.corpus import Corpus

_MOST_MET = 500
_WORDS_A_PASS = 12_000_000  # the index is sorted in passes, each over a share of the terms
_MIX = np.uint64(0x9E3779B97F4A7C15)
_LOW = 0xFFFF_FFFF


@dataclass(frozen=True)
class Postings:
    """Key `keys[i]` stands in `rows[starts[i] : starts[i + 1]]`. Its last bit is their side."""

    keys: Indices
    starts: Indices
    rows: Indices

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        keys, counts, rows = [], [], []
        passes = 1 + len(corpus.ids) // _WORDS_A_PASS
        for share in range(passes):
            blocks = (_entries(corpus, block, share, passes) for block in corpus.blocks(50_000))
            entries = np.concatenate(list(blocks))
            entries.sort()
            key, row = (entries >> 32).astype(np.int32), entries.astype(np.int32)
            del entries
            first, count = _groups(key)
            key = key[first]
            if corpus.split:  # a term is of use only if the other side has it too
                shared = np.diff(key >> 1) == 0
                useful = np.append(shared, False) | np.append(False, shared)
            else:
                useful = count > 1
            useful = useful[: len(key)] & (count <= _MOST_MET)
            keys.append(key[useful])
            counts.append(count[useful])
            rows.append(row[np.repeat(useful, count)])
        return cls(
            np.concatenate(keys), np.cumsum(np.concatenate([[0], *counts])), np.concatenate(rows)
        )

    def neighbours(self, corpus: Corpus, block: range, k: int) -> tuple[Indices, Indices]:
        """Pairs (row of `block`, other row): for each, up to `k` that share the most rare terms."""
        entries = _entries(corpus, block) if len(self.keys) else np.empty(0, np.int64)
        key = ((entries >> 32) ^ bool(corpus.split)).astype(np.int32)
        place = np.minimum(np.searchsorted(self.keys, key), len(self.keys) - 1)
        found = self.keys[place] == key
        row, place = (entries[found] & _LOW) - block.start, place[found]
        count = self.starts[place + 1] - self.starts[place]

        rarest = np.argsort(row << 32 | count, kind="stable")
        row, place, count = row[rarest], place[rarest], count[rarest]
        first, terms = _groups(row)
        met = np.cumsum(count)
        within = met - np.repeat((met - count)[first], terms) <= _MOST_MET
        row, place, count = row[within], place[within], count[within]

        # Fields are packed into one integer, which sorts many times faster than several keys.
        weight = (8 * np.log(8 * _MOST_MET / count)).astype(np.int64)
        votes = np.repeat(row << 40 | weight, count)
        votes |= self.rows[runs(self.starts[place], count)].astype(np.int64) << 8
        votes.sort()
        first, _ = _groups(votes >> 8)
        total = np.minimum(np.add.reduceat(votes & 0xFF, first), 0xFFFF)
        row, other = votes[first] >> 40, votes[first] >> 8 & _LOW
        ranked = np.sort((row << 48 | (0xFFFF - total) << 32 | other)[other != row + block.start])
        first, count = _groups(ranked >> 48)
        best = ranked[runs(first, np.minimum(count, k))]
        return (best >> 48) + block.start, best & _LOW


def _entries(corpus: Corpus, block: range, share: int = 0, shares: int = 1) -> Indices:
    """Sorted `key << 32 | row` for the terms of each row, or for one share of the range of keys."""
    stems = corpus.stems.ids[corpus.ids[corpus.starts[block.start] : corpus.starts[block.stop]]]
    row = np.repeat(block, np.diff(corpus.starts[block.start : block.stop + 1]))
    single = (stems.astype(np.uint64) + 1) * _MIX
    single ^= single >> 29
    adjacent = row[1:] == row[:-1]
    terms = np.concatenate([single, (single[1:] + single[:-1] * 3)[adjacent]]) * _MIX >> 34
    side = block.start >= corpus.split > 0
    entries = (terms.astype(np.int64) << 1 | side) << 32 | np.concatenate([row, row[1:][adjacent]])
    entries = np.sort(entries[terms * shares >> 30 == share])
    return entries[_groups(entries)[0]]


def _groups(ordered: Indices) -> tuple[Indices, Indices]:
    """Where each run of equal values starts, and its length."""
    first = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)])
    return first, np.diff(first, append=len(ordered))
