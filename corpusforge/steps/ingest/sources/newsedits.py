"""NewsEdits: an SQLite file of articles in several versions, already split into sentences.

The last version of each is read from `split_sentences(entry_id, version, sent_idx, sentence)`.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter

from corpusforge.dataset.userfiles import MAX_RECORD, UserFile, on_disk, unreadable
from corpusforge.steps.ingest.reader import Document, Fit, Origin, Ready, RecordSource

# Versions and indexes are stored as text in some files, where "10" would sort before "9".
_QUERY = """
SELECT entry_id, CAST(version AS INTEGER) AS number, CAST(sent_idx AS INTEGER) AS place,
       CAST(sentence AS TEXT)
FROM split_sentences ORDER BY entry_id, number, place
"""


class NewsEdits(RecordSource):
    name = "newsedits"

    def recognise(self, file: UserFile) -> Fit:
        return Fit.CERTAIN if file.head.startswith(b"SQLite format 3\0") else Fit.NO

    def records(self, file: UserFile, origin: Origin) -> Iterator[Ready]:
        with on_disk(file) as path:
            address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
            try:
                with closing(sqlite3.connect(address, uri=True)) as database:
                    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_RECORD)
                    # A view could be any query, even one that never ends.
                    tables = database.execute("SELECT name FROM sqlite_master WHERE type='table'")
                    if ("split_sentences",) not in tables.fetchall():
                        raise file.error(
                            "its tables",
                            "none is split_sentences, so it is not a NewsEdits database. "
                            "Export the table that you want as CSV.",
                        )
                    yield from _last_versions(database)
            except sqlite3.Error as error:
                raise unreadable(file, "NewsEdits database", error) from None


def _last_versions(database: sqlite3.Connection) -> Iterator[Ready]:
    for entry, rows in groupby(database.execute(_QUERY), itemgetter(0)):
        article = None
        for version, sentences in groupby(rows, itemgetter(1)):
            if article:
                yield "earlier_version"
            by_place = {place: text or "" for _, _, place, text in sentences}
            article = Document(
                str(entry), list(by_place.values()), revision=str(version), already_split=True
            )
        if article:
            yield article
