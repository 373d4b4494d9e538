"""Reading people's labels, from a table or a dataset, as one yes-or-no column for each label.

A label column either answers one question with yes or no, or lists the names that apply to a pair.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import get_args

import polars as pl

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.schemas import PAIRS, SIDES, Label
from corpusforge.dataset.userfiles import column_key, read_table
from corpusforge.metrics.items import EVERY_SPLIT, in_test_split, training_pairs
from corpusforge.text import languages
from corpusforge.text.tidy import tidy

from .model import PARALLEL, SIMPLER

_SIDE_NAMES = {
    "complex": ("complex", "original", "source", "src"),
    "simple": ("simple", "simplification", "simplified", "target", "tgt"),
}
_NAME_LISTS = ("operations", "operation", "labels", "label", "type", "category", "class", "tags")
_GROUPS = ("document", "doc_id", "doc", "source_sentence")
_YES, _NO = ("true", "yes", "y", "1", "1.0", "x"), ("false", "no", "n", "0", "0.0")
_NOT_LABELS = {"id", "language", "redistributable", "reviewed", *SIDES, *_GROUPS}
_MAX_NAMES = 100
_ROW = "_row"  # gives a table of no labels its height
ANNOTATED = ("human_operations", "human_parallel")


@dataclass(frozen=True)
class Reading:
    """The options that say how labels are read."""

    columns: Sequence[str]
    rename: Mapping[str, str]
    group_by: str | None
    split: str | None
    language: str | None

    def name(self, label: str) -> str:
        """A label's name after `rename`, in which the first pattern that matches decides."""
        key = column_key(label)
        for name, patterns in self.rename.items():
            if any(
                fnmatchcase(key, p.strip().lower().replace(" ", "_")) for p in patterns.split(",")
            ):
                return "" if name == "ignore" else name
        return key


