"""Deciding which complex document goes with which simple one. Each goes with at most one."""

from itertools import chain, repeat
from pathlib import Path
from typing import Literal

import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.progress import log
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
# Titles that only count are tried on this many pairs, if there are enough to tell.
_FEWEST_SERIALS, _MOST_SERIALS = 5, 25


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
        if pair_by == "title" or (pair_by == "auto" and not self._titles_mislead()):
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
        sides = [
            names.look_up(table[side], documents, self._aliases(side, documents))
            for side, documents in self.documents.items()
        ]
        found = sides[0].join(sides[1], "line", maintain_order="left")
        for side in SIDES:
            found = found.unique(side, keep="first", maintain_order=True)
        self._add(found, "list")
        if missed := len(table) - len(found):
            row = table.join(found, "line", "anti", maintain_order="left").row(0, named=True)
            note = (
                f"{missed:,} of the {len(table):,} rows of {path.name} name a document that is "
                "absent or already paired."
            )
            self.notes.append(note)  # notes reach releases, so the titles go to the log alone
            log.warning(f"{note} The first is {row['complex']!r} with {row['simple']!r}.")

    def _aliases(self, side: str, documents: pl.DataFrame) -> pl.DataFrame:
        return names.redirected(documents, self.datasets[side].scan("redirects"))

    def _titles_mislead(self) -> bool:
        """Whether titles only count (`001`, `Story 2`), and count each side in its own order."""
        sides = [self.free(side) for side in SIDES]
        frames = pl.concat(one["title"] for one in sides).str.replace_all(r"\d+", "")
        if frames.drop_nulls().str.to_lowercase().n_unique() != 1:
            return False
        keys = [names.folded(one).unique("key", keep="none", maintain_order=True) for one in sides]
        found = keys[0].join(keys[1], "key", maintain_order="left").drop("key")
        if len(found) < _FEWEST_SERIALS:
            return False
        sample = _sample(found, _MOST_SERIALS).rename(dict(zip(found.columns, SIDES, strict=True)))
        misleading = self._contents("check titles", *self._of(sample)).unrelated(sample)
        if misleading:
            self.notes.append(
                "Titles were not used: they are serial numbers, and equal ones head unrelated "
                "texts. --pair-by title uses them even so."
            )
        return misleading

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
        ways = [("id", (names.exact(complex_, "doc_id"), names.exact(simple, "doc_id")))]
        numbered = all(side["doc_id"].str.contains(r"^\d+$").all() for side in (complex_, simple))
        files = () if numbered else names.file_names(complex_, simple)
        for way, keys in chain(ways, zip(repeat("file_name"), files)):
            if len(self.pairs) == min(len(complex_), len(simple)):
                return
            found = self._match(*keys, way)
            if len(found) and not any(map(found.equals, tried)):
                tried.append(found)
                if trusted or self._agree(f"check names {len(tried)}", found, way):
                    self._add(found, way)

    def _match(self, ones: pl.DataFrame, others: pl.DataFrame, way: str) -> pl.DataFrame:
        """Free documents that a key joins to one other. Any with several are kept as namesakes."""
        shared = self._holders("complex", ones).join(self._holders("simple", others), "key")
        alone = (pl.col("complex").list.len() == 1) & (pl.col("simple").list.len() == 1)
        found = shared.filter(alone).select(pl.col(*SIDES).list.first()).unique().sort(SIDES)
        # Two titles may redirect to one page.
        sole = pl.col("complex").is_unique() & pl.col("simple").is_unique()
        rivals = found.filter(~sole).select(pl.concat_list(side) for side in SIDES)
        namesakes = pl.concat([shared.filter(~alone).drop("key"), rivals])
        self._namesakes.append(namesakes.with_columns(paired_by=pl.lit(way)))
        return found.filter(sole)

    def _holders(self, side: str, keys: pl.DataFrame) -> pl.DataFrame:
        """The free documents under each key. Languages stay apart: many have a "Berlin"."""
        several = any(each["language"].n_unique() > 1 for each in self.documents.values())
        code = pl.col("language").str.replace("-.*", "") if several else pl.lit("")
        free = self.free(side).select("document", "language")
        named = keys.filter(pl.col("key") != "").join(free, "document")
        return named.group_by(key=code + ":" + pl.col("key")).agg(
            pl.col("document").unique().alias(side)
        )

    def _agree(self, name: str, found: pl.DataFrame, way: str) -> bool:
        """Whether most of a sample of these pairs are also each other's closest by content."""
        sample = _sample(found, _SAMPLE)
        sides = self._of(sample)
        # Look-alikes are likely where real titles have failed to match, and where a lone file
        # name cannot show which of its words marks the level.
        titled = ~pl.col("doc_id").str.contains(pl.col("title"), literal=True)
        lone = way == "file_name" and len(found) == 1
        suspect = lone or all(side.select(titled.any()).item() for side in sides)
        closest = self._contents(name, *sides).closest(look_alikes=not suspect)
        return 2 * len(closest.join(sample, list(SIDES))) >= len(sample)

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

    def _of(self, pairs: pl.DataFrame) -> list[pl.DataFrame]:
        return [self.documents[side][pairs[side]] for side in SIDES]

    def _add(self, found: pl.DataFrame, way: str) -> None:
        self.pairs = pl.concat([self.pairs, found.select(*SIDES, paired_by=pl.lit(way))])


def _sample(pairs: pl.DataFrame, most: int) -> pl.DataFrame:
    return pairs.gather_every(-(-len(pairs) // most))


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
    outlines = [outline(part, language(str(part["language"].first() or "und"))) for part in parts]
    return Batch(pl.concat(outlines))
