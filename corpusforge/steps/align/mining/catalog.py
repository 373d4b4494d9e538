"""A mining run's ledger: every input sentence by number, where it lies and what became of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.ids import hash_columns
from corpusforge.dataset.manifest import Account
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.similarity.overlap import Indices
from corpusforge.text.keys import sentence_key
from corpusforge.text.languages import Language, by_language, language

# A sentence that meets several of these fates is counted under the last.
FATES = (
    "no_link",
    "no_words",
    "duplicate",
    "language_not_on_other_side",
    "low_score",
    "partner_taken",
    "same_template",
    "copy",
    "damaged",
    "kept",
)


@dataclass(frozen=True)
class Piece:
    """Some rows of one shard of the input."""

    shard: Shard
    places: Indices

    def read(self, columns: Sequence[str] | None = None) -> pl.DataFrame:
        return self.shard.read(columns)[self.places]


@dataclass(frozen=True)
class Group:
    """The distinct sentences of one language. Its rows, as a `Corpus` has them, index `numbers`."""

    language: Language
    numbers: Indices
    split: int


class Catalog:
    """Sentences are numbered through the first input and on through the second."""

    def __init__(self, job: Job, inputs: Sequence[Dataset]) -> None:
        self._inputs = inputs
        self._shards = [shard for dataset in inputs for shard in dataset.shards()]
        survey = job.map("survey", _survey, self._shards)
        self._starts = np.cumsum([0, *(part.rows["data"] for part in survey.parts)])
        self._fates = np.zeros(self._starts[-1], np.uint8)
        table = survey.scan().with_row_index("number").collect()
        self.groups = self._grouped(table.with_columns(side=pl.col("number") >= inputs[0].rows))

    def _grouped(self, table: pl.DataFrame) -> list[Group]:
        self.record(table.filter(~pl.col("worded"))["number"].to_numpy(), "no_words")
        table = table.filter("worded")
        # Text of no stated language goes with the commonest stated one.
        stated = table["language"].filter(table["language"] != "und").mode().sort()
        code = pl.col("language").replace("und", stated[0] if len(stated) else "und")
        table = table.with_columns(language=code, primary=code.str.extract("^([^-]*)"))
        groups = []
        for _, rows in sorted(table.partition_by("primary", as_dict=True).items()):
            # Of a repeated sentence, the printing that is most fit for a release stands for all.
            rows = rows.sort("flaws", maintain_order=True)
            first = rows.select(pl.struct("side", "key").is_first_distinct()).to_series()
            self.record(rows["number"].filter(~first).to_numpy(), "duplicate")
            numbers = np.sort(rows["number"].filter(first).to_numpy().astype(np.int64))
            split = int((numbers < self._inputs[0].rows).sum()) if len(self._inputs) > 1 else 0
            if len(self._inputs) > 1 and split in (0, len(numbers)):
                self.record(numbers, "language_not_on_other_side")
            else:
                groups.append(Group(language(rows["language"].mode().sort()[0]), numbers, split))
        return groups

    def pieces(self, numbers: Indices) -> list[Piece]:
        """Where sentences lie, given their numbers in rising order."""
        parts = np.split(numbers, np.searchsorted(numbers, self._starts[1:-1]))
        return [
            Piece(shard, part - start)
            for shard, start, part in zip(self._shards, self._starts, parts, strict=False)
            if len(part)
        ]

    def texts(self, numbers: Indices) -> pl.Series:
        """The texts of a few sentences, in the order asked for."""
        rising, order = np.unique(numbers, return_inverse=True)
        found = [piece.read(["text"])["text"] for piece in self.pieces(rising)]
        return pl.concat([pl.Series("text", dtype=pl.String), *found]).gather(order)

    def record(self, numbers: Indices, fate: str) -> None:
        self._fates[numbers] = np.maximum(self._fates[numbers], FATES.index(fate))

    def accounts(self) -> list[Account]:
        names = SIDES if len(self._inputs) > 1 else ("input",)
        accounts = []
        for name, fates in zip(names, np.split(self._fates, [self._inputs[0].rows]), strict=False):
            counts = dict(
                zip(FATES, np.bincount(fates, minlength=len(FATES)).tolist(), strict=True)
            )
            kept = counts.pop("kept")
            dropped = {fate: count for fate, count in counts.items() if count}
            accounts.append(Account(name, "sentences", len(fates), kept, dropped))
        return accounts


def _survey(shard: Shard) -> Batch:
    def keyed(rows: pl.DataFrame, language: Language) -> pl.DataFrame:
        return rows.with_columns(key=hash_columns(rows, sentence_key(pl.col("text"), language)))

    sentences = shard.read(["text", "language", "damaged", "redistributable"])
    return Batch(
        by_language(sentences, keyed).select(
            "language",
            key=pl.col("key").str.head(15).str.to_integer(base=16),
            worded=pl.col("text").str.contains(r"\p{L}"),
            flaws=pl.col("damaged").cast(pl.UInt8) * 2 + ~pl.col("redistributable"),
        )
    )
