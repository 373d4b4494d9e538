"""The one place where a user's file becomes text, lines or a table.

Files may be compressed, in any Unicode encoding, and saved by any system or spreadsheet. What
cannot be read raises a `ForgeError` that names the file and the place.
"""

from corpusforge.dataset.userfiles.files import (
    MAX_EXPANSION,
    MAX_RECORD,
    NOT_DECODED,
    UserFile,
    check_expansion,
    codec_named,
    open_file,
    read_lines,
    read_text,
    undecoded_at,
)
from corpusforge.dataset.userfiles.records import Record, column_key
from corpusforge.dataset.userfiles.seekable import on_disk, unreadable
from corpusforge.dataset.userfiles.tables import (
    PLACE,
    read_records,
    read_table,
    table_kind,
)

__all__ = [
    "MAX_EXPANSION",
    "MAX_RECORD",
    "NOT_DECODED",
    "PLACE",
    "Record",
    "UserFile",
    "check_expansion",
    "codec_named",
    "column_key",
    "on_disk",
    "open_file",
    "read_lines",
    "read_records",
    "read_table",
    "read_text",
    "table_kind",
    "undecoded_at",
    "unreadable",
]
