"""Markup inside a line: links, bold and italics, and character references."""

import re
from collections.abc import Collection

from corpusforge.steps.ingest.markup import decode_references
from corpusforge.steps.ingest.wikitext.marks import BLOCK, GONE, LOST, MARKS
from corpusforge.steps.ingest.wikitext.rules import name_key

_CAPTION = r"[^\[\]]*+(?:(?:\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\]|\[(?!\[)|\](?!\]))[^\[\]]*+)*+"
_PREFIXED = re.compile(rf"\[\[([^\[\]|:\n]{{1,40}}+):([^\[\]|]*+)({_CAPTION})\]\]")
_MEDIA = re.compile(
    r"\.(?:jpe?g|png|svg|gif|tiff?|webp|xcf|og[gva]|webm|mp[34g]|wav|flac|midi?|pdf|djvu|stl)\s*$",
    re.IGNORECASE,
)
# A picture the size of a letter, or one that has a size and no frame, stands in the line.
_IN_THE_LINE = re.compile(r"\|x?[1-3]?\d ?px|^\|\d+ ?px$")
_LANGUAGE_CODE = re.compile(r"(?!(?:doi|rfc|voy|wmf|mw|hdl)$)[a-z]{2,3}(?:-[a-z]+)*|simple")
_LINK = re.compile(
    r"\[\[(?:[^\[\]|\n]*+\||:)?+(?!\])([^\[\]]*+(?:\[[^\[\]]*+\][^\[\]]*+)?)\]\]",
)
_EXTERNAL = re.compile(r"\[(?:https?:|ftp:|mailto:|(?=//))[^\s\[\]]++ *+([^\[\]\n]*+)\]")
_SWITCH = re.compile(r"__(?<!\w__)([^\W\d_]++(?:_[^\W\d_]++)*+)__")
_QUOTES = re.compile(r"('''*+)")
# Chinese wikis give a word in each of their scripts: -{zh-hans:…;zh-hant:…}-.
_VARIANTS = re.compile(r"-\{(?:([A-Za-z])\|)?+(?:\s*+[a-z-]{2,7}:([^{};]*+)[^{}]*+|([^{}]*+))\}-")


def remove_unseen_links(
    text: str, file_names: Collection[str], category_names: Collection[str]
) -> tuple[str, list[str]]:
    """Drop pictures with their captions, links to other languages, and the categories returned.

    A picture is known by its file's extension too, since wikis accept names for the namespace
    that a dump's header does not list.
    """
    categories = []

    def replace(link: re.Match[str]) -> str:
        prefix = name_key(link[1])
        if prefix in category_names:
            categories.append(link[2])
        elif not (prefix in file_names or _is_unseen(link, prefix)):
            return link[0]
        return BLOCK if _IN_THE_LINE.search(link[3]) else GONE

    text = _PREFIXED.sub(replace, text)
    names = (decode_references(name.replace(GONE, "")) for name in categories if LOST not in name)
    spaced = (" ".join(name.replace("_", " ").split()) for name in names)
    return text, list(dict.fromkeys(filter(None, spaced)))


def _is_unseen(link: re.Match[str], prefix: str) -> bool:
    if _MEDIA.search(link[2]) and prefix != "media":
        return True
    if not link[3] and _LANGUAGE_CODE.fullmatch(link[1].strip()):  # With a label, it is a word.
        return True
    # Alone on a line and without a label, this is a category under a name not known here.
    around = link.string[link.start() - 1] + link.string[link.end() : link.end() + 1]
    return around in ("\n\n", "\n") and not link[3].strip("| *")


def remove_formatting(text: str) -> str:
    """Reduce links to their labels, and drop switches such as __NOTOC__."""
    # Joining a split keeps the group at C speed, where `sub` with "\1" calls Python for each.
    text = "".join(_LINK.split(text))
    if "[" in text:
        text = _EXTERNAL.sub(lambda link: link[1] or GONE, text).replace("[[", LOST)
    if "]" in text:
        text = text.replace("]]", LOST)
    if "_" in text:
        text = _SWITCH.sub(lambda word: word[0] if word[1].islower() else GONE, text)
    if "-{" in text:
        text = _VARIANTS.sub(lambda word: GONE if word[1] else word[2] or word[3] or "", text)
    return text


def remove_quotes(line: str) -> str:
    """One line without bold and italics, keeping the apostrophe of ''Titanic'''s."""
    if "'''" not in line:
        return line.replace("''", "")
    pieces = _QUOTES.split(line)
    runs = [len(run) for run in pieces[1::2]]
    pieces[1::2] = ["'" * (1 if run == 4 else max(run - 5, 0)) for run in runs]
    italics = sum(run == 2 or run >= 5 for run in runs)
    bolds = sum(run >= 3 for run in runs)
    if italics % 2 and bolds % 2:
        for index, run in enumerate(runs):
            if run == 3 and pieces[2 * index][-1:].strip(MARKS + " "):
                pieces[2 * index + 1] = "'"
                break
    return "".join(pieces)
