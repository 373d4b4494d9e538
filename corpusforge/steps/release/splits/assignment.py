"""Giving every row a split, or a reason to leave.

Claims are made in order of rank: what earlier versions released, then the splits that rows came
with (test first), and last the rows that are free to be dealt.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.quality.leaks import NONE, Role, Ties
from corpusforge.quality.leaks.families import Indices
from corpusforge.quality.leaks.nearness import Mask

from ..roster import Roster
from .claims import Claims, Labels
from .dealing import Deal
from .shares import DEFAULT_SHARES, is_test, loadable_name, protection

# A language with fewer rows cannot meet shares by itself, so such languages are dealt as one.
_LEAST_FOR_SHARES = 30


def assign_splits(
    roster: Roster,
    ties: Ties,
    held: pl.DataFrame,
    shares: Mapping[str, float] | None,
    generated_in_test: bool,
) -> list[str]:
    """Fill the roster's `split`, and give the names of all splits, empty ones included.

    `held` gives the split of each key in earlier versions. With `shares`, rows lose the splits that
    they came with.
    """
    came_with = {} if shares else _given_names(roster)
    shares = shares or DEFAULT_SHARES
    others = {*came_with.values(), *held["split"].unique()} - shares.keys()
    names = [*shares, *sorted(others, key=lambda name: (protection(name), name))]
    numbers = {given: names.index(name) for given, name in came_with.items()}
    given = roster.rows["split"].replace_strict(numbers, default=NONE, return_dtype=pl.Int16)
    given_split = given.fill_null(NONE).to_numpy()

    owner = np.full(len(ties.keys), NONE, dtype=np.int16)
    for (name,), keys in held.partition_by("split", as_dict=True).items():
        owner[ties.among(keys["key"])] = names.index(name)
    staying = roster.staying
    former = np.where(staying, _former_splits(ties, owner), NONE)
    owner[_renumbered(ties, owner, former, roster.where(pl.col("numbered")))] = NONE
    claims = Claims.begin(ties, owner)
    generated = roster.where(pl.col("generated"))
    # A generated row that was released for testing once has been asked for.
    unasked = generated & ~roster.where(pl.col("for_testing")) & (not generated_in_test)
    allowed = [~unasked | (not is_test(name)) for name in names]

    by_rank = sorted(range(len(names)), key=lambda split: -protection(names[split]))
    for split in by_rank:
        claims.admit(former == split, split)
    new = staying & (former == NONE)
    for split in by_rank:
        claims.admit(new & (given_split == split) & allowed[split], split, whole_items=True)

    free = new & (given_split == NONE)
    if free.any():
        pin, bridging = claims.pins(free, len(names))
        # Shares are of real pairs, since a test split takes no others, and not of imported splits.
        counted = staying & (given_split == NONE) & ~bridging
        counted = counted & ~unasked if (free & ~unasked).any() else counted
        wanted = np.array([shares.get(name, 0.0) for name in names])
        lots = ties.keys.to_numpy()[ties.node_per_row(Role.ITEM)]
        deal = Deal(
            claims, free & ~bridging, counted, wanted / wanted.sum(), _strata(roster), lots, allowed
        )
        claims = deal.best(pin)

    roster.rows = roster.rows.with_columns(came_with="split")
    _explain(roster, claims, names, unasked, given_split)
    placed = pl.Series("split", claims.split).replace_strict(dict(enumerate(names)), default=None)
    roster.rows = roster.rows.with_columns(placed)
    return names


def _given_names(roster: Roster) -> dict[str, str]:
    """Each split that rows came with, and its name in the release. Case makes no difference."""
    given = roster.rows["split"].drop_nulls().unique().sort().to_list()
    spelling = {name: name for name in DEFAULT_SHARES}
    return {g: spelling.setdefault(loadable_name(g).lower(), loadable_name(g)) for g in given}


def _former_splits(ties: Ties, owner: Labels) -> Labels:
    """For a row whose two texts were both released in one split, that split."""
    sides = np.full((2, ties.height), NONE, dtype=np.int16)
    sides[ties.side[ties.whole], ties.row[ties.whole]] = owner[ties.node[ties.whole]]
    return np.where(sides[0] == sides[1], sides[0], NONE).astype(np.int16)


def _renumbered(ties: Ties, owner: Labels, former: NDArray[np.integer], numbered: Mask) -> Mask:
    """The documents whose number has passed to another, as when a line is added to a file.

    Such a number holds rows that were released before, but none from the split that it was in.
    """
    moved: Mask = (ties.role == Role.DOCUMENT) & ties.nodes_of(numbered & (former != NONE))
    moved[ties.node[former[ties.row] == owner[ties.node]]] = False
    return moved


def _strata(roster: Roster) -> Indices:
    language = pl.col("language").fill_null("und")
    pooled = (
        pl.when(pl.len().over(language) >= _LEAST_FOR_SHARES).then(language).otherwise(pl.lit(""))
    )
    return roster.rows.select(pooled.rank("dense") - 1).to_series().to_numpy().astype(np.intp)


def _explain(
    roster: Roster, claims: Claims, names: list[str], unasked: Mask, given: Labels
) -> None:
    """Set aside the rows that found no split."""
    ties, lost = claims.ties, roster.staying & (claims.split == NONE)
    tests = [split for split, name in enumerate(names) if is_test(name)]
    for_test = np.isin(given, tests) | ties.rows_of(np.isin(claims.owner, tests))
    roster.set_aside(lost & unasked & (for_test | (claims.obstacle == NONE)), "generated_in_test")
    phrases = [f"shares {role.noun} with {name}" for name in names for role in Role]
    phrase = claims.owner[claims.obstacle].astype(np.int32) * len(Role) + ties.role[claims.obstacle]
    detail = pl.Series(phrases).gather(np.where(lost & (claims.obstacle != NONE), phrase, 0))
    roster.set_aside(lost & (given != NONE), "leaks_across_splits", detail)
    roster.set_aside(lost, "bridges_splits", detail)
