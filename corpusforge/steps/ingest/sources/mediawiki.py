"""MediaWiki XML: Wikimedia's dumps and any wiki's export, of any schema and language.

A dump is `<mediawiki>`, an optional `<siteinfo>`, then a `<page>` for each page of each namespace,
with one `<revision>` or its whole history. Articles are the pages of namespace 0.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from corpusforge.dataset.userfiles import UserFile
from corpusforge.steps.ingest.dumps.framing import RawPage, raw_pages, root_language
from corpusforge.steps.ingest.dumps.pages import Heading, read_article, read_heading
from corpusforge.steps.ingest.dumps.site import Site, describe_site, outline_of
from corpusforge.steps.ingest.reader import (
    CHUNK_SIZE,
    BadRecord,
    Chunk,
    Fit,
    Origin,
    Outline,
    Parsed,
    Redirect,
    Source,
    batches,
)

_DUMP = re.compile(
    r"\s*+(?:<[?!][^<>]*+>?[\s\]>]*+)*+(?:<(?:\w+:)?mediawiki\b|<page>\s*+<title>)",
)
# Under --matching most pages are skipped; a shard still ends now and then, so that work is kept.
_MOST_SKIPPED = 16 * CHUNK_SIZE


class _Sorted(NamedTuple):
    """The pages to parse, as line and XML, and the account of the others that stood among them."""

    site: Site
    pages: list[tuple[int, bytes]]
    redirects: list[tuple[str, str]]
    skipped: Counter[str]


class MediaWiki(Source):
    name = "mediawiki"
    shares_shards = False

    def recognise(self, file: UserFile) -> Fit:
        return Fit.CERTAIN if _DUMP.match(file.head_text) else Fit.NO

    def outline(self, file: UserFile, origin: Origin) -> Outline:
        language = root_language(file.head_text[:5000].encode(errors="replace"))
        return outline_of([describe_site(None, None, language)])

    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        if not self.recognise(file):
            raise file.error("line 1", "it does not open with <mediawiki>. Check --format.")
        for site, its_pages in groupby(self._pages(file), attrgetter("site")):
            chunk, kept, read = _Sorted(site, [], [], Counter()), 0, 0
            for pages, size in batches(its_pages, lambda page: len(page.xml)):
                kept += self._sort(pages, chunk)
                read += size
                if 2 * kept >= CHUNK_SIZE or read >= _MOST_SKIPPED:
                    yield Chunk(chunk, read)
                    chunk, kept, read = _Sorted(site, [], [], Counter()), 0, 0
            if read:
                yield Chunk(chunk, read)

    def parse(self, data: _Sorted) -> Parsed:
        redirects = [Redirect(data.site.name, *redirect) for redirect in data.redirects]
        parsed = Parsed(skipped=data.skipped.copy(), redirects=redirects)
        for line, xml in data.pages:
            try:
                document = read_article(data.site, xml, self.settings)
            except ValueError as error:
                opening = xml[:2000].decode(errors="replace")
                parsed.bad.append(
                    BadRecord(f"line {line}", f"the page is faulty: {error}", opening)
                )
                continue
            if document:
                parsed.documents.append(document)
            else:
                parsed.skipped["not_article"] += 1
        return parsed

    def redirects(self, file: UserFile) -> Iterator[Redirect]:
        for page in self._pages(file):
            heading = read_heading(page)
            if heading and heading.is_article and heading.redirect:
                yield Redirect(page.site.name, heading.title, heading.redirect)

    def _pages(self, file: UserFile) -> Iterator[RawPage]:
        return raw_pages(file, self.settings.workers)

    def _sort(self, pages: list[RawPage], chunk: _Sorted) -> int:
        """Add `pages` to `chunk`, judged by their headings alone. Returns the bytes to parse."""
        headings = [read_heading(page) for page in pages]
        size = 0
        for page, heading, wanted in zip(pages, headings, self._wanted(headings), strict=True):
            if heading and not heading.is_article:
                chunk.skipped["not_article"] += 1
            elif heading and heading.redirect is not None:
                chunk.skipped["redirect"] += 1
                if wanted and heading.redirect:
                    chunk.redirects.append((heading.title, heading.redirect))
            elif heading and not wanted:
                chunk.skipped["not_matching"] += 1
            else:
                chunk.pages.append((page.line, page.xml))
                size += len(page.xml)
        return size

    def _wanted(self, headings: list[Heading | None]) -> list[bool]:
        """Whether each page is, or redirects to, an article that `--matching` asks for."""
        if self.settings.wanted is None:
            return [True] * len(headings)
        return list(self.settings.wanted([(h.redirect or h.title) if h else "" for h in headings]))
