"""What the parser knows of templates and headings: the bundled data, extended by a user's file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.steps.ingest.wikitext.marks import ASIDE, BLOCK, GONE, LOST
from corpusforge.steps.ingest.wikitext.renderers import FORMATS, PLACEHOLDER

_BUNDLED = ("templates.toml", "names.toml")
_MARK_LISTS = {"silent": GONE, "blocks": BLOCK, "asides": ASIDE, "damaging": LOST}
_NAME_LISTS = ("link_sections", "closing_sections", "category_namespaces")
_TABLES = ("text", "units", "ranges")
_KEYS = (*_MARK_LISTS, *_NAME_LISTS, *_TABLES, "months", "languages")

Rule = str | tuple[str, ...]
"""A mark that replaces the template, or patterns of its text, of which the first to fit is used."""


def name_key(name: str) -> str:
    """A template's, heading's or namespace's name, without regard to case and underscores."""
    return " ".join(name.replace("_", " ").lower().split())


@dataclass
class Rules:
    """The rules for one language. Later files override earlier ones, name by name."""

    templates: dict[str, Rule] = field(default_factory=dict)
    names: dict[str, set[str]] = field(default_factory=lambda: {key: set() for key in _NAME_LISTS})
    units: dict[str, str] = field(default_factory=dict)
    ranges: dict[str, str] = field(default_factory=dict)
    months: list[str] = field(default_factory=list)

    def extend(self, data: Mapping[str, Any], language: str) -> None:
        """Add a checked file's general entries, then those under `languages.<language>`."""
        for key, mark in _MARK_LISTS.items():
            self.templates.update(dict.fromkeys(map(name_key, data.get(key, ())), mark))
        for name, patterns in data.get("text", {}).items():
            listed = [patterns] if isinstance(patterns, str) else patterns
            self.templates[name_key(name)] = tuple(listed)
        for key in _NAME_LISTS:
            self.names[key].update(map(name_key, data.get(key, ())))
        self.units.update(data.get("units", {}))
        self.ranges.update(data.get("ranges", {}))
        self.months = data.get("months", self.months)
        if own := data.get("languages", {}).get(language):
            self.extend(own, language)


def load_rules(language: str, extension: str | None = None) -> Rules:
    """The bundled rules for a language, with the text of a user's file laid over them."""
    rules = Rules()
    for text in (*map(_bundled, _BUNDLED), extension or ""):
        rules.extend(check_rules(text, "--templates"), language.partition("-")[0].lower())
    return rules


def _bundled(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


@lru_cache(maxsize=8)
def check_rules(text: str, name: str) -> dict[str, Any]:
    """The content of a file of rules, which is refused under its `name` at its first mistake."""
    try:
        data = tomllib.loads(text)
        _check(data)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ForgeError(
            f"{name} is not valid TOML: {error}. Put quotes round any template name that holds "
            'spaces or letters outside A-Z, as in "my template" = "{1}" under [text].'
        ) from None
    except ForgeError as error:
        raise ForgeError(f"{name}: {error}") from None
    return data


def _check(data: Mapping[str, Any]) -> None:
    for key, value in data.items():
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
        if key == "languages":
            if not (isinstance(value, dict) and all(isinstance(v, dict) for v in value.values())):
                raise ForgeError("write one table for each language, such as [languages.de.text].")
            for own in value.values():
                _check(own)
        elif key in _TABLES:
            _check_table(key, value)
        elif not _is_strings(value):
            raise ForgeError(f'{key} must be a list of names, such as {key} = ["one", "two"].')
        elif key == "months" and len(value) != 12:
            raise ForgeError(f"months must list 12 names, not {len(value)}.")


def _check_table(key: str, table: object) -> None:
    if not isinstance(table, dict):
        raise ForgeError(f'{key} must be a table: a line [{key}], then lines of name = "text".')
    for name, value in table.items():
        if name in _KEYS and isinstance(value, list) and name != "text":
            raise ForgeError(f"{name} stands under [{key}]. Move it above the first [table].")
        patterns = value if key == "text" and isinstance(value, list) else [value]
        if not _is_strings(patterns):
            raise ForgeError(f'{name!r} under [{key}] must be text in quotes, such as "{{1}}".')
        for _, form in PLACEHOLDER.findall(" ".join(patterns)):
            if form and form not in FORMATS:
                raise unknown(f"format in {name!r}:", form, FORMATS)


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
