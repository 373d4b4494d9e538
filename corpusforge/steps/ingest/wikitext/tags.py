"""Comments, footnotes and HTML-like tags.

Every pattern here gives up at the next opening tag of its own name, so a page of tags that are
never closed is still read in linear time.
"""

import re

from corpusforge.steps.ingest.markup import decode_references, off_the_line
from corpusforge.steps.ingest.wikitext.marks import BLOCK, GONE, LOST, literal

_FORMULAS = ("math", "chem", "ce", "hiero", "maplink")
_SILENT = ("includeonly", "references", "templatestyles", "templatedata", "indicator", "style")
_BLOCKS = (
    *("gallery", "imagemap", "timeline", "graph", "mapframe", "score", "poem", "pre", "source"),
    *("syntaxhighlight", "inputbox", "categorytree", "dynamicpagelist", "script", "quiz"),
)
_OPAQUE = re.compile(
    r"<(?:!--[^-]*+(?:-(?!->)[^-]*+)*+(?:-->)?"
    r"|(?i:ref(?:\s[^<>]*+)?(?:(?<=/)>|(?<=/ )>|/>|>[^<]*+(?:<(?!/?ref[\s>])[^<]*+)*+</ref\s*+>)"
    rf"|(nowiki|{'|'.join(_FORMULAS + _SILENT + _BLOCKS)})(?:\s[^<>]*+)?"
    r"(?:(?<=/)>|/>|>([^<]*+(?:<(?!/?\1[\s>])[^<]*+)*+)</\1\s*+>)"
    r"|(ref)(?:\s[^<>]*+)?>(?:\s*+\{\{[^{}]*+\}\}|[^\n<{}]*+)))"
)
_PLAIN_FORMULA = re.compile(r"[A-Za-z0-9.,]+")

_INLINE = (
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark noinclude nowiki "
    "onlyinclude q rb ref references ruby s samp section small span strike strong sub sup time "
    "translate tt tvar u var wbr"
)
_REPLACEMENTS = {
    **dict.fromkeys(_INLINE.split(), ("", "")),
    **dict.fromkeys(("p", "div", "center", "hr", "ul", "ol", "dl"), ("\n\n", "\n\n")),
    **dict.fromkeys(("li", "dt", "dd"), ("\n*", "\n")),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "figcaption"), ("\n;", "\n")),
    **dict.fromkeys(("tr", "td", "th", "caption", "thead", "tbody", "tfoot"), ("\n|", "")),
    **dict.fromkeys(_FORMULAS + _SILENT[:1] + _BLOCKS, (LOST, LOST)),
    "blockquote": (f"\n{BLOCK}\n", f"\n{BLOCK}\n"),
    "table": ("\n{|\n", "\n|}\n"),
    "br": (" ", " "),
}
_TAG = re.compile(
    r"<(?:sup>\[[^<\]]*+\]</sup>|(su[bp])>([^<]*+)</\1>|(r[tp])>[^<]*+</\3>"
    r"|(/?)([A-Za-z]++[1-6]?)(?:[\s/][^<>]*+)?>)"
)


def remove_opaque(text: str) -> str:
    """Remove comments and the tags whose content is not wikitext. This comes before all else."""
    return _OPAQUE.sub(_opaque, text)


def remove_html(text: str) -> str:
    """Remove formatting tags; lists and tables become their wikitext forms, to be dropped later."""
    return _TAG.sub(_html, text)


def _opaque(match: re.Match[str]) -> str:
    if match.lastindex is None:
        return GONE
    if match[3]:  # A footnote that is never closed: nobody can tell where the prose resumes.
        return LOST
    name, content = match[1].lower(), match[2] or ""
    if name == "nowiki":
        return literal(content) or GONE
    if name in _FORMULAS:
        return content if _PLAIN_FORMULA.fullmatch(content) else LOST
    return GONE if name in _SILENT else BLOCK


def _html(match: re.Match[str]) -> str:
    if match[1]:
        shown = off_the_line(match[1], decode_references(match[2]).replace("''", ""))
        return LOST if shown is None else shown
    if not match[5]:
        return GONE
    # MediaWiki shows a tag that it does not know as it was typed.
    forms = _REPLACEMENTS.get(match[5].lower())
    return forms[bool(match[4])] if forms else match[0]
