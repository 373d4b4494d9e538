"""One module a system. Each has a `SYSTEM`, and `--with` knows it by the module's name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Protocol

import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.errors import unknown
from corpusforge.dataset.shards import Batch
from corpusforge.text.languages import Language, by_language

NAMES = [module.name.replace("_", "-") for module in iter_modules(__path__)]


class Simplifier(Protocol):
    def __call__(self, texts: pl.Series, language: Language, /) -> list[str]:
        """One output for each text."""


@dataclass(frozen=True)
class Run:
    """A system at work on `items`. It may add to `figures`, which the summary shows."""

    job: Job
    items: pl.DataFrame
    options: Mapping[str, Any]
    figures: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class System:
    """`load` gives the simplifier. `needs` and `takes` name its required and other options.

    `hub_models` names, from the options, the models whose revisions belong in the fingerprint.
    A `local` simplifier holds a model or a connection, and so is never sent to a worker. A long
    run resumes from its last whole `batch` of items.
    """

    load: Callable[[Run], Simplifier]
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    hub_models: Callable[[Mapping[str, Any]], list[str]] = lambda _: []
    local: bool = False
    batch: int = 50_000


def find_system(name: str) -> System:
    if name not in NAMES:
        raise unknown("system", name, NAMES)
    system: System = import_module(f"{__name__}.{name.replace('-', '_')}").SYSTEM
    return system


def apply(
    job: Job, stage: str, system: System, simplifier: Simplifier, items: pl.DataFrame
) -> pl.Series:
    """The output for each item, on one line."""

    def of_one_language(rows: pl.DataFrame, language: Language) -> pl.DataFrame:
        lines = [" ".join(text.split()) for text in simplifier(rows["complex"], language)]
        return rows.select(output=pl.Series(lines, dtype=pl.String))

    batches = list(items.select("complex", "language").iter_slices(system.batch))
    done = job.map(
        stage,
        lambda batch: Batch(by_language(batch, of_one_language)),
        batches,
        local=system.local,
        total=len(items),
        size=len,
        unit="sentences",
    )
    return done.scan().collect().to_series()
