"""Applying the rules to one shard: every rule to every row, in one pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from corpusforge.dataset.shards import Batch, Shard
from corpusforge.steps.filter.rules import Rule, TextRules
from corpusforge.text.languages import Language, by_language
from corpusforge.text.measures import Band, Measures
from corpusforge.text.scripts import without_glosses

GLOSSES = "glosses"


@dataclass(frozen=True)
class Sieve:
    """`columns` are the texts that `text_rules` apply to. `scripts` has an entry per language."""

    columns: Sequence[str]
    text_rules: TextRules
    row_rules: Sequence[Rule]
    scripts: Mapping[str, Sequence[str]]
    remove_glosses: bool
    band: Band | None
    frequencies: Shard | None

    def __call__(self, shard: Shard) -> Batch:
        rows = shard.read()
        if rows.is_empty():
            return Batch(rows)
        counts = {}
        if self.remove_glosses:
            before, rows = rows, by_language(rows, self._remove_glosses)
            counts[GLOSSES] = sum(int((before[c] != rows[c]).sum()) for c in self.columns)
        verdicts = by_language(rows, self._judge)
        passed = verdicts["failed_rules"] == ""
        verdicts = verdicts.filter(~passed).with_columns(pl.col("failed_rules").str.split(" "))
        failed = verdicts["failed_rules"]
        rejected = rows.filter(~passed).with_columns(failed.list.first().alias("reason"), *verdicts)
        counts |= dict(failed.explode().value_counts().rows())
        return Batch(rows.filter(passed), rejected, counts=counts)

    def _remove_glosses(self, rows: pl.DataFrame, language: Language) -> pl.DataFrame:
        for column in self.columns:
            if f"original_{column}" not in rows:
                rows = rows.with_columns(pl.col(column).alias(f"original_{column}"))
        bare = [without_glosses(pl.col(c), self.scripts[language.code]) for c in self.columns]
        return rows.with_columns(**dict(zip(self.columns, bare, strict=True)))

    def _judge(self, rows: pl.DataFrame, language: Language) -> pl.DataFrame:
        """Each row's `failed_rules`, and a `detail` that adds the side and what was measured."""
        rules = list(self.text_rules.rules(language))
        failures = [(rule.name, _failure(rows, rule, "")) for rule in self.row_rules]
        for column in self.columns:
            measured = self._measure(rows, column, language, rules)
            side = "" if column == "text" else f"{column} "
            failures += [(rule.name, _failure(measured, rule, side)) for rule in rules]
        failed: dict[str, pl.Series] = {}
        for name, detail in failures:
            failed[name] = detail.is_not_null() | failed.get(name, False)
        names = [pl.when(flags).then(pl.lit(name)) for name, flags in failed.items()]
        details = [pl.lit(detail) for _, detail in failures]
        nothing = pl.repeat(None, rows.height, dtype=pl.String)
        return pl.select(
            detail=pl.concat_str(nothing, *details, separator="; ", ignore_nulls=True),
            failed_rules=pl.concat_str(nothing, *names, separator=" ", ignore_nulls=True),
        )

    def _measure(
        self, rows: pl.DataFrame, column: str, language: Language, rules: Sequence[Rule]
    ) -> pl.DataFrame:
        table = self.frequencies.scan() if self.frequencies else None
        scripts = self.scripts[language.code]
        measures = Measures(rows[column], language, table, self.band, column == "text", scripts)
        title = rows["title" if column == "text" else f"{column}_title"]
        return measures.columns(measures_in(rules)).with_columns(title=title)


def measures_in(rules: Sequence[Rule]) -> set[str]:
    return {name for rule in rules for name in rule.fails.meta.root_names()} - {"text", "title"}


def _failure(frame: pl.DataFrame, rule: Rule, side: str) -> pl.Series:
    """For each row, the rule's name and what it measured; null if the row passes."""
    fails = frame.with_columns(_fails=rule.fails)["_fails"]
    detail: pl.Expr = pl.when(fails).then(pl.lit(side + rule.name))
    if rule.value is not None:
        value = frame.select(pl.when(fails).then(rule.value)).to_series()
        shown = (value.round(2) if value.dtype.is_float() else value).cast(pl.String)
        detail = pl.concat_str(detail, (" (" + pl.lit(shown) + ")").fill_null(""))
    return pl.select(detail).to_series()
