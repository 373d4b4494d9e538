"""Systems' output files: a line for each item."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.userfiles import read_lines
from corpusforge.text.tidy import tidy


def read_output(path: Path, items: pl.DataFrame, where: str) -> pl.Series:
    """The lines, tidied as the dataset's own text was. `where` names the items in a refusal."""
    if path.is_dir():
        raise ForgeError(f"{shown(path)} is a folder. Name a text file with a line for each item.")
    lines = [tidy(line) for line in read_lines(path)]
    while len(lines) > len(items) and not lines[-1]:
        lines.pop()
    if len(lines) != len(items):
        raise ForgeError(
            f"{shown(path)} has {len(lines)} lines, but {where} has {len(items)} items. An item is "
            "a source with all its references. Check --split and --language; `forge simplify "
            "--with identity` writes the sources in the order that is expected."
        )
    return pl.Series(lines, dtype=pl.String)


def output_names(paths: Sequence[Path], taken: Collection[str] = ()) -> list[str]:
    """The files' stems, or as much more of their paths as tells them apart."""
    if twice := [path for path, count in Counter(paths).items() if count > 1]:
        raise ForgeError(f"{shown(twice[0])} is given twice. Give each system once.")
    names = [path.name if path.suffix[1:].isdigit() else path.stem for path in paths]
    depth = 0
    while clashes := {name for name in names if names.count(name) > 1 or name in taken}:
        depth += 1
        names = [
            Path(*path.parts[-depth:]).as_posix() if name in clashes else name
            for path, name in zip(paths, names, strict=True)
        ]
    return names
