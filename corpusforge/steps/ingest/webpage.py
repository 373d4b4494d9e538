"""The article in a web page, by trafilatura. Saved pages and web archives share it."""

import re
import warnings
from typing import NamedTuple

from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.reader import BadRecord, Document, Ready

MAX_TAGS = 100_000
"""Extraction takes more than linear time, so a page with more tags than this is rejected."""

_DECLARED = (
    "/html/@lang | /html/@*[name()='xml:lang'] | /html/body/@lang | //meta[@property='og:locale' "
    "or @itemprop='inLanguage' or translate(@http-equiv, 'CL', 'cl')='content-language']/@content"
)
# Code, and the footnote marks and edit links that would stay glued to a sentence.
_NOT_PROSE = ["//pre", "//sup[a[starts-with(@href, '#')]]", "//*[@class='mw-editsection']"]
_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?![a-zA-Z])")


class Page(NamedTuple):
    """`url` and `language` are what an archive's headers say of it."""

    id: str
    content: bytes | str
    url: str | None = None
    language: str | None = None


def read_page(page: Page, default_language: str | None) -> Ready:
    with warnings.catch_warnings(action="ignore"):  # of proxies, though nothing is downloaded
        from trafilatura import bare_extraction, load_html

    content = page.content
    if (content.count(b"<") if isinstance(content, bytes) else content.count("<")) > MAX_TAGS:
        return BadRecord(page.id, f"it has over {MAX_TAGS:,} tags", reason="too_large")
    tree = load_html(content)
    if tree is None:
        return "no_prose"
    declared = filter(None, (page_language(str(value)) for value in tree.xpath(_DECLARED)))
    code = next(declared, None) or page.language or default_language
    # Older sites lay a whole page out in a table. One with a long cell is no table of data.
    for table in tree.xpath(
        "//table[tr/td[string-length() > 400] or tbody/tr/td[string-length() > 400]]"
    ):
        for part in [table, *table.xpath("tbody | tr | tbody/tr | tr/td | tbody/tr/td")]:
            part.tag = "div"
    article = bare_extraction(
        tree,
        url=page.url,
        with_metadata=True,
        include_comments=False,
        include_tables=False,
        prune_xpath=_NOT_PROSE,
        date_extraction_params={"extensive_search": False},
    )
    if article is None or not article.text:
        return "no_prose"
    if code is None:
        return no_language(page.id)
    paragraphs = [line.removeprefix("- ") for line in article.text.split("\n")]
    return Document(
        id=page.id,
        paragraphs=paragraphs[paragraphs[0] == article.title :],
        title=article.title,
        language=code,
        url=page.url or article.url,
        categories=[category for category in article.categories or () if category],
    )


def page_language(declared: str) -> str | None:
    """The first language of a declaration such as `en-US` or `pus,eng`, without its region."""
    found = _LANGUAGE.match(declared.strip())
    return found and (names.known_language(found[0]) or found[0].lower())


def no_language(place: str) -> BadRecord:
    return BadRecord(place, "the page names no language: give --language", reason="no_language")
