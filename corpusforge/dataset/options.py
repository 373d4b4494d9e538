"""An option is declared once, in its function's signature. This module reads those declarations.

    min_score: Annotated[float, Option("Reject pairs under this.", min=0, max=1)] = 0.5

Types are `str`, `int`, `float`, `bool`, `Path`, `Dataset` and `Literal[...]`, a `list` of one, a
`dict` from `str` to one, and any of these `| None`. Parameters before the `*` are positional.
"""

import glob
import inspect
import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

from .errors import ForgeError, unknown
from .figures import shown
from .folder import Dataset

REQUIRED = inspect.Parameter.empty

_EXPECTED = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
_UNDECODED = re.compile(r"[\udc80-\udcff]")  # how Python holds a path's bytes that are not text


@dataclass(frozen=True)
class Option:
    help: str
    _: KW_ONLY
    short: str | None = None
    metavar: str | None = None
    min: float | None = None
    max: float | None = None
    commas: bool = False
    """A list that may be typed as `a,b`. Lists of choices, and dictionaries, always may."""
    or_path: bool = False
    """Text that is taken as a path when such a path exists, as a model's name is."""
    written: bool = False
    """A path that the command writes: it need not exist, and it is not fingerprinted."""
    fingerprint: bool = True
    """False for an option that cannot change the result."""
    private: bool = False
    """Fingerprinted but kept out of the lineage, as people's names are."""
    check: Callable[[Any], object] | None = None
    """Raises ForgeError for a bad value. A recipe calls it before any work, so it reads no file."""
    agrees: Callable[[Mapping[str, Any]], object] | None = None
    """Like `check`, but given all the arguments, for options that need or exclude one another."""
    identify: Callable[[Any], object] | None = None
    """Gives the JSON that stands for a value in fingerprints and lineage, with no local path."""
    pins: Callable[[Mapping[str, Any]], object] | None = None
    """Gives, from all the arguments, what else the result rests on, such as a model's revision."""


