"""From the heads' probabilities to the columns that `classify` adds."""

import numpy as np
import polars as pl

from corpusforge.dataset.schemas import SIDES
from corpusforge.similarity.encoder import Encoder
from corpusforge.text.facts import facts_changed
from corpusforge.text.keys import sentence_key
from corpusforge.text.languages import Language, by_language
from corpusforge.text.simplicity import simpler

from .model import FAITHFUL, PARALLEL, SIMPLER, Classifier, shipped
from .strictness import ALIGNED, EVEN_ODDS

# A word swapped for a slightly longer one is a toss-up, and is given the benefit of the doubt.
_CLEARLY_HARDER = 0.7


def verdicts(
    pairs: pl.DataFrame,
    own: Classifier | None = None,
    encoder: Encoder | None = None,
    min_parallel: float = EVEN_ODDS,
) -> pl.DataFrame:
    """`label`, `parallel`, `operations`, `several_operations` and `facts_changed` for each pair.

    `_harder` is the chance that the simple side is the harder, for `strictness` to go by.
    The shipped classifier answers whatever the user's `own` was not trained to.
    """
    pairs = pairs.select(*SIDES, "language", "origin", "score")
    chances = shipped().predict(pairs).to_dict()
    # An aligner chooses pairs for the words that they share, so there those words prove less.
    stricter = pl.Series(np.minimum(chances[PARALLEL], chances[FAITHFUL]))
    chances[PARALLEL] = stricter.zip_with(pairs.select(ALIGNED).to_series(), chances[PARALLEL])
    chances |= own.predict(pairs, encoder).to_dict() if own else {}

    found = by_language(pairs, _without_model)
    copy, harder = pl.col("copy"), pl.col("harder")
    parallel = pl.when(copy).then(1.0).otherwise(chances[PARALLEL].cast(pl.Float64).round(4))
    label = (
        pl.when(copy)
        .then(pl.lit("copy"))
        .when(parallel < min_parallel)
        .then(pl.lit("not_parallel"))
        .when(chances[SIMPLER] < EVEN_ODDS if SIMPLER in chances else harder > _CLEARLY_HARDER)
        .then(pl.lit("not_simpler"))
        .otherwise(pl.lit("simplification"))
    )
    names = own.operations if own and own.operations else shipped().operations
    operations = pl.concat_list(
        pl.when(~copy, chances[name] >= EVEN_ODDS).then(pl.lit(name)) for name in names
    ).list.drop_nulls()
    return found.select(
        label=label,
        parallel=parallel,
        operations=operations,
        several_operations=operations.list.len() > 1,
        facts_changed="facts_changed",
        _harder=1 - chances[SIMPLER] if SIMPLER in chances else harder,
    )


def _without_model(pairs: pl.DataFrame, language: Language) -> pl.DataFrame:
    before, after = (sentence_key(pl.col(side), language) for side in SIDES)
    return pairs.select(
        copy=before == after,
        harder=simpler(pairs["complex"], pairs["simple"], language),
        facts_changed=facts_changed(pairs["complex"], pairs["simple"], language),
    )
