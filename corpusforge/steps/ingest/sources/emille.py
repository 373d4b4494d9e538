"""EMILLE: South Asian corpora in CES level 1 SGML, usually UTF-16, a document a file.

It is not XML: tags are left unclosed and attributes unquoted, so it is read as a flat run of
tags. The licence forbids passing the text on, and every row says so. No real file can be shared,
so this follows the corpus manual's description.
"""

import re
from collections.abc import Iterator

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import UserFile
from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.markup import decode_references
from corpusforge.steps.ingest.reader import (
    HOLE,
    Chunk,
    Document,
    Fit,
    Origin,
    Outline,
    Parsed,
    Source,
)

# Neither branch can run past the next `<`, which keeps unclosed markup linear.
_QUOTED_VALUE = r'="[^"<\n]{0,200}"(?=[\s/>])'  # the one place in a tag where ">" may stand
_TAG = re.compile(rf"<(/?)([A-Za-z][\w.:-]*+)(?:{_QUOTED_VALUE}|[^<>])*+>|<[!?][^<>]*+>")
_SIGNS = re.compile(r"<(cesDoc|cesHeader|h\.title|h\.author)[\s>]", re.IGNORECASE)
_START = re.compile(r"<(body|text)(\s[^<>]*+)?>", re.IGNORECASE)
_FIRST_BLOCK = re.compile(r"<[pus](\s[^<>]*+)?>", re.IGNORECASE)
_HEADER_END = re.compile(r"</cesHeader\s*>", re.IGNORECASE)
_OPENS = re.compile(r"<(cesDoc|body)[\s>]", re.IGNORECASE)
_CLOSES = re.compile(r"</(cesDoc|body|text)\s*>", re.IGNORECASE)
_LANGUAGE = re.compile(r"""<(?:cesDoc|text)\s[^<>]{0,200}?lang=["']?([a-z]{3})\b""", re.IGNORECASE)

_BLOCKS = frozenset({"p", "u", "head", "item", "l", "sp", "caption", "byline", "div"})
_INLINE = frozenset({"foreign", "hi", "name", "abbr", "num", "term", "date", "q", "unclear"})
_LOST_WORDS = frozenset({"gap", "omit"})
_HEADER_FIELDS = {"h.title": "title", "h.author": "author", "date": "date", "pubdate": "pubdate"}


class Emille(Source):
    name = "emille"

    def recognise(self, file: UserFile) -> Fit:
        opening = file.head_text[:8192].lstrip()
        return Fit.CERTAIN if opening.startswith("<") and _SIGNS.search(opening) else Fit.NO

    def outline(self, file: UserFile, origin: Origin) -> Outline:
        code = _language(file.plain_name.name, file.head_text)
        return Outline("sentences", frozenset(filter(None, [code])), ("author", "date"))

    def cut(self, file: UserFile, origin: Origin) -> Iterator[Chunk]:
        text = file.read_text()
        if _OPENS.search(text) and not _CLOSES.search(text):
            last = text.count("\n") + 1
            raise file.error(f"line {last}", "the text is cut short before </body>. Copy it again.")
        name = file.plain_name.name
        yield Chunk((names.stem(name), _language(name, text), text), len(text))

    def parse(self, data: tuple[str, str | None, str]) -> Parsed:
        name, code, text = data
        text = _without_comments(text)
        start = _HEADER_END.search(text) or _START.search(text) or _FIRST_BLOCK.search(text)
        if start is None:
            raise ForgeError("it has no EMILLE body. If it is plain text, use --format text.")
        header, body = _header(text[: start.start()]), _Body(text[start.start() :])
        document = Document(
            id=name,
            paragraphs=body.pieces,
            paragraph_numbers=body.numbers,
            already_split=body.all_in_sentences,
            title=header.get("title"),
            language=code,
            license="LicenseRef-EMILLE",
            redistributable=False,
            extra={
                "author": header.get("author"),
                "date": header.get("date") or header.get("pubdate"),
            },
        )
        return Parsed(documents=[document])


class _Body:
    """The text of paragraphs and utterances, cut also wherever `<s>` marks a sentence."""

    def __init__(self, markup: str) -> None:
        self.pieces: list[str] = []
        self.numbers: list[int] = []
        self.all_in_sentences = True
        self._parts: list[str] = []
        self._in_sentence = False
        self._new_block = True
        for closing, tag, text in _tokens(markup):
            if tag in _BLOCKS:
                self._end_piece()
                self._in_sentence, self._new_block = False, True
            elif tag == "s":
                self._end_piece()
                self._in_sentence = not closing
            elif tag in _LOST_WORDS and not closing:
                self._parts.append(f" {HOLE} ")
            elif tag not in _INLINE:
                self._parts.append(" ")
            self._parts.append(text)
        self._end_piece()

    def _end_piece(self) -> None:
        piece = decode_references("".join(self._parts))
        self._parts = []
        if piece.replace(HOLE, "").strip():
            self.pieces.append(piece)
            self.numbers.append(self.numbers[-1] + self._new_block if self.numbers else 0)
            self._new_block = False
            self.all_in_sentences &= self._in_sentence


def _tokens(markup: str) -> Iterator[tuple[bool, str, str]]:
    """Each tag: whether it closes, its name in lower case, and the text up to the next."""
    parts = _TAG.split(markup)
    for slash, tag, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        yield bool(slash), (tag or "").lower(), text


def _header(markup: str) -> dict[str, str]:
    """The first value of each field. A title that only repeats the file's name is passed over."""
    fields: dict[str, str] = {}
    for closing, tag, text in _tokens(markup):
        name, value = _HEADER_FIELDS.get(tag), " ".join(decode_references(text).split())
        if name and value and not closing and fields.get(name, ".txt").endswith(".txt"):
            fields[name] = value
    return fields


def _without_comments(text: str) -> str:
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else part for part in rest)


def _language(name: str, text: str) -> str | None:
    named = re.match(r"([A-Za-z]{3})(?![A-Za-z])", name)
    for found in filter(None, (named, _LANGUAGE.search(text))):
        if found[1].lower() in ("pun", "pan"):  # One code serves both of Punjabi's scripts.
            opening = text[:200_000]
            arabic = len(re.findall("[\u0600-\u06ff]", opening))
            return "pnb" if arabic > len(re.findall("[\u0a00-\u0a7f]", opening)) else "pa"
        if code := names.known_language(found[1]):
            return code
    return None
