"""Applying the rules to one shard: every rule to every row, in one pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from corpusforge.dataset.shards import Batch, Shard
from corpusforge.steps.filter.rules import Rule, TextRules
from corpusforge.text.languages import Language, by_language
from corpusforge.text.measures import Band, Measures
from corpusforge.text.scripts import without_glosses
from corpusforge.text.tokens import StoredTokens

GLOSSES = "glosses"
SURROUNDINGS = ("title", "doc_id", "paragraph", "position")
_NOT_MEASURES = {"text", *SURROUNDINGS}
_NO_FAILURES = pl.DataFrame(
    schema={"row": pl.get_index_type(), "rule": pl.String, "detail": pl.String}
)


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

    def __call__(self, item: tuple[Shard, StoredTokens | None]) -> Batch:
        """Takes a shard, and its stored tokens if its words were counted."""
        shard, tokens = item
        rows = shard.read()
        if rows.is_empty():
            return Batch(rows)
        counts = {}
        if self.remove_glosses:
            before, rows = rows, by_language(rows, self._remove_glosses)
            counts[GLOSSES] = sum(int((before[c] != rows[c]).sum()) for c in self.columns)
            tokens = None if counts[GLOSSES] else tokens
        verdicts = by_language(rows, partial(self._judge, tokens))
        passed = verdicts["detail"].is_null()
        verdicts = verdicts.filter(~passed)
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

    def _judge(
        self, tokens: StoredTokens | None, rows: pl.DataFrame, language: Language
    ) -> pl.DataFrame:
        """Each row's `failed_rules`, and a `detail` that adds the side and what was measured.

        Both are null for a row that passes.
        """
        rules = list(self.text_rules.rules(language))
        failures = [_failures(rows, rule, "") for rule in self.row_rules]
        for column in self.columns:
            measured = self._measures(rows[column], language, tokens).columns(measures_in(rules))
            measured = measured.with_columns(_surroundings(rows, column))
            side = "" if column == "text" else f"{column} "
            failures += [_failures(measured, rule, side) for rule in rules]
        lines = pl.concat([_NO_FAILURES, *failures])
        failed = pl.col("rule").unique(maintain_order=True) if len(self.columns) > 1 else "rule"
        verdicts = lines.group_by("row").agg("detail", failed_rules=failed)
        verdicts = verdicts.with_columns(pl.col("detail").list.join("; "))
        every = pl.select(row=pl.int_range(rows.height, dtype=pl.get_index_type()))
        return every.join(verdicts, on="row", how="left", maintain_order="left").drop("row")

    def _measures(
        self, texts: pl.Series, language: Language, tokens: StoredTokens | None
    ) -> Measures:
        table = self.frequencies.scan() if self.frequencies else None
        scripts = self.scripts[language.code]
        return Measures(texts, language, table, self.band, texts.name == "text", scripts, tokens)


def measures_in(rules: Sequence[Rule]) -> set[str]:
    return {name for rule in rules for name in rule.fails.meta.root_names()} - _NOT_MEASURES


def _surroundings(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """Where each text stands in its document. Of a pair, only the title is known."""
    if column == "text":
        return rows.select(SURROUNDINGS)
    unknown = dict.fromkeys(SURROUNDINGS, pl.lit(None, pl.Int32))
    return rows.select(**unknown | {"title": pl.col(f"{column}_title")})


def _failures(frame: pl.DataFrame, rule: Rule, side: str) -> pl.DataFrame:
    """The `row` number, `rule` name and `detail` of each row that fails."""
    rows = frame.select(pl.arg_where(rule.fails)).to_series()
    detail = pl.lit(side + rule.name)
    if rule.value is not None:
        read = frame.select(*set(rule.value.meta.root_names()))
        value = read[rows].select(rule.value).to_series()
        shown = (value.round(2) if value.dtype.is_float() else value).cast(pl.String)
        measured = pl.concat_str(pl.lit(f"{side}{rule.name} ("), pl.lit(shown), pl.lit(")"))
        detail = measured.fill_null(detail)
    return rows.to_frame("row").with_columns(rule=pl.lit(rule.name), detail=detail)
