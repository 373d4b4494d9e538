"""The rows again as plain text: JSON Lines, and the line-parallel files of fairseq and EASSE."""

from pathlib import Path

import polars as pl

from corpusforge.dataset.schemas import SIDES

from .splits.shares import protection

# EASSE reads a file for each reference, and one item of boilerplate may have thousands.
MAX_REFERENCES = 32
# Whatever any reader takes for the end of a line.
_LINE_BREAK = r"[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]"


class Exports:
    """Appends each batch of a split's rows to its files. `plan` lists every row to come."""

    def __init__(self, folder: Path, plan: pl.DataFrame) -> None:
        self._folder = folder
        self._several_languages = plan["language"].n_unique() > 1
        sizes = plan.group_by("split", "language", "item").len()
        most = sizes.group_by("split", "language").agg(pl.col("len").max().clip(1, MAX_REFERENCES))
        # Nobody scores on training data, unless there is nothing else.
        scored = [row for row in most.rows() if protection(row[0])] or most.rows()
        self._references = {(split, code): count for split, code, count in scored}

    def add(self, split: str, pairs: pl.DataFrame, items: pl.DataFrame) -> None:
        self._append(f"jsonl/{split}.jsonl", pairs.write_ndjson())
        for (code,), rows in pairs.partition_by("language", as_dict=True).items():
            stem = f"{code}/{split}" if self._several_languages else split
            for side in SIDES:
                self._append_lines(f"fairseq/{stem}.{side}", rows[side])
            if count := self._references.get((split, code)):
                self._add_items(f"easse/{stem}", items.filter(pl.col("language") == code), count)

    def _add_items(self, stem: str, items: pl.DataFrame, count: int) -> None:
        """An item with fewer references repeats its own, since empty ones would wreck SARI."""
        references = items["references"].list
        self._append_lines(f"{stem}.orig", items["complex"])
        for number in range(count):
            self._append_lines(f"{stem}.simp.{number}", references.get(number % references.len()))

    def _append_lines(self, name: str, texts: pl.Series) -> None:
        lines = texts.fill_null("").str.replace_all(_LINE_BREAK, " ") + "\n"
        self._append(name, lines.str.join().item())

    def _append(self, name: str, text: str) -> None:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(text.encode())
