"""The heavy stages of mining one language: from its sentences to scored candidate pairs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import joblib
import numpy as np
import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.similarity.encoder import Encoder
from corpusforge.similarity.overlap import Words
from corpusforge.similarity.search import Index, VectorFile
from corpusforge.steps.align.mining import evidence, verdict
from corpusforge.steps.align.mining.catalog import Catalog, Group, Piece
from corpusforge.steps.align.mining.corpus import Corpus
from corpusforge.steps.align.mining.postings import Postings
from corpusforge.steps.align.options import one_thread
from corpusforge.text.languages import Language

_BLOCK = 4096


class Miner:
    """What workers share lies in the job's scratch folder, and is written afresh by each run."""

    def __init__(self, job: Job, catalog: Catalog, group: Group) -> None:
        self._job, self._group = job, group
        self._pieces = catalog.pieces(group.numbers)
        self._folder = job.scratch / group.language.code
        self._folder.mkdir(exist_ok=True)
        stage = job.map(self._named("words"), partial(_words, group.language), self._pieces)
        parts = (
            Words(held["vocabulary"], held["ids"].to_numpy(), held["lengths"].to_numpy())
            for part in stage.parts
            for held in [{name: shard.read()[name] for name, shard in part.shards.items()}]
        )
        corpus = Corpus.of(parts, group.split)
        self._blocks = {block: corpus.partners(block.start) for block in corpus.blocks(_BLOCK)}
        joblib.dump((corpus, Postings.of(corpus)), self._folder / "wording")

    def by_wording(self) -> pl.DataFrame:
        """Scored pairs, as `verdict.scored` gives them."""
        return self._scored("wording", None, [None] * len(self._blocks))

    def by_meaning(self, encoder: Encoder) -> pl.DataFrame:
        """The same, with the neighbours and the evidence that an encoder adds."""
        vectors = self._embed(encoder)
        index_of = lru_cache(1)(lambda rows: Index(replace(vectors, rows=rows), self._job.workers))

        def search(block: range) -> Batch:
            partners = self._blocks[block]
            rows, others = evidence.neighbours_by_meaning(
                index_of(partners), vectors, block, partners
            )
            return Batch(pl.DataFrame({"row": rows, "other": others}))

        stage = self._job.map(self._named("search"), search, list(self._blocks), local=True)
        index_of.cache_clear()
        return self._scored("meaning", vectors, [*stage.shards()])

    def _embed(self, encoder: Encoder) -> VectorFile:
        path, rows = self._folder / "vectors", range(len(self._group.numbers))
        stage = self._job.map(
            self._named("embed"),
            partial(_vectors, encoder),
            _in_chunks(self._pieces, encoder.chunk),
            local=not self._job.on_cluster,
            total=len(rows),
            size=len,
            unit="sentences",
        )
        with path.open("wb") as file:
            file.writelines(shard.read().item() for shard in stage.shards())
        return VectorFile(path, encoder.dimension, rows)

    def _scored(
        self, basis: str, vectors: VectorFile | None, neighbours: list[Shard | None]
    ) -> pl.DataFrame:
        size = len(self._group.numbers)
        compare = partial(_compare, self._folder / "wording", vectors)
        tasks = list(zip(self._blocks, neighbours, strict=True))
        shortlists = self._job.map(self._named(f"compare {basis}"), compare, tasks).shards()
        around = evidence.neighbourhoods((shard.read() for shard in shortlists), size)
        np.save(self._folder / "around.npy", around)
        del around
        judge = partial(_judge, self._folder / "around.npy")
        judged = self._job.map(self._named(f"judge {basis}"), judge, shortlists).scan().collect()
        with one_thread():
            return verdict.scored(judged, size, self._group.split, verdict.shipped())

    def _named(self, stage: str) -> str:
        return f"{stage} ({self._group.language.code})"


def _in_chunks(pieces: list[Piece], size: int) -> Iterator[list[str]]:
    for piece in pieces:
        for chunk in piece.read(["text"]).iter_slices(size):
            yield chunk["text"].to_list()


def _vectors(encoder: Encoder, texts: list[str]) -> Batch:
    return Batch(pl.DataFrame({"vectors": [encoder.embed(texts).astype(np.float16).tobytes()]}))


def _words(language: Language, piece: Piece) -> Batch:
    found = Words.of(piece.read(["text"])["text"], language)
    return Batch(tables={name: pl.DataFrame({name: held}) for name, held in vars(found).items()})


def _compare(wording: Path, vectors: VectorFile | None, task: tuple[range, Shard | None]) -> Batch:
    block, by_meaning = task
    corpus, postings = joblib.load(wording, mmap_mode="r")
    pairs = [postings.neighbours(corpus, block, evidence.NEIGHBOURS)]
    pairs += [by_meaning.read().to_numpy().T] if by_meaning else []
    rows, others = np.hstack(pairs)
    return Batch(evidence.shortlist(corpus, rows, others, vectors))


def _judge(around: Path, shortlist: Shard) -> Batch:
    candidates = shortlist.read()
    features = evidence.features(candidates, np.load(around, mmap_mode="r"))
    with one_thread():
        return Batch(verdict.judge(candidates, features, verdict.shipped()))
