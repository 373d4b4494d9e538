"""Language profiles: what segmentation, syllable counts and keys know about each language.

A profile is a TOML file in `profiles/`, named by its code. Any other BCP 47 code gets the
defaults in `profiles/und.toml`, and what `profiles/_scripts.toml` knows of its script.
"""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import polars as pl

from corpusforge.dataset.errors import ForgeError

PROFILES = Path(__file__).parent / "profiles"
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8})*")
_WORD_LISTS = (
    "titles abbreviations before_numbers before_letters endings starters never_first "
    "never_last function_words clauses"
)


@dataclass(frozen=True, eq=False, repr=False)
class Language:
    """One language's profile. `profiles/und.toml` explains every field."""

    code: str
    name: str
    scripts: tuple[str, ...]
    spaced: bool
    rtl: bool
    capitals: Literal["names", "nouns", "none"]
    splitter: Literal["stops", "thai"]
    extra_stops: str
    ordinal_dots: bool
    initial: str
    titles: frozenset[str]
    abbreviations: frozenset[str]
    before_numbers: frozenset[str]
    before_letters: frozenset[str]
    starters: frozenset[str]
    never_first: frozenset[str]
    never_last: frozenset[str]
    endings: frozenset[str]
    function_words: frozenset[str]
    clauses: frozenset[str]
    captions: str
    syllable: str
    hiatus: str
    silent: str
    least_syllables: int
    long_word: int
    reading_ease: tuple[float, ...]
    fold: dict[str, str]

    def __repr__(self) -> str:
        return f"language({self.code!r})"

    def __reduce__(self) -> tuple[Callable[[str], "Language"], tuple[str]]:
        # One instance per code in each process, so that caches can be keyed by identity.
        return language, (self.code,)


@cache
def language(code: str) -> Language:
    """The profile for a BCP 47 code. Its `code` is the usual spelling: `PT_br` gives `pt-BR`."""
    tag = _spell(code)
    if tag != code:
        return language(tag)
    fields = _read("und") | _profile(*tag.split("-")[:2])
    fields |= {key: frozenset(fields[key].split()) for key in _WORD_LISTS.split()}
    fields |= {key: tuple(fields[key]) for key in ("scripts", "reading_ease")}
    return Language(**{**fields, "code": tag, "name": fields["name"] or tag})


def by_language(
    frame: pl.DataFrame, function: Callable[[pl.DataFrame, Language], pl.DataFrame]
) -> pl.DataFrame:
    """Apply `function` to the rows of each language, and keep the order of the rows.

    Where languages are mixed, `function` must return one row for each row that it is given.
    """
    codes = frame["language"].fill_null("und")
    if codes.n_unique() <= 1:
        return function(frame, language(codes[0] if len(codes) else "und"))
    places = {code: (codes == code).arg_true() for code in codes.unique(maintain_order=True)}
    parts = [function(frame[rows], language(code)) for code, rows in places.items()]
    order = pl.concat(list(places.values())).arg_sort()
    return pl.concat(parts, how="vertical_relaxed").select(pl.all().gather(order))


def _spell(code: str) -> str:
    tag = code.strip().lower().replace("_", "-")
    if "-" not in tag:
        tag = _aliases().get(tag, tag)
    if not _TAG.fullmatch(tag):
        raise ForgeError(
            f"{code!r} is not a language code. Give a BCP 47 code, such as en or pt-BR."
        )
    primary, *rest = tag.split("-")
    cased = (s.upper() if len(s) == 2 else s.title() if len(s) == 4 else s for s in rest)
    return "-".join([primary, *cased])


def _profile(primary: str, subtag: str = "") -> dict[str, Any]:
    """The language's own profile, or else what its script settles."""
    name = _aliases().get(f"{primary}-{subtag}".lower()) or _aliases().get(primary, primary)
    if name != "und" and (own := _read(name)):
        romanised = subtag == "Latn" and "Latin" not in own.get("scripts", ["Latin"])
        return {"scripts": ["Latin"]} if romanised else own
    scripts = _read("_scripts")
    usual = {code: key for key, entry in scripts.items() for code in entry.pop("languages").split()}
    script = subtag.replace("Hant", "Hans") if len(subtag) == 4 else usual.get(primary, "")
    return dict(scripts.get(script, {}))


@cache
def _aliases() -> dict[str, str]:
    return {alias: code for code, names in _read("_aliases").items() for alias in names.split()}


def _read(name: str) -> dict[str, Any]:
    path = PROFILES / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
