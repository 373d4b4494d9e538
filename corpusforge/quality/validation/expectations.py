"""Running suites with Great Expectations, a shard at a time, and naming the rows that fail.

An expectation about single rows is counted over all shards before its `mostly` is applied. One
about a whole column or the table sees all rows at once, but only the columns that it names.
"""

import json
import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.shards import Shard
from corpusforge.quality.validation.derived import derivable, measured_text, with_derived
from corpusforge.quality.validation.suites import Suite, columns_named
from corpusforge.quality.validation.verdict import EXAMPLES, Check

# These are counted row by row, but each row's result depends on other rows.
_ACROSS_ROWS = ("_be_unique", "_increasing", "_decreasing", "_z_scores_")
_SHOWN_CHARACTERS = 100


@dataclass
class _Tally:
    """One expectation's results so far."""

    suite: Suite
    entry: dict[str, Any]
    expectation: Any
    tested: int = 0
    failed: int = 0
    broken: bool = False
    examples: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        return columns_named(self.entry)

    @property
    def meta(self) -> dict[str, Any]:
        return self.entry.get("meta") or {}

    @property
    def by_row(self) -> bool:
        across = any(words in self.entry["type"] for words in _ACROSS_ROWS)
        return hasattr(self.expectation, "mostly") and not across

    def needs(self, columns: Sequence[str]) -> list[str]:
        condition = json.dumps(self.entry["kwargs"].get("row_condition"), ensure_ascii=False)
        return [name for name in columns if name in self.columns or name in condition]

    def add(self, outcome: Any, rows: pl.DataFrame) -> None:
        result = outcome.result
        if "unexpected_count" in result:
            self.tested += result["element_count"] - (result.get("missing_count") or 0)
            self.failed += result["unexpected_count"] or 0
            places = result.get("partial_unexpected_index_list") or []
            self.examples += [
                self._name(rows, at) for at in places[: EXAMPLES - len(self.examples)]
            ]
        elif not outcome.success:
            self.fail(_finding(outcome))

    def fail(self, finding: str) -> None:
        if not self.broken:
            self.examples.append(finding)
        self.broken = True

    def check(self, released: bool) -> Check:
        """In a release, a few failures may only warn: people's rows stay, whatever they hold."""
        mostly = getattr(self.expectation, "mostly", 1)
        passed = not self.broken and self.failed <= (1 - mostly) * self.tested + 1e-9
        name = self.meta.get("check", self.suite.name)
        rule = self.entry.get("description") or f"{self.entry['type']} {self.entry['kwargs']}"
        few = min(math.ceil(self.meta.get("release_tolerates", 0) * self.tested), self.tested - 1)
        tolerated = released and 0 < self.failed <= few
        critical = self.entry.get("severity", "critical") == "critical" and not tolerated
        return Check(name, rule, passed, self.failed, self.examples, critical)

    def _name(self, rows: pl.DataFrame, place: int) -> str:
        row = rows.row(place, named=True)
        # For a measure of a text, the text says more than the figure does.
        values = [self._excerpt(row[measured_text(name)]) for name in self.columns]
        return f"row {row.get('id') or row.get('complex_id')}: {', '.join(values)}"

    def _excerpt(self, value: object) -> str:
        """A long text is cut round the place that a forbidden pattern matches."""
        if isinstance(value, str) and len(value) > _SHOWN_CHARACTERS:
            match = None
            with suppress(KeyError, re.error):  # pandas takes patterns that Python does not
                match = re.search(self.entry["kwargs"]["regex"], value)
            start = max(match.start() - _SHOWN_CHARACTERS // 2, 0) if match else 0
            value = f"{'…' if start else ''}{value[start : start + _SHOWN_CHARACTERS]}…"
        return json.dumps(value, ensure_ascii=False, default=str)


def prepare(suites: Sequence[Suite]) -> list[_Tally]:
    """Refuse an expectation that Great Expectations does not accept."""
    configuration = _library().expectations.expectation_configuration.ExpectationConfiguration
    tallies = []
    for suite in suites:
        for number, entry in enumerate(suite.expectations, start=1):
            try:
                made = configuration(**entry).to_domain_obj()
            except Exception as error:  # it raises its own, pydantic's and Python's
                raise ForgeError(
                    f"{shown(suite.path)}, expectation {number} ({entry.get('type')}): "
                    f"{' '.join(str(error).split())}. Correct it, or remove it."
                ) from error
            tallies.append(_Tally(suite, entry, made))
    return tallies


def run_suites(suites: Sequence[Suite], shards: Sequence[Shard], *, released: bool) -> list[Check]:
    stored = shards[0].scan().collect_schema()
    columns = [*stored, *derivable(stored)]
    tallies, runnable = [], []
    for tally in prepare(suites):
        if not (absent := [name for name in tally.columns if name not in columns]):
            runnable.append(tally)
        elif tally.meta.get("optional"):
            continue
        else:
            tally.fail(f"there is no column {absent[0]}")
        tallies.append(tally)

    def read(chosen: Sequence[_Tally]) -> Iterator[tuple[pl.DataFrame, list[str]]]:
        needed = sorted({name for tally in chosen for name in tally.needs(columns)})
        for shard in shards:
            yield with_derived(shard.read(), needed), needed

    by_row = [tally for tally in runnable if tally.by_row]
    for rows, needed in read(by_row):
        _run(by_row, rows, needed)
    for tally in (tally for tally in runnable if not tally.by_row):
        if "_table_column" in tally.entry["type"]:
            _run([tally], stored.to_frame(), [*stored])
        elif tally.needs(columns):
            whole = pl.concat(rows.select(*{"id", *needed}) for rows, needed in read([tally]))
            _run([tally], whole, whole.columns)
        else:
            count = sum(shard.rows for shard in shards)
            _run([tally], pl.select(row=pl.int_range(count)), ["row"])
    return [tally.check(released) for tally in tallies]


def _run(tallies: Sequence[_Tally], rows: pl.DataFrame, columns: list[str]) -> None:
    # Results come back in another order, so each expectation carries its place.
    marked = [{**tally.entry, "id": None, "meta": {"at": at}} for at, tally in enumerate(tallies)]
    suite = _library().ExpectationSuite(name="rows", expectations=marked)
    form = {"result_format": "SUMMARY", "partial_unexpected_count": EXAMPLES}
    batch = _batches()({"dataframe": rows[columns].to_pandas()})
    for outcome in batch.validate(suite, result_format=form).results:
        tallies[outcome.expectation_config.meta["at"]].add(outcome, rows)


def _finding(outcome: Any) -> str:
    if missing := outcome.result.get("details", {}).get("mismatched", {}).get("missing"):
        return f"missing: {missing}"
    if outcome.result:
        return f"found: {outcome.result.get('observed_value')}"[: 2 * _SHOWN_CHARACTERS]
    errors = [each for each in outcome.exception_info.values() if hasattr(each, "get")]
    return f"it could not run: {(errors or [outcome.exception_info])[0].get('exception_message')}"


@cache
def _library() -> Any:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations

    return great_expectations


@cache
def _batches() -> Callable[[dict[str, Any]], Any]:
    """What makes a batch of a pandas frame, in a context that stores and reports nothing."""
    library = _library()
    settings = library.data_context.types.base
    config = settings.DataContextConfig(
        store_backend_defaults=settings.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=settings.ProgressBarsConfig(globally=False),
    )
    source = library.get_context(project_config=config, mode="ephemeral").data_sources
    asset = source.add_pandas("corpusforge").add_dataframe_asset("rows")
    return asset.add_batch_definition_whole_dataframe("rows").get_batch  # type: ignore[no-any-return]
