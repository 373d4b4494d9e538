"""Deciding which complex document goes with which simple one. Each goes with at most one."""

from pathlib import Path
from typing import Literal

import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.steps.align import names
from corpusforge.steps.align.content import OPENING_SENTENCES, Contents, outline
from corpusforge.text.languages import language
from corpusforge.text.titles import read_document_pairs

PairBy = Literal["auto", "title", "id", "content", "none"]

DOCUMENT_KEY = ["source", "doc_id"]

_PAIRS = pl.Schema({"complex": pl.UInt32, "simple": pl.UInt32})
_SAMPLE = 200


class Pairing:
    """Pairs documents one way after another, each way among those that are still free.

    `documents` has a table for each side, whose `document` is the row number and whose `shard` is
    the place of the input shard. `pairs` has two such numbers, and `paired_by`.
    """

    def __init__(self, job: Job, complex_: Dataset, simple: Dataset) -> None:
        self._job = job
        self.datasets = {"complex": complex_, "simple": simple}
        self.documents = {side: self._list(side) for side in SIDES}
        self.pairs = _PAIRS.to_frame().with_columns(paired_by=pl.lit(""))
        self.notes: list[str] = []
        self._namesakes: list[pl.DataFrame] = []

    def pair(self, pair_by: PairBy, listed: Path | None) -> None:
        if listed:
            self._by_list(listed)
        if pair_by in ("auto", "title"):
            self._by_title()
        if pair_by in ("auto", "id"):
            self._by_id(trusted=pair_by == "id")
        self._settle_namesakes()
        most = min(map(len, self.documents.values()))
        if pair_by == "content" or (pair_by == "auto" and 2 * len(self.pairs) < most):
            self._add(self._contents("content", *map(self.free, SIDES)).pairs(), "content")

    def free(self, side: str) -> pl.DataFrame:
        return self.documents[side].filter(~pl.col("document").is_in(self.pairs[side].implode()))

    def _list(self, side: str) -> pl.DataFrame:
        stage = self._job.map(
            f"list {side} documents", _documents, self.datasets[side].shards(), local=True
        )
        tables = [shard.read().with_columns(shard=n) for n, shard in enumerate(stage.shards())]
        return pl.concat(tables).with_row_index("document")

    def _by_list(self, path: Path) -> None:
        table = read_document_pairs(path).with_row_index("line")
        sides = [self._look_up(side, table) for side in SIDES]
        found = sides[0].join(sides[1], "line", maintain_order="left")
        for side in SIDES:
            found = found.unique(side, keep="first", maintain_order=True)
        self._add(found, "list")
        if missed := len(table) - len(found):
            row = table.join(found, "line", "anti", maintain_order="left").row(0, named=True)
            self.notes.append(
                f"{missed:,} rows of {path.name} name a document that is absent or already paired, "
                f"such as {row['complex']!r} with {row['simple']!r}."
            )

    def _look_up(self, side: str, table: pl.DataFrame) -> pl.DataFrame:
        """The document that each row of a list names, by title, id or redirect."""
        documents = self.documents[side]
        code = documents["language"].mode().min() or "und"
        given = table.select(document="line", title=side, language=pl.lit(code))
        exact, folded = names.exact(given, "title"), names.folded(given)
        ways = [
            (exact, names.exact(documents, "title")),
            (exact, names.exact(documents, "doc_id")),
            (folded, names.folded(documents)),
            (folded, self._aliases(side, documents)),
            (
                folded,
                names.folded(
                    documents.with_columns(pl.col("doc_id").str.replace(r"^.*/", "")), "doc_id"
                ),
            ),
        ]
        found = [
            wanted.rename({"document": "line"}).join(keys, "key").sort("document")
            for wanted, keys in ways
        ]
        first = pl.concat(found).unique("line", keep="first").sort("line")
        return first.select("line", pl.col("document").alias(side))

    def _aliases(self, side: str, documents: pl.DataFrame) -> pl.DataFrame:
        return names.redirected(documents, self.datasets[side].scan("redirects"))

    def _by_title(self) -> None:
        sides = [self.free(side) for side in SIDES]
        exact, titles = [names.exact(one, "title") for one in sides], list(map(names.folded, sides))
        for ones, others in (exact, titles):
            self._add(self._match(ones, others, "title"), "title")
        aliases = [self._aliases(side, self.free(side)) for side in SIDES]
        for ones, others in ((aliases[0], titles[1]), (titles[0], aliases[1])):
            self._add(self._match(ones, others, "redirect"), "redirect")

    def _by_id(self, *, trusted: bool) -> None:
        """Two wikis give one id to different pages, so by default the texts must agree too."""
        complex_, simple = (self.documents[side] for side in SIDES)
        tried: list[pl.DataFrame] = []
        ids = (names.exact(complex_, "doc_id"), names.exact(simple, "doc_id"))
        for way, keys in (("id", [ids]), ("file_name", names.file_names(complex_, simple))):
            for ones, others in keys:
                if len(self.pairs) == min(len(complex_), len(simple)):
                    return
                found = self._match(ones, others, way)
                if found.is_empty() or any(map(found.equals, tried)):
                    continue
                tried.append(found)
                if trusted or self._agree(f"check names {len(tried)}", found):
                    self._add(found, way)
                if way == "id" and all(
                    side["doc_id"].str.contains(r"^\d+$").all() for side in (complex_, simple)
                ):
                    return

    def _match(self, ones: pl.DataFrame, others: pl.DataFrame, way: str) -> pl.DataFrame:
        """Free documents that alone have a key. Those that share one are set aside as namesakes."""
        several = any(side["language"].n_unique() > 1 for side in self.documents.values())
        keyed = []
        for side, keys in zip(SIDES, (ones, others), strict=True):
            free = keys.join(self.free(side).select("document", "language"), "document")
            # "Berlin" is a title in many languages.
            code = pl.col("language").str.replace("-.*", "") if several else pl.lit("")
            named = free.filter(pl.col("key") != "")
            keyed.append(
                named.select(
                    pl.col("document").alias(side), key=code + ":" + pl.col("key")
                ).unique()
            )
        shared = (
            keyed[0]
            .group_by("key")
            .agg("complex")
            .join(keyed[1].group_by("key").agg("simple"), "key")
        )
        alone = (pl.col("complex").list.len() == 1) & (pl.col("simple").list.len() == 1)
        self._namesakes.append(shared.filter(~alone).with_columns(paired_by=pl.lit(way)))
        found = shared.filter(alone).select(pl.col(*SIDES).list.first()).unique().sort(SIDES)
        return found.filter(pl.col("complex").is_unique(), pl.col("simple").is_unique())

    def _agree(self, name: str, found: pl.DataFrame) -> bool:
        """Whether most of a sample of these pairs are also each other's closest by content."""
        sample = found.gather_every(-(-len(found) // _SAMPLE))
        sides = [self.documents[side][sample[side]] for side in SIDES]
        closest = self._contents(name, *sides).closest().filter(pl.col("cosine") >= 0.1)
        agreeing = closest.join(sample, list(SIDES)).filter(~pl.col("alike_only"))
        return 2 * len(agreeing) >= len(sample)

    def _settle_namesakes(self) -> None:
        """Where several documents have one name, the closest in content are paired."""
        if not self._namesakes:
            return
        groups = pl.concat(self._namesakes).with_row_index("group")
        members = [
            groups.select("group", "paired_by", side)
            .explode(side)
            .join(self.free(side), left_on=side, right_on="document", how="semi")
            for side in SIDES
        ]
        if any(each.is_empty() for each in members):
            return
        sides = [
            self.documents[side][each[side].unique().sort()]
            for side, each in zip(SIDES, members, strict=True)
        ]
        closest = self._contents("namesakes", *sides).closest()
        closest = closest.filter(pl.col("cosine") >= 0.1, ~pl.col("alike_only"))
        found = closest.join(members[0], "complex").join(members[1], ["simple", "group"], "semi")
        found = found.sort("group").unique("complex", keep="first", maintain_order=True)
        self.pairs = pl.concat([self.pairs, found.select(self.pairs.columns)])

    def _contents(self, name: str, complex_: pl.DataFrame, simple: pl.DataFrame) -> Contents:
        outlines = []
        for side, documents in zip(SIDES, (complex_, simple), strict=True):
            shards = self.datasets[side].shards()
            wanted = documents.select("document", "shard", *DOCUMENT_KEY).sort("document")
            items = [(shards[rows["shard"][0]], rows) for rows in wanted.partition_by("shard")]
            stage = self._job.map(
                f"{name}: {side}",
                _outlines,
                items or [(shards[0], wanted)],
                local=len(wanted) <= _SAMPLE,
            )
            outlines.append(stage.scan().collect())
        return Contents.of(*outlines)

    def _add(self, found: pl.DataFrame, way: str) -> None:
        self.pairs = pl.concat([self.pairs, found.select(*SIDES, paired_by=pl.lit(way))])


def _documents(shard: Shard) -> Batch:
    documents = shard.scan().group_by(DOCUMENT_KEY, maintain_order=True)
    return Batch(documents.agg(pl.col("title", "language").first(), sentences=pl.len()).collect())


def _outlines(item: tuple[Shard, pl.DataFrame]) -> Batch:
    shard, wanted = item
    sentences = (
        shard.read([*DOCUMENT_KEY, "title", "language", "position", "text"])
        .join(wanted, DOCUMENT_KEY)
        .sort("document", "position")
        .filter(pl.int_range(pl.len()).over("document") < OPENING_SENTENCES)
        .with_columns(pl.col("language").first().over("document"))
    )
    parts = sentences.partition_by("language") or [sentences]
    outlines = [outline(part, language(part["language"].min() or "und")) for part in parts]
    return Batch(pl.concat(outlines))
