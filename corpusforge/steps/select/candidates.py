"""What selection needs to know of each sentence: a few numbers, and no text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.ids import hash_columns
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.text.keys import sentence_key
from corpusforge.text.languages import Language, by_language
from corpusforge.text.measures import Band, Measures
from corpusforge.text.tokens import StoredTokens


@dataclass(frozen=True)
class Candidates:
    """Maps a shard and its stored tokens to `key`, `lot`, `group` and the named measures."""

    measures: Sequence[str]
    band: Band
    frequencies: Shard | None
    seed: int
    balance: str | None
    groups: Sequence[str] | None

    def __call__(self, item: tuple[Shard, StoredTokens | None]) -> Batch:
        shard, tokens = item
        rows = shard.read()
        facts = rows.select("language", "damaged").with_columns(
            key=text_keys(rows, "text"),
            lot=hash_columns(rows.with_columns(_seed=self.seed), "_seed", "id"),
            group=self._groups(rows),
        )
        return Batch(
            facts.with_columns(by_language(rows, partial(self._measure, tokens)).drop("text"))
        )

    def _measure(
        self, tokens: StoredTokens | None, rows: pl.DataFrame, language: Language
    ) -> pl.DataFrame:
        table = self.frequencies.scan() if self.frequencies else None
        measures = Measures(rows["text"], language, table, self.band, stored_tokens=tokens)
        return measures.columns(self.measures)

    def _groups(self, rows: pl.DataFrame) -> pl.Series | pl.Expr:
        """A row's value, or the first in its list. With `groups`, the first of those, or null."""
        if not self.balance:
            return pl.lit("")
        values = pl.col(self.balance)
        listed = values if rows[self.balance].dtype == pl.List else pl.concat_list(values)
        listed = listed.cast(pl.List(pl.String))
        if not self.groups:
            return rows.select(listed.list.first().fill_null("")).to_series()
        names = {name.lower(): name for name in self.groups}
        named = pl.element().str.to_lowercase().replace_strict(names, default=None).drop_nulls()
        return rows.select(listed.list.eval(named).list.first()).to_series()


def text_keys(rows: pl.DataFrame, column: str) -> pl.Series:
    """A short key that texts share when they differ only in case, punctuation or spacing.

    Asides in brackets are left out too, so a text still matches once its glosses are removed.
    """
    bare = pl.col(column).str.replace_all(r"\([^()\d]*\)|\[[^\[\]\d]*\]", "")
    text = pl.when(bare.str.contains(r"\p{L}")).then(bare).otherwise(column)
    folded = by_language(rows, lambda part, each: part.select(key=sentence_key(text, each)))
    return hash_columns(folded, "key")


def keys_in(datasets: Sequence[Dataset]) -> pl.Series:
    """The keys of earlier rounds: their sentences, or the complex side of their pairs."""
    keys = [
        text_keys(shard.read(), "text" if dataset.kind == "sentences" else "complex")
        for dataset in datasets
        for shard in dataset.shards()
    ]
    return pl.concat([pl.Series(dtype=pl.String), *keys])
