"""One page of a dump: what it is, from its first few tags, and its article, from all of them."""

import html
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from corpusforge.steps.ingest.dumps.framing import RawPage, parse_xml
from corpusforge.steps.ingest.dumps.site import Site
from corpusforge.steps.ingest.reader import Document, Settings
from corpusforge.steps.ingest.wikitext import WikitextParser

_TITLE = re.compile(rb"<title>([^<]++)</title>")
_NAMESPACE = re.compile(rb"<ns>\s*+(-?\d{1,9})\s*+</ns>")
_REDIRECT_TAG = re.compile(rb"""<redirect\b(?:\s++title=(?:"([^"]*+)"|'([^']*+)'))?""")
_TEXT = re.compile(rb"<text\b[^<>]*+>\s*+(#[^<]{0,2000}+)?")
# Any language's keyword, joined to the sign. A numbered list has a space there, or a second item.
_REDIRECT_TEXT = re.compile(r"\s*+#(?:[^\s\[]| *+(?i:redirect))[^\[\n]{0,40}+\s*+\[\[:?([^\]|#]*+)")


class Heading(NamedTuple):
    title: str
    is_article: bool
    redirect: str | None
    """The title that the page redirects to."""


def read_heading(page: RawPage) -> Heading | None:
    """Cheap enough for every page of a dump. None if the page has no plain title."""
    xml = page.xml
    end = xml.find(b"<revision")
    if not (titled := _TITLE.search(xml, 0, end)):
        return None
    title = _decoded(titled[1]).strip()
    if numbered := _NAMESPACE.search(xml, 0, end):
        is_article = int(numbered[1]) == 0
    else:  # Schemas before 0.5 name the namespace only in the title.
        prefix, colon, _ = title.partition(":")
        is_article = not (colon and any(name == prefix for _, name in page.site.namespaces))
    tag = _REDIRECT_TAG.search(xml, 0, end)
    if tag and (target := tag[1] or tag[2]):
        return Heading(title, is_article, _decoded(target).partition("#")[0])
    text = _TEXT.search(xml, end)
    target = redirect_target(_decoded(text[1])) if text and text[1] else None
    return Heading(title, is_article, "" if tag and target is None else target)


def redirect_target(wikitext: str) -> str | None:
    found = _REDIRECT_TEXT.match(wikitext)
    if not found or "\n#" in wikitext[found.end() :]:
        return None
    return " ".join(unquote(html.unescape(found[1])).replace("_", " ").split())


def _decoded(xml: bytes) -> str:
    return html.unescape(xml.decode(errors="replace"))


def read_article(site: Site, xml: bytes, settings: Settings) -> Document | None:
    """None for content that is not wikitext. ValueError, with the cause, for a faulty page."""
    element = parse_xml(xml)
    title, revision = element.findtext("{*}title"), element.find("{*}revision")
    if not title or revision is None:
        raise ValueError(f"it has no <{'revision' if title else 'title'}>")
    if (revision.findtext("{*}model") or "wikitext") != "wikitext":
        return None
    text = revision.find("{*}text")
    if text is not None and len(text):
        raise ValueError("its <text> holds tags that are not escaped")
    document = article(site, title.strip(), revision.findtext("{*}text") or "", settings)
    document.id = element.findtext("{*}id") or document.id
    document.revision = revision.findtext("{*}id")
    return document


def article(site: Site, title: str, wikitext: str, settings: Settings) -> Document:
    """An article's prose, with all that follows from its wiki. Its `id` is its title."""
    language = settings.language_of(site.language) or "und"
    prose = _parser(language, site.namespaces, settings.templates).parse(wikitext, title)
    return Document(
        title,
        prose.paragraphs,
        title,
        site.name,
        site.language,
        site.url(title),
        categories=prose.categories,
        license=site.license,
    )


@lru_cache(maxsize=16)
def _parser(
    language: str, namespaces: tuple[tuple[int, str], ...], templates: str | None
) -> WikitextParser:
    return WikitextParser(language, dict(namespaces), templates)
