"""How well predicted labels agree with people's, beside always guessing the commonest answer."""

from typing import Any

import polars as pl

from corpusforge.dataset.figures import table

from .model import PARALLEL, SIMPLER

Scores = dict[str, dict[str, Any]]


def score_labels(gold: pl.DataFrame, predicted: pl.DataFrame, exclusive: bool = False) -> Scores:
    """Accuracy, the majority's accuracy and F1, in per cent, for boolean columns of like names.

    Operations also give `one_operation`, as against none or several, or if `exclusive` the share
    of pairs with `every_operation` right.
    """
    scores = {}
    for name in gold.columns:
        if name == PARALLEL:
            scores["not_parallel"] = _score(~gold[name], ~predicted[name])
        else:
            scores[name] = _score(gold[name], predicted[name])
    operations = [name for name in gold.columns if name not in (PARALLEL, SIMPLER)]
    if len(operations) > 1:
        judged = gold.select(pl.all_horizontal(pl.col(operations).is_not_null())).to_series()
        truth, guess = (frame.select(operations).filter(judged) for frame in (gold, predicted))
        if exclusive:
            right = (truth.to_numpy() == guess.to_numpy()).all(axis=1)
            scores["every_operation"] = {
                "pairs": len(right),
                "majority": 100 * float(truth.to_numpy().mean(axis=0).max()),
                "accuracy": 100 * float(right.mean()),
            }
        elif judged.any():
            single = (frame.sum_horizontal() == 1 for frame in (truth, guess))
            scores["one_operation"] = _score(*single)
    return scores


def _score(gold: pl.Series, predicted: pl.Series) -> dict[str, Any]:
    truth, guess = (column.filter(gold.is_not_null()).to_numpy() for column in (gold, predicted))
    return {
        "pairs": len(truth),
        "positive": int(truth.sum()),
        "majority": 100 * float(max(truth.mean(), 1 - truth.mean())),
        "accuracy": 100 * float((truth == guess).mean()),
        "f1": 200 * float((truth & guess).sum() / max(truth.sum() + guess.sum(), 1)),
    }


def score_table(scores: Scores) -> str:
    columns = ("pairs", "positive", "majority", "accuracy", "f1")
    rows = ([name, *(score.get(column) for column in columns)] for name, score in scores.items())
    return table(rows, ("label", *columns[:-1], "F1"), digits=1)
