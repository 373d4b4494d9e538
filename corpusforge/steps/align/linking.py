"""The stages over bundles: find the links in doubt, put those to the encoder, and make pairs."""

from functools import partial

import polars as pl

from corpusforge.dataset.commands import Job
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import Batch, Shard, Stage
from corpusforge.similarity.encoder import Encoder
from corpusforge.similarity.overlap import Floats
from corpusforge.similarity.scorer import sigmoid
from corpusforge.steps.align.aligner import DEFAULT_MIN_SCORE, Aligner
from corpusforge.steps.align.bundles import Bundle
from corpusforge.steps.align.groups import group
from corpusforge.steps.align.meaning import Verdict, probes, questions
from corpusforge.steps.align.options import one_thread
from corpusforge.steps.align.rows import LINKS, pair_rows
from corpusforge.steps.align.wording import Evidence, gather
from corpusforge.text.languages import language

# The encoder's answers for a bundle, and how far it is trusted.
Advice = tuple[Shard, float]

# Workers take about a second to start, which is as long as this many bundles take to score.
_FEW_BUNDLES = 4


def consult(
    job: Job, bundles: list[Bundle], aligner: Aligner, encoder: Encoder
) -> tuple[dict[int, Advice], list[str]]:
    """Advice by bundle, and notes for the summary. The encoder is judged in each language."""
    doubts = job.map("score", partial(_doubts, aligner), bundles, local=_is_small(job, bundles))
    verdicts = {}
    for code in dict.fromkeys(bundle.language for bundle in bundles):
        parts = [
            part for part, one in zip(doubts.parts, bundles, strict=True) if one.language == code
        ]
        verdicts[code] = Verdict.of(encoder.embed, Stage(parts).scan("probes").collect())
    asked = [
        (bundle.number, verdicts[bundle.language], part)
        for bundle, part in zip(bundles, doubts.parts, strict=True)
        if verdicts[bundle.language].trust and part.rows["questions"]
    ]
    embedded = sum(part.counts["sentences"] for *_, part in asked)
    answers = job.map(
        "embed",
        lambda item: Batch(item[1].answer(encoder.embed, item[2].shards["questions"].read())),
        asked,
        local=not job.on_cluster,
        total=embedded,
        size=lambda item: item[2].counts["sentences"],
        unit="sentences",
    )
    advice = {
        number: (shard, verdict.trust)
        for (number, verdict, _), shard in zip(asked, answers.shards(), strict=True)
    }
    notes = [f"{code}: {one}" if len(verdicts) > 1 else str(one) for code, one in verdicts.items()]
    if embedded:
        share = embedded / sum(bundle.sentences for bundle in bundles)
        notes.append(f"It embedded the {embedded:,} sentences in doubt ({share:.0%}).")
    return advice, notes


def link(
    job: Job, bundles: list[Bundle], aligner: Aligner, advice: dict[int, Advice], min_score: float
) -> Stage:
    """The pairs. Counts are of sentences, as `complex kept` or `simple low_score`."""
    return job.map(
        "link",
        partial(_pairs, aligner, min_score),
        [(bundle, advice.get(bundle.number)) for bundle in bundles],
        local=_is_small(job, bundles),
        total=sum(bundle.sentences for bundle in bundles),
        size=lambda item: item[0].sentences,
        unit="sentences",
    )


def _is_small(job: Job, bundles: list[Bundle]) -> bool:
    return len(bundles) <= _FEW_BUNDLES and not job.on_cluster


def _score(aligner: Aligner, bundle: Bundle) -> tuple[pl.DataFrame, Evidence, Floats]:
    sentences, layout = bundle.read()
    with one_thread():
        evidence = gather(sentences["text"], layout, language(bundle.language))
        return sentences, *aligner.score(evidence)


def _doubts(aligner: Aligner, bundle: Bundle) -> Batch:
    sentences, evidence, log_odds = _score(aligner, bundle)
    asked = questions(sentences["text"], evidence.links, log_odds)
    return Batch(
        tables={"questions": asked, "probes": probes(sentences["text"], evidence, log_odds)},
        counts={"sentences": pl.concat(asked[side] for side in SIDES).n_unique()},
    )


def _pairs(aligner: Aligner, min_score: float, item: tuple[Bundle, Advice | None]) -> Batch:
    bundle, advice = item
    # Scoring again costs a fiftieth of what the encoder did, and saves storing every feature.
    sentences, evidence, log_odds = _score(aligner, bundle)
    if advice:
        with one_thread():
            log_odds = aligner.rescore(evidence, log_odds, advice[0].read(), advice[1])
    # A stricter --min-score leaves the groups as they are, so it only ever removes pairs.
    groups = group(evidence.links, sigmoid(log_odds), min(min_score, DEFAULT_MIN_SCORE))
    links = pl.DataFrame(
        [(one.complex, one.simple, one.score) for one in groups], LINKS, orient="row"
    )
    pairs = pair_rows(sentences, sentences, links, "aligned", min_score)
    fates = pairs.group_by(pl.col("reason").fill_null("kept")).agg(
        pl.col(f"{side}_positions").list.len().sum().alias(side) for side in SIDES
    )
    counts = {f"{side} {row['reason']}": row[side] for row in fates.to_dicts() for side in SIDES}
    return Batch.divide(pairs, dict(sorted(counts.items())))
