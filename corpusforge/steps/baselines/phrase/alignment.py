"""Word alignment. Equal words are linked by the edit alignment; the rest by IBM model 1, run in
both directions and joined by grow-diag-final-and.
"""

from collections import defaultdict

import numpy as np
import polars as pl

from corpusforge.text.edits import Indices, Mask, Side, align_words

Links = list[tuple[int, int]]

_ROUNDS = 5
_UNLINKED = 0.03  # how well a word is explained by no word at all
_GAP_DECAY = 0.3  # for each kept word that lies between two candidates
_MOST_GAPS = 3
_SMOOTHING = 0.5  # keeps a rare word from explaining everything near it


def link_words(complex_tokens: pl.Series, simple_tokens: pl.Series) -> list[Links]:
    """For each pair, the positions of the tokens that correspond."""
    alignment = align_words(complex_tokens, simple_tokens)
    source, target = alignment.complex, alignment.simple
    left, right = _candidates(source, target)
    prior = _GAP_DECAY ** np.abs(source.gap[left] - target.gap[right])
    forward = _best_links(source.word[left], target.word[right], right, prior)
    backward = _best_links(target.word[right], source.word[left], left, prior)

    def by_pair(firsts: Indices, seconds: Indices) -> defaultdict[int, Links]:
        grouped = defaultdict(list)
        columns = (source.pair[firsts], source.position[firsts], target.position[seconds])
        for pair, first, second in zip(*(column.tolist() for column in columns), strict=True):
            grouped[pair].append((first, second))
        return grouped

    equal = np.flatnonzero(~source.changed)
    same = by_pair(equal, source.partner[equal])
    both, either = (by_pair(left[m], right[m]) for m in (forward & backward, forward ^ backward))
    return [same[pair] + _grow(both[pair], either[pair]) for pair in range(len(complex_tokens))]


def _candidates(source: Side, target: Side) -> tuple[Indices, Indices]:
    """Every changed source word with every changed target word near it."""
    sides = [
        pl.DataFrame({name: np.flatnonzero(s.changed), "pair": s.pair[s.changed]}).with_columns(
            gap=s.gap[s.changed]
        )
        for name, s in (("left", source), ("right", target))
    ]
    near = pl.concat(
        sides[0].with_columns(pl.col("gap") + shift).join(sides[1], on=["pair", "gap"])
        for shift in range(-_MOST_GAPS, _MOST_GAPS + 1)
    ).sort("left", "right")
    return near["left"].to_numpy(), near["right"].to_numpy()


def _best_links(given: Indices, made: Indices, place: Indices, prior: np.ndarray) -> Mask:
    """Fit p(made word | given word) by EM, and choose the best candidate for each `place`."""
    if not len(given):
        return np.zeros(0, dtype=bool)
    width = made.max() + 1
    entries, entry = np.unique(given * width + made, return_inverse=True)
    probability = np.ones(len(entries))
    for _ in range(_ROUNDS):
        weight = probability[entry] * prior
        share = weight / (np.bincount(place, weight)[place] + _UNLINKED)
        totals = np.bincount(given, share) + _SMOOTHING
        probability = np.bincount(entry, share) / totals[entries // width]
    weight = probability[entry] * prior
    order = np.lexsort((-weight, place))
    best = np.zeros(len(place), dtype=bool)
    best[order[np.unique(place[order], return_index=True)[1]]] = True
    chosen: Mask = best & (weight > _UNLINKED / 10)
    return chosen


def _grow(agreed: Links, disputed: Links) -> Links:
    """Add disputed links that touch accepted ones and a free word, then those of two free words."""
    links = list(agreed)
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def accept(i: int, j: int) -> None:
        links.append((i, j))
        sources.add(i)
        targets.add(j)

    for i, j in links:  # grows while it is read, so new links get neighbours too
        for k, m in disputed:
            if abs(i - k) <= 1 and abs(j - m) <= 1 and not (k in sources and m in targets):
                accept(k, m)
    for k, m in disputed:
        if k not in sources and m not in targets:
            accept(k, m)
    return links
