"""What is not prose, by whole lines: link sections, tables, lists and headings.

Every function takes text that starts with a line break, so that patterns can open with a literal,
which `re` finds far faster than `^`.
"""

import re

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
    headings = [(m.start(), len(m[1]), name_key(m[2])) for m in _SECTION.finditer(text)]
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
    opened: list[int] = []
    floor = 0
    for edge in _TABLE_EDGE.finditer(text):
        if edge[1]:
            opened.append(edge.start())
        elif edge[2]:
            if opened:
                start = opened.pop()
            else:  # Opened by a template: it starts at the section's first row.
                row = _ROW.search(text, floor, edge.end())
                start = row.start() if row else edge.start()
            while spans and spans[-1][0] >= start:
                spans.pop()
            spans.append((start, edge.end()))
            floor = edge.end()
        else:
            floor = edge.end()
    # A table that is never closed loses its first line here and its rows as list lines.
    spans += [(start, text.index("{|", start) + 2) for start in opened]
    kept, resume = [], 0
    for start, end in sorted(spans):
        kept += (text[resume:start], f"\n{LIST}\n" if text[end - 1] == "}" else "\n|")
        resume = end
    return "".join([*kept, text[resume:]])


def remove_lines(text: str) -> str:
    """Drop lists, leaving a mark, and headings and notes, leaving a paragraph break."""
    return _APART.sub("\n\n", _LIST.sub(f"\n{LIST}", text))
