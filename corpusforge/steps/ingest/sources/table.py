"""Any table with a row per document or per pair: CSV, TSV, Excel, JSON, JSON Lines, Parquet.

This covers ThaiSum, news-please records, JSON Lines documents, OasisSimp and RSSE. A row with a
list of references is one item. Rows with one reference each are one item if their complex text is.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain, groupby, islice

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.schemas import Kind
from corpusforge.dataset.userfiles import Record, UserFile, read_records, table_kind
from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.columns import TEXT_ROLES, Roles, expected_names, find_roles
from corpusforge.steps.ingest.reader import (
    BadRecord,
    Document,
    Fit,
    Origin,
    Outline,
    Ready,
    RecordSource,
)
from corpusforge.steps.ingest.tablerow import Row

OPENING_ROWS = 100
_MOST_SENTENCES = 100_000


class Table(RecordSource):
    name = "table"
    aliases = ("csv", "tsv", "excel", "xlsx", "json", "jsonl", "parquet", "news-please")

    def recognise(self, file: UserFile) -> Fit:
        return Fit.GENERIC if table_kind(file, self._expected | expected_names({})) else Fit.NO

    def outline(self, file: UserFile, origin: Origin) -> Outline:
        opening = list(islice(self._read(file), OPENING_ROWS))
        roles = self._roles(file, opening)
        rows = [Row(record.fields, roles) for record in opening]
        languages = set()
        for row in rows:
            with suppress(ForgeError):  # `records` rejects the row.
                languages.add(row.language())
        if "complex" in roles and not any(languages):
            languages = {names.language_in(origin)}
        kind: Kind | None = "pairs" if "complex" in roles else "sentences" if opening else None
        return Outline(kind, frozenset(filter(None, languages)), self.settings.keep)

    def records(self, file: UserFile, origin: Origin) -> Iterator[Ready]:
        records = self._read(file)
        opening = list(islice(records, OPENING_ROWS))
        roles = self._roles(file, opening)
        is_the_file = len(opening) == 1 and file.suffix == ".json"
        rows = self._rows(chain(opening, records), roles, origin, is_the_file)
        has_a_sentence_a_row = "id" in roles and roles.keys() & TEXT_ROLES == {"sentence"}
        return _whole_documents(rows) if has_a_sentence_a_row else rows

    def _rows(
        self, records: Iterator[Record], usual: Roles, origin: Origin, is_the_file: bool
    ) -> Iterator[Ready]:
        columns, roles = None, usual
        for number, record in enumerate(records, 1):
            if record.problem:
                yield BadRecord(record.place, record.problem, record.raw)
                continue
            if record.fields.keys() != columns:  # JSON records need not be alike.
                columns = record.fields.keys()
                roles = usual | self._find_roles(tuple(columns))
            row = Row(record.fields, roles, self.settings.keep)
            if row.repeats_header():
                yield "repeated_header"
                continue
            name = names.file_id(origin) if is_the_file else names.record_id(origin, number)
            try:
                yield (
                    row.item(origin, number, record.place)
                    if "complex" in usual
                    else row.document(name)
                )
            except (ValueError, ForgeError) as error:
                yield BadRecord(record.place, str(error), row.raw())

    @cached_property
    def _expected(self) -> set[str]:
        return expected_names(self.settings.columns)

    @cached_property
    def _find_roles(self) -> Callable[[tuple[str, ...]], Roles]:
        """Remembered, since thousands of small files have the same columns."""
        return lru_cache(partial(find_roles, given=self.settings.columns))

    def _read(self, file: UserFile) -> Iterator[Record]:
        given = [name for columns in self.settings.columns.values() for name in columns]
        numbered = bool(given) and all(name.isdecimal() for name in given)
        return read_records(file, self._expected, header=not numbered)

    def _roles(self, file: UserFile, opening: Sequence[Record]) -> Roles:
        """The roles that the first rows show. Stops if they do not say where the text is."""
        if not opening:
            return {}
        if all(record.problem for record in opening):
            raise file.error(opening[0].place, f"{opening[0].problem}, and no row can be read.")
        columns = list(dict.fromkeys(name for record in opening for name in record.fields))
        listed = ", ".join(name[:30] for name in columns[:30])
        for name in chain(*self.settings.columns.values(), self.settings.keep):
            if name not in columns:
                raise ForgeError(f"{file.name} has no column {name!r}. Its columns: {listed}.")
        roles = self._find_roles(tuple(columns))
        half_a_pair = self.settings.columns.keys() & {"complex", "simple"} and "simple" not in roles
        if half_a_pair or not roles.keys() & {"complex", *TEXT_ROLES}:
            raise ForgeError(
                f"{file.name}: cannot tell which column holds the text. Its columns: {listed}. "
                "Name it with --column text=NAME, or for pairs with --column complex=NAME "
                "--column simple=NAME. In a table with no header, give numbers from 1 as names."
            )
        return roles


def _whole_documents(rows: Iterator[Ready]) -> Iterator[Ready]:
    """Join each run of rows that differ only in their sentence."""
    for blank, run in groupby(rows, _without_text):
        if blank is None:
            yield from run
            continue
        texts = (
            text for row in run if isinstance(row, Document) for text in row.paragraphs or [""]
        )
        while sentences := list(islice(texts, _MOST_SENTENCES)):
            yield replace(blank, paragraphs=sentences)


def _without_text(row: Ready) -> Document | None:
    return replace(row, paragraphs=()) if isinstance(row, Document) else None
