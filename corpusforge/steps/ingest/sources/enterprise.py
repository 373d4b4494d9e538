"""Wikimedia Enterprise records: a JSON object for each article, a line each.

A record names its wiki, language, licence, categories and redirects. Its text is read from
`article_body.wikitext`, or from the `sections` of a Structured Contents record.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from corpusforge.dataset.userfiles import Record, UserFile, read_records
from corpusforge.steps.ingest.dumps.pages import article, redirect_target
from corpusforge.steps.ingest.dumps.site import Site, describe_site, outline_of
from corpusforge.steps.ingest.reader import (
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
from corpusforge.steps.ingest.wikitext.marks import literal

_OWN_FIELD = re.compile(r'"(article_body|in_language|is_part_of|main_entity)"\s*:\s*\{')
_FIELDS = ("name", "identifier", "url", "redirects", "categories", "license")
_IDENTIFIED = ("version", "namespace", "in_language", "is_part_of")


class Enterprise(Source):
    name = "enterprise"

    def recognise(self, file: UserFile) -> Fit:
        found = set(_OWN_FIELD.findall(file.head_text))
        own = "article_body" in found or len(found) > 1
        return Fit.CERTAIN if own and file.head_text.lstrip()[:1] in ("{", "[") else Fit.NO

    def outline(self, file: UserFile, origin: Origin) -> Outline:
        first = (record.fields for record in islice(_records(file), 20) if not record.problem)
        return outline_of(map(_site, first))

    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        for batch, size in batches(_records(file), lambda r: 500 + len(r.fields.get("text", ""))):
            yield Chunk(batch, size)

    def parse(self, data: list[Record]) -> Parsed:
        parsed = Parsed()
        titles = [record.fields.get("name", "") for record in data]
        wanted = self.settings.wanted(titles) if self.settings.wanted else [True] * len(data)
        for record, is_wanted in zip(data, wanted, strict=True):
            if record.problem:
                parsed.bad.append(BadRecord(record.place, record.problem, record.raw))
            elif record.fields["namespace"] not in (None, "0"):
                parsed.skipped["not_article"] += 1
            elif redirect_target(record.fields["text"]) is not None:
                parsed.skipped["redirect"] += 1
                parsed.redirects += _redirects(record.fields)
            elif not is_wanted:
                parsed.skipped["not_matching"] += 1
            else:
                self._add_article(record.fields, parsed)
        return parsed

    def redirects(self, file: UserFile) -> Iterator[Redirect]:
        for record in _records(file):
            if not record.problem:
                yield from _redirects(record.fields)

    def _add_article(self, fields: dict[str, Any], parsed: Parsed) -> None:
        document = article(_site(fields), fields["name"], fields["text"], self.settings)
        document.id = fields["identifier"] or document.id
        document.url = fields["url"] or document.url
        document.revision = fields["version"]
        document.license = next(iter(fields["license"]), document.license)
        # The record's own list adds every maintenance category, so the text's list comes first.
        listed = [name.split(":", 1)[-1] for name in fields["categories"]]
        document.categories = document.categories or listed
        parsed.documents.append(document)
        parsed.redirects += _redirects(fields)


def _site(fields: dict[str, Any]) -> Site:
    return describe_site(fields["url"], fields["is_part_of"], fields["in_language"])


def _redirects(fields: dict[str, Any]) -> Iterator[Redirect]:
    if target := redirect_target(fields["text"]):
        yield Redirect(fields["is_part_of"], fields["name"], target)
    for title in fields["redirects"]:
        yield Redirect(fields["is_part_of"], title, fields["name"])


def _records(file: UserFile) -> Iterator[Record]:
    for record in read_records(file, _FIELDS):
        if record.problem:
            yield record
            continue
        try:
            yield Record(record.place, _needed(record.fields))
        except (AttributeError, KeyError, RecursionError, TypeError):
            problem = "it lacks `name` or `article_body.wikitext`, or a field has the wrong type"
            yield Record(record.place, {}, problem, str(record.fields.get("name")))


def _needed(fields: dict[str, Any]) -> dict[str, Any]:
    """The few fields that are used, as strings. The HTML, nine tenths of a record, stays behind."""

    def text(value: object) -> str | None:
        return None if value is None else str(value)

    def listed(name: str, key: str) -> list[str]:
        return [str(entry[key]) for entry in fields.get(name) or () if entry.get(key)]

    wikitext = (fields.get("article_body") or {}).get("wikitext")
    return {
        "name": fields["name"].strip(),
        "text": "\n\n".join(_parts(fields["sections"])) if wikitext is None else "" + wikitext,
        **{name: text(fields.get(name)) for name in ("identifier", "url")},
        **{name: text((fields.get(name) or {}).get("identifier")) for name in _IDENTIFIED},
        "redirects": listed("redirects", "name"),
        "categories": listed("categories", "name"),
        "license": listed("license", "identifier"),
    }


def _parts(parts: list[dict[str, Any]], level: int = 2) -> Iterator[str]:
    """Structured Contents as wikitext, so that link sections are dropped by the same rules."""
    for part in parts:
        if part.get("type") == "paragraph":
            yield literal(part.get("value", ""))
        elif part.get("type") == "section":
            yield f"{'=' * level}{part.get('name') or '-'}{'=' * level}"
            yield from _parts(part.get("has_parts") or [], level + 1)
