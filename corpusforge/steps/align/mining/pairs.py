"""From scored row numbers to pair rows: fetch the texts, check them, and use each sentence once."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.shards import Batch, Shard, Stage
from corpusforge.similarity.scorer import sigmoid
from corpusforge.steps.align.mining.catalog import Catalog, Group, Piece
from corpusforge.steps.align.mining.lookalikes import near_copies, same_template
from corpusforge.steps.align.mining.verdict import winners
from corpusforge.steps.align.rows import pair_rows
from corpusforge.text.languages import Language
from corpusforge.text.simplicity import simpler

NEAR_MISS = 0.1
_CHUNK = 25_000
_SAMPLE = 30_000  # sentences, for word frequencies
_PASSAGE, _PASSAGE_PENALTY = 50, 3.0  # in sentences, and in log-odds
_WORKING = ("first", "second", "belief")
_DETAILS = {
    "copy": "the same sentence twice, or nearly",
    "same_template": "the same wording about another name, number or thing",
    "partner_taken": "one of its sentences is in a likelier pair",
}


@dataclass(frozen=True)
class _Chunk:
    links: pl.DataFrame
    sentences: list[Shard]


def write_pairs(
    job: Job, catalog: Catalog, group: Group, scored: pl.DataFrame, min_score: float
) -> Stage:
    """The kept and the rejected pairs of one language. Their sentences' fates go to `catalog`."""
    ends = {end: group.numbers[scored[end].to_numpy()] for end in ("first", "second")}
    links = scored.with_columns(**ends).filter(pl.col("score") >= min(min_score, NEAR_MISS))
    code = group.language.code
    sample = None
    if not group.split:
        sample = catalog.texts(group.numbers[:: 1 + len(group.numbers) // _SAMPLE])
    check = partial(_check, group.language, sample, min_score)
    checked = job.map(f"check ({code})", check, _chunks(job, catalog, links, code))
    if not checked.parts:
        return checked

    fates = _settle(checked.scan().select(*_WORKING, "reason", "score").collect())
    for (fate,), rows in fates.drop_nulls("fate").partition_by("fate", as_dict=True).items():
        catalog.record(rows.select("first", "second").to_numpy().ravel(), str(fate))
    parts = zip(checked.shards(), fates.select("fate").iter_slices(_CHUNK), strict=True)
    return job.map(f"write ({code})", _write, list(parts), local=True)


def _chunks(job: Job, catalog: Catalog, links: pl.DataFrame, code: str) -> list[_Chunk]:
    """Links in runs, each with its sentences. The input is read once, whatever their order."""
    chunk = (pl.int_range(pl.len()) // _CHUNK).cast(pl.String)
    needs = pl.concat([links.select(number=end, chunk=chunk) for end in ("first", "second")])
    needs = needs.unique().sort("number", "chunk")
    tasks, start = [], 0
    for piece in catalog.pieces(needs["number"].to_numpy()):
        tasks.append((piece, needs.slice(start, len(piece.places))))
        start += len(piece.places)
    fetched = job.map(f"fetch ({code})", _fetch, tasks)
    runs = enumerate(links.iter_slices(_CHUNK))
    return [_Chunk(run, fetched.shards(str(number))) for number, run in runs]


def _fetch(task: tuple[Piece, pl.DataFrame]) -> Batch:
    piece, needs = task
    sentences = piece.read().with_columns(needs.select(_number="number", _chunk="chunk"))
    parts = sentences.partition_by("_chunk", as_dict=True)
    return Batch(tables={str(chunk): rows for (chunk,), rows in parts.items()})


def _check(language: Language, sample: pl.Series | None, min_score: float, chunk: _Chunk) -> Batch:
    """Only one corpus has a `sample`: there copies are dropped and the simpler side is chosen."""
    links = chunk.links
    sentences = pl.concat([shard.read() for shard in chunk.sentences], how="diagonal_relaxed")
    rows = [np.searchsorted(sentences["_number"], links[end]) for end in ("first", "second")]
    first, second = (sentences["text"].gather(places) for places in rows)
    copy = np.zeros(len(links), bool)
    if sample is not None:
        copy = links["copy"].to_numpy() | near_copies(first, second, language)
        links = _doubt_neighbours(links, sentences[rows[0]], sentences[rows[1]])
        swap = simpler(first, second, language, sample) > 0.5
        rows = [np.where(swap, rows[1], rows[0]), np.where(swap, rows[0], rows[1])]
    sides = pl.DataFrame({"complex": rows[0][:, None], "simple": rows[1][:, None]})
    sides = sides.cast(pl.List(pl.Int64)).with_columns(links["score"].cast(pl.Float64))
    pairs = pair_rows(sentences, sentences, sides, "mined", min_score)
    reason = (
        pl.when(pl.col("reason") == "low_score")
        .then("reason")
        .when(pl.Series(same_template(first, second, language, sample)))
        .then(pl.lit("same_template"))
        .when(pl.Series(copy))
        .then(pl.lit("copy"))
        .otherwise("reason")
    )
    return Batch(pairs.with_columns(links.select(_WORKING), reason=reason))


def _doubt_neighbours(
    links: pl.DataFrame, first: pl.DataFrame, second: pl.DataFrame
) -> pl.DataFrame:
    """Sentences of one passage share a subject as a matter of course, and seldom say one thing."""
    same = (first["source"] == second["source"]) & (first["doc_id"] == second["doc_id"])
    near = same & ((first["position"] - second["position"]).abs() <= _PASSAGE)
    penalty = near.to_numpy() * np.float32(_PASSAGE_PENALTY)
    score = sigmoid(links["belief"].to_numpy() - penalty)
    return links.with_columns(
        belief=links["belief"] - penalty, score=np.minimum(links["score"].to_numpy(), score)
    )


def _settle(checked: pl.DataFrame) -> pl.DataFrame:
    """Add each pair's `fate`, which is null for one too poor to be worth recording.

    Sound pairs choose first, so a copy, a template or a damaged sentence takes nobody's partner.
    """
    reason = pl.col("reason")
    near_miss = (reason == "low_score") & (pl.col("score") >= NEAR_MISS)
    contest = checked.with_row_index().filter(reason.is_null() | near_miss)
    contest = contest.sort(reason.is_null(), "belief", descending=True, maintain_order=True)
    won = np.zeros(len(checked), bool)
    won[contest["index"]] = winners(contest["first"].to_numpy(), contest["second"].to_numpy())
    fate = (
        pl.when(pl.Series(won))
        .then(reason.fill_null("kept"))
        .otherwise(reason.fill_null("partner_taken").replace("low_score", None))
    )
    return checked.with_columns(fate=fate)


def _write(task: tuple[Shard, pl.DataFrame]) -> Batch:
    shard, fates = task
    pairs = shard.read().drop(_WORKING).with_columns(reason=fates["fate"]).drop_nulls("reason")
    return Batch.divide(
        pairs.with_columns(
            reason=pl.col("reason").replace("kept", None),
            detail=pl.col("reason").replace_strict(_DETAILS, default=pl.col("detail")),
        )
    )
