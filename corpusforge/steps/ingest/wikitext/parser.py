"""The order of the passes that turn an article's wikitext into prose."""

from collections.abc import Mapping
from typing import NamedTuple

from corpusforge.steps.ingest.reader import HOLE
from corpusforge.steps.ingest.wikitext import blocks, inline, tags
from corpusforge.steps.ingest.wikitext.marks import LOST
from corpusforge.steps.ingest.wikitext.paragraphs import paragraphs
from corpusforge.steps.ingest.wikitext.rules import load_rules, name_key
from corpusforge.steps.ingest.wikitext.templates import Templates

_FILE, _TEMPLATE, _CATEGORY = 6, 10, 14


class Prose(NamedTuple):
    paragraphs: list[str]
    """With `HOLE` wherever words were lost."""
    categories: list[str]


class WikitextParser:
    """Reads the articles of one wiki, in time linear in their length. It never raises.

    `namespaces` are the wiki's own names by number, and `templates` the text of a user's rules.
    """

    def __init__(
        self,
        language: str,
        namespaces: Mapping[int, str] | None = None,
        templates: str | None = None,
    ) -> None:
        own = {number: name_key(name) for number, name in (namespaces or {}).items()}
        self._rules = load_rules(language, templates)
        self._templates = Templates(self._rules, own.get(_TEMPLATE, "template"))
        self._file_names = {"file", "image", own.get(_FILE, "file")}
        self._category_names = {
            own.get(_CATEGORY, "category"),
            *self._rules.names["category_namespaces"],
        }

    def parse(self, wikitext: str, title: str = "") -> Prose:
        # Whatever may hold line breaks goes before the passes that judge whole lines.
        text = tags.remove_opaque("\n" + wikitext)
        text = tags.remove_html(self._templates.expand(text, title))
        text, categories = inline.remove_unseen_links(text, self._file_names, self._category_names)
        text = blocks.remove_tables(blocks.remove_link_sections(text, self._rules))
        text = inline.remove_formatting(blocks.remove_lines(text))
        return Prose([paragraph.replace(LOST, HOLE) for paragraph in paragraphs(text)], categories)
