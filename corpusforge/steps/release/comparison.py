"""`forge diff`: the rows added, removed and changed between two releases, and the recipe."""

from collections import Counter
from collections.abc import Iterator
from textwrap import indent, shorten
from typing import Annotated, Any

import polars as pl

from corpusforge.dataset.commands import command
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.quality.funnel import names_datasets, spelled

_TEXTS = ("complex", "simple", "text")


@command
def diff(
    old: Annotated[Dataset, Option("The earlier release, or any dataset.")],
    new: Annotated[Dataset, Option("The later one.")],
    *,
    examples: Annotated[int, Option("Rows to show of each kind of change.", min=0)] = 5,
) -> Figures:
    """Show the rows added, removed and changed (matched by id), and what changed in the recipe."""
    if old.kind != new.kind:
        raise ForgeError(f"{old} holds {old.kind} and {new} holds {new.kind}. Name two of a kind.")
    before, after = (dataset.scan().collect_schema() for dataset in (old, new))
    shared = [name for name in before if name != "id" and after.get(name) == before[name]]
    was, now = _hashes(old, shared), _hashes(new, shared)
    both = now.join(was, on="id", suffix=" before", maintain_order="left")
    differs = both.select("id", *(pl.col(n) != pl.col(f"{n} before") for n in shared))
    ids = {
        "added": now.join(was, on="id", how="anti", maintain_order="left")["id"],
        "removed": was.join(now, on="id", how="anti", maintain_order="left")["id"],
        "changed": differs.filter(pl.any_horizontal(shared))["id"],
    }
    sizes = [_split_sizes(dataset) for dataset in (old, new)]
    figures: dict[str, Any] = {kind: len(found) for kind, found in ids.items()}
    figures |= {
        "unchanged": both.height - len(ids["changed"]),
        "changed_columns": {name: n for name in shared if (n := differs[name].sum())},
        "added_columns": [name for name in after if name not in (*shared, "id")],
        "removed_columns": [name for name in before if name not in (*shared, "id")],
        "splits": {name: [each.get(name, 0) for each in sizes] for name in sizes[0] | sizes[1]},
        "recipe": list(_recipe_changes(old, new)),
        "examples": {
            "added": [_texts(row) for row in _rows(new, ids["added"][:examples])],
            "removed": [_texts(row) for row in _rows(old, ids["removed"][:examples])],
            "changed": _changes(old, new, ids["changed"][:examples], shared),
        },
    }
    return Figures(figures, "\n".join([f"{old} -> {new}", *_lines(figures)]))


def _hashes(dataset: Dataset, columns: list[str]) -> pl.DataFrame:
    """A small hash of every cell, so that the text need not be in memory."""
    cells = pl.col(columns).hash().cast(pl.UInt32, wrap_numerical=True)
    return pl.concat(shard.read().select("id", cells) for shard in dataset.shards())


def _split_sizes(dataset: Dataset) -> dict[str, int]:
    if dataset.kind != "pairs":
        return {}
    splits = dataset.scan().select("split").drop_nulls()
    return dict(splits.group_by("split", maintain_order=True).len().collect().rows())


def _rows(dataset: Dataset, ids: pl.Series) -> list[dict[str, Any]]:
    return dataset.scan().filter(pl.col("id").is_in(ids.implode())).collect().to_dicts()


def _texts(row: dict[str, Any]) -> dict[str, Any]:
    return {name: row[name] for name in ("id", *_TEXTS) if name in row}


def _changes(
    old: Dataset, new: Dataset, ids: pl.Series, columns: list[str]
) -> list[dict[str, Any]]:
    was = {row["id"]: row for row in _rows(old, ids)}
    return [
        {"id": row["id"]}
        | {n: [was[row["id"]][n], row[n]] for n in columns if was[row["id"]][n] != row[n]}
        for row in _rows(new, ids)
    ]


def _recipe_changes(old: Dataset, new: Dataset) -> Iterator[dict[str, Any]]:
    """Steps are matched by name and turn: the second `ingest` with the second."""
    was, now = _settings(old), _settings(new)
    for step in was | now:
        if step not in was or step not in now:
            yield {"step": step, "option": None, "old": was.get(step), "new": now.get(step)}
            continue
        for option in was[step] | now[step]:
            if (values := (was[step].get(option), now[step].get(option)))[0] != values[1]:
                yield {"step": step, "option": option, "old": values[0], "new": values[1]}


def _settings(dataset: Dataset) -> dict[str, dict[str, Any]]:
    turns: Counter[str] = Counter()
    steps = {}
    for record in dataset.manifest.lineage:
        turns[record.step] += 1
        name = record.step + (f" ({turns[record.step]})" if turns[record.step] > 1 else "")
        # That a step read another dataset follows from the changes before it.
        own = {k: v for k, v in record.options.items() if not names_datasets(v)}
        steps[name] = own | {"corpusforge": record.version}
    return steps


def _lines(figures: dict[str, Any]) -> Iterator[str]:
    yield indent(table((k, figures[k]) for k in ("added", "removed", "changed", "unchanged")), "  ")
    if figures["splits"]:
        rows = ([name, *sizes] for name, sizes in figures["splits"].items())
        yield "\n" + table(rows, ["split", "old", "new"])
    if figures["changed_columns"]:
        yield "\n" + table(figures["changed_columns"].items(), ["changed in", "rows"])
    for kind in ("added", "removed"):
        if columns := figures[f"{kind}_columns"]:
            yield f"\ncolumns {kind}: {', '.join(columns)}"
    for kind, rows in figures["examples"].items():
        yield from [f"\n{kind}, {len(rows)} of {figures[kind]:,}:"] if rows else []
        for row in rows:
            yield f"  {row['id']}"
            for name, value in list(row.items())[1:]:
                values = value if kind == "changed" else [value]
                yield f"    {name}: " + " -> ".join(shorten(str(each), 200) for each in values)
    yield "\nrecipe:" + ("" if figures["recipe"] else " the same")
    for change in figures["recipe"]:
        if change["option"]:
            values = " -> ".join(spelled(change[side], digests=True) for side in ("old", "new"))
            yield f"  {change['step']}: {change['option']}: {values}"
        else:
            fate, options = (
                ("added", change["new"]) if change["new"] else ("removed", change["old"])
            )
            given = {name: value for name, value in options.items() if value}
            yield f"  {change['step']}: step {fate}, with {spelled(given, digests=True)}"
