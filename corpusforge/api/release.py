"""`forge release`: classify and dedupe what needs it, then build the version and move it in."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from corpusforge.dataset.call import Call
from corpusforge.dataset.commands import Job, Scheduler, Workers, command
from corpusforge.dataset.digests import describe_path
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST, Manifest
from corpusforge.dataset.options import Option
from corpusforge.dataset.progress import log
from corpusforge.dataset.staging import staged
from corpusforge.quality.validation import SuiteFiles
from corpusforge.quality.validation.integrity import check_files
from corpusforge.steps.classify import classify
from corpusforge.steps.dedupe import dedupe
from corpusforge.steps.release import build_release
from corpusforge.steps.release.request import Request
from corpusforge.steps.release.selection import Unreleasable
from corpusforge.steps.release.simplifications import (
    keep_simplifications,
    needs_dedupe,
    needs_labels,
)
from corpusforge.steps.release.splits.shares import check_shares
from corpusforge.steps.release.versions import check_name, label_of, precedence


def _by_digest(paths: list[Path]) -> object:
    """A withdrawal's file may well be named after the person who asked for it."""
    return [{"sha256": describe_path(path)["sha256"]} for path in paths]


def _by_version(paths: list[Path]) -> object:
    """A folder of versions grows, so it names none; the manifest lists those used."""
    return [label_of(Dataset(path)) for path in paths if (path / MANIFEST).is_file()]


@command
def release(
    call: Call,
    datasets: Annotated[
        list[Dataset] | None, Option("Pairs. With none, the last version is the input.")
    ] = None,
    *,
    name: Annotated[str, Option("The corpus's name.", check=check_name)],
    version: Annotated[str, Option("A semantic version, such as 1.0.0.", check=precedence)],
    output: Annotated[
        Path, Option("The folder in which NAME/VERSION is made.", short="-o", written=True)
    ] = Path("releases"),
    splits: Annotated[
        dict[str, float] | None,
        Option(
            "Each split's share. Without it, rows that came with a split keep theirs and the rest "
            "get train=0.8,validation=0.1,test=0.1.",
            metavar="NAME=SHARE,...",
            check=check_shares,
        ),
    ] = None,
    previous: Annotated[
        list[Path] | None,
        Option(
            "An earlier version, or a folder of them, that is not under --output.",
            metavar="DIR",
            identify=_by_version,
        ),
    ] = None,
    keep_out: Annotated[
        list[Path] | None,
        Option("A benchmark's sentences: pairs that match one are left out.", metavar="FILE"),
    ] = None,
    withdraw: Annotated[
        list[Path] | None,
        Option(
            "Ids, documents, URLs or domains to leave out of this and all later versions.",
            metavar="FILE",
            identify=_by_digest,
        ),
    ] = None,
    card: Annotated[
        Path | None, Option("Authors, description and citation for the card.", metavar="FILE")
    ] = None,
    generated_in_test: Annotated[bool, Option("Let generated pairs into test splits.")] = False,
    keep_columns: Annotated[
        list[str] | None,
        Option(
            "Further text columns to release; they may hold names.", metavar="NAME,...", commas=True
        ),
    ] = None,
    suite: SuiteFiles = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> Dataset:
    """Make a version of a corpus: split without leaks, documented, validated, and never changed.

    Aligned and mined pairs are classified and deduplicated first, unless they have been, and only
    simplifications are kept. What people wrote, imported or accepted in review is not judged.
    """
    home, folder = output / name, output / name / version
    if _is_finished(call, folder):
        log.info(f"release: {shown(folder)} is up to date")
        return Dataset(folder)
    _refuse_nesting(folder)
    # The lock is on the corpus: two versions made at once would not see each other's splits.
    with staged(home.resolve()) as staging:
        if _is_finished(call, folder):
            return Dataset(folder)
        request = Request.of(call, home)
        with Job(call, staging, {}) as job:
            with _without_summaries():
                inputs, chained = _prepare(request.inputs, job)
            try:
                build_release(job, request, inputs, chained)
            except Unreleasable:
                shutil.rmtree(staging.work)
                raise
        summaries = [str(replace(each.manifest.lineage[-1], details={})) for each in chained]
        home.mkdir(exist_ok=True)
        staging.target.rename(folder)
    made = Dataset(folder)
    log.info("\n".join([*summaries, made.summary, f"  written to {made}"]))
    log.info(f'Load it with: datasets.load_dataset("{made}")')
    return made


def _prepare(datasets: list[Dataset], job: Job) -> tuple[list[Dataset], list[Dataset]]:
    """The datasets to split, and the result of each step that was run to get them."""
    shared = {key: job.call.arguments[key] for key in ("workers", "scheduler")}
    shared["overwrite"] = True
    for earlier in job.scratch.glob(f"[!.]*/{MANIFEST}"):
        try:
            Manifest.read(earlier.parent)
        except ForgeError:  # left by a run that failed, and corrupt since
            shutil.rmtree(earlier.parent)
    ready, to_dedupe, chained = [], [], []
    for number, dataset in enumerate(datasets):
        if needs_labels(dataset):
            dataset = classify(dataset, output=job.scratch / f"classified-{number}", **shared)
            chained.append(dataset)
        if needs_dedupe(dataset):
            to_dedupe.append(dataset)
        else:
            ready.append(dataset)
    if to_dedupe:
        kept = keep_simplifications(to_dedupe, output=job.scratch / "kept", **shared)
        distinct = dedupe(kept, spare_people=True, output=job.scratch / "distinct", **shared)
        ready.append(distinct)
        chained += [kept, distinct]
    return ready, chained


def _is_finished(call: Call, folder: Path) -> bool:
    """True if this very call made `folder`. Anything else that is there is refused."""
    if not folder.exists():
        return False
    found = Dataset(folder)
    if (folder / MANIFEST).is_file() and found.manifest.fingerprint == call.fingerprint:
        if (files := check_files(found)).passed:
            return True
        raise ForgeError(
            f"{found} exists, but {files.examples[0]}. A version is never overwritten: restore "
            "it, or move it away to make it again."
        )
    raise ForgeError(
        f"{found} already exists, and a version is never overwritten. Give a new --version."
    )


def _refuse_nesting(folder: Path) -> None:
    for parent in folder.resolve().parents:
        if (parent / MANIFEST).is_file() and (parent / "data").is_dir():
            raise ForgeError(
                f"{shown(folder)} would lie inside the dataset {shown(parent)}. "
                "Choose another output."
            )


@contextmanager
def _without_summaries() -> Iterator[None]:
    """The chained steps would each name a folder that is gone by the end."""

    def is_shown(record: logging.LogRecord) -> bool:
        return record.levelno > logging.INFO or ".partial" not in record.getMessage()

    log.addFilter(is_shown)
    try:
        yield
    finally:
        log.removeFilter(is_shown)
