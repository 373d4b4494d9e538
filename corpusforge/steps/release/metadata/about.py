"""The `--card` file: what the card cannot learn from the data."""

import json
import re
import tomllib
from datetime import date
from pathlib import Path
from typing import Any

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.figures import shown
from corpusforge.dataset.userfiles import column_key, read_text

_KEYS = ("title", "description", "authors", "citation", "homepage", "contact", "date")
_OTHER_NAMES = {"pretty_name": "title", "name": "title", "author": "authors", "url": "homepage"}
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)", re.DOTALL)


def read_about(path: Path) -> dict[str, Any]:
    """TOML, YAML or JSON, or Markdown whose body is the description. Only `authors` is a list."""
    about: dict[str, Any] = {}
    for written, value in _parse(path).items():
        key = column_key(str(written))
        key = _OTHER_NAMES.get(key, key)
        if key in ("license", "licence"):
            raise ForgeError(
                f"{shown(path)}: a card's licence follows from its rows. Remove {written}, and "
                "give --license to `forge ingest` where a source does not state one."
            )
        if key not in _KEYS:
            raise ForgeError(f"{shown(path)}: {unknown('key', written, _KEYS)}")
        if not value:
            continue
        if key == "authors":
            people = value if isinstance(value, list) else [value]
            names = [each.get("name") if isinstance(each, dict) else each for each in people]
            about[key] = [_text(name, path, key) for name in names]
        else:
            about[key] = _text(value, path, key)
    try:
        date.fromisoformat(about.get("date", "2000-01-01"))
    except ValueError:
        raise ForgeError(f"{shown(path)}: write the date as YYYY-MM-DD.") from None
    return about


def _parse(path: Path) -> dict[Any, Any]:
    import yaml

    text = read_text(path).replace("\r\n", "\n")
    try:
        match path.suffix.lower():
            case ".json":
                found = json.loads(text)
            case ".yaml" | ".yml":
                found = yaml.safe_load(text)
            case ".md" | ".markdown":
                front = _FRONT_MATTER.match(text)
                found = (yaml.safe_load(front[1]) if front else None) or {}
                body = text[front.end() if front else 0 :].strip()
                found |= {"description": body} if body else {}
            case _:
                found = tomllib.loads(text)
        return {**found}
    except (ValueError, TypeError, yaml.YAMLError) as error:
        raise ForgeError(
            f"{shown(path)} cannot be read as a card ({' '.join(str(error).split())}). Write TOML, "
            'such as authors = ["..."], or end the name in .yaml, .json or .md for those.'
        ) from error


def _text(value: object, path: Path, key: str) -> str:
    if not isinstance(value, str | date):
        raise ForgeError(f"{shown(path)}: {key} takes text in quotes, and has {value!r}.")
    return str(value).strip()
