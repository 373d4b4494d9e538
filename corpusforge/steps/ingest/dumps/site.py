"""What is known of a wiki as a whole: its name, language, addresses and licence."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from corpusforge.steps.ingest.reader import Outline

WIKIMEDIA_LICENSE = "CC-BY-SA-4.0"

# Wikinews is left out: its licence differs from one edition and year to the next.
_SISTERS = "wikibooks|wikiquote|wikisource|wikiversity|wikivoyage|wiktionary"
_WIKIMEDIA = re.compile(rf"https?://([a-z-]+)\.(?:m\.)?(wikipedia|{_SISTERS})\.org(?:/|$)")
_DATABASE = re.compile(rf"([a-z_]+?)(wiki|{_SISTERS})")
_LOCAL = re.compile(r"https?://(?:localhost|127\.0\.0\.1)\b")


class Site(NamedTuple):
    name: str | None = None
    """The database name, such as `simplewiki`."""
    language: str | None = None
    articles: str | None = None
    """The address of an article, less its title."""
    license: str | None = None
    namespaces: tuple[tuple[int, str], ...] = ()

    def url(self, title: str) -> str | None:
        if self.articles is None:
            return None
        return self.articles + quote(title.replace(" ", "_"), safe="/:,;@$!*()")


def describe_site(url: str | None, name: str | None = None, language: str | None = None) -> Site:
    """A wiki, from the address of any of its pages and whatever else its records say.

    A licence is given only to Wikimedia's own wikis. They are known by their address or, in a
    copy that has no public address, by a database name that agrees with the language.
    """
    language = _language(language) if language else None
    if not url or _LOCAL.match(url):
        url = None
        named = _DATABASE.fullmatch(name or "")
        if named and _language(edition := named[1].replace("_", "-")) == language:
            url = f"https://{edition}.{'wikipedia' if named[2] == 'wiki' else named[2]}.org/"
    if url and (known := _WIKIMEDIA.match(url)):
        edition, project = known.groups()
        return Site(
            name or edition.replace("-", "_") + project.replace("wikipedia", "wiki"),
            language or (None if edition == "www" else _language(edition)),
            f"https://{edition}.{project}.org/wiki/",
            WIKIMEDIA_LICENSE,
        )
    front = re.match(r".+?[?&]title=|https?://.+/", url or "")
    return Site(name, language, front[0] if front else None)


def outline_of(sites: Iterable[Site]) -> Outline:
    """Names the wikis' languages, so that `--language` does not overrule an input of several."""
    return Outline(languages=frozenset(site.language for site in sites if site.language))


def _language(code: str) -> str:
    return "en" if code in ("simple", "en-simple") else code
