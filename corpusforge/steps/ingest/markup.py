"""What wikitext, HTML and SGML have in common: character references, and raised figures."""

import html
import re

_REFERENCE = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_FIGURES = re.compile(r"[-+−0-9n]+")
_FORMS = {
    "sup": str.maketrans("0123456789+-−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ"),
    "sub": str.maketrans("0123456789+-−n", "₀₁₂₃₄₅₆₇₈₉₊₋₋ₙ"),
}


def decode_references(text: str) -> str:
    """Decode &amp; and its kind; unlike `html.unescape`, only those that end in a semicolon."""
    return _REFERENCE.sub(lambda name: html.unescape(name[0]), text.replace("&nbsp;", " "))


def off_the_line(tag: str, text: str) -> str | None:
    """The content of a `sup` or `sub` as plain text, so that 10<sup>6</sup> is never 106.

    None for a power that has no such form, as 2.5 has none. The ending of 5th stays as it is.
    """
    if _FIGURES.fullmatch(text):
        return text.translate(_FORMS[tag])
    return None if tag == "sup" and text.lstrip("-+−(")[:1].isdigit() else text
