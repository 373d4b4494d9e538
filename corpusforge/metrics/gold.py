"""Documents with gold sentence links, from JSON Lines or from Wiki-Manual's TSV.

A JSON line is `{"id", "complex": [...], "simple": [...], "links": [[0, 0], ...]}`, and may add
`language`, `groups` and `unscored`. A TSV row is a label, the simple and the complex sentence's
ids (`article-level-paragraph-sentence`), and their texts in that order.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import Record, UserFile, open_file, read_records, table_kind
from corpusforge.text.languages import language
from corpusforge.text.tidy import tidy

Link = tuple[int, int]
Group = tuple[tuple[int, ...], tuple[int, ...]]

_FIELDS = ("id", "complex", "simple", "links")
_LABELS = {"aligned": True, "partialaligned": True, "notaligned": False}
_SENTENCE_ID = re.compile(r"(.+)-\d+-(\d+)-(\d+)")


@dataclass(frozen=True)
class GoldDocument:
    """Indices are (complex, simple). Links from the complex sentences in `unscored` are unknown.

    Where people saw only some links, `judged` holds those, right or wrong; the rest are guesses.
    """

    id: str
    language: str
    complex: list[str]
    simple: list[str]
    links: frozenset[Link]
    groups: frozenset[Group] = frozenset()
    unscored: frozenset[int] = frozenset()
    judged: frozenset[Link] | None = None


def read_gold(path: Path | str) -> list[GoldDocument]:
    with open_file(path) as file:
        is_json = table_kind(file) == "json"
        records = _sound(file, read_records(file, _FIELDS if is_json else (), header=is_json))
        documents = list((_from_json if is_json else _from_wiki_manual)(file, records))
    if not documents:
        raise ForgeError(
            f"{path} holds no labelled document. It should be JSON Lines with `id`, `complex`, "
            "`simple` and `links`, or a TSV of label, simple id, complex id, simple text and "
            "complex text."
        )
    return documents


def connected(links: Iterable[Link]) -> frozenset[Group]:
    """The splits and merges that links form."""
    members: dict[tuple[int, int], set[tuple[int, int]]] = {}
    for link in links:
        ends = list(enumerate(link))
        joined = set(ends).union(*(members.get(end, ()) for end in ends))
        members.update(dict.fromkeys(joined, joined))

    def side(group: set[tuple[int, int]], wanted: int) -> tuple[int, ...]:
        return tuple(sorted(index for which, index in group if which == wanted))

    return frozenset((side(group, 0), side(group, 1)) for group in members.values())


def _sound(file: UserFile, records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if record.problem:
            raise file.error(record.place, f"{record.problem}. Mend or remove it.")
        yield record


def _from_json(file: UserFile, records: Iterable[Record]) -> Iterator[GoldDocument]:
    seen = set()
    for number, record in enumerate(records, 1):
        try:
            document = _document({"id": number} | record.fields)
            if document.id in seen:
                raise ForgeError(f"the id {document.id!r} was used before. Give each its own.")
        except ForgeError as error:
            raise file.error(record.place, str(error)) from None
        seen.add(document.id)
        yield document


def _document(fields: dict[str, Any]) -> GoldDocument:
    def listed(name: str, value: Any, what: str, size: int | None = None) -> list[Any]:
        if not isinstance(value, list) or size not in (None, len(value)):
            raise ForgeError(f"`{name}` must be a list of {what}.")
        return value

    def sentences(side: str) -> list[str]:
        if not all(isinstance(text, str) for text in listed(side, fields.get(side), "sentences")):
            raise ForgeError(f"`{side}` must be a list of sentences.")
        return [tidy(text) for text in fields[side]]

    def indices(name: str, values: Any, side: str) -> tuple[int, ...]:
        numbers = [str(index).removesuffix(".0") for index in listed(name, values, "numbers")]
        for number in numbers:
            if not (number.isdecimal() and int(number) < len(fields[side])):
                raise ForgeError(
                    f"`{name}` names {side} sentence {number}, and there are {len(fields[side])}. "
                    "Count from 0, with the complex sentence first."
                )
        return tuple(sorted(map(int, numbers)))

    def pairs(name: str) -> list[Any]:
        what = "[complex, simple] pairs"
        return [listed(name, pair, what, 2) for pair in listed(name, fields.get(name), what)]

    complex_, simple = sentences("complex"), sentences("simple")
    links = frozenset(
        (indices("links", [one], "complex")[0], indices("links", [other], "simple")[0])
        for one, other in pairs("links")
    )
    groups = frozenset(
        (indices("groups", ones, "complex"), indices("groups", others, "simple"))
        for ones, others in (pairs("groups") if fields.get("groups") else [])
    )
    unscored = frozenset(indices("unscored", fields.get("unscored") or [], "complex"))
    code = language(str(fields.get("language") or "und")).code
    return GoldDocument(
        str(fields["id"]), code, complex_, simple, links, groups or connected(links), unscored
    )


def _from_wiki_manual(file: UserFile, records: Iterable[Record]) -> Iterator[GoldDocument]:
    """Partly aligned sentences count as linked: they are the halves of splits and merges."""
    texts: dict[str, tuple[dict[Link, str], ...]] = defaultdict(lambda: ({}, {}))
    linked = defaultdict(list)
    for record in records:
        label, *cells = (str(record.fields.get(str(n)) or "").strip() for n in range(1, 6))
        verdict = _LABELS.get(re.sub(r"[\s_-]", "", label).lower())
        simple_id, complex_id = (_SENTENCE_ID.fullmatch(cell) for cell in cells[:2])
        if not (texts or simple_id or complex_id) and verdict is None:
            continue  # a title or a header
        if verdict is None or not (simple_id and complex_id and all(cells[2:])):
            raise file.error(
                record.place,
                "expected a label (aligned, partialAligned or notAligned), a simple and a complex "
                "id such as 12-0-3-1, and the two sentences. Mend or remove that row.",
            )
        places = [(int(found[2]), int(found[3])) for found in (complex_id, simple_id)]
        for side, place, text in zip(
            texts[simple_id[1]], places, (cells[3], cells[2]), strict=True
        ):
            side[place] = text
        if verdict:
            linked[simple_id[1]].append(places)
    for article, sides in texts.items():
        order = [{place: index for index, place in enumerate(sorted(side))} for side in sides]
        links = frozenset((order[0][one], order[1][other]) for one, other in linked[article])
        complex_, simple = ([tidy(side[place]) for place in sorted(side)] for side in sides)
        yield GoldDocument(article, "und", complex_, simple, links, connected(links))
