"""One cell of a returned file as an answer, however it was typed."""

import re

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import column_key
from corpusforge.steps.annotate.forms import Field

# What a spreadsheet leaves of text that it took for a formula.
FORMULA_ERROR = re.compile(r"#[A-Z/0]{3,}[?!]?|Err:\d{3}")
_SKIPPED = re.compile(r"(?i)[-–—]+|n[/.]?a\.?")
_TICKED = {"1", "yes", "true", "wahr", "vrai", "verdadero", "истина"}
_UNTICKED = {"0", "n", "no", "false", "falsch", "faux", "falso", "ложь", "☐"}
# A whole number in any script, as in "4", "4.0", "4/5" or "4 (good)", but not "4.5" or "3-4".
_POINT = re.compile(r"(\d+)(?:[.,]0+)?(?:\s*/\s*5|\s+\D*)?")


def read_cell(field: Field, cell: str) -> str | None:
    """Text as it is, `x` for a mark, or a choice's value. None is no answer."""
    if not cell or _SKIPPED.fullmatch(cell):
        return None
    if FORMULA_ERROR.fullmatch(cell):
        raise ForgeError(
            f"{field.heading} is {cell}, as a spreadsheet took it for a formula. Type it again "
            "with ' in front."
        )
    if field.kind == "text":
        # A lone "?" or "x" says that the row was passed over, and is no text for a dataset.
        return cell if not field.answers or sum(map(str.isalnum, cell)) > 1 else None
    point = _POINT.fullmatch(cell)
    typed = str(int(point[1])) if point else cell.casefold()
    if field.kind == "choice":
        return _choice(field, cell, typed)
    if typed in _UNTICKED:
        return None
    if typed in _TICKED or (len(typed.rstrip("\ufe0f")) == 1 and typed != "?"):
        return "x"
    raise ForgeError(f"{field.heading} is {cell!r}. Put x there, or leave it empty.")


def _choice(field: Field, cell: str, typed: str) -> str:
    names = {
        column_key(name): value for value, text in field.choices.items() for name in (value, text)
    }
    key = column_key(typed)
    if exact := names.get(column_key(cell)) or names.get(key):
        return exact
    # "a" and "accepted" both mean "accept", but "4.5" is not "4".
    near = {
        value
        for name, value in names.items()
        if key.isalpha() and (name.startswith(key) or key in (f"{name}ed", f"{name}d"))
    }
    if len(near) == 1:
        return near.pop()
    raise ForgeError(
        f"{field.heading} is {cell!r}. Make it one of: {', '.join(field.choices.values())}."
    )
