"""Applying the rules to one shard: every rule to every row, in one pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from corpusforge.dataset.shards import Batch, Shard
from corpusforge.steps.filter.rules import Rule, TextRules
from corpusforge.steps.filter.scripts import without_glosses
from corpusforge.text.languages import Language, by_language
from corpusforge.text.measures import Band, Measures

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
        failed = verdicts["failed_rules"]
        passed = failed.list.len() == 0
        rejected = rows.with_columns(reason=failed.list.first(), **verdicts.to_dict())
        counts |= dict(failed.explode().drop_nulls().value_counts().rows())
        return Batch(rows.filter(passed), rejected.filter(~passed), counts=counts)

    def _remove_glosses(self, rows: pl.DataFrame, language: Language) -> pl.DataFrame:
        for column in self.columns:
            if f"original_{column}" not in rows:
                rows = rows.with_columns(pl.col(column).alias(f"original_{column}"))
        bare = [without_glosses(pl.col(c), self.scripts[language.code]) for c in self.columns]
        return rows.with_columns(**dict(zip(self.columns, bare, strict=True)))

    def _judge(self, rows: pl.DataFrame, language: Language) -> pl.DataFrame:
        """Each row's `failed_rules`, and a `detail` that adds the side and what was measured."""
        rules = list(self.text_rules.rules(language, self.scripts[language.code]))
        failures = [_failures(rows, self.row_rules, "")]
        for column in self.columns:
            side = "" if column == "text" else f"{column} "
            failures.append(_failures(self._measure(rows, column, language, rules), rules, side))
        each = pl.concat(failures).sort("row", maintain_order=True)
        listed = each.group_by("row").agg(
            pl.col("detail").str.join("; "), failed_rules=pl.col("rule").unique(maintain_order=True)
        )
        numbered = pl.select(row=pl.int_range(rows.height, dtype=pl.get_index_type()))
        verdicts = numbered.join(listed, on="row", how="left", maintain_order="left")
        return verdicts.select("detail", pl.col("failed_rules").fill_null([]))

    def _measure(
        self, rows: pl.DataFrame, column: str, language: Language, rules: Sequence[Rule]
    ) -> pl.DataFrame:
        table = self.frequencies.scan() if self.frequencies else None
        measures = Measures(rows[column], language, table, self.band, column == "text")
        title = rows["title" if column == "text" else f"{column}_title"]
        return measures.columns(measures_in(rules)).with_columns(title=title)


def measures_in(rules: Sequence[Rule]) -> set[str]:
    return {name for rule in rules for name in rule.fails.meta.root_names()} - {"text", "title"}


def _failures(frame: pl.DataFrame, rules: Sequence[Rule], side: str) -> pl.DataFrame:
    """A line for each rule that each row fails."""
    found = [pl.DataFrame(schema={"row": pl.get_index_type(), "rule": str, "detail": str})]
    numbered = frame.with_row_index("_row")
    for rule in rules:
        failed = numbered.filter(rule.fails)
        detail = pl.lit(side + rule.name)
        if rule.value is not None:
            value = failed.select(rule.value).to_series()
            shown = (value.round(2) if value.dtype.is_float() else value).cast(pl.String)
            detail += pl.lit(" (" + shown + ")").fill_null("")
        found.append(
            failed.with_columns(_rule=pl.lit(rule.name), _detail=detail).select(
                row="_row", rule="_rule", detail="_detail"
            )
        )
    return pl.concat(found)
