"""Ratings as one table, a row each, whether they come from a task or from someone's own file.

Its columns are `COLUMNS`. A `unit` is one rated text, and an `item` the source that it belongs to.
"""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.figures import shown
from corpusforge.dataset.userfiles import PLACE, column_key, read_table
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.tidy import tidy

COLUMNS = (
    *("unit", "item", "person", "aspect", "rating", "condition", "level", "seconds"),
    *("complex", "simple", "language", "references"),
)
CHOSEN = "chosen"

ROLES = {
    "item": ("item", "item_id", "sentence_id", "original_sentence_id", "sent_id", "pair_id", "id"),
    "rater": ("rater", "rater_id", "worker_id", "worker", "annotator", "annotator_id", "person"),
    "aspect": ("aspect", "criterion", "dimension"),
    "rating": ("rating", "score", "value"),
    "complex": ("complex", "original", "source", "orig_sent"),
    "simple": ("simple", "simplification", "simplified", "output", "simp_sent"),
    "condition": ("condition", "system", "sys_name", "model"),
    "level": ("level", "reading_level"),
}
_WIDE_ASPECTS = ("fluency", "adequacy", "simplicity", "meaning", "grammaticality", "ease")
_NO_RATING = ("", "-", "na", "n/a", "nan", "null")


def from_answers(answers: pl.DataFrame) -> pl.DataFrame:
    """A choice between two counts as a rating of both: 1 for the `CHOSEN` text, 0 for the other."""
    place = pl.int_range(pl.len()).over("answer")
    shown_texts = (
        answers.with_row_index("answer")
        .with_columns(
            pl.col("conditions").list.gather(
                pl.int_ranges(pl.col("texts").list.len()), null_on_oob=True
            )
        )
        .explode("texts", "conditions")
        .rename({"texts": "simple", "conditions": "condition"})
    )
    chosen = (place == (pl.col("choice") == "B").cast(pl.Int64)).cast(pl.Float64)
    as_rating = pl.concat_list(pl.struct(aspect=pl.lit(CHOSEN), rating=chosen))
    return (
        shown_texts.with_columns(
            ratings=pl.when(pl.col("choice").is_null()).then("ratings").otherwise(as_rating),
            unit=pl.concat_str("row", "condition", separator=" ", ignore_nulls=True),
        )
        .explode("ratings")
        .unnest("ratings")
        .select(COLUMNS)
    )


def from_table(path: Path, columns: Mapping[str, str], language: Language) -> pl.DataFrame:
    """A table with a row for each rating, or with a column for each aspect."""
    expected = [*columns.values(), *_WIDE_ASPECTS, *(n for names in ROLES.values() for n in names)]
    table = read_table(path, expected, places=True).cast(pl.String)
    if table.is_empty():
        raise ForgeError(f"{shown(path)} has no rows. Check that it is the filled file.")
    found = _roles(path, table, columns)
    wide = [] if "rating" in found else [name for name in table.columns if name in _WIDE_ASPECTS]
    if not (wide or "rating" in found) or not found.keys() & {"item", "simple"}:
        raise ForgeError(
            f"{shown(path)} is neither a table of ratings nor comes with its task's folder. Name "
            "the folder that export wrote as well, or say which columns hold the item and the "
            f"rating, as in --column item=ID,rating=SCORE. It has: {', '.join(table.columns[:-1])}."
        )
    nothing = pl.lit(None, dtype=pl.String)
    rows = table.select(PLACE, *wide, **{role: found.get(role, nothing) for role in ROLES})
    if wide:
        rows = rows.drop("aspect", "rating")
        others = [name for name in rows.columns if name not in wide]
        rows = rows.unpivot(wide, index=others, variable_name="aspect", value_name="rating")
    rows = rows.filter(~pl.col("rating").str.to_lowercase().is_in(_NO_RATING))
    if rows.is_empty():
        raise ForgeError(f"{shown(path)} has no ratings. Check that it is the filled file.")
    aspect, number = (fold(pl.col(name), language) for name in ("aspect", "rating"))
    rated = ("item", "condition", "complex", "simple")
    rows = rows.with_columns(
        pl.col(*rated, "rater", "level").map_elements(tidy, return_dtype=pl.String),
        number=number.str.replace("[,٫]", ".").cast(pl.Float64, strict=False),
        aspect=aspect.str.strip_chars(".:") if wide or "aspect" in found else pl.lit("rating"),
    ).with_columns(
        unit=pl.concat_str(rated, separator="\t", ignore_nulls=True),
        item=pl.coalesce("item", "complex", "simple"),
    )
    _require_sound(path, rows)
    return rows.with_columns(
        rating="number",
        person="rater",
        seconds=pl.lit(None, dtype=pl.Float64),
        language=pl.lit(language.code),
        references=pl.lit([], dtype=pl.List(pl.String)),
    ).select(COLUMNS)


def _roles(path: Path, table: pl.DataFrame, columns: Mapping[str, str]) -> dict[str, str]:
    for role, name in columns.items():
        if role not in ROLES:
            raise unknown("role in --column", role, ROLES)
        if column_key(name) not in table:
            raise unknown(f"column of {shown(path)}", name, table.columns[:-1])
    usual = {role: name for role, names in ROLES.items() for name in names[::-1] if name in table}
    if usual.get("item") == "id" and "simple" in usual:
        del usual["item"]  # beside the texts, a bare id may only number the rows
    return usual | {role: column_key(name) for role, name in columns.items()}


def _require_sound(path: Path, rows: pl.DataFrame) -> None:
    rating = pl.struct("unit", "aspect", "rater")
    faults = {
        "the rating {rating!r} is not a number. Mend it, or leave it empty": (
            ~pl.col("number").is_finite().fill_null(False)
        ),
        "nothing says what was rated. Fill in its item and aspect": (
            pl.col("item").is_null() | pl.col("aspect").is_null()
        ),
        "{rater} has rated this text's {aspect} before. Delete one of the rows, or name the "
        "column that tells them apart, as in --column condition=SYSTEM": (
            pl.col("rater").is_not_null() & ~rating.is_first_distinct()
        ),
    }
    for message, fault in faults.items():
        if len(faulty := rows.filter(fault)):
            row = faulty.row(0, named=True)
            raise ForgeError(f"{shown(path)}, {row[PLACE]}: {message.format(**row)}.")
