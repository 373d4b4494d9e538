"""The article in a web page, by trafilatura. Saved pages and web archives share it."""

import re
import warnings
from typing import Any, NamedTuple

from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.markup import off_the_line
from corpusforge.steps.ingest.reader import HOLE, BadRecord, Document, Ready

MAX_TAGS = 100_000
"""Extraction takes more than linear time, so a page with more tags than this is rejected."""

_DECLARED = (
    "/html/@lang | /html/@*[name()='xml:lang'] | /html/body/@lang | //meta[@property='og:locale' "
    "or @itemprop='inLanguage' or translate(@http-equiv, 'CL', 'cl')='content-language']/@content"
)
# Code, and the footnote marks and edit links that would stay glued to a sentence.
_NOT_PROSE = "//pre | //sup[a[starts-with(@href, '#')]] | //*[@class='mw-editsection']"
_TYPE_STYLES = ("b", "i", "em", "strong", "u", "code", "kbd", "var", "tt")
_LOST = "\ufffc"  # stands for `HOLE`, which trafilatura would remove
_LONG_CELL = "td[string-length() > 400]"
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
        from trafilatura.settings import Extractor

    content = page.content
    if (content.count(b"<") if isinstance(content, bytes) else content.count("<")) > MAX_TAGS:
        return BadRecord(page.id, f"it has over {MAX_TAGS:,} tags", reason="too_large")
    tree = load_html(content)
    if tree is None:
        return "no_prose"
    declared = filter(None, (page_language(str(value)) for value in tree.xpath(_DECLARED)))
    code = next(declared, None) or page.language or default_language
    _prepare(tree)
    options = Extractor(
        output_format="python", url=page.url, with_metadata=True, comments=False, tables=False
    )
    options.date_params["extensive_search"] = False
    # With less text than this, it starts again on the whole page, and runs its headings into it.
    prose = sum(len(paragraph.text_content()) for paragraph in tree.iter("p"))
    options.min_extracted_size = min(options.min_extracted_size, prose // 2 or 1)
    article = bare_extraction(tree, options=options)
    if article is None or not article.text:
        return "no_prose"
    if code is None:
        return no_language(page.id)
    paragraphs = [line.removeprefix("- ") for line in article.text.replace(_LOST, HOLE).split("\n")]
    return Document(
        id=page.id,
        paragraphs=paragraphs[paragraphs[0] == article.title :],
        title=article.title,
        language=code,
        url=page.url or article.url,
        categories=[category for category in article.categories or () if category],
    )


def _prepare(tree: Any) -> None:
    """Mend what trafilatura would lose without a trace, or cut out of its sentence."""
    from lxml import etree

    for element in tree.xpath(_NOT_PROSE):
        element.drop_tree()
    # Older sites lay a whole page out in a table. One with a long cell is no table of data.
    for table in tree.xpath(f"//table[tr/{_LONG_CELL} or tbody/tr/{_LONG_CELL}]"):
        for part in [table, *table.xpath("tbody | tr | tbody/tr | tr/td | tbody/tr/td")]:
            part.tag = "div"
    for element in tree.xpath("//sup | //sub | //p//math | //p//time"):
        text = element.text_content()
        if element.tag != "time":
            text = None if element.tag == "math" else off_the_line(element.tag, text)
        element.clear(keep_tail=True)
        element.tag, element.text = "b", _LOST if text is None else text
    etree.strip_tags(tree, *_TYPE_STYLES)
    for element in tree.iter("br", "a", "span"):  # In HTML, a line break is a space.
        element.tail = element.tail and element.tail.replace("\n", " ")


def page_language(declared: str) -> str | None:
    """The first language of a declaration such as `en-US` or `pus,eng`, without its region."""
    found = _LANGUAGE.match(declared.strip())
    return found and (names.known_language(found[0]) or found[0].lower())


def no_language(place: str) -> BadRecord:
    return BadRecord(place, "the page names no language: give --language", reason="no_language")
