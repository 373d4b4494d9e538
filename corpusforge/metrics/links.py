"""Scoring an alignment against gold links.

Link F1 is pooled over documents and leaves out links between identical sentences. Group F1 needs
both joined texts of a split or merge to be right, and counts copies, as DEplain does.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.schemas import SIDES
from corpusforge.metrics.gold import GoldDocument, read_gold
from corpusforge.text.keys import sentence_key
from corpusforge.text.languages import language

CONFIDENT = 0.9

_OPENING = 12  # characters of a sentence's key by which it is looked up


class Found(NamedTuple):
    """One pair of an alignment: a document's place among the gold ones, and indices in it."""

    document: int
    complex: tuple[int, ...]
    simple: tuple[int, ...]
    score: float | None = None


def score_alignment(pairs: Dataset, gold: Path | str) -> Figures:
    """Score any dataset of pairs. Those from documents that have no gold links are left out."""
    pairs.require("pairs")
    documents = read_gold(gold)
    columns = ["score", "complex_doc", *SIDES, *(f"{side}_positions" for side in SIDES)]
    rows = pairs.scan().select(columns).with_columns(_key(side) for side in SIDES).collect()
    locator = _Locator(documents)
    placed = [locator.place(row) for row in rows.iter_rows(named=True)]
    found = [pair for pair in placed if pair]
    if placed and not found:
        raise ForgeError(
            f"No pair of {pairs} comes from a document in {gold}. Align the documents that the "
            "file labels, with the complex side first."
        )
    strays = sum(not (pair.complex and pair.simple) for pair in found)
    figures = score_links(documents, found)
    figures |= {"pairs": len(found), "pairs_outside": len(placed) - len(found), "strays": strays}
    return Figures(figures, _text(figures))


def score_links(documents: Sequence[GoldDocument], found: Iterable[Found]) -> dict[str, Any]:
    """A pair with a side that is no gold sentence counts as one wrong link."""
    true_links, true_groups, links, confident, groups = set(), set(), set(), set(), set()
    for number, document in enumerate(documents):
        true_links |= _scored(number, document, document.links)
        for group in document.groups:
            true_groups |= _joined(number, document, *group)
    for place, (number, complex_, simple, score) in enumerate(found):
        if complex_ and simple:
            own = _scored(number, documents[number], product(complex_, simple))
            groups |= _joined(number, documents[number], complex_, simple)
        else:
            own = {(number, -1, place)}
            groups.add((number, "", str(place)))
        links |= own
        confident |= own if (score or 0) >= CONFIDENT else set()
    reworded = [{group for group in each if group[1] != group[2]} for each in (groups, true_groups)]
    return {
        "documents": len(documents),
        "true_links": len(true_links),
        "found_links": len(links),
        **_agreement("link", links, true_links),
        **_agreement("group", groups, true_groups),
        **_agreement("reworded_group", *reworded),
        **_agreement("confident", confident, true_links),
    }


def _scored(
    number: int, document: GoldDocument, links: Iterable[tuple[int, int]]
) -> set[tuple[int, int, int]]:
    return {
        (number, one, other)
        for one, other in links
        if one not in document.unscored
        and document.complex[one] != document.simple[other]
        and (document.judged is None or (one, other) in document.judged)
    }


def _joined(
    number: int, document: GoldDocument, ones: Sequence[int], others: Sequence[int]
) -> set[tuple[int, str, str]]:
    if document.judged is not None or document.unscored.intersection(ones):
        return set()
    complex_ = " ".join(document.complex[index] for index in ones)
    return {(number, complex_, " ".join(document.simple[index] for index in others))}


def _agreement(name: str, found: set[Any], true: set[Any]) -> dict[str, float | None]:
    right = len(found & true)
    return {
        f"{name}_precision": right / len(found) if found else None,
        f"{name}_recall": right / len(true) if true else None,
        f"{name}_f1": 2 * right / (len(found) + len(true)) if found or true else None,
    }


def _text(figures: dict[str, Any]) -> str:
    names = {
        "link": "links, less copies",
        "confident": f"links scored {CONFIDENT} or more",
        "group": "groups",
        "reworded_group": "groups, less copies",
    }
    rows = [
        [label, *(figures[f"{name}_{part}"] for part in ("precision", "recall", "f1"))]
        for name, label in names.items()
    ]
    notes = {
        "strays": "pairs have a side that is no gold sentence, and count as wrong",
        "pairs_outside": "pairs come from other documents, and are left out",
    }
    return "\n".join(
        [
            table(rows, ["", "precision", "recall", "F1"], digits=3),
            "{documents:,} documents, {true_links:,} true links, {found_links:,} found".format(
                **figures
            ),
            *(f"{figures[name]:,} {note}" for name, note in notes.items() if figures[name]),
        ]
    )


def _key(column: str) -> pl.Expr:
    return sentence_key(pl.col(column), language("und")).str.replace_all(r"[.,:/-]", "")


class _Locator:
    """Finds a pair among the gold sentences: by its positions if they agree, else by its text.

    So another tool's output can be scored, with no ids and however it was tokenised.
    """

    def __init__(self, documents: Sequence[GoldDocument]) -> None:
        self._by_id = {document.id: number for number, document in enumerate(documents)}
        self._keys: dict[str, list[list[str]]] = {}
        self._holders: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._taken: set[tuple[int, str, int]] = set()
        for side in SIDES:
            texts = [getattr(document, side) for document in documents]
            frame = pl.DataFrame({side: texts}, {side: pl.List(pl.String)})
            keys = iter(frame.explode(side).drop_nulls().select(_key(side)).to_series())
            self._keys[side] = [[next(keys) for _ in sentences] for sentences in texts]
            for number, sentences in enumerate(self._keys[side]):
                for key in sentences:
                    self._holders[side, key[:_OPENING]].add(number)

    def place(self, row: dict[str, Any]) -> Found | None:
        named = self._by_id.get(row["complex_doc"])
        holders = {
            number
            for side in SIDES
            for length in range(1, _OPENING + 1)
            for number in self._holders.get((side, row[side][:length]), ())
        }
        best = None
        for number in ([] if named is None else [named]) + sorted(holders):
            complex_, simple = (self._indices(number, side, row) for side in SIDES)
            if complex_ and simple:
                best = Found(number, complex_, simple, row["score"])
                self._taken |= {(number, s, index) for s in SIDES for index in getattr(best, s)}
                break
            if not best and (complex_ or simple):
                best = Found(number, complex_, simple, row["score"])
        return best

    def _indices(self, number: int, side: str, row: dict[str, Any]) -> tuple[int, ...]:
        keys, text, positions = self._keys[side][number], row[side], row[f"{side}_positions"]
        fits = positions and max(positions) < len(keys)
        if fits and "".join(keys[index] for index in positions) == text:
            return tuple(positions)
        inside = [index for index, key in enumerate(keys) if key and key in text]
        # Longest first; of two equal sentences, the one that no earlier pair took.
        inside.sort(key=lambda index: (-len(keys[index]), (number, side, index) in self._taken))
        found, rest = [], text
        for index in inside:
            if keys[index] in rest:
                found.append(index)
                rest = rest.replace(keys[index], " ", 1)
        if found and 2 * len(rest.replace(" ", "")) < len(text):
            return tuple(sorted(found))
        # A piece of a gold sentence, from a finer splitter.
        return tuple(i for i, key in enumerate(keys) if len(text) >= _OPENING and text in key)[:1]
