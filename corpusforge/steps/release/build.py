"""Putting a release together in a folder that nobody sees yet, and validating it there."""

import os
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.call import lineage_of
from corpusforge.dataset.commands import Job
from corpusforge.dataset.digests import checksums, digest
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST, Account, Manifest, Record
from corpusforge.dataset.progress import log
from corpusforge.dataset.shards import DATA, REJECTED
from corpusforge.quality.report import write_report
from corpusforge.quality.statistics import describe
from corpusforge.quality.validation import validate_dataset
from corpusforge.quality.validation.integrity import write_sealed

from .columns import choose_columns
from .history import RETIRED, SET_ASIDE, WITHDRAWALS
from .metadata.card import write_card
from .metadata.croissant import write_croissant
from .metadata.licences import combined_licence
from .metadata.lineage import estimated_precision, public
from .metadata.notes import notes_on
from .request import Request
from .selection import Selection, Unreleasable, nothing_left, select_rows
from .simplifications import input_name
from .tables import DEFAULT, Written, write_parquet, write_tables
from .versions import facts_of

# The libraries whose versions can change a release's rows or bytes.
_LIBRARIES = ("polars", "pyarrow", "numpy", "datasketch", "great-expectations")
_ON_RECORD = ("id", "complex_id", "split", "reason", "detail")


def build_release(
    job: Job, request: Request, inputs: list[Dataset], chained: list[Dataset]
) -> None:
    """Write a valid release to `job.target`, or raise.

    `inputs` are ready to be split. `chained` are the results of the steps that made them so, whose
    dropped rows count as the release's own.
    """
    folder = job.target
    folder.mkdir()
    dropped = sum((Counter(dataset.manifest.rejected) for dataset in chained), Counter[str]())
    if not any(dataset.rows for dataset in inputs):
        raise nothing_left(dict(dropped))
    schema, left_out = choose_columns(inputs, request.keep_columns)
    selection = select_rows(job, request, inputs, schema.names())
    written = write_tables(selection, schema, folder)
    _write_records(selection, chained, folder)

    upstream = [public(record) for record in lineage_of(inputs)]
    facts = _facts(request, written, upstream)
    notes = notes_on(request, facts, selection, chained, left_out)
    record = _record(job, inputs, selection, written, notes)
    for account in record.accounts:
        dropped.update(account.dropped)
    rejected = dict(sorted(dropped.items()))
    lineage = [*upstream, record]
    manifest = Manifest(
        "pairs", record.rows, rejected, job.call.fingerprint, lineage, {}, release=facts
    )

    draft = _seal(manifest, folder)
    verdict = validate_dataset(draft, request.suites, selection.nearness)
    if verdict.failures:
        raise Unreleasable(
            f"{request.name} {request.version} failed validation, so it was not released.\n"
            f"{verdict}\nCorrect these rows (or the --language that they were ingested with), or "
            "drop them with `forge filter`. To change a rule, give --suite an edited copy of "
            f"{request.suites[0].path}."
        )
    if verdict.warnings:
        log.warning(str(verdict))
    facts |= {"validation": verdict.passed, "statistics": describe(draft.scan())}
    write_card(draft, manifest, folder / "README.md")
    write_croissant(draft, facts, folder / "croissant.json")
    write_report(draft, folder / "report.html", facts["statistics"])
    _seal(manifest, folder)


def _seal(manifest: Manifest, folder: Path) -> Dataset:
    """List the folder's files as they are now, the data first and in the order of its splits."""
    found = checksums(folder)
    found.pop(MANIFEST, None)
    splits = (manifest.release or {})["splits"]
    data = [name for split in splits for name in found if name.startswith(f"{DATA}/{split}-")]
    write_sealed(replace(manifest, files={name: found[name] for name in [*data, *found]}), folder)
    return Dataset(folder)


def _write_records(selection: Selection, chained: list[Dataset], folder: Path) -> None:
    """The rows that left, without their text, and what later versions must know."""
    earlier = [dataset.scan(REJECTED) for dataset in chained if dataset.manifest.rejected]
    own = selection.rows.lazy().drop_nulls("reason").with_columns(split="came_with")
    left = pl.concat([*map(_without_quotes, earlier), own.select(_ON_RECORD)])
    write_parquet(left.collect(), folder / SET_ASIDE)
    for name, table in ((RETIRED, selection.retired), (WITHDRAWALS, selection.withdrawn)):
        if table.height:
            write_parquet(table, folder / name)


def _without_quotes(rejected: pl.LazyFrame) -> pl.LazyFrame:
    """Another step's `detail` may quote a row. The id of the pair kept in its place does not."""
    columns = rejected.collect_schema()
    kept = "duplicate_of" if "duplicate_of" in columns else pl.lit(None, pl.String)
    return rejected.with_columns(detail=kept).select(_ON_RECORD)


def _record(
    job: Job, inputs: list[Dataset], selection: Selection, written: Written, notes: list[str]
) -> Record:
    accounts = []
    for number, dataset in enumerate(inputs):
        reasons = selection.rows.filter(pl.col("input") == number)["reason"]
        dropped = dict(sorted(reasons.drop_nulls().value_counts().rows()))
        kept = reasons.null_count()
        accounts.append(Account(input_name(number, inputs), "pairs", dataset.rows, kept, dropped))
    splits = written.configs[DEFAULT]
    record = job.call.record("pairs", splits.total(), accounts, details={"splits": dict(splits)})
    sources = [dataset.manifest.fingerprint for dataset in inputs]
    return replace(public(record), inputs=sources, notes=notes)


def _facts(request: Request, written: Written, lineage: list[Record]) -> dict[str, Any]:
    licence = combined_licence({stated for _, stated in written.sources})
    forebears = [
        {key: version[key] for key in ("name", "version", "license")}
        for facts in map(facts_of, request.earlier)
        for version in [*facts["previous"], facts]
    ]
    sources = sorted(written.sources.items(), key=lambda entry: (-entry[1], str(entry[0])))
    return {
        "name": request.name,
        "version": request.version,
        "date": request.about.get("date") or _today(),
        "about": request.about,
        "license": licence.id,
        "license_name": licence.name,
        "not_redistributable": written.restricted,
        "sources": [{"source": s, "license": stated, "documents": n} for (s, stated), n in sources],
        "splits": dict(written.configs[DEFAULT]),
        "configs": {config: dict(splits) for config, splits in written.configs.items()},
        "row_digests": written.digests.by_split(),
        "content": digest(written.digests.by_split()),
        "previous": list({(v["name"], v["version"]): v for v in forebears}.values()),
        "estimated_precision": estimated_precision(lineage),
        "libraries": {name: installed_version(name) for name in _LIBRARIES},
    }


def _today() -> str:
    """SOURCE_DATE_EPOCH is the usual way to ask for a build that is the same on any day."""
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "")
    moment = datetime.fromtimestamp(int(fixed), UTC) if fixed.isdigit() else datetime.now(UTC)
    return moment.date().isoformat()
