"""A lexicon: a table of complex phrases and their simple forms, and how it changes a text.

Every entry replaces whole words. A deletion has no simple form, and an insertion repeats the words
that it goes with: `born` to `was born`. Phrases match whatever their case or spelling variant.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, Self

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.progress import log
from corpusforge.dataset.userfiles import PLACE, read_table
from corpusforge.text import languages
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.tidy import tidy
from corpusforge.text.words import split_words

Kind = Literal["substitution", "deletion", "insertion"]
Keys = tuple[str, ...]

_COMMAS, _CLOSERS = ",،，、", ".;:!?)]”۔؟؛।。"
_STOP = re.compile(r"(^|[.!?۔؟।。])[\s\"“”'‘’(]*$")
_ARTICLE = re.compile(r"(?<![\w'’-])([Aa])n? $")
_VOWEL_SOUND = re.compile(r"(?i)(?!uni[^mn]|us[eu]|ut[ei]|eu|onc?e\b)[aeiou]|hour|hon(est|o)|heir")


class Entry(NamedTuple):
    complex: str
    simple: str
    language: str | None = None


class Change(NamedTuple):
    """Characters `start:end` of a text become `text`."""

    start: int
    end: int
    text: str
    kind: Kind


class _Rule(NamedTuple):
    entry: Entry
    kind: Kind
    joints: list[str]  # the punctuation between the complex words
    result: Keys


def kind_of(complex_words: Sequence[str], simple_words: Sequence[str]) -> Kind:
    """A deletion only drops words, and an insertion only adds some."""

    def within(few: Sequence[str], many: Sequence[str]) -> bool:
        rest = iter(many)
        return len(few) < len(many) and all(word in rest for word in few)

    if within(simple_words, complex_words):
        return "deletion"
    return "insertion" if within(complex_words, simple_words) else "substitution"


class Lexicon:
    """Of several entries for one phrase, the first is the best."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(dict.fromkeys(entries))

    @classmethod
    def read(cls, path: Path) -> Self:
        """From any table with `complex` and `simple`. `count`, if there is one, ranks the rows."""
        table = read_table(path, ("complex", "simple", "kind", "count"), places=True)
        if table.is_empty():
            log.warning(f"{shown(path)} has no entries, so it changes nothing.")
            return cls([])
        if not {"complex", "simple"} <= set(table.columns):
            raise ForgeError(
                f"{shown(path)} needs the columns `complex` and `simple`, and has "
                f"{', '.join(table.drop(PLACE).columns)}. Put those names in its first row."
            )
        rows = [row for row in table.cast(pl.String).to_dicts() if row["complex"] or row["simple"]]
        counted = []
        for row in rows:
            try:
                counted.append((_count(row.get("count")), _entry(row)))
            except ForgeError as error:
                raise ForgeError(f"{shown(path)}, {row[PLACE]}: {error}") from None
        return cls(entry for _, entry in sorted(counted, key=lambda each: -each[0]))

    def simplify(self, texts: pl.Series, language: Language) -> pl.Series:
        """Each text with the best entry applied wherever one matches."""
        simple = [
            apply_changes(text, [options[0] for options in places], language)
            for text, places in zip(texts, self.changes(texts, language), strict=True)
        ]
        return pl.Series(texts.name, simple, dtype=pl.String)

    def changes(self, texts: pl.Series, language: Language) -> Iterator[list[list[Change]]]:
        """For each text, the places that can change, each with its options from the best down.

        Places do not overlap: the leftmost match wins, and there the longest.
        """
        rules, listed = self._rules(language), texts.to_list()
        longest = {phrase[0]: len(phrase) for phrase in sorted(rules, key=len)}
        for text, (spans, keys) in zip(listed, _keyed(listed, language), strict=True):
            places, free = [], 0
            for first, key in enumerate(keys):
                if first < free or key not in longest:
                    continue
                for after in range(min(first + longest[key], len(keys)), first, -1):
                    if options := [
                        Change(spans[first][0], spans[after - 1][1], rule.entry.simple, rule.kind)
                        for rule in rules.get(keys[first:after], ())
                        if _fits(rule, text, spans[first:after], language)
                        and not _stutters(rule, keys, first, after)
                    ]:
                        places.append(options)
                        free = after
                        break
            yield places

    def _rules(self, language: Language) -> dict[Keys, list[_Rule]]:
        spoken = language.code.partition("-")[0]
        entries = [e for e in self.entries if (e.language or spoken).partition("-")[0] == spoken]
        phrases = _keyed([entry.complex for entry in entries], language)
        results = _keyed([entry.simple for entry in entries], language)
        rules: dict[Keys, list[_Rule]] = {}
        for entry, (spans, phrase), (_, result) in zip(entries, phrases, results, strict=True):
            if phrase and phrase != result:
                rule = _Rule(entry, kind_of(phrase, result), _joints(entry.complex, spans), result)
                rules.setdefault(phrase, []).append(rule)
        return rules