def read_labels(paths: Iterable[Path], reading: Reading) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The pairs (both sides, `language`, `group`) and their labels, null where unjudged."""
    pairs, answers = [], []
    lists: list[set[str] | None] = []
    for path in paths:
        rows, columns, group = (_from_dataset if path.is_dir() else _from_table)(path, reading)
        pairs.append(rows.select(*SIDES, "language", group=_group(path, rows, group, reading)))
        flags = [rows[name] for name in columns if _is_flag(rows[name])]
        named = [rows[name] for name in columns if not _is_flag(rows[name])]
        answers.append(_answers(path, flags, reading, len(rows)))
        lists += _names(named, reading) if named else [None] * len(rows)
    labels = pl.concat(answers, how="diagonal").drop(_ROW)
    found = labels.to_dict()
    for name, listed in _from_names(lists).items():
        found[name] = found[name].fill_null(listed) if name in found else listed
    if not found:
        raise ForgeError("The label columns are empty. Fill them in, or name others with --labels.")
    labels = pl.DataFrame(found)
    judged = labels.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return pl.concat(pairs).filter(judged), labels.filter(judged)


def _from_dataset(path: Path, reading: Reading) -> tuple[pl.DataFrame, list[str], str]:
    dataset = Dataset(path)
    rows = training_pairs(dataset, reading.split, reading.language).collect()
    turned_down = dataset.rejected()
    if "human_parallel" in turned_down:
        chosen = turned_down.filter(pl.col("human_parallel").is_not_null(), _chosen(reading))
        rows = pl.concat([rows, chosen], how="diagonal_relaxed")
    # What `classify` itself wrote is no label of people's, unless the user says so.
    own = [name for name in rows.columns if name not in {column.name for column in PAIRS.columns}]
    annotated = [name for name in ANNOTATED if name in rows]
    return rows, _label_columns(path, rows, annotated or own, reading), "complex"


def _from_table(path: Path, reading: Reading) -> tuple[pl.DataFrame, list[str], str]:
    expected = [name for names in _SIDE_NAMES.values() for name in names]
    rows = read_table(path, expected)
    if rows.is_empty():
        raise ForgeError(f"{shown(path)} has no rows. Give a table of labelled pairs.")
    for side, names in _SIDE_NAMES.items():
        if not (name := next((name for name in names if name in rows), None)):
            raise ForgeError(
                f"{shown(path)} has no column `{side}`; it has {', '.join(rows.columns)}. "
                "Name the columns of the two texts `complex` and `simple`."
            )
        texts = [tidy(str(text or "")) for text in rows[name].to_list()]
        rows = rows.drop(name).with_columns(pl.Series(side, texts))
    stated = rows["language"].cast(pl.String) if "language" in rows else [None] * len(rows)
    codes = [languages.language(code or reading.language or "und").code for code in stated]
    rows = rows.with_columns(language=pl.Series(codes))
    has_splits = "split" in rows and not _is_flag(rows["split"])
    if reading.split not in (None, EVERY_SPLIT) and not has_splits:
        raise ForgeError(f"{shown(path)} has no splits. Leave out --split to use all of it.")
    rows = rows.filter(_chosen(reading, has_splits))
    if rows.is_empty():
        raise ForgeError(f"{shown(path)} has no rows to learn from. Check --split and --language.")
    group = next((name for name in _GROUPS if name in rows), "complex")
    return rows, _label_columns(path, rows, rows.columns, reading), group


def _chosen(reading: Reading, has_splits: bool = True) -> pl.Expr:
    code = languages.language(reading.language).code + "-" if reading.language else ""
    chosen = (pl.col("language") + "-").str.starts_with(code)
    if not has_splits or reading.split == EVERY_SPLIT:
        return chosen
    return chosen & (pl.col("split") == reading.split if reading.split else ~in_test_split())


def _label_columns(path: Path, rows: pl.DataFrame, among: list[str], reading: Reading) -> list[str]:
    if reading.columns:
        return [_column(path, rows, name) for name in reading.columns]
    spare = [n for n in among if n not in _NOT_LABELS and n != column_key(reading.group_by or "")]
    found = [n for n in spare if n in (*_NAME_LISTS, *ANNOTATED, PARALLEL) or _is_flag(rows[n])]
    if not found and len(spare) != 1:
        raise ForgeError(
            f"{shown(path)} has no column that looks like labels; "
            f"it has {', '.join(rows.columns)}. "
            "Name the one that holds them with --labels."
        )
    return found or spare


def _column(path: Path, rows: pl.DataFrame, name: str) -> str:
    if column_key(name) not in rows:
        raise unknown(f"column of {shown(path)}", name, rows.columns)
    return column_key(name)


def _group(path: Path, rows: pl.DataFrame, default: str, reading: Reading) -> pl.Expr:
    name = _column(path, rows, reading.group_by or default)
    if rows[name].dtype.is_nested():
        raise ForgeError(f"{shown(path)}: `{name}` holds lists. Give --group-by a plain column.")
    return pl.col(name).cast(pl.String).fill_null(pl.col("complex"))


def _spelt(column: pl.Series) -> pl.Series:
    return column.cast(pl.String).str.strip_chars().str.to_lowercase().replace("", None)


def _is_flag(column: pl.Series) -> bool:
    if column.dtype.is_nested() or column.null_count() == len(column):
        return False
    # A column of nearly all yes and no is one with a slip in it, which `_answers` reports.
    return bool(_spelt(column).drop_nulls().is_in(_YES + _NO).mean() > 0.8)  # type: ignore[operator]


def _answers(path: Path, flags: list[pl.Series], reading: Reading, count: int) -> pl.DataFrame:
    found = {_ROW: pl.Series([None] * count, dtype=pl.Boolean)}
    for column in flags:
        spelt = _spelt(column)
        if len(odd := spelt.drop_nulls().filter(~spelt.drop_nulls().is_in(_YES + _NO))):
            raise ForgeError(
                f"{shown(path)}: the column `{column.name}` holds {odd[0]!r}, which is neither "
                "yes nor no. Correct that cell, or empty it."
            )
        answer = spelt.is_in(_YES)
        if not spelt.is_in(_NO).any():  # people who only tick boxes mean no by a blank
            answer = answer.fill_null(False) if column.dtype != pl.Boolean else answer
        name = reading.name(column.name.removeprefix("human_"))
        name, answer = (PARALLEL, ~answer) if name == "not_parallel" else (name, answer)
        if name:
            found[name] = found[name] | answer if name in found else answer
    return pl.DataFrame(found)


def _names(columns: list[pl.Series], reading: Reading) -> list[set[str] | None]:
    """The names that apply to each row; None where it has not been labelled."""
    spellings: dict[str, str] = {"none": ""}
    result: list[set[str] | None] = []
    for cells in zip(*(column.to_list() for column in columns), strict=True):
        given = [
            label.strip().lower()
            for cell in cells
            if cell is not None
            for item in (cell if isinstance(cell, list) else [cell])
            for label in re.split(r"[,;|\n]", str(item).strip("[]"))
            if label.strip(" '\"")
        ]
        spellings |= {label: reading.name(label) for label in given if label not in spellings}
        if len(set(spellings.values())) > _MAX_NAMES:
            raise ForgeError(
                f"The column `{columns[0].name}` has over {_MAX_NAMES} different labels. Name the "
                "right column with --labels, or merge labels with --rename."
            )
        judged = any(cell is not None for cell in cells)
        result.append({spellings[label] for label in given} - {""} if judged else None)
    return result


def _from_names(lists: list[set[str] | None]) -> dict[str, pl.Series]:
    """A pair that is not parallel has no operations to learn from."""
    seen = {name for names in lists if names for name in names}
    parallel = [None if names is None or "not_parallel" in names else names for names in lists]
    found = {
        name: [None if names is None else name in names for names in parallel]
        for name in sorted(seen - {PARALLEL, *get_args(Label)})
    }
    if "not_parallel" in seen:
        found[PARALLEL] = [
            None if names is None else "not_parallel" not in names for names in lists
        ]
    if "not_simpler" in seen:
        changed = (None if names is None or "copy" in names else names for names in parallel)
        found[SIMPLER] = [
            None if names is None else "not_simpler" not in names for names in changed
        ]
    return {name: pl.Series(name, values, dtype=pl.Boolean) for name, values in found.items()}
