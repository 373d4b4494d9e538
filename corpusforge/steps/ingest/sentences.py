"""Documents to rows of sentences. Whole dumps pass through here, so columns are built in bulk."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import count

import numpy as np
import polars as pl

from corpusforge.dataset.ids import with_sentence_ids
from corpusforge.dataset.schemas import SENTENCES
from corpusforge.steps.ingest.frames import Cleaner, extra_columns, frame_of
from corpusforge.steps.ingest.reader import HOLE, Document
from corpusforge.text.boundaries import CLOSERS, DIRECTION_MARKS, STOPS
from corpusforge.text.languages import Language, language
from corpusforge.text.paragraphs import split_paragraphs
from corpusforge.text.sentences import sentence_spans, split_sentences
from corpusforge.text.tidy import tidy

_COLUMNS = ("source", "doc_id", "title", "language", "url", "revision", "license")


class SentenceRows:
    """Gathers documents, and gives their sentences as one frame."""

    def __init__(self, clean: Cleaner, columns: Sequence[str]) -> None:
        self._clean, self._columns = clean, columns
        self._documents: list[Document] = []
        self._texts: list[str] = []
        self._damaged: list[int] = []
        # Four numbers a paragraph: its document, its own number, its first position, its size.
        self._paragraphs: list[int] = []

    @property
    def records(self) -> int:
        return len(self._documents)

    def add(self, document: Document) -> bool:
        """Whether the document had any text."""
        assert document.language
        profile = language(document.language)
        document.language = profile.code
        if document.wrapped:
            paragraphs = [
                p for text in document.paragraphs for p in split_paragraphs(text, profile)
            ]
        else:
            paragraphs = list(map(tidy, document.paragraphs))
        if self._clean.patterns:
            paragraphs = list(map(self._clean, paragraphs))
        texts, index, whole = self._texts, self.records, document.already_split
        given = document.paragraph_numbers
        before, numbers, position = len(texts), count(), 0
        for place, paragraph in enumerate(paragraphs):
            if HOLE in paragraph:
                sentences = self._split_around_holes(paragraph, None if whole else profile)
            elif whole:
                sentences = [paragraph] if paragraph else []
            else:
                sentences = split_sentences(paragraph, profile)
            if sentences:
                number = given[place] if given else 0 if whole else next(numbers)
                # In a list of sentences, the position is the index, even after an empty one.
                self._paragraphs += (index, number, place if whole else position, len(sentences))
                position += len(sentences)
                texts += sentences
        if len(texts) > before:
            self._documents.append(document)
        return len(texts) > before

    def _split_around_holes(self, marked: str, profile: Language | None) -> list[str]:
        paragraph, holes = _without_holes(marked)
        if not paragraph:
            return []
        spans = sentence_spans(paragraph, profile) if profile else [(0, len(paragraph))]
        ends = [end for _, end in spans]
        sentences = [paragraph[start:end] for start, end in spans]
        for hole in holes:
            at = bisect_right(ends, hole)
            between = at == len(spans) or hole <= spans[at][0]
            if at and between and not (profile and _has_stop(sentences[at - 1])):
                self._damaged.append(len(self._texts) + at - 1)
            if at < len(spans):
                self._damaged.append(len(self._texts) + at)
        return sentences

    def frame(self) -> pl.DataFrame:
        documents = self._documents
        rows = [
            (d.source, d.id, d.title and tidy(d.title), d.language, d.url, d.revision, d.license)
            for d in documents
        ]
        shared = frame_of(rows, _COLUMNS).with_columns(
            *extra_columns([document.extra for document in documents], self._columns),
            categories=_categories(documents),
            redistributable=pl.Series([d.redistributable for d in documents], dtype=pl.Boolean),
        )
        owner, number, first, size = np.array(self._paragraphs, np.int64).reshape(-1, 4).T
        damaged = np.zeros(len(self._texts), bool)
        damaged[self._damaged] = True
        frame = shared[owner.repeat(size)].with_columns(
            paragraph=number.repeat(size),
            position=np.arange(len(damaged)) + (first + size - size.cumsum()).repeat(size),
            text=pl.Series(self._texts, dtype=pl.String),
            damaged=damaged,
        )
        return SENTENCES.conform(with_sentence_ids(frame))


def _categories(documents: Sequence[Document]) -> pl.Series:
    # polars builds a series for each inner list that it is given, so they go in joined.
    joined = ["\n".join(map(tidy, document.categories)) or None for document in documents]
    return pl.Series(joined, dtype=pl.String).str.split("\n").fill_null([])


def _without_holes(marked: str) -> tuple[str, list[int]]:
    """A tidy paragraph without its marks, and the offset at which each stood."""
    pieces: list[str] = []
    offsets = []
    size = 0
    for piece in marked.split(HOLE):
        offsets.append(size)
        if not pieces or pieces[-1].endswith(" "):
            piece = piece.lstrip()
        if piece:
            pieces.append(piece)
            size += len(piece)
    return tidy("".join(pieces)), offsets[1:]


def _has_stop(sentence: str) -> bool:
    return sentence.rstrip(CLOSERS + DIRECTION_MARKS)[-1:] in STOPS
