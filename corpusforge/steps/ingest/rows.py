"""A worker's part: pieces of files to rows, with every record counted."""

import pickle
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.schemas import PAIRS, Kind
from corpusforge.dataset.shards import Batch
from corpusforge.steps.ingest.frames import Cleaner, frame_of
from corpusforge.steps.ingest.pairs import PairRows
from corpusforge.steps.ingest.pieces import Piece, Work
from corpusforge.steps.ingest.reader import BadRecord, Document, Item, Parsed, Settings
from corpusforge.steps.ingest.sentences import SentenceRows
from corpusforge.steps.ingest.sources import all_sources

R = TypeVar("R", Document, Item)

READ, KEPT = "read", "kept"
SKIPPED, DETAIL = "skipped:", "detail:"
"""Prefixes in a batch's counts: records that gave no row, and all else worth reporting."""

_SHOWN_TEXT = 10_000


@dataclass(frozen=True)
class Converter:
    """The options that shape rows."""

    kind: Kind
    settings: Settings
    columns: tuple[str, ...]
    source: str | None
    license: str | None
    restricted: bool
    strip: tuple[str, ...]

    def __call__(self, work: Work) -> Batch:
        counts: Counter[str] = Counter()
        details: Counter[str] = Counter()
        cleaner = Cleaner(self.strip, details)
        sentences, pairs = SentenceRows(cleaner, self.columns), PairRows(cleaner, self.columns)
        rejected: list[tuple[str | None, ...]] = []
        redirects: list[tuple[str, str, str]] = []
        ready: list[pl.DataFrame] = []
        sources = {name: all_sources()[name](self.settings) for name in {p[0] for p in work.pieces}}
        for piece in work.pieces:
            try:
                parsed = sources[piece.source].parse(pickle.loads(piece.data))
            except ForgeError as error:
                raise ForgeError(f"{piece.shown}: {error}") from None
            counts[READ] += _records(parsed)
            collection = self.source or piece.collection
            for document in self._wanted(parsed):
                document.source = document.source or collection
                if not sentences.add(self._with_language(document, piece)):
                    parsed.skipped["no_text"] += 1
            for item in parsed.items:
                if refusal := pairs.add(self._with_language(item, piece), collection):
                    parsed.bad.append(refusal)
            if parsed.pairs is not None:
                ready.append(PAIRS.conform(parsed.pairs))
            rejected += (_rejected(piece, bad) for bad in parsed.bad)
            redirects += ((one.source or collection, *one[1:]) for one in parsed.redirects)
            counts.update({SKIPPED + reason: n for reason, n in parsed.skipped.items() if n})

        counts[KEPT] = sentences.records + pairs.records + sum(frame.height for frame in ready)
        kept = ready[0] if ready else (pairs if self.kind == "pairs" else sentences).frame()
        if self.kind == "sentences":
            details["damaged_sentences"] = int(kept["damaged"].sum())
        counts.update({DETAIL + name: count for name, count in details.items() if count})
        text = "complex" if self.kind == "pairs" else "text"
        return Batch(
            self._with_terms(kept),
            frame_of(rejected, ["file", "place", text, "reason", "detail"]) if rejected else None,
            {"redirects": frame_of(redirects, ["source", "title", "target"])} if redirects else {},
            counts,
        )

    def _wanted(self, parsed: Parsed) -> Iterable[Document]:
        if self.settings.wanted is None or not parsed.documents:
            return parsed.documents
        wanted = self.settings.wanted([document.title or "" for document in parsed.documents])
        documents = [one for one, keep in zip(parsed.documents, wanted, strict=True) if keep]
        parsed.skipped["not_matching"] += len(parsed.documents) - len(documents)
        return documents

    def _with_language(self, record: R, piece: Piece) -> R:
        record.language = self.settings.language_of(record.language)
        if record.language is None:
            raise ForgeError(
                f"{piece.shown} does not say what language it is in. Give --language with its "
                "code, such as en, ps or pnb."
            )
        return record

    def _with_terms(self, rows: pl.DataFrame) -> pl.DataFrame:
        if self.license:
            licenses = [
                name for name in ("license", "complex_license", "simple_license") if name in rows
            ]
            rows = rows.with_columns(**dict.fromkeys(licenses, pl.lit(self.license)))
        return rows.with_columns(redistributable=False) if self.restricted else rows


def _records(parsed: Parsed) -> int:
    ready = 0 if parsed.pairs is None else parsed.pairs.height
    listed = len(parsed.documents) + len(parsed.items) + len(parsed.bad)
    return ready + listed + parsed.skipped.total()


def _rejected(piece: Piece, bad: BadRecord) -> tuple[str | None, ...]:
    text = bad.text and bad.text[:_SHOWN_TEXT].strip()
    return piece.file, bad.place, text, bad.reason, f"{piece.file}, {bad.place}: {bad.detail}"
