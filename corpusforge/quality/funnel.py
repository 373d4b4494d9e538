"""A lineage as people read it: where rows went at each step, and with which options."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from corpusforge.dataset.manifest import Record


class Level(NamedTuple):
    """One input of one step. `dropped` has the commonest reason first."""

    step: str
    input: str
    unit: str
    read: int
    kept: int
    dropped: dict[str, int]


def funnel(lineage: Sequence[Record]) -> list[Level]:
    return [
        Level(
            record.step,
            _files_read(record) if account.input == "input" else account.input,
            account.unit,
            account.read,
            account.kept,
            dict(sorted(((r, n) for r, n in account.dropped.items() if n), key=lambda e: -e[1])),
        )
        for record in lineage
        for account in record.accounts
    ]


def _files_read(record: Record) -> str:
    """What tells one `ingest` from another; empty for a step with one dataset as its input."""
    return spelled(record.options.get("paths", []))


def spelled_options(record: Record) -> list[str]:
    """The options that were set, without the datasets that the step read."""
    return [
        f"{name} = {spelled(value)}"
        for name, value in record.options.items()
        if value not in (None, [], {}) and value is not False and not names_datasets(value)
    ]


def names_datasets(value: Any) -> bool:
    values = value if isinstance(value, list) else [value]
    return any(isinstance(each, dict) and "dataset" in each for each in values)


def spelled(value: Any, *, digests: bool = False) -> str:
    """An option's value on one line. A file is its name and, if asked, the start of its digest."""
    match value:
        case {"sha256": str(checksum)}:
            name = value.get("name", "a file")
            return f"{name} ({checksum[:8]})" if digests else str(name)
        case dict():
            return ", ".join(f"{k}={spelled(v, digests=digests)}" for k, v in value.items())
        case list():
            shown = [spelled(each, digests=digests) for each in value]
            return ", ".join(
                shown if digests or len(shown) < 7 else [*shown[:5], f"{len(shown) - 5} more"]
            )
    return value if isinstance(value, str) else "not set" if value is None else json.dumps(value)