def apply_changes(text: str, changes: Sequence[Change], language: Language) -> str:
    """Make changes that come in the text's order, and mend the capitals and commas around them."""
    for start, end, new, _ in reversed(changes):
        before, after = text[:start], text[end:]
        if not new:
            before, after = _close_gap(before, after)
        rest = new + after
        if text[start].isupper() and _opens_sentence(before):
            rest = rest[:1].upper() + rest[1:]
        if language.code.partition("-")[0] == "en" and rest[:1].isalpha():
            before = _ARTICLE.sub(r"\1n " if _VOWEL_SOUND.match(rest) else r"\1 ", before)
        if any(map(str.isalnum, before + rest)):
            text = before + rest
    return text


def _close_gap(before: str, after: str) -> tuple[str, str]:
    """Deleted words take with them the commas or brackets that set them off."""
    left, right = before.rstrip(), after.lstrip()
    if left.endswith("(") and right.startswith(")"):
        return _close_gap(left[:-1], right[1:])
    if _opens_sentence(left):
        return before, right.lstrip(_COMMAS).lstrip()
    if left[-1] in _COMMAS and right.startswith(tuple(_COMMAS)):
        return left[:-1] + " ", right[1:].lstrip()
    if not right or right[0] in _COMMAS + _CLOSERS:
        return left.rstrip(_COMMAS), right
    return (before, right) if before != left or left[-1] in "([“" else (before, after)


def _opens_sentence(before: str) -> bool:
    return bool(_STOP.search(before))


def _fits(rule: _Rule, text: str, spans: list[tuple[int, int]], language: Language) -> bool:
    """The punctuation is the entry's own, and the words are not a name that only looks like it."""
    found = text[spans[0][0] : spans[-1][1]]
    if language.capitals == "names" and rule.entry.complex.islower():
        opening = _opens_sentence(text[: spans[0][0]])
        if found[opening:] != found[opening:].lower():
            return False
    return _joints(text, spans) == rule.joints


def _stutters(rule: _Rule, keys: Keys, first: int, after: int) -> bool:
    """Whether the text already has the words that the entry would put beside the phrase."""
    result, size = rule.result, len(rule.result)
    if rule.kind == "insertion":
        return any(keys[at : at + size] == result for at in range(max(after - size, 0), first + 1))
    neighbours = keys[max(first - 1, 0) : first], keys[after : after + 1]
    return size > 0 and (neighbours[0] == result[:1] or neighbours[1] == result[-1:])


def _joints(text: str, spans: Sequence[tuple[int, int]]) -> list[str]:
    return [text[end:start].strip() for (_, end), (start, _) in pairwise(spans)]


def _keyed(texts: Sequence[str], language: Language) -> list[tuple[list[tuple[int, int]], Keys]]:
    """Where each text's words lie, and their folded forms."""
    split = [split_words(text, language) for text in texts]
    distinct = pl.Series(list({word for words in split for word in words}), dtype=pl.String)
    key = dict(zip(distinct, pl.select(fold(pl.lit(distinct), language)).to_series(), strict=True))
    keyed = []
    for text, words in zip(texts, split, strict=True):
        spans, end = [], 0
        for word in words:
            start = text.index(word, end)
            spans.append((start, end := start + len(word)))
        keyed.append((spans, tuple(key[word] for word in words)))
    return keyed


def _entry(row: dict[str, str | None]) -> Entry:
    complex_, simple = (tidy(row[side] or "") for side in ("complex", "simple"))
    if not complex_:
        raise ForgeError(
            f"nothing says where {simple!r} goes. To insert words, give the ones that they go "
            "with on both sides, as in `born` and `was born`."
        )
    if not simple and "kind" in row and not (row["kind"] or "").lower().startswith("del"):
        raise ForgeError(
            f"{complex_!r} has no simple form. Give one, or set its kind to `deletion`."
        )
    code = row.get("language")
    return Entry(complex_, simple, languages.language(code).code if code else None)


def _count(cell: str | None) -> float:
    """A row without a count was added by someone, so it outranks those that were found."""
    if cell is None:
        return float("inf")
    if not (whole := re.fullmatch(r"(\d+(?:[,. '\u00a0]\d{3})*)(?:[.,]00?)?", cell)):
        raise ForgeError(f"the count {cell!r} is not a whole number. Mend it, or leave it empty.")
    return int(re.sub(r"\D", "", whole[1]))
