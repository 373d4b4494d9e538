"""Links into pairs: one sentence each side, a split or a merge. Pairs may cross."""

from dataclasses import dataclass

import numpy as np

from corpusforge.similarity.overlap import Floats
from corpusforge.steps.align.candidates import Candidates

# Links less likely than this are not even near misses.
_NEAR_MISS = 0.15
# More sentences than this in one pair are a list or a repeated line, not a split.
_MOST_SENTENCES = 12


@dataclass(eq=False)
class Group:
    """Rows of a layout that say the same thing. Each complex one is linked to each simple one."""

    complex: list[int]
    simple: list[int]
    belief: float  # summed over those links

    @property
    def links(self) -> int:
        return len(self.complex) * len(self.simple)

    @property
    def score(self) -> float:
        """The chance that any one of its links is right."""
        return self.belief / self.links


def group(links: Candidates, belief: Floats, join_at: float) -> list[Group]:
    """Take links from the likeliest down, so that a sentence ends in at most one group.

    A group grows only if the links that this would imply are, on average, as likely as `join_at`.
    Weaker links can only pair two sentences that are still free: those are the near misses.
    """
    order = np.argsort(-belief, kind="stable")[
        : np.count_nonzero(belief >= min(_NEAR_MISS, join_at))
    ]
    ends = zip(links.complex[order].tolist(), links.simple[order].tolist(), strict=True)
    beliefs = dict(zip(ends, belief[order].tolist(), strict=True))
    group_of: dict[int, Group] = {}
    for complex_, simple in beliefs:
        left = group_of.get(complex_) or Group([complex_], [], 0)
        right = group_of.get(simple) or Group([], [simple], 0)
        size = len(left.complex + left.simple + right.complex + right.simple)
        if left is right or size > _MOST_SENTENCES:
            continue
        implied = [
            beliefs.get((one, other), 0)
            for first, second in ((left, right), (right, left))
            for one in first.complex
            for other in second.simple
        ]
        if (left.links or right.links) and sum(implied) < join_at * len(implied):
            continue
        joined = Group(
            sorted(left.complex + right.complex),
            sorted(left.simple + right.simple),
            left.belief + right.belief + sum(implied),
        )
        group_of.update(dict.fromkeys(joined.complex + joined.simple, joined))
    return sorted(set(group_of.values()), key=lambda found: found.complex[0])
