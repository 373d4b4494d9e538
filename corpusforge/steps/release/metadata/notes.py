"""What a release's summary says beyond its counts. The manifest keeps it, so it names no path."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from corpusforge.dataset.folder import Dataset

from ..history import SET_ASIDE
from ..request import Request
from ..selection import Selection
from ..splits.shares import DEFAULT_SHARES
from ..versions import label_of
from .licences import UNKNOWN

_NOTABLE_MISS = 0.02
_NOTABLE_LOSS = 0.05


def notes_on(
    request: Request,
    facts: dict[str, Any],
    selection: Selection,
    chained: list[Dataset],
    left_out: list[str],
) -> list[str]:
    ran = [
        s for s in ("classify", "dedupe") if any(d.manifest.lineage[-1].step == s for d in chained)
    ]
    notes = [*_on_versions(request, facts), *_on_splits(request, facts["splits"], selection.rows)]
    if ran:
        notes.append(
            f"Ran {' and '.join(ran)} on the aligned and mined pairs, and kept those labelled "
            "simplification."
        )
    if left_out:
        notes.append(
            f"Left out the columns {', '.join(left_out)}, which may hold names or private notes; "
            "--keep-columns releases them."
        )
    if facts["license"] == UNKNOWN:
        notes.append("The licence is unknown: a source states none, or theirs cannot be combined.")
    if count := facts["not_redistributable"]:
        notes.append(f"{count:,} pairs may not be redistributed, so this cannot be published.")
    return notes


def _on_versions(request: Request, facts: dict[str, Any]) -> Iterator[str]:
    at_hand = [label_of(release) for release in request.earlier]
    every = ["{name} {version}".format_map(version) for version in facts["previous"]]
    if not at_hand:
        yield "No earlier version was found, so the splits start afresh."
        return
    yield f"Splits and withdrawals carry over from {', '.join(at_hand)}."
    if absent := [label for label in every if label not in at_hand]:
        yield f"So do those of {', '.join(absent)}, as later versions record them."
    last = request.earlier[-1].manifest.lineage[-1].options
    fresh = not all(dataset.manifest.release for dataset in request.inputs)
    if last.get("keep_out") and fresh and not len(request.kept_out):
        yield f"{at_hand[-1]} had --keep-out, and this version has none."


def _on_splits(request: Request, sizes: dict[str, int], rows: pl.DataFrame) -> Iterator[str]:
    given = rows["came_with"].is_not_null()
    if given.any():
        kept = "lose it, unless released in it before" if request.shares else "keep it"
        yield f"Rows that came with a split {kept}."
    leaking = rows.filter(pl.col("reason") == "leaks_across_splits")
    counts = leaking.group_by("came_with").agg(pl.col("complex_id").n_unique(), pl.len())
    for split, items, pairs in counts.sort("came_with").rows():
        yield f"Set aside {items:,} items of {split} ({pairs:,} pairs) that leak; see {SET_ASIDE}."
    if given.any() and not request.shares:
        return
    shares, total = request.shares or DEFAULT_SHARES, sum(sizes.values())
    if (rows["reason"] == "bridges_splits").sum() > _NOTABLE_LOSS * total:
        yield "Many pairs tie two splits together. Smaller held-out shares would set fewer aside."
    due = {name: share / sum(shares.values()) for name, share in shares.items() if share}
    if empty := [name for name in due if name not in sizes]:
        yield f"Left out {' and '.join(empty)}: the corpus is too small or too interlinked."
    elif any(abs(sizes[name] / total - share) > _NOTABLE_MISS for name, share in due.items()):
        yield "The shares are off by over two points, since rows that are tied stay together."
