"""A saved web page. Its article is kept; menus, comments and tables are not."""

import re
from collections.abc import Iterator

from corpusforge.dataset.userfiles import UserFile
from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.reader import Chunk, Fit, Origin, Parsed, Source, sort_records
from corpusforge.steps.ingest.webpage import Page, read_page

_HTML = re.compile(r"<(!doctype\s+html|html)[\s>]", re.IGNORECASE)


class Html(Source):
    name = "html"

    def recognise(self, file: UserFile) -> Fit:
        opening = file.head_text[:4096].lstrip()
        if opening.startswith("<") and _HTML.search(opening):
            return Fit.CERTAIN
        return Fit.GENERIC if file.suffix in (".html", ".htm", ".xhtml") else Fit.NO

    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        # A page may declare its own encoding, which the extractor reads.
        content = file.read_bytes() if file.encoding == "utf-8" else file.read_text()
        yield Chunk(Page(names.file_id(origin), content), len(content))

    def parse(self, data: Page) -> Parsed:
        return sort_records([read_page(data, self.settings.language)])
