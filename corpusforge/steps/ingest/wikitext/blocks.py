"""What is not prose, by whole lines: link sections, tables, lists and headings.

Every function takes text that starts with a line break, so that patterns can open with a literal,
which `re` finds far faster than `^`.
"""

import re
from itertools import zip_longest

from corpusforge.steps.ingest.wikitext.marks import GONE, LIST, MARKS
from corpusforge.steps.ingest.wikitext.rules import Rules, name_key

_SECTION = re.compile(rf"\n(={{2,6}}+)([^=\n]++)=[= \t{GONE}]*+(?=\n|\Z)")
_TABLE_EDGE = re.compile(rf"\n[ \t:{MARKS}]*+(?:(\{{\|)|(\|\}})|==)")
_ROW = re.compile(r"\n[ \t]*+[|!][^\n]*+")
_LISTED = rf"\n{GONE}*+(?::*+[*#;]|[ \t]*+[|!])[^\n]*+"
_LIST = re.compile(rf"{_LISTED}(?:{_LISTED}|\n:[^\n]*+)*+")
_APART = re.compile(
    rf"\n{GONE}*+(?:"
    r"=[^\n]*+|-{4,}+"  # a heading or a rule
    r"|:++ *+''[^\n]*+"  # a note such as "For other uses, see..."
    rf"|'''(?:[^'\n]|'(?!'')){{1,80}}+(?<![.!?])'''[ :{GONE}]*+(?=\n|\Z)"  # bold for a heading
    r"|\[(?:https?:)?//[^\]\n]*+\](?:[^.\n]|\.(?=\w))*+(?=\n|\Z)"  # a link and no sentence
    r")"
)


def remove_link_sections(text: str, rules: Rules) -> str:
    """Drop sections such as References, with their subsections.

    A name that may also head prose (Sources, Literature) counts only at the top level, and only
    among the sections that close the article.
    """
    certain, doubtful = rules.names["link_sections"], rules.names["closing_sections"]
    headings = [
        (m.start(), len(m[1]), name_key(m[2].replace(GONE, ""))) for m in _SECTION.finditer(text)
    ]
    closing = len(text)
    for start, level, name in reversed(headings):
        if level == 2:
            if name not in certain and name not in doubtful:
                break
            closing = start
    kept, resume, dropping = [], 0, 0
    for start, level, name in headings:
        if start >= closing:
            break
        if dropping and level <= dropping:
            resume, dropping = start, 0
        if not dropping and name in certain:
            kept.append(text[resume:start])
            dropping = level
    if not dropping:
        kept.append(text[resume:closing])
    return "".join(kept)


def remove_tables(text: str) -> str:
    """Drop tables, nested or not, and those that a template opens or closes."""
    if "|}" not in text and "{|" not in text:
        return text
    spans: list[tuple[int, int]] = []
    opened: list[tuple[int, int]] = []
    floor = 0
    edges = list(_TABLE_EDGE.finditer(text))
    for edge, following in zip_longest(edges, edges[1:]):
        if edge[1]:
            opened.append((edge.start(), following.start() if following else len(text)))
        elif edge[2]:
            # With none open, a template opened it, and it starts at the section's first row.
            first = None if opened else _ROW.search(text, floor, edge.end())
            spans.append((opened.pop()[0] if opened else (first or edge).start(), edge.end()))
        floor = edge.end()
    for start, limit in opened:  # Closed by a template, or never: it ends with its last row.
        last = max(start, text.rfind("\n|", start, limit), text.rfind("\n!", start, limit))
        spans.append((start, end if (end := text.find("\n", last + 1)) > 0 else len(text)))
    kept: list[str] = []
    resume = 0
    for start, end in sorted(spans):
        if start >= resume:
            kept += (text[resume:start], f"\n{LIST}\n")
        resume = max(resume, end)
    return "".join([*kept, text[resume:]])


def remove_lines(text: str) -> str:
    """Drop lists, leaving a mark, and headings and notes, leaving a paragraph break."""
    return _APART.sub("\n\n", _LIST.sub(f"\n{LIST}", text))
