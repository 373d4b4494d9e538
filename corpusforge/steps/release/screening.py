"""The one pass over the text: each row's keys, and what the row alone says against releasing it."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from corpusforge.dataset.schemas import PAIRS, SIDES
from corpusforge.dataset.shards import Batch, Shard
from corpusforge.quality.leaks import KEYS, Role, index_pairs
from corpusforge.quality.leaks.keys import number
from corpusforge.quality.people import by_people
from corpusforge.quality.validation.derived import script_share
from corpusforge.text.languages import Language, by_language

from .quotations import quotes
from .simplifications import by_machine, unfit_label
from .withdrawal import named_rows

ROWS, NAMED, WITHDRAWN = "rows", "named", "withdrawn"

_OPTIONAL = {c.name: c.dtype for c in PAIRS.columns if c.optional} | {"damaged": pl.Boolean()}


@dataclass(frozen=True)
class Screen:
    """A shard function. `withdrawn` has the keys of entries, and `kept_out` has sentences.

    Its `ROWS` table has a row for each pair, with a `reason` if that pair must leave. `NAMED` lists
    the rows that a withdrawal names, and `WITHDRAWN` the keys of their documents and texts.
    """

    markup: str
    withdrawn: pl.Series
    kept_out: pl.Series
    free_text: Sequence[str]

    def __call__(self, shard: Shard) -> Batch:
        pairs = shard.read()
        absent = {name: pl.lit(None, t) for name, t in _OPTIONAL.items() if name not in pairs}
        pairs = pairs.with_columns(**absent)
        tables = index_pairs(pairs)
        named = named_rows(pairs if len(self.withdrawn) else pairs.clear(), self.withdrawn)
        people = by_people(pairs.columns)
        rows = pairs.select(
            "id",
            "complex_id",
            "generated_from",
            "language",
            "split",
            reason=by_language(pairs, self._reasons).to_series(),
            named=pl.int_range(pl.len(), dtype=pl.UInt32).is_in(named["row"].implode()),
            people=people,
            machine=by_machine(pairs.columns),
            generated=(pl.col("origin") == "generated") & ~people,
            for_testing=pl.col("for_testing").fill_null(False),
            numbered=pl.all_horizontal(map(_is_numbered, SIDES)),
            content=number(pairs, "pair", "language", *SIDES),
            maker=number(pairs, "maker", "complex_id", "split", "writer"),
        )
        withdrawn = _texts(named, tables[KEYS])
        return Batch(tables=tables | {ROWS: rows, NAMED: named, WITHDRAWN: withdrawn})

    def _reasons(self, pairs: pl.DataFrame, language: Language) -> pl.DataFrame:
        """What people made is not judged by its markup or script: validation reports on those."""
        sides, automatic = pl.col(SIDES), ~by_people(pairs.columns)
        foreign = [script_share(pl.col(side), language) == 0 for side in SIDES]
        rules = {
            "damaged": pl.col("damaged"),
            "kept_out": self._quotes_benchmark(pairs, language),
            "markup_residue": automatic & pl.any_horizontal(sides.str.contains(self.markup)),
            "wrong_script": automatic & pl.any_horizontal(foreign),
        }
        reasons = [pl.when(fails).then(pl.lit(reason)) for reason, fails in rules.items()]
        return pairs.select(pl.coalesce(unfit_label(pairs.columns), *reasons))

    def _quotes_benchmark(self, pairs: pl.DataFrame, language: Language) -> pl.Expr:
        if self.kept_out.is_empty():
            return pl.lit(False)
        columns = [name for name in self.free_text if pairs.schema.get(name) == pl.String]
        texts = pairs.select(pl.concat_str(columns, separator=" ", ignore_nulls=True)).to_series()
        return pl.lit(quotes(texts, self.kept_out, language))


def _is_numbered(side: str) -> pl.Expr:
    """True where the document's id may be just its place in a file, as `12` or `train:12` is."""
    counted = pl.col(f"{side}_doc").str.contains(r"(^|:)[0-9]+$").fill_null(True)
    return counted & pl.col(f"{side}_revision").is_null()


def _texts(named: pl.DataFrame, keys: pl.DataFrame) -> pl.DataFrame:
    """All keys of a side named by its document; of a row named by id, its texts and its `item`."""
    is_item = pl.col("role") == Role.ITEM
    of_documents = keys.filter(~is_item).join(named, on=["row", "side"], how="semi")
    by_id = keys.join(named.filter(pl.col("side").is_null()), on="row", how="semi")
    items = by_id.filter(is_item).select("row", item="key")
    of_rows = by_id.filter(pl.col("role") == Role.TEXT).join(items, on="row")
    return pl.concat([of_documents, of_rows], how="diagonal").select("key", "item")
