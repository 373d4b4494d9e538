"""The options of `forge select`, and its stages: measure every sentence, choose, then divide."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Literal

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.steps.select.candidates import Candidates, keys_in
from corpusforge.steps.select.choice import choose, complexity, with_reasons
from corpusforge.steps.select.translations import translations
from corpusforge.text.frequency import Reference, count_words
from corpusforge.text.measures import NEED_FREQUENCIES, Band

Criterion = Literal["length", "clauses", "rare_words", "lexical_density"]

_MEASURES = {
    "length": "length",
    "clauses": "clauses",
    "rare_words": "word_rank",
    "lexical_density": "lexical_density",
}
_RARE = "5-50"
_GROUPS_SHOWN = 30


def _require_sense(given: Mapping[str, Any]) -> None:
    for option, needs in (
        ("translating", "parallel"),
        ("parallel", "translating"),
        ("groups", "balance"),
    ):
        if given[option] and not given[needs]:
            raise ForgeError(f"--{option} needs --{needs} as well.")
    if not (given["count"] or given["translating"]):
        raise ForgeError("Say how many sentences to choose with --count, such as --count 1000.")
    if given["sample"] and given["by"]:
        raise ForgeError("--by ranks sentences and --sample draws them at random. Give only one.")


@step
def select(
    job: Job,
    dataset: Annotated[Dataset, Option("Sentences to choose from.")],
    *,
    count: Annotated[
        int | None, Option("How many to choose.", short="-n", min=1, agrees=_require_sense)
    ] = None,
    by: Annotated[
        list[Criterion] | None, Option("What makes a sentence complex; by default, all four.")
    ] = None,
    sample: Annotated[bool, Option("Draw at random instead of ranking.")] = False,
    seed: Annotated[int, Option("Decides the draw, and ties in a ranking.")] = 0,
    balance: Annotated[
        str | None, Option("Take equally many for each value of this column.", metavar="COLUMN")
    ] = None,
    groups: Annotated[
        list[str] | None, Option("Balance over these values alone.", commas=True)
    ] = None,
    rare_share: Annotated[
        float | None, Option("The share of sentences that have a rare word.", min=0, max=1)
    ] = None,
    rare_words: Annotated[
        str | None,
        Option(
            f"Times a rare word is seen; {_RARE} by default.", metavar="MIN-MAX", check=Band.parse
        ),
    ] = None,
    frequencies: Reference = None,
    exclude: Annotated[
        list[Dataset] | None, Option("Leave out the sentences of an earlier round.")
    ] = None,
    translating: Annotated[
        Dataset | None, Option("Choose the translations of this earlier selection.")
    ] = None,
    parallel: Annotated[
        Path | None, Option("For --translating: a table with a column for each language.")
    ] = None,
) -> Outcome:
    """Choose sentences for people to simplify: the most complex, a sample, or translations."""
    dataset.require("sentences")
    columns = dataset.scan().collect_schema().names()
    if balance and balance not in columns:
        raise unknown(f"column of {dataset}", balance, columns)
    ranking = [] if sample or not count else [_MEASURES[name] for name in by or _MEASURES]
    measures = [*ranking, "rare_words"] if rare_share is not None else ranking
    counted = NEED_FREQUENCIES.intersection(measures)
    table, tokens = count_words(job, dataset, frequencies) if counted else (None, [])
    shards = dataset.shards()
    describe = Candidates(measures, Band.parse(rare_words or _RARE), table, seed, balance, groups)
    candidates = job.map("measure", describe, list(zip_longest(shards, tokens))).scan().collect()
    candidates = with_reasons(candidates.with_row_index("row"), keys_in(exclude or []))

    notes = []
    if rare_words and rare_share is None:
        notes.append("--rare-words was not used. Add --rare-share 1 to require a rare word.")
    pool = candidates.filter(pl.col("reason").is_null())
    if translating and parallel:
        wanted, lacking = translations(parallel, translating, dataset, candidates["key"])
        pool = pool.filter(pl.col("key").is_in(wanted.implode()))
        notes += [f"Selected sentences with no translation here: {lacking:,}."] if lacking else []
    if ranking:
        pool = pool.with_columns(complexity=complexity(ranking))
        pool = pool.sort("complexity", "lot", descending=[True, False])
    chosen = choose(pool if ranking else pool.sort("lot"), count or pool.height, rare_share)
    if count and chosen.height < count:
        held = " at that share of rare words" if rare_share is not None else ""
        notes.append(f"Only {chosen.height:,} of the {count:,} asked for could be chosen{held}.")

    sizes = dict.fromkeys(groups or [], 0) | dict(chosen["group"].value_counts().rows())
    details = {}
    if balance and list(sizes) == [""]:
        notes.append(f"No sentence has a value for {balance}, so there was nothing to balance.")
    elif balance and len(sizes) <= _GROUPS_SHOWN:
        details["chosen_by_group"] = {name or "(none)": sizes[name] for name in sorted(sizes)}
    fates = _by_shard(_fates(candidates, pool, chosen), shards)
    stage = job.map("select", _divide, fates, total=len(shards))
    return Outcome("sentences", [stage], details=details, notes=notes)


def _fates(candidates: pl.DataFrame, pool: pl.DataFrame, chosen: pl.DataFrame) -> pl.DataFrame:
    """For every row in order: its `reason` if rejected, and `complexity` if it was ranked."""
    picked = pl.col("row").is_in(chosen["row"].implode())
    reason = pl.col("reason").fill_null(pl.when(~picked).then(pl.lit("not_selected")))
    fates = candidates.select("row", reason=reason, detail=pl.lit(None, pl.String))
    if "complexity" in pool:
        fates = fates.join(pool["row", "complexity"], on="row", how="left", maintain_order="left")
        fates = fates.with_columns(detail=pl.format("complexity {}", pl.col("complexity").round(3)))
    return fates.drop("row")


def _by_shard(fates: pl.DataFrame, shards: Sequence[Shard]) -> Iterator[tuple[Shard, pl.DataFrame]]:
    start = 0
    for shard in shards:
        yield shard, fates.slice(start, shard.rows)
        start += shard.rows


def _divide(item: tuple[Shard, pl.DataFrame]) -> Batch:
    shard, fates = item
    return Batch.divide(shard.read().with_columns(fates))
