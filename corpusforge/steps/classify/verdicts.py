"""From the heads' probabilities to the columns that `classify` adds."""

import polars as pl

from corpusforge.similarity.encoder import Encoder
from corpusforge.text.facts import facts_changed
from corpusforge.text.keys import sentence_key
from corpusforge.text.languages import Language, by_language
from corpusforge.text.simplicity import simpler

from .model import PARALLEL, SIMPLER, Classifier, shipped


def verdicts(
    pairs: pl.DataFrame,
    own: Classifier | None = None,
    encoder: Encoder | None = None,
    min_parallel: float = 0.5,
) -> pl.DataFrame:
    """`label`, `parallel`, `operations`, `several_operations` and `facts_changed` for each pair.

    The shipped classifier answers whatever the user's `own` was not trained to.
    """
    heads = shipped().predict(pairs).to_dict() | (
        own.predict(pairs, encoder).to_dict() if own else {}
    )
    names = own.operations if own and own.operations else shipped().operations
    found = by_language(pairs, _without_model).with_columns(
        parallel=pl.when("copy").then(1.0).otherwise(heads[PARALLEL].cast(pl.Float64).round(4)),
        operations=pl.concat_list(pl.when(heads[n] >= 0.5).then(pl.lit(n)) for n in names),
    )
    label = (
        pl.when("copy")
        .then(pl.lit("copy"))
        .when(pl.col("parallel") < min_parallel)
        .then(pl.lit("not_parallel"))
        .when(heads.get(SIMPLER, found["simpler"]) < 0.5)
        .then(pl.lit("not_simpler"))
        .otherwise(pl.lit("simplification"))
    )
    operations = pl.when("copy").then([]).otherwise(pl.col("operations").list.drop_nulls())
    return found.select(
        label=label,
        parallel="parallel",
        operations=operations,
        several_operations=operations.list.len() > 1,
        facts_changed="facts_changed",
    )


def _without_model(pairs: pl.DataFrame, language: Language) -> pl.DataFrame:
    before, after = (sentence_key(pl.col(side), language) for side in ("complex", "simple"))
    return pairs.select(
        copy=before == after,
        simpler=simpler(pairs["simple"], pairs["complex"], language),
        facts_changed=facts_changed(pairs["complex"], pairs["simple"], language),
    )
