"""`forge align`: pair the documents, link their sentences, and account for every one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import Account
from corpusforge.dataset.options import Option
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import Batch, Stage
from corpusforge.similarity.encoder import DEFAULT_ENCODER
from corpusforge.steps.align import mining
from corpusforge.steps.align.aligner import DEFAULT_MIN_SCORE, Aligner, shipped
from corpusforge.steps.align.bundles import repartition
from corpusforge.steps.align.linking import Advice, consult, link
from corpusforge.steps.align.options import EncoderName, load_encoder
from corpusforge.steps.align.pairing import PairBy, Pairing


def _require_sense(given: Mapping[str, Any]) -> None:
    if given["simple"] is not None and given["pair_by"] != "none":
        return
    used = {
        "--model": given["model"],
        "--document-pairs": given["document_pairs"],
        "--pair-by": given["pair_by"] not in ("auto", "none"),
    }
    for flag in filter(used.get, used):
        raise ForgeError(
            f"{flag} is for paired documents, and one input or --pair-by none means mining. "
            "Leave it out, or give two inputs to pair."
        )


@step
def align(
    job: Job,
    complex: Annotated[Dataset, Option("Sentences of the original documents.")],
    simple: Annotated[
        Dataset | None, Option("Sentences of the simpler ones. Without it, COMPLEX is mined.")
    ] = None,
    *,
    pair_by: Annotated[
        PairBy,
        Option(
            "How documents are paired. `auto` tries titles, ids and file names, and content if "
            "most of those fail; `none` mines sentences across all documents.",
            agrees=_require_sense,
        ),
    ] = "auto",
    document_pairs: Annotated[
        Path | None, Option("A table of complex and simple titles or ids, paired before any other.")
    ] = None,
    encoder: EncoderName = DEFAULT_ENCODER,
    model: Annotated[
        Path | None, Option("A folder from `forge train aligner`, in place of the shipped weights.")
    ] = None,
    min_score: Annotated[
        float | None,
        Option(
            f"Reject pairs less likely than this to be right: by default {DEFAULT_MIN_SCORE}, or "
            f"{mining.DEFAULT_MIN_SCORE} when mining.",
            min=0,
            max=1,
        ),
    ] = None,
) -> Outcome:
    """Find the sentences that say the same thing, with splits and merges.

    Two inputs are paired document by document. One input, or `--pair-by none`, is mined.
    """
    for dataset in filter(None, (complex, simple)):
        dataset.require("sentences")
    if simple is None or pair_by == "none":
        return mining.mine(job, complex, simple, load_encoder(encoder, job.workers), min_score)

    aligner = Aligner.read(model) if model else shipped()
    pairing = Pairing(job, complex, simple)
    pairing.pair(pair_by, document_pairs)
    bundles = repartition(job, pairing)
    advice: dict[int, Advice] = {}
    notes: list[str] = []
    if loaded := load_encoder(encoder, job.workers):
        if aligner.meaning:
            advice, notes = consult(job, bundles, aligner, loaded)
        else:
            notes = ["The encoder was not used: the model was fitted without one."]
    threshold = DEFAULT_MIN_SCORE if min_score is None else min_score
    pairs = link(job, bundles, aligner, advice, threshold)
    documents = job.once("documents", lambda: Batch(tables={"documents": _documents(pairing)}))
    ways = dict(pairing.pairs["paired_by"].value_counts().sort("paired_by").rows())
    return Outcome(
        "pairs",
        [pairs, documents],
        [_account(side, pairing, pairs) for side in SIDES],
        details={
            "documents_paired_by": ways,
            "documents_not_paired": {side: len(pairing.free(side)) for side in SIDES},
        },
        notes=[*pairing.notes, *_hints(pairing), *notes],
    )


def _account(side: str, pairing: Pairing, pairs: Stage) -> Account:
    documents = pairing.documents[side]
    paired = int(documents[pairing.pairs[side]]["sentences"].sum())
    used = {fate: pairs.counts[f"{side} {fate}"] for fate in ("kept", "low_score", "damaged")}
    fates = used | {
        "no_link": paired - sum(used.values()),
        "document_not_paired": int(pairing.free(side)["sentences"].sum()),
    }
    dropped = {fate: count for fate, count in fates.items() if count and fate != "kept"}
    return Account(side, "sentences", pairing.datasets[side].rows, used["kept"], dropped)


def _documents(pairing: Pairing) -> pl.DataFrame:
    """The side table that shows which documents were paired and how, and which were not."""
    table = pairing.pairs
    for side in SIDES:
        named = pairing.documents[side].select(
            pl.col("document").alias(side),
            pl.col("source", "title").name.prefix(f"{side}_"),
            pl.col("doc_id").alias(f"{side}_doc"),
        )
        table = table.join(named, side, "full", coalesce=True)
    return table.sort(SIDES, nulls_last=True).drop(SIDES)


def _hints(pairing: Pairing) -> list[str]:
    complex_, simple = pairing.documents.values()
    if complex_.is_empty() or simple.is_empty():
        return []
    codes = [
        {code.split("-")[0] for code in side["language"].unique()} for side in (complex_, simple)
    ]
    hints = []
    if codes[0].isdisjoint(codes[1]) and "und" not in codes[0] | codes[1]:
        found = " and ".join(", ".join(sorted(each)) for each in codes)
        hints.append(f"The sides are in different languages ({found}), and should be in one.")
    if all(
        side["sentences"].median() == 1 and side["title"].null_count()
        for side in (complex_, simple)
    ):
        hints.append("These look like loose sentences, not documents: --pair-by none mines those.")
    elif pairing.pairs.is_empty():
        hints.append(
            "No documents were paired. Name them with --document-pairs, try another --pair-by, or "
            "mine sentences with --pair-by none."
        )
    return hints
