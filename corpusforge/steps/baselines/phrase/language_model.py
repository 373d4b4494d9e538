"""A 5-gram language model of the simple side, with interpolated Kneser-Ney smoothing."""

from math import log

import polars as pl

from .tokens import Phrase

ORDER = 5
START, END, RARE = "<s>", "</s>", "<rare>"

_DISCOUNT = 0.8
# Rarer words are one class. Otherwise dropping a name would always make a sentence likelier.
_LEAST_ITEMS = 3


def count_ngrams(sentences: pl.DataFrame) -> pl.DataFrame:
    """`ngram`, its `log_probability`, and the `backoff` paid for an unseen word after it.

    `sentences` has `item` and `tokens`. The references of an item repeat one another, so an
    n-gram counts once for each item.
    """
    padded = pl.concat_list(pl.lit(START), "tokens", pl.lit(END))
    common = (pl.col("item").n_unique().over("word") >= _LEAST_ITEMS) | pl.col("word").is_in(
        [START, END]
    )
    words = (
        sentences.with_row_index("row")
        .select("row", "item", word=padded)
        .explode("word")
        .with_columns(word=pl.when(common).then("word").otherwise(pl.lit(RARE)))
    )
    tables, lower = [], None
    for order in range(1, ORDER + 1):
        lower = _interpolated(_counts(words, order), lower)
        tables.append(lower)
    every = pl.concat(tables)
    backoffs = every.group_by(ngram="context").agg(pl.col("backoff").first().log())
    return (
        every.select("ngram", log_probability=pl.col("probability").log())
        .join(backoffs.filter(pl.col("ngram") != ""), on="ngram", how="left")
        .sort("ngram")
    )


def _counts(words: pl.DataFrame, order: int) -> pl.DataFrame:
    def back(steps: int) -> pl.Expr:
        return pl.when(pl.col("row").shift(steps) == pl.col("row")).then(
            pl.col("word").shift(steps)
        )

    def joined(first: int, last: int) -> pl.Expr:
        parts = [back(steps) for steps in range(first, last - 1, -1)]
        return pl.concat_str(parts, separator=" ") if parts else pl.lit("")

    # Below the top order, what counts is how many different words stand before an n-gram.
    witness = pl.col("item").cast(pl.String)
    return (
        words.select(
            ngram=joined(order - 1, 0),
            context=joined(order - 1, 1),
            shorter=joined(order - 2, 0),
            witness=witness if order == ORDER else back(order).fill_null(witness),
        )
        .drop_nulls("ngram")
        .group_by("ngram", "context", "shorter")
        .agg(count=pl.col("witness").n_unique())
    )


def _interpolated(counts: pl.DataFrame, lower: pl.DataFrame | None) -> pl.DataFrame:
    if lower is None:
        counts = counts.with_columns(lower=1 / pl.len())
    else:
        counts = counts.join(lower.select(shorter="ngram", lower="probability"), on="shorter")
    total = pl.col("count").sum().over("context")
    backoff = _DISCOUNT * pl.len().over("context") / total
    probability = (pl.col("count") - _DISCOUNT) / total + backoff * pl.col("lower")
    return counts.select("ngram", "context", probability=probability, backoff=backoff)


class LanguageModel:
    def __init__(self, ngrams: pl.DataFrame) -> None:
        keys = [tuple(ngram.split(" ")) for ngram in ngrams["ngram"]]
        self._scores = dict(zip(keys, ngrams["log_probability"], strict=True))
        self._scores.setdefault((RARE,), -log(len(keys)))
        backoffs = zip(keys, ngrams["backoff"], strict=True)
        self._backoffs = {key: backoff for key, backoff in backoffs if backoff is not None}

    def known(self, tokens: Phrase) -> Phrase:
        return tuple(token if (token,) in self._scores else RARE for token in tokens)

    def extend(self, state: Phrase, tokens: Phrase) -> tuple[float, Phrase]:
        """The log probability of `known` tokens after `state`, and the state after them.

        A state holds only as many words as can matter, so that more hypotheses can be merged.
        """
        total = 0.0
        for token in tokens:
            while (score := self._scores.get(ngram := (*state, token))) is None:
                total += self._backoffs.get(state, 0.0)
                state = state[1:]
            total += score
            state = ngram[1 - ORDER :]
        return total, state
