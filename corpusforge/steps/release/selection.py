"""From the inputs to a decision on every row: its split, or why it leaves."""

from dataclasses import dataclass
from functools import partial

import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.digests import digest
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.progress import log
from corpusforge.dataset.schemas import PAIRS, SIDES
from corpusforge.dataset.shards import SHARD_ROWS, Batch, Shard, Stage
from corpusforge.quality.leaks import KEYS, TEXTS, Nearness, Ties, index_texts
from corpusforge.quality.validation.suites import markup_pattern

from .history import History, withdrawn_in
from .request import Request
from .roster import Roster
from .screening import NAMED, ROWS, WITHDRAWN, Screen
from .splits.assignment import assign_splits


class Unreleasable(ForgeError):
    """The same call would fail again, so none of its work is worth keeping."""


@dataclass(frozen=True)
class Selection:
    """`rows` has an entry for each row of `shards`, with its `input`, `id`, `split` and `reason`.

    `retired` and `withdrawn` are the records that later versions need.
    """

    shards: list[Shard]
    rows: pl.DataFrame
    splits: list[str]
    retired: pl.DataFrame
    withdrawn: pl.DataFrame
    nearness: Nearness


def select_rows(job: Job, request: Request, inputs: list[Dataset], columns: list[str]) -> Selection:
    releases = [dataset for dataset in request.inputs if dataset.manifest.release]
    inherited = withdrawn_in([*request.earlier, *releases])
    entries = pl.concat([request.withdrawals["key"], inherited])
    free_text = [c for c in columns if c not in PAIRS.dtypes or c.endswith(("title", *SIDES))]
    screen = Screen(markup_pattern(), entries, request.kept_out, free_text)
    numbered = [
        (n, shard) for n, dataset in enumerate(inputs) if dataset.rows for shard in dataset.shards()
    ]
    shards = [shard for _, shard in numbered]
    old = [shard for release in request.earlier for shard in release.shards()]
    # Withdrawals may appear between a killed run and the next, and no fingerprint covers those.
    known = [job.call.fingerprint, digest(inherited.to_list())]
    both = job.map("index", screen, shards + old, key=lambda shard: [shard.digest, known])
    index = Stage(both.parts[: len(shards)])
    history = History(request.earlier, Stage(both.parts[len(shards) :]))
    _check_withdrawals(request, both, inherited)

    tables = zip(numbered, index.shards(ROWS), strict=True)
    roster = Roster(pl.concat(rows.read().with_columns(input=n) for (n, _), rows in tables))
    languages = roster.rows["language"].drop_nulls().unique().sort().to_list()
    pieces = [
        request.kept_out[at : at + SHARD_ROWS] for at in range(0, len(request.kept_out), SHARD_ROWS)
    ]
    benchmark = job.map("keep out", partial(_index_benchmark, languages), pieces)
    job.close()  # nothing else is mapped, and idle workers would hold memory that is needed now
    held = history.held()
    texts = [shard.scan() for stage in (index, benchmark) for shard in stage.shards(TEXTS)]
    nearness = Nearness(texts + history.texts(), settled=held["key"])
    ties = Ties((shard.read() for shard in index.shards(KEYS)), nearness)

    withdrawn = entries
    if len(entries):
        withdrawn = roster.withdraw(
            ties, both.scan(WITHDRAWN).collect(), entries, both.shards(TEXTS)
        )
    if pieces:
        roster.keep_out(ties, benchmark.scan(KEYS).select("key").collect().to_series())
    if len(inputs) > 1:
        roster.drop_repeats()
    roster.drop_orphans()
    splits = assign_splits(roster, ties, held, request.shares, request.generated_in_test)
    roster.drop_orphans()
    if not roster.staying.any():
        raise nothing_left(dict(roster.rows["reason"].value_counts(sort=True).rows()))

    return Selection(
        shards,
        roster.rows.select(
            "input", "id", "complex_id", "language", "split", "came_with", "reason", "detail"
        ),
        splits,
        history.retired(held, ties.keys.filter(ties.nodes_of(roster.staying))),
        withdrawn.unique().sort().to_frame("key"),
        nearness,
    )


def nothing_left(reasons: dict[str, int]) -> ForgeError:
    why = (
        f"Every pair was set aside:\n{table(reasons.items())}" if reasons else "The input has none."
    )
    return Unreleasable(
        f"There are no pairs to release. {why}\n`forge inspect` on the input shows what it holds."
    )


def _index_benchmark(languages: list[str], sentences: pl.Series) -> Batch:
    return Batch(tables=index_texts(sentences, languages))


def _check_withdrawals(request: Request, index: Stage, inherited: pl.Series) -> None:
    """An entry that names nothing may be a typing error, which would leave its rows in."""
    if request.withdrawals.is_empty():
        return
    known = pl.concat([index.scan(NAMED).select("key").collect().to_series(), inherited])
    matched = pl.col("key").is_in(known.implode()).any()
    entries = request.withdrawals.group_by("entry", maintain_order=True).agg(matched=matched)
    if not (idle := entries.filter(~pl.col("matched"))["entry"].to_list()):
        return
    examples = ", ".join(map(repr, idle[:5]))
    if len(idle) == entries.height and all(each.manifest.release for each in request.inputs):
        raise Unreleasable(
            f"--withdraw names nothing in the release ({examples}). An entry is a row's id or "
            "complex_id, a document's id or title, a URL, or a domain."
        )
    log.warning(
        f"release: {len(idle):,} of {entries.height:,} entries of --withdraw name no row "
        f"({examples}). Later versions will keep them out all the same."
    )
