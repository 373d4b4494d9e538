"""Control characters that stand where markup was removed, until paragraphs are put together.

Whether a removal harms a sentence depends on where it stood, which is only plain once all other
markup is gone. XML forbids these characters, so no dump holds them.
"""

GONE = "\x01"
"""Showed no prose: a footnote, a picture, a maintenance tag."""

LOST = "\x02"
"""May have shown words: an unknown template, a formula, broken markup."""

BLOCK = "\x03"
"""Stands apart from sentences: an infobox, a gallery, a displayed quotation."""

ASIDE = "\x04"
"""A pronunciation: not missed inside brackets, but missed in running prose."""

LIST = "\x05"
"""A list or a table, alone on its line."""

MARKS = GONE + LOST + BLOCK + ASIDE + LIST

_ESCAPES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}<>|'*#:=!_"}


def literal(text: str) -> str:
    """`text` with its signs as character references, which are decoded after all markup."""
    return text.translate(_ESCAPES)
