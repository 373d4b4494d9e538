"""Repartitioning: both sides' sentences, regrouped once so that paired documents lie together."""

from dataclasses import dataclass
from math import isqrt

import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.schemas import SENTENCES, SIDES
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.steps.align.candidates import Layout
from corpusforge.steps.align.pairing import DOCUMENT_KEY, Pairing

_BUNDLE_SENTENCES = 20_000
# Every sentence of a document is compared with every one of its partner.
_MOST_SENTENCES = 25_000
_COLUMNS = [name for name in SENTENCES.dtypes if name not in ("id", "paragraph", "categories")]


@dataclass(frozen=True)
class Bundle:
    """Some pairs of documents in one language: the unit of all later work."""

    number: int
    language: str
    sentences: int
    shards: list[Shard]

    def read(self) -> tuple[pl.DataFrame, Layout]:
        scan = pl.scan_parquet([shard.path for shard in self.shards], glob=False)
        rows = scan.filter(bundle=self.number).sort("pair", "is_simple", "position").collect()
        simple = pl.col("is_simple")
        sizes = rows.group_by("pair", maintain_order=True).agg(
            complex=(~simple).sum(), simple=simple.sum()
        )
        return rows, Layout(*(sizes[side].cast(pl.Int64).to_numpy() for side in SIDES))


def repartition(job: Job, pairing: Pairing) -> list[Bundle]:
    """Bundles follow the order of the complex documents, one language after another."""
    plan = _plan(pairing)
    bundles = plan.group_by("bundle", maintain_order=True).agg(
        pl.col("language").first(), pl.col("sentences").sum()
    )
    # A file per shard and bundle would be too many files, and a file per shard too much reading.
    per_file = isqrt(len(bundles)) + 1
    items = []
    for side in SIDES:
        shards = pairing.datasets[side].shards()
        wanted = pairing.documents[side][plan[side]].select(
            *DOCUMENT_KEY,
            "shard",
            plan["pair"],
            plan["bundle"],
            is_simple=side == "simple",
            file=plan["bundle"] // per_file,
        )
        items += [(shards[rows["shard"][0]], rows) for rows in wanted.partition_by("shard")]
    # Copying rows takes less time than starting workers does, unless there are many.
    stage = job.map("repartition", _scatter, items, local=len(items) < 20)
    return [
        Bundle(number, code, sentences, stage.shards(str(number // per_file)))
        for number, code, sentences in bundles.rows()
    ]


def _plan(pairing: Pairing) -> pl.DataFrame:
    pairs = pairing.pairs.sort("complex")
    complex_, simple = (pairing.documents[side][pairs[side]] for side in SIDES)
    comparisons = complex_["sentences"].cast(pl.Int64) * simple["sentences"]
    for row in (comparisons > _MOST_SENTENCES**2).arg_true():
        raise ForgeError(
            f"Document {complex_['doc_id'][row]!r} has {complex_['sentences'][row]:,} sentences "
            f"and its partner {simple['sentences'][row]:,}; the limit is {_MOST_SENTENCES:,} "
            "against as many. Cut both into chapters, or mine them with --pair-by none."
        )
    sentences = pl.col("sentences")
    place = (sentences.cum_sum() - sentences).over("language") // _BUNDLE_SENTENCES
    return (
        pairs.with_columns(
            language=pl.coalesce(complex_["language"].replace("und", None), simple["language"]),
            sentences=complex_["sentences"].cast(pl.Int64) + simple["sentences"],
        )
        .sort("language", maintain_order=True)
        .with_columns(place=place)
        .with_columns(bundle=pl.struct("language", "place").rle_id())
        .with_row_index("pair")
    )


def _scatter(item: tuple[Shard, pl.DataFrame]) -> Batch:
    shard, wanted = item
    rows = shard.read(_COLUMNS).join(wanted.drop("shard"), DOCUMENT_KEY, maintain_order="left")
    files = rows.partition_by("file", as_dict=True)
    return Batch(tables={str(number): part for (number,), part in files.items()})
