"""Fill a template's pattern, such as "{lt|1}" or "{1:date}", from its arguments.

A format reads the arguments from the one named onwards, and gives None when they are not of the
shape that it knows. The sentence is then marked damaged: nothing is guessed.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corpusforge.steps.ingest.wikitext.rules import Rules

Arguments = dict[str, str]
"""By name; the unnamed ones as "1", "2" and so on. Values are stripped."""

PLACEHOLDER = re.compile(r"\{([^{}:]+)(?::([^{}]*))?\}")
_NUMBER = re.compile(r"[-+−]?[\d.,][\d.,+/e ]*")
_RANGE = re.compile(r"(?<=\d) ?([-–x×]|to|and|or|by) ?(?=[-−]?\d)")
_MULTIPLE = re.compile(r"(e\d{1,2})(\D.*)")
_CHARGE = re.compile(r"\d*[-+−]")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def fill(pattern: str, arguments: Arguments, rules: "Rules") -> str | None:
    """The pattern's text, or None if an argument that it needs is absent or empty."""
    pieces = PLACEHOLDER.split(pattern)
    shown = [pieces[0]]
    for index in range(1, len(pieces), 3):
        choices, form, following = pieces[index : index + 3]
        name = next((name for name in choices.split("|") if arguments.get(name)), None)
        if name is None:
            return None
        value = (
            FORMATS[form](_onwards(name, arguments), arguments, rules) if form else arguments[name]
        )
        if value is None:
            return None
        shown += (value, following)
    return "".join(shown)


def _onwards(name: str, arguments: Arguments) -> list[str]:
    values = [arguments[name]]
    if name.isdecimal():
        while (value := arguments.get(str(int(name) + len(values)))) is not None:
            values.append(value)
    return values


def _quantity(values: list[str], arguments: Arguments, rules: "Rules") -> str | None:
    """A measure as its author gave it, unconverted: 14 km, 10 to 20 km, 6 ft 2 in."""
    values = [*_RANGE.split(values[0]), *values[1:]]
    if not _NUMBER.fullmatch(values[0]) or "number" in arguments.get("disp", ""):
        return None
    shown, index = [values[0].replace("+", " ").strip()], 1
    while index + 2 < len(values) and _NUMBER.fullmatch(values[index + 1]):
        if values[index] not in rules.ranges:
            break
        shown += (rules.ranges[values[index]], values[index + 1].replace("+", " "))
        index += 2
    if index >= len(values) or not values[index]:
        return None
    single = shown == ["1"] or "adj" in arguments
    unit = rules.units.get(f"one {values[index]}") if single else None
    shown += (" ", unit or _unit(values[index], rules))
    if index + 2 < len(values) and _NUMBER.fullmatch(values[index + 1]):
        if values[index + 2].isalpha() and values[index].isalpha() and "adj" not in arguments:
            smaller, its_unit = values[index + 1 : index + 3]
            shown += (" ", smaller.replace("+", " "), " ", _unit(its_unit, rules))
    elif arguments.get("adj") == "mid" and index + 1 < len(values):
        shown.append(values[-1] if values[-1].startswith("-") else f" {values[-1]}")
    return "".join(shown)


def _unit(code: str, rules: "Rules") -> str:
    if code not in rules.units and (multiple := _MULTIPLE.fullmatch(code)):
        return " ".join(rules.units.get(part, part) for part in multiple.groups())
    return rules.units.get(code, code)


def _date(values: list[str], arguments: Arguments, rules: "Rules") -> str | None:
    """Year, month and day; in figures (1961-03-05) where the language has no `months`."""
    if "year" in arguments:
        values = [arguments.get(name, "") for name in ("year", "month", "day")]
    year, month, day = [*values, "", ""][:3]
    if month.lower() in ("dmy", "mdy", "ymd", "iso"):
        return year
    if not year.isdecimal() or len(day) > 2:
        return None if month else year
    if not month:
        return year
    if month.isdecimal():
        if len(month) > 2 or not 1 <= int(month) <= 12:
            return None
        if not rules.months:
            return "-".join(part.zfill(2) for part in (year, month, day) if part)
        month = rules.months[int(month) - 1]
    if not day:
        return f"{month} {year}"
    day = day.lstrip("0")
    if arguments.get("df", "").lower() in ("y", "yes", "1", "true", "dmy"):
        return f"{day} {month} {year}"
    return f"{month} {day}, {year}"


def _formula(values: list[str], arguments: Arguments, rules: "Rules") -> str:
    """A chemical formula, from its symbols and counts in turn."""
    return "".join(part if _CHARGE.fullmatch(part) else part.translate(_LOWERED) for part in values)


FORMATS: dict[str, Callable[[list[str], Arguments, "Rules"], str | None]] = {
    "quantity": _quantity,
    "date": _date,
    "formula": _formula,
    "joined": lambda values, arguments, rules: "".join(values),
    "listed": lambda values, arguments, rules: ", ".join(filter(None, values)),
    "last": lambda values, arguments, rules: values[-1] or None,
    "only": lambda values, arguments, rules: values[0] if len(arguments) == 1 else None,
    "hidden": lambda values, arguments, rules: "",
}
