"""`forge train aligner`: fit on labelled documents, and measure on those held out in turn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from corpusforge.dataset.commands import Job, product
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.progress import progress_bar
from corpusforge.metrics.gold import GoldDocument, connected, read_gold
from corpusforge.metrics.links import Found, score_links
from corpusforge.similarity.encoder import DEFAULT_ENCODER
from corpusforge.similarity.overlap import Indices
from corpusforge.steps.align.aligner import shipped
from corpusforge.steps.align.fitting import Lesson, document_digest, fit
from corpusforge.steps.align.meaning import Embed
from corpusforge.steps.align.options import EncoderName, load_encoder, one_thread
from corpusforge.steps.align.reviews import read_reviews
from corpusforge.steps.align.variations import variations

_VARIATION_WEIGHT = 0.3
_COLUMNS = {
    "documents": "documents",
    "true_links": "links",
    "link_precision": "precision",
    "link_recall": "recall",
    "link_f1": "link F1",
    "group_f1": "group F1",
    "shipped_link_f1": "shipped link F1",
}


def _check_folds(folds: int) -> None:
    if folds == 1:
        raise ForgeError("--folds 1 would leave nothing to fit on. Give 2 or more, or 0 for none.")


@product
def train_aligner(
    job: Job,
    data: Annotated[
        list[Path],
        Option("Gold links as JSON Lines or Wiki-Manual TSV, or folders of imported reviews."),
    ],
    *,
    encoder: EncoderName = DEFAULT_ENCODER,
    folds: Annotated[
        int, Option("Folds of cross-validation; 0 for none.", min=0, max=20, check=_check_folds)
    ] = 5,
) -> Figures:
    """Fit the scorer of `forge align --model` on documents with gold links.

    Reports each file's cross-validated figures, beside those of the shipped weights.
    """
    sets = _read(data)
    documents = [document for each in sets.values() for document in each]
    dealt = deal(documents, folds or 1)
    if folds and not dealt.any():
        raise ForgeError(
            "Cross-validation needs two or more documents that share no text. "
            "Label more, or give --folds 0."
        )
    lessons = dict(_lessons(sets, dealt))
    model = load_encoder(encoder, job.workers)
    embed = model.embed if model else None
    every = [lesson for each in lessons.values() for lesson in each]
    held_out = sorted(set(dealt.tolist())) if folds else []
    found: dict[Lesson, list[Found]] = defaultdict(list)
    with one_thread(), progress_bar("fit", len(held_out) + 1, "fits") as bar:
        for fold in held_out:
            aligner = fit(every, embed, fold)
            for lesson in filter(lambda lesson: lesson.natural, every):
                pairs = lesson.align(aligner, embed)
                found[lesson] += [pair for pair in pairs if lesson.folds[pair.document] == fold]
            bar.update()
        fit(every, embed).write(job.target)
        if not folds:
            return Figures({"folds": 0, "sets": {}}, f"Fitted on {len(documents):,} documents.")
        natural = {name: [one for one in each if one.natural] for name, each in lessons.items()}
        by_set = {name: _measure(each, found, embed) for name, each in natural.items()}
    overall = _pooled([one for one in every if one.natural], found)
    rows = [[name, *(figures[column] for column in _COLUMNS)] for name, figures in by_set.items()]
    text = table(rows, ["", *_COLUMNS.values()], digits=3)
    text += f"\nCross-validated by document, in {len(held_out)} folds."
    if any((each["shipped_link_f1"] or 0) > (each["link_f1"] or 0) for each in by_set.values()):
        text += " Where the shipped weights score higher, align without --model."
    return Figures({"folds": len(held_out), **overall, "sets": by_set}, text)


def _read(paths: list[Path]) -> dict[str, list[GoldDocument]]:
    sets = {}
    for number, path in enumerate(paths, 1):
        name = f"{path.name} ({number})" if path.name in sets else path.name
        sets[name] = read_reviews(Dataset(path)) if path.is_dir() else read_gold(path)
    return sets


def deal(documents: Sequence[GoldDocument], folds: int) -> Indices:
    """The fold of each document. Those that share a text, as an article's levels do, share one."""
    texts: dict[tuple[str, ...], int] = {}
    holds = [
        (number, texts.setdefault(tuple(side), len(texts)))
        for number, document in enumerate(documents)
        for side in (document.complex, document.simple)
    ]
    dealt = np.zeros(len(documents), dtype=int)
    for turn, (family, _) in enumerate(sorted(connected(holds))):
        dealt[list(family)] = turn % folds
    return dealt


def _lessons(
    sets: dict[str, list[GoldDocument]], dealt: Indices
) -> Iterator[tuple[str, list[Lesson]]]:
    """A small set weighs more a link than a large one, so that no one kind of text decides."""
    sizes = np.array([1 + sum(len(one.links) for one in each) for each in sets.values()])
    weights = np.sqrt(sizes.mean() / sizes).clip(max=1.5)
    ends = np.cumsum([len(each) for each in sets.values()])
    for name, weight, folds in zip(sets, weights, np.split(dealt, ends[:-1]), strict=True):
        lessons = []
        for code in dict.fromkeys(document.language for document in sets[name]):
            chosen = [n for n, document in enumerate(sets[name]) if document.language == code]
            documents = [sets[name][number] for number in chosen]
            lessons.append(Lesson.of(documents, folds[chosen], weight, natural=True))
            if made := list(variations(documents, folds[chosen])):
                made_folds, varied = zip(*made, strict=True)
                share = weight * _VARIATION_WEIGHT
                lessons.append(Lesson.of(varied, np.array(made_folds), share, natural=False))
        yield name, lessons


def _measure(
    lessons: list[Lesson], found: dict[Lesson, list[Found]], embed: Embed | None
) -> dict[str, Any]:
    """The shipped weights get no figure on a set that they were fitted on."""
    digests = {document_digest(one) for lesson in lessons for one in lesson.documents}
    rival = None
    if digests.isdisjoint(shipped().fitted_on):
        rival = _pooled(lessons, {one: one.align(shipped(), embed) for one in lessons})["link_f1"]
    return _pooled(lessons, found) | {"shipped_link_f1": rival}


def _pooled(lessons: list[Lesson], found: dict[Lesson, list[Found]]) -> dict[str, Any]:
    documents: list[GoldDocument] = []
    pairs = []
    for lesson in lessons:
        pairs += [one._replace(document=one.document + len(documents)) for one in found[lesson]]
        documents += lesson.documents
    return score_links(documents, pairs)
