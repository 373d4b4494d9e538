"""Items of an existing corpus to rows of pairs, one for each reference."""

from collections.abc import Sequence

import polars as pl

from corpusforge.dataset.ids import hash_columns, with_pair_ids
from corpusforge.dataset.schemas import PAIRS, SIDES
from corpusforge.steps.ingest.frames import Cleaner, extra_columns, frame_of, strings
from corpusforge.steps.ingest.reader import SIDE_FIELDS, BadRecord, Item
from corpusforge.text.languages import language

_PROVENANCE = [f"{side}_{name}" for side in SIDES for name in SIDE_FIELDS]


class PairRows:
    """Gathers items, and gives their pairs as one frame."""

    def __init__(self, clean: Cleaner, columns: Sequence[str]) -> None:
        self._clean, self._columns = clean, columns
        self._items: list[Item] = []
        self._rows: list[tuple[str | None, ...]] = []
        self._owners: list[int] = []
        self._references: list[str] = []

    @property
    def records(self) -> int:
        return len(self._items)

    def add(self, item: Item, source: str) -> BadRecord | None:
        """Why the item gives no pair, if it gives none."""
        assert item.language
        text = self._clean(item.complex)
        references = list(filter(None, map(self._clean, item.simple)))
        if not text:
            return BadRecord(item.place, "it has no complex text", None, "no_complex")
        if not references:
            return BadRecord(item.place, "it has no simplification", text, "no_reference")
        self._clean.counts["empty_references"] += len(item.simple) - len(references)
        self._owners += [self.records] * len(references)
        self._references += references
        self._items.append(item)
        defaults = {"doc": None if item.fields else item.id, "source": source}
        own = item.fields or {}
        provenance = [own.get(name) or defaults.get(name.partition("_")[2]) for name in _PROVENANCE]
        code = language(item.language).code
        self._rows.append((item.id, text, code, item.split, *provenance))
        return None

    def frame(self) -> pl.DataFrame:
        allowed = [(item.fields or {}).get("redistributable", True) for item in self._items]
        items = frame_of(self._rows, ["_item", "complex", "language", "split", *_PROVENANCE])
        by_record = hash_columns(items, "complex_source", "_item", "language", "split", "complex")
        items = items.with_columns(
            *extra_columns([item.extra for item in self._items], self._columns),
            complex_id=by_record.zip_with(
                items["_item"].is_not_null(), hash_columns(items, "language", "complex")
            ),
            redistributable=pl.Series(allowed, dtype=pl.Boolean),
            origin=pl.lit("imported"),
        )
        pairs = items[pl.Series(self._owners, dtype=pl.UInt32)]
        pairs = pairs.with_columns(strings("simple", self._references))
        return PAIRS.conform(with_pair_ids(pairs).drop("_item"))
