"""Which column of a user's table plays which role."""

import re
import tomllib
from collections.abc import Mapping, Sequence, Set
from functools import cache
from pathlib import Path

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.userfiles import column_key

Roles = dict[str, list[str]]
"""The columns of each role. Only `simple` and `categories` can have more than one."""

TEXT_ROLES = ("sentences", "text", "sentence")

# Names that label a row about as often as they hold its text.
_VAGUE = {"source", "src", "input", "article", "story", "document", "paragraph", "passage"}
_NUMBER = re.compile(r"_?\d+$")


@cache
def usual_names() -> Roles:
    text = Path(__file__).with_name("columns.toml").read_text(encoding="utf-8")
    return {role: names.split() for role, names in tomllib.loads(text).items()}


def parse_columns(option: Mapping[str, str]) -> Roles:
    """The roles that `--column` gives. References may be several, as in `simple=easy,easier`."""
    given = {}
    for typed, value in option.items():
        role = {"doc_id": "id", "licence": "license"}.get(typed.lower(), typed.lower())
        if role not in usual_names():
            raise unknown("column role", typed, usual_names())
        names = value.split(",") if role in ("simple", "categories") else [value]
        given[role] = [column_key(name) for name in names]
    if "text" in given and given.keys() & {"complex", "simple"}:
        raise ForgeError("--column takes either text, for documents, or complex and simple.")
    return given


def expected_names(given: Mapping[str, Sequence[str]]) -> set[str]:
    """What a header may hold. Names that the user gave for the text leave no doubt."""
    sets = [given] if given.keys() & {*TEXT_ROLES, "complex"} else [given, usual_names()]
    return {name for roles in sets for names in roles.values() for name in names}


def find_roles(columns: Sequence[str], given: Mapping[str, Sequence[str]]) -> Roles:
    """Each role's columns: those `given`, or else the one with the most usual name."""
    roles = {role: [name for name in names if name in columns] for role, names in given.items()}
    free = [column for column in columns if not any(column in names for names in roles.values())]
    for role, names in usual_names().items():
        if role in given:
            continue
        for name in names:
            # References come as `simple_1`, `simple_2`...
            found = [c for c in free if name == (_NUMBER.sub("", c) if role == "simple" else c)]
            if found:
                roles[role] = roles.get(role, []) + found
                if role != "categories":
                    break
    return _of_one_kind({role: names for role, names in roles.items() if names}, given.keys())


def _of_one_kind(roles: Roles, given: Set[str]) -> Roles:
    """`roles` with either those of a document's text or those of a pair."""
    texts, pair = set(TEXT_ROLES), {"complex", "simple"}
    if text := roles.get("text") or roles.get("sentence"):
        # Beside `body`, `source` is the publisher.
        if not given & pair and roles.get("complex", [""])[0] in _VAGUE and text[0] not in _VAGUE:
            del roles["complex"]
        # `text` beside `simple` is a pair; beside `target` or `references` it need not be.
        if any("simpl" in name or "simple" in given for name in roles.get("simple", ())):
            roles.setdefault("complex", text)
    if roles.keys() >= pair and not given & texts:
        unused = texts
    else:
        unused = pair | (texts - given if given & texts else set())
    return {role: names for role, names in roles.items() if role not in unused}
