"""WikiExtractor's output: `<doc id url title>` blocks of plain text, or JSON Lines of the same.

WikiExtractor has already dropped the templates, with the words that they showed. A sentence is
marked damaged where that left a trace; one that lost words without a trace cannot be known.
"""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest

from corpusforge.dataset.userfiles import MAX_RECORD, Record, UserFile, read_records
from corpusforge.steps.ingest.dumps.site import describe_site, outline_of
from corpusforge.steps.ingest.reader import (
    HOLE,
    BadRecord,
    Chunk,
    Document,
    Fit,
    Origin,
    Outline,
    Parsed,
    Source,
    batches,
)

_OPENING = re.compile(r'\s*<doc id="(?P<id>[^"]*)"(?P<rest>[^\n]*) title="(?P<title>[^\n]*)">\s*')
_ATTRIBUTE = re.compile(r'\b(url|revid)="([^"]*)"')
_JSON_OPENING = re.compile(r'[\s\[]*+\{[^{}]*?"url": ?"[^"\n]*\?curid=\d+",[^{}]*?"text"')
_URL = re.compile(r'url(?:=|": ?)"([^"]*)"')
_LINK_TAG = re.compile(r'<a href="[^"<>]*">|</a>|<templatestyles [^<>]*>')
_TRACE = re.compile(
    r"\((?=\s*[);,])|[;,:](?=\s*\))|(?<=\w) (?=[,)]|\.(?: |$)| \S)|,(?= ?[,.](?!\.))"
    r"|\b(?:formula|codice)_(?=\d)|\{\{|\}\}|\[\[|\]\]"
    r"|\b(?:At|[Tt]he|approximately)(?=[,.](?: |$))"
)


class WikiExtractor(Source):
    name = "wikiextractor"

    def recognise(self, file: UserFile) -> Fit:
        head = file.head_text[:5000]
        as_json = _JSON_OPENING.match(head) and not (self.settings.columns or self.settings.keep)
        return Fit.CERTAIN if as_json or _OPENING.match(head) else Fit.NO

    def outline(self, file: UserFile, origin: Origin) -> Outline:
        return outline_of(map(describe_site, _URL.findall(file.head_text)[:1]))

    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        as_json = file.head_text.lstrip().startswith(("{", "["))
        records = read_records(file, ("id", "title", "text")) if as_json else _blocks(file)
        for batch, size in batches(records, lambda record: len(str(record.fields.get("text")))):
            yield Chunk(batch, size)

    def parse(self, data: list[Record]) -> Parsed:
        parsed = Parsed()
        for place, fields, problem, raw in data:
            title, text, url = (fields.get(name) for name in ("title", "text", "url"))
            if problem or not (isinstance(title, str) and isinstance(text, str)):
                parsed.bad.append(BadRecord(place, problem or "it has no title or no text", raw))
                continue
            title, url = html.unescape(title), str(url) if url else None
            site = describe_site(url)
            parsed.documents.append(
                Document(
                    str(fields.get("id") or title),
                    _paragraphs(html.unescape(text), title),
                    title,
                    site.name,
                    site.language,
                    url,
                    str(fields.get("revid") or "") or None,
                    license=site.license,
                )
            )
        return parsed


def _blocks(file: UserFile) -> Iterator[Record]:
    """The `<doc>` form. It is not XML: titles and text may hold any sign unescaped."""
    opened: Record | None = None
    lines: list[str] = []
    size = 0
    for number, line in enumerate(file.lines(), 1):
        if line.startswith("<doc ") and (opening := _OPENING.fullmatch(line[:5000])):
            if opened:
                yield opened._replace(problem="it has no </doc>", raw="".join(lines))
            fields = dict(_ATTRIBUTE.findall(opening["rest"])) | opening.groupdict()
            opened, lines, size = Record(f"line {number}", fields), [], 0
        elif not opened:
            if line.strip():
                yield Record(f"line {number}", {}, "it stands outside any <doc>", line)
        elif line.strip() == "</doc>":
            yield Record(opened.place, opened.fields | {"text": "".join(lines)})
            opened = None
        else:
            lines.append(line)
            if (size := size + len(line)) > MAX_RECORD:
                raise file.too_large(opened.place)
    if opened:
        raise file.error(
            opened.place, "the file ends inside this <doc>, so it is cut short. Copy it again."
        )


def _paragraphs(text: str, title: str) -> list[str]:
    lines = [line for raw in _LINK_TAG.sub("", text).split("\n") if (line := raw.strip())]
    if lines[:1] == [title]:
        del lines[0]
    return [
        _TRACE.sub(lambda trace: trace[0] + HOLE, line)
        for number, (line, following) in enumerate(zip_longest(lines, lines[1:], fillvalue=""))
        if not _is_heading(line, following, opens=number == 0)
    ]


def _is_heading(line: str, following: str, *, opens: bool) -> bool:
    """Version 3 writes a heading as a line with a stop added, so only its shortness tells."""
    if line.startswith(("Section::::", "BULLET::::")):
        return True
    most_words = 5 if len(following) >= 200 and not opens else 2
    return (
        bool(following) and line.endswith(".") and len(line) <= 50 and line.count(" ") < most_words
    )