@dataclass(frozen=True)
class Parameter:
    name: str
    option: Option
    scalar: type
    container: type | None
    choices: tuple[str, ...]
    default: Any
    positional: bool

    @classmethod
    def declared_by(cls, declaration: inspect.Parameter) -> Self:
        hint, option = get_args(declaration.annotation)
        if get_origin(hint) in (Union, UnionType):
            (hint,) = (member for member in get_args(hint) if member is not NoneType)
        container = get_origin(hint) if get_origin(hint) in (list, dict) else None
        if container:
            hint = get_args(hint)[-1]
        choices = get_args(hint) if get_origin(hint) is Literal else ()
        positional = declaration.kind is not declaration.KEYWORD_ONLY
        scalar = str if choices else hint
        return cls(
            declaration.name, option, scalar, container, choices, declaration.default, positional
        )

    @property
    def key(self) -> str:
        """The name in a recipe or a lineage: `with`, where Python needs `with_`."""
        return self.name.rstrip("_")

    @property
    def flag(self) -> str:
        """The name on the command line."""
        return self.key.upper() if self.positional else "--" + self.key.replace("_", "-")

    @property
    def shown_default(self) -> str:
        """The default as it would be typed; empty if there is none."""
        if self.default is REQUIRED or self.default is None:
            return ""
        if isinstance(self.default, Mapping):
            return ",".join(f"{name}={value}" for name, value in self.default.items())
        return ",".join(map(str, _listed(self.default)))

    def convert(self, value: Any, base: Path) -> Any:
        """A value as typed, written in TOML or passed from Python, in its declared type."""
        if value is None:
            if self.default is REQUIRED:
                raise ForgeError(f"{self.flag} is missing. {self.option.help}")
            if (value := self.default) is None:
                return None
        converted: Any
        if self.container is dict:
            converted = {name: self._scalar(item, base) for name, item in self._entries(value)}
        elif self.container is list:
            converted = [self._scalar(item, base) for item in self._items(value)]
            if not converted and self.default is REQUIRED:
                raise ForgeError(f"{self.flag} is empty. {self.option.help}")
        else:
            converted = self._scalar(value, base)
        if self.option.check:
            self.option.check(converted)
        return converted

    def paths(self, value: Any) -> list[Path]:
        """The files and folders that a converted value names."""
        items = value.values() if isinstance(value, dict) else _listed(value)
        return [Path(item) for item in items if isinstance(item, os.PathLike)]

    def require_inputs(self, value: Any, promised: list[Path]) -> None:
        """Refuse a path to read that is neither there nor under one that a recipe will write."""
        for path in [] if self.option.written else self.paths(value):
            if not (
                path.exists()
                or any(path.is_relative_to(output) for output in promised)
                or glob.glob(str(path), recursive=True)  # noqa: PTH207 (an absolute pattern)
            ):
                raise ForgeError(f"{shown(path)} does not exist. Check the path for {self.flag}.")

    def _items(self, value: Any) -> list[Any]:
        if not (self.choices or self.option.commas):
            return _listed(value)
        return [
            piece
            for item in _listed(value)
            for piece in (
                re.findall(r"[^,\s][^,]*(?<!\s)", item) if isinstance(item, str) else [item]
            )
        ]

    def _entries(self, value: Any) -> list[tuple[str, Any]]:
        if isinstance(value, Mapping):
            return list(value.items())
        entries: dict[str, str] = {}
        for item in _listed(value):
            # A comma starts a new entry only before another `name=`, so values may hold commas.
            for entry in re.split(r",(?=\s*[\w-]+\s*=)", str(item)):
                name, equals, text = (piece.strip() for piece in entry.partition("="))
                if not (name and equals):
                    raise ForgeError(f"{self.flag} takes NAME=VALUE, and got {entry!r}.")
                if name in entries:
                    raise ForgeError(f"{self.flag} names {name!r} twice. Give it once.")
                entries[name] = text
        return list(entries.items())

    def _scalar(self, value: Any, base: Path) -> Any:
        if self.scalar in (Path, Dataset):
            if not isinstance(value, str | os.PathLike) or value == "" or "\0" in str(value):
                raise ForgeError(f"{self.flag} takes a path, and got {value!r}.")
            raw_input = self.scalar is Path and not self.option.written
            path = _resolve(value, base, pattern=raw_input)
            # A manifest records a raw file's name, and polars is given a dataset's whole path.
            if _UNDECODED.search(path.name if raw_input else str(path)):
                raise ForgeError(f"{shown(path)} has a name that is not UTF-8. Rename it.")
            return self.scalar(path)
        if self.option.or_path and isinstance(value, str | os.PathLike):
            path = _resolve(value, base)
            return str(path) if value and os.path.exists(path) else os.fspath(value)  # noqa: PTH110
        value = self._plain(value)
        if self.choices:
            by_lower_case = {choice.lower(): choice for choice in self.choices}
            if value.lower() not in by_lower_case:
                raise unknown(f"value of {self.flag}", value, self.choices)
            return by_lower_case[value.lower()]
        low, high = self.option.min, self.option.max
        if low is not None and not value >= low:  # written so, it refuses NaN too
            raise ForgeError(f"{self.flag} must be at least {low:g}, and is {value:g}.")
        if high is not None and not value <= high:
            raise ForgeError(f"{self.flag} must be at most {high:g}, and is {value:g}.")
        if self.scalar is float and not math.isfinite(value):  # JSON has no such number
            raise ForgeError(f"{self.flag} takes a finite number, and got {value:g}.")
        return value

    def _plain(self, value: Any) -> Any:
        if type(value) is self.scalar:
            return value
        if self.scalar in (int, float) and not isinstance(value, bool):
            try:
                return self.scalar(str(value))  # by way of text, so that 2.5 is no whole number
            except ValueError:
                pass
        raise ForgeError(f"{self.flag} takes {_EXPECTED[self.scalar]}, and got {value!r}.")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _resolve(value: str | os.PathLike[str], base: Path, *, pattern: bool = False) -> Path:
    """An absolute path. If it may be a `pattern`, brackets in `base` still stand for themselves."""
    path = Path(os.path.expanduser(value))  # noqa: PTH111 (pathlib's fails on a name like ~draft)
    if path.parts[:1] == ("..",):
        base = base.resolve()  # up from where a linked folder really is, as the system goes
    if pattern and glob.has_magic(str(path)) and not os.path.exists(base / path):  # noqa: PTH110
        base = Path(glob.escape(str(base)))
    return Path(os.path.normpath(base / path))
