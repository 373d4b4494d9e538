"""Cut MediaWiki XML into pages without parsing it.

Wikitext is escaped in a dump, so `</page>` can only be a tag. Searching for it is ten times as
fast as parsing, and leaves the parsing, and any fault in a page, to that page alone.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from corpusforge.dataset.userfiles import MAX_RECORD, UserFile
from corpusforge.steps.ingest.dumps.site import Site, describe_site
from corpusforge.steps.ingest.dumps.unpacking import unpacked_blocks

_ROOT = re.compile(rb"<(\w+:)?mediawiki\b[^<>]*+>")
_PREFIXED_ROOT = re.compile(r"<(\w+:)mediawiki\b")
_ENDED = re.compile(rb"</mediawiki\s*>|<mediawiki\b[^<>]*/>")
_LANGUAGE = re.compile(rb"""xml:lang\s*=\s*["']([\w-]+)""")
_TIMESTAMP = re.compile(rb"<timestamp>([^<]*)")
_PAGE, _PAGE_END, _REVISION, _REVISION_END = b"<page", b"</page>", b"<revision", b"</revision>"


class RawPage(NamedTuple):
    site: Site
    line: int
    xml: bytes
    """UTF-8, with the latest revision alone."""


def parse_xml(xml: bytes) -> Any:
    """An element; or ValueError, also past libxml2's limits of 256 levels and 10 MB of text.

    `xml` starts at a tag, so it declares no entity, and none is ever fetched or expanded.
    """
    from lxml import etree

    try:
        return etree.fromstring(xml)
    except etree.XMLSyntaxError as error:
        raise ValueError(re.split(", (?:line |use XML|try XML)", error.msg)[0]) from None


def raw_pages(file: UserFile, threads: int) -> Iterator[RawPage]:
    """Every page of a dump, or of several joined end to end. Raises if the dump is cut short."""
    site, rooted = Site(), False
    line, rest = 1, b""
    prefixed = _PREFIXED_ROOT.search(file.head_text, 0, 1000)
    for block in _blocks(file, threads):
        rest += block
        *pieces, rest = (_without_prefix(rest, prefixed[1]) if prefixed else rest).split(_PAGE_END)
        for piece in pieces:
            between, *pages = piece.split(_PAGE)
            if b"<" in between:
                if _ROOT.search(between):
                    site, rooted = _read_header(file, between, line), True
                if not pages:  # An end with no start is still a record, and a bad one.
                    yield RawPage(site, line, between + _PAGE_END)
            line += between.count(b"\n")
            for page in pages:
                _check_size(file, latest := _latest_only(page), line)
                yield RawPage(site, line, _PAGE + latest + _PAGE_END)
                line += page.count(b"\n")
        rest, line = _prune(rest, line)
        _check_size(file, rest, line)
    # A run of bare pages, as one stream of a multistream dump is, has no root to close.
    is_closed = _ENDED.search(rest) or not (rooted or rest.strip())
    if _PAGE in rest or not is_closed:
        raise file.error(
            _line(line, rest),
            f"the dump ends {'inside a page' if _PAGE in rest else 'without </mediawiki>'}, so it "
            "is cut short. Download or copy it again.",
        )


def root_language(xml: bytes) -> str | None:
    """The `xml:lang` of the `<mediawiki>` tag in `xml`."""
    root = _ROOT.search(xml)
    return found[1].decode() if root and (found := _LANGUAGE.search(root[0])) else None


def _blocks(file: UserFile, threads: int) -> Iterator[bytes]:
    if file.encoding.startswith("utf-8"):
        return unpacked_blocks(file, threads)
    return (block.encode() for block in file.blocks())


def _without_prefix(xml: bytes, prefix: str) -> bytes:
    """XML libraries rewrite a dump's tags as `<ns0:page>`."""
    return xml.replace(f"<{prefix}".encode(), b"<").replace(f"</{prefix}".encode(), b"</")


def _line(first: int, passed: bytes) -> str:
    return "line {:,}".format(first + passed.count(b"\n"))


def _check_size(file: UserFile, page: bytes, line: int) -> None:
    if len(page) > MAX_RECORD:
        raise file.too_large(_line(line, page[: max(page.find(_PAGE), 0)]))


def _prune(page: bytes, line: int) -> tuple[bytes, int]:
    """Let go of old revisions, of which one page may have gigabytes, but count their lines."""
    pruned = _latest_only(page)
    if pruned is page:
        return page, line
    return pruned, line + page.count(b"\n") - pruned.count(b"\n")


def _latest_only(page: bytes) -> bytes:
    """`page`, which may be unfinished, with the latest of its finished revisions."""
    first = page.find(_REVISION_END)
    if first < 0 or first == page.rfind(_REVISION_END):
        return page
    start = page.find(_REVISION)
    if not 0 <= start < first or page.count(_PAGE, start):
        return page
    *revisions, tail = page[start:].split(_REVISION_END)
    # Exports may list the newest first. Among equals, the last one is taken.
    latest = max(reversed(revisions), key=lambda revision: _TIMESTAMP.findall(revision[:500]))
    return page[:start] + latest + _REVISION_END + tail


def _read_header(file: UserFile, header: bytes, line: int) -> Site:
    if b"<!ENTITY" in header:
        raise file.error(
            _line(line, header.partition(b"<!ENTITY")[0]),
            "the XML declares an entity, which no dump does, and entities are never expanded. "
            "Remove its DOCTYPE.",
        )
    language = root_language(header)
    start = header.find(b"<siteinfo>")
    if start < 0:
        return describe_site(None, None, language)
    try:
        info = parse_xml(header[start:].partition(b"</siteinfo>")[0] + b"</siteinfo>")
        namespaces = tuple((int(n.get("key", "")), n.text or "") for n in info.iter("namespace"))
    except ValueError as error:
        raise file.error(
            _line(line, header[:start]),
            f"<siteinfo> is faulty ({error}). Mend it, or give --encoding if it is not UTF-8.",
        ) from None
    site = describe_site(info.findtext("base"), info.findtext("dbname") or None, language)
    return site._replace(namespaces=namespaces)
