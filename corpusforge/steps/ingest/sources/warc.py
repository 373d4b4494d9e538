"""Web archives: WARC, whose responses hold pages, and WET, whose records hold their text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import MAX_RECORD, UserFile
from corpusforge.steps.ingest.reader import (
    BadRecord,
    Chunk,
    Document,
    Fit,
    Origin,
    Parsed,
    Ready,
    Source,
    batches,
    size_of,
    sort_records,
)
from corpusforge.steps.ingest.webpage import Page, no_language, page_language, read_page

_CHARSET = re.compile(r"""charset=["']?([\w-]+)""", re.IGNORECASE)


class Warc(Source):
    name = "warc"
    aliases = ("wet",)

    def recognise(self, file: UserFile) -> Fit:
        return Fit.CERTAIN if re.match(rb"\s*WARC/\d", file.head) else Fit.NO

    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        return (Chunk(*batch) for batch in batches(self._records(file), _size))

    def parse(self, data: list[Page | Ready]) -> Parsed:
        code = self.settings.language
        return sort_records(read_page(one, code) if isinstance(one, Page) else one for one in data)

    def _records(self, file: UserFile) -> Iterator[Page | Ready]:
        from warcio.archiveiterator import WARCIterator

        number = 0
        try:
            for number, record in enumerate(WARCIterator(file.stream), 1):
                found = self._record(record, f"record {number}")
                while record.raw_stream.read(1 << 20):
                    pass
                if record.length is None or record.raw_stream.limit:
                    raise file.error(f"record {number}", "the archive is cut short. Copy it again.")
                yield found
        except ForgeError:
            raise
        except Exception as error:  # warcio lets many kinds through when headers are broken.
            raise file.error(
                f"record {number + 1}",
                f"the archive is cut short or damaged ({str(error)[:80].strip()}). Copy it again.",
            ) from None
        if not file.tail.endswith((b"\r\n\r\n", b"\n\n")):
            raise file.error(f"record {number}", "the archive is cut short. Copy it again.")

    def _record(self, record: Any, place: str) -> Page | Ready:
        url = record.rec_headers.get_header("WARC-Target-URI") or ""
        if record.rec_type not in ("response", "conversion", "resource") or url[:9] == "metadata:":
            return "not_a_page"
        http = record.http_headers
        if http and http.get_statuscode() != "200":
            return "http_error"
        kind = ((http or record.rec_headers).get_header("Content-Type") or "text/html").lower()
        if "html" not in kind and record.rec_type != "conversion":
            return "not_a_page"
        content = record.content_stream().read(MAX_RECORD + 1)
        if len(content) > MAX_RECORD:
            return BadRecord(place, f"it is over {MAX_RECORD >> 20} MB", url, "too_large")
        declared = record.rec_headers.get_header("WARC-Identified-Content-Language") or (
            http and http.get_header("Content-Language")
        )
        code = page_language(declared or "")
        if record.rec_type == "conversion":
            if not (code or self.settings.language):
                return no_language(url or place)
            title, *paragraphs = content.decode(errors="replace").split("\n")
            if not _is_title(title, paragraphs):
                title, paragraphs = "", [title, *paragraphs]
            return Document(url or place, paragraphs, title or None, language=code, url=url or None)
        if charset := _CHARSET.search(kind):
            with suppress(LookupError, UnicodeError):  # Servers do lie; the page may know better.
                content = content.decode(charset[1])
        return Page(url or place, content, url or None, code)


def _is_title(line: str, rest: list[str]) -> bool:
    """Common Crawl puts a page's title on the first line, but a page may have none."""
    return any(rest) and len(line) < 200 and not line.rstrip().endswith((".", "۔", "।"))


def _size(record: Page | Ready) -> int:
    return len(record.content) if isinstance(record, Page) else size_of(record)
