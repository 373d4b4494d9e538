"""What a command reports: plain data for programs, and the same as text for people."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any


class Figures(dict[str, Any]):
    """The dictionary that `--json` prints; `str()` gives the text. Not `ok` is exit status 1."""

    def __init__(self, figures: Mapping[str, Any], text: str = "", *, ok: bool = True) -> None:
        super().__init__(figures)
        self.text = text
        self.ok = ok

    def __str__(self) -> str:
        return self.text


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = (), digits: int = 2) -> str:
    """Aligned plain text: the first column to the left, the rest to the right, None as a dash."""
    lines = [[_cell(value, digits) for value in row] for row in [header, *rows] if row]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in lines
    )


def _cell(value: object, digits: int) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.{digits}f}"
    return str(value)


def shown(path: Path) -> str:
    """A path as the user would type it: relative, when it lies under the current folder."""
    here = Path.cwd()
    return path.relative_to(here).as_posix() if path.is_relative_to(here) else str(path)
