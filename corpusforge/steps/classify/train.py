"""`forge train classifier`: fit on a user's labels, and cross-validate the result."""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl

from corpusforge.dataset.commands import Job, product
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures
from corpusforge.dataset.options import Option
from corpusforge.dataset.shards import Batch
from corpusforge.similarity.encoder import Encoder, encoder_identity
from corpusforge.text import languages

from .labels import Reading, read_labels
from .model import PARALLEL, SIMPLER, Classifier
from .scores import score_labels, score_table

# Fewer examples than this of a label, or of its absence, are too few to learn it from.
MIN_EXAMPLES = 5


@product
def train_classifier(
    job: Job,
    data: Annotated[list[Path], Option("Tables of labelled pairs, or annotated datasets.")],
    *,
    labels: Annotated[
        list[str] | None,
        Option("The columns that hold labels; found by name and content by default.", commas=True),
    ] = None,
    rename: Annotated[
        dict[str, str] | None,
        Option(
            "Merge labels, as in deletion=del*,removal. The first match counts; "
            "the name `ignore` leaves labels out.",
            metavar="NAME=PATTERNS",
        ),
    ] = None,
    group_by: Annotated[
        str | None,
        Option(
            "Rows that share this column share a fold; by default the document or complex text."
        ),
    ] = None,
    folds: Annotated[int, Option("Folds of the cross-validation.", min=2, max=100)] = 10,
    split: Annotated[
        str | None, Option("The split to learn from; all but test by default.")
    ] = None,
    language: Annotated[
        str | None,
        Option("The language to learn from, and that of rows with none.", check=languages.language),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(
            "Also compare meanings with this sentence encoder; classifying then needs it too.",
            or_path=True,
            identify=encoder_identity,
        ),
    ] = None,
) -> Figures:
    """Fit a classifier for `forge classify --model` on labelled pairs, whatever the labels' names.

    Prints each label's cross-validated accuracy and F1 beside the accuracy of the majority class.
    """
    reading = Reading(labels or [], rename or {}, group_by, split, language)
    pairs, answers = read_labels(data, reading)
    whole = (pairs["complex"] != "") & (pairs["simple"] != "")
    pairs, answers, empty = pairs.filter(whole), answers.filter(whole), int((~whole).sum())
    if pairs.is_empty():
        raise ForgeError("No labelled row has both texts. Fill in `complex` and `simple`.")
    operations = [name for name in answers.columns if name not in (PARALLEL, SIMPLER)]
    exclusive = len(operations) > 1 and _one_each(answers.select(operations))
    rare = [c.name for c in answers.get_columns() if min(c.sum(), (~c).sum()) < MIN_EXAMPLES]
    if len(rare) == answers.width:
        raise ForgeError(
            f"There are too few examples of {', '.join(rare)}. A label needs at least "
            f"{MIN_EXAMPLES} pairs that have it and {MIN_EXAMPLES} that do not: label more pairs."
        )
    answers = answers.drop(rare)
    fold = _folds(pairs["group"], folds)
    folds = fold.n_unique()
    model = Encoder(encoder, job.workers) if encoder else None

    held_out = partial(_held_out, pairs, answers, fold, exclusive, model)
    stage = job.map("cross-validate", held_out, range(folds), local=bool(model), unit="folds")
    predicted = stage.scan().collect()[fold.to_numpy().argsort(kind="stable").argsort()]
    scores = score_labels(answers, predicted, exclusive)
    Classifier.fit(pairs, answers, exclusive, model).save(job.target)

    groups = pairs["group"].n_unique()
    lines = [f"{folds}-fold cross-validation on {len(pairs):,} pairs in {groups:,} groups"]
    lines += [score_table(scores)]
    lines += [f"Left out, with too few examples: {', '.join(rare)}."] if rare else []
    lines += [f"Left out, with an empty side: {empty:,} rows."] if empty else []
    figures = {"pairs": len(pairs), "groups": groups, "folds": folds, "labels": scores}
    return Figures(figures | {"left_out": rare, "empty_rows": empty}, "\n".join(lines))


def _one_each(operations: pl.DataFrame) -> bool:
    judged = operations.drop_nulls()
    return not judged.is_empty() and bool((judged.sum_horizontal() == 1).all())


def _folds(groups: pl.Series, folds: int) -> pl.Series:
    """Each row's fold: whole groups, from the largest down, go to the fold that is smallest."""
    sizes = groups.rename("group").value_counts().sort("count", "group", descending=True)
    if len(sizes) < 2:
        raise ForgeError(
            "All the pairs are in one group, so none can be held out. Label pairs from more "
            "documents, or give --group-by another column, such as complex."
        )
    filled, chosen = np.zeros(min(folds, len(sizes)), dtype=int), {}
    for group, size in sizes.iter_rows():
        chosen[group] = int(filled.argmin())
        filled[chosen[group]] += size
    return groups.replace_strict(chosen)


def _held_out(
    pairs: pl.DataFrame,
    answers: pl.DataFrame,
    fold: pl.Series,
    exclusive: bool,
    encoder: Encoder | None,
    number: int,
) -> Batch:
    """One fold's predictions, from a classifier that has seen none of its text."""
    seen = fold != number
    model = Classifier.fit(pairs.filter(seen), answers.filter(seen), exclusive, encoder)
    unseen = pairs.filter(~seen)
    found = model.predict(unseen, encoder)
    # Where the other folds give a label only one answer, that answer is the prediction.
    return Batch(
        pl.DataFrame(
            {
                name: found[name] >= 0.5
                if name in found
                else [bool(answers[name].filter(seen).any())] * len(unseen)
                for name in answers.columns
            }
        )
    )
