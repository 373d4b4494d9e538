"""`forge expand`: further references, made by applying a lexicon to each item's first one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, get_args

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.ids import hash_columns
from corpusforge.dataset.options import Option
from corpusforge.dataset.schemas import PAIRS
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.metrics.items import in_test_split
from corpusforge.text.languages import Language, by_language
from corpusforge.text.lexicon import Change, Kind, Lexicon, apply_changes

_KINDS: tuple[Kind, ...] = get_args(Kind)
_GENERATED = pl.col("origin") == "generated"


@step
def expand(
    job: Job,
    dataset: Annotated[Dataset, Option("Pairs or a release.")],
    *,
    lexicon: Annotated[Path, Option("A table of `complex` and `simple` phrases.", metavar="FILE")],
    variants: Annotated[int, Option("The most references to add to an item.", min=1, max=50)] = 3,
    generated_in_test: Annotated[
        bool, Option("Let generated references into the test split.")
    ] = False,
) -> Outcome:
    """Add references, marked `generated`, by applying a lexicon to each item's first one."""
    dataset.require("pairs")
    expander = _Expander(Lexicon.read(lexicon), variants, generated_in_test)
    stage = job.map("expand", expander, _with_siblings(dataset.shards()))
    items = dict(stage.counts)
    added = items.pop("added")
    notes = (
        ["Items of the test split got none. See --generated-in-test."] if items["in_test"] else []
    )
    return Outcome("pairs", [stage], added=added, details={"items": items}, notes=notes)


def _with_siblings(shards: list[Shard]) -> Iterator[tuple[Shard, pl.DataFrame]]:
    """Each shard, with its items' rows in other shards and whether those come `earlier`."""
    rows = pl.concat(
        shard.scan().select("complex_id", "simple", "origin", shard=number)
        for number, shard in enumerate(shards)
    )
    spread = rows.group_by("complex_id").agg(pl.col("shard").unique())
    spread_out = spread.filter(pl.col("shard").list.len() > 1).collect()
    shared = rows.join(spread_out.lazy(), on="complex_id", how="semi").collect()
    for number, shard in enumerate(shards):
        here = spread_out.filter(pl.col("shard").list.contains(number))
        others = shared.filter(pl.col("shard") != number).join(here, on="complex_id", how="semi")
        yield shard, others.with_columns(earlier=pl.col("shard") < number)


@dataclass(frozen=True)
class _Expander:
    lexicon: Lexicon
    variants: int
    in_test: bool

    def __call__(self, work: tuple[Shard, pl.DataFrame]) -> Batch:
        shard, siblings = work
        rows = shard.read()
        references = pl.concat([frame.select("complex_id", "simple") for frame in (rows, siblings)])
        first = (
            rows.filter(~_GENERATED)
            .unique("complex_id", keep="first", maintain_order=True)
            .join(siblings.filter("earlier", ~_GENERATED), on="complex_id", how="anti")
            .select(list(PAIRS.dtypes))
        )
        allowed = first if self.in_test else first.filter(~in_test_split())
        known = references.group_by("complex_id").agg(known="simple")
        allowed = allowed.join(known, on="complex_id", how="left", maintain_order="left")
        made = by_language(allowed, self._vary).drop("known").explode("simple").drop_nulls("simple")
        made = made.with_columns(
            id=hash_columns(made, "id", "simple"),
            generated_from="id",
            origin=pl.lit("generated"),
            score=None,
            **({"for_testing": pl.lit(True)} if self.in_test else {}),
        )
        expanded = made["complex_id"].n_unique()
        counts = {
            "added": len(made),
            "expanded": expanded,
            "nothing_to_change": len(allowed) - expanded,
            "in_test": len(first) - len(allowed),
        }
        return Batch(pl.concat([rows, made], how="diagonal_relaxed"), counts=counts)

    def _vary(self, items: pl.DataFrame, language: Language) -> pl.DataFrame:
        changes = self.lexicon.changes(items["simple"], language)
        rows = items.select("complex", "simple", "known").iter_rows()
        varied = [
            list(islice(_new_texts(simple, places, {source, *known}, language), self.variants))
            for (source, simple, known), places in zip(rows, changes, strict=True)
        ]
        return items.with_columns(simple=pl.Series(varied, dtype=pl.List(pl.String)))


def _new_texts(
    text: str, places: list[list[Change]], known: set[str], language: Language
) -> Iterator[str]:
    for changes in _selections(places):
        if (new := apply_changes(text, changes, language)) not in known:
            known.add(new)
            yield new


def _selections(places: list[list[Change]]) -> Iterator[list[Change]]:
    """Each kind of change alone, then all together, then lesser options, then single changes."""
    for kind in _KINDS:
        of_kind = ([change for change in options if change.kind == kind] for options in places)
        yield [options[0] for options in of_kind if options]
    for rank in range(max(map(len, places), default=0)):
        yield [options[min(rank, len(options) - 1)] for options in places]
    yield from ([change] for options in places for change in options)
