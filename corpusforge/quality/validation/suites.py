"""Finding and reading expectation suites: the bundled ones, the project's, and those named."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.manifest import MANIFEST
from corpusforge.dataset.options import Option
from corpusforge.dataset.package import bundled
from corpusforge.dataset.schemas import TABLES, Kind
from corpusforge.dataset.userfiles import read_text

SuiteFiles = Annotated[
    list[Path] | None,
    Option(
        "A Great Expectations suite as JSON, or a folder of them, to run beside the bundled ones "
        "and those in ./validation. It replaces any of the same name.",
        metavar="FILE",
    ),
]


@dataclass(frozen=True)
class Suite:
    """`expectations` are in Great Expectations' JSON form."""

    path: Path
    name: str
    kinds: frozenset[str]
    expectations: list[dict[str, Any]]


def load_suites(kind: Kind, named: Sequence[Path] | None = None) -> list[Suite]:
    """The suites for one kind of dataset. Of two with the same name, the later is taken."""
    suites = [suite for path in (bundled("validation"), Path("validation")) for suite in _in(path)]
    for path in named or []:
        if not (found := [*_in(path)] if path.is_dir() else [_read(path)]):
            raise ForgeError(f"{shown(path)} holds no suite. Name a .json file of expectations.")
        suites += found
    return [suite for suite in {s.name: s for s in suites}.values() if kind in suite.kinds]


def columns_named(expectation: dict[str, Any]) -> list[str]:
    """The columns whose values an expectation tests."""
    options = expectation["kwargs"]
    names = [options[key] for key in ("column", "column_A", "column_B") if key in options]
    return names + ([] if "_table_" in expectation["type"] else options.get("column_list", []))


def markup_pattern() -> str:
    """What the bundled suite for pairs takes for residue of wiki markup."""
    expectations = _read(bundled("validation") / "pairs.json").expectations
    return next(str(e["kwargs"]["regex"]) for e in expectations if e["meta"]["check"] == "markup")


def _in(folder: Path) -> Iterator[Suite]:
    # `validation` is also a likely name for a folder of data, whose files are no suites.
    for path in [] if (folder / MANIFEST).exists() else sorted(folder.glob("*.json")):
        with path.open("rb") as file:
            if b'"expectations"' in file.read(1 << 16):
                yield _read(path)


def _read(path: Path) -> Suite:
    try:
        suite = json.loads(read_text(path))
        expectations = [{"kwargs": {}, **entry} for entry in suite["expectations"]]
        named = {column for entry in expectations for column in columns_named(entry)}
        stated = (suite.get("meta") or {}).get("kind")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ForgeError(
            f"{shown(path)} is not an expectation suite ({error!r}). It needs a list of "
            '"expectations", each with a "type" and "kwargs".'
        ) from error
    if stated not in (None, *TABLES):
        raise ForgeError(f'{shown(path)}: "kind" is {stated!r}. Write "pairs" or "sentences".')
    # Without a stated kind, a suite is for the table that has most of the columns it names.
    fit = {kind: len(named & {c.name for c in table.columns}) for kind, table in TABLES.items()}
    kinds = [stated] if stated else [kind for kind in fit if fit[kind] == max(fit.values())]
    return Suite(path, str(suite.get("name") or path.stem), frozenset(kinds), expectations)
