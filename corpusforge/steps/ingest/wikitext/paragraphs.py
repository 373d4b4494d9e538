"""Put lines together as paragraphs, and decide from each mark's place whether words were lost."""

import re
from collections.abc import Iterator

from corpusforge.steps.ingest.markup import decode_references
from corpusforge.steps.ingest.wikitext.inline import remove_quotes
from corpusforge.steps.ingest.wikitext.marks import ASIDE, BLOCK, GONE, LIST, LOST, MARKS
from corpusforge.text.boundaries import CLOSERS, DIRECTION_MARKS, STOPS

_STOPS = frozenset(STOPS)
_CLOSERS = CLOSERS + DIRECTION_MARKS + "“ "
_COMMAS = ",;:،؛、，；"
_NOTHING = MARKS + _COMMAS + " \t\r."
_UNPUNCTUATED = re.compile("[\u0e00-\u0eff]")  # Thai and Lao end a sentence with no sign.
_LETTER = re.compile(r"[^\W\d_]")

# Most footnotes follow a word or a stop and precede a space. Only the others need mending.
_AWKWARD = re.compile(rf"{GONE}(?:(?<=[ (]{GONE})|(?=[^ {GONE}]))")
_BETWEEN_NOTES = re.compile(rf"{GONE}[,;]? ?(?={GONE})")
_NOTE = re.compile(rf"{GONE}[ {GONE}]*+")
_BRACKETS = re.compile(r"[(（]((?:[^()（）]++|\([^()]*+\))*+)[)）]")
_SOUND_ALONE = re.compile(rf"\[{ASIDE}[ ,;{ASIDE}{GONE}]*+\]")
_CLAUSES = re.compile(r"([,;،؛，；] *+)")
_SOUND = re.compile(
    rf"(?:[^:{MARKS}]{{0,40}}+:"
    r"|(?i:(?:\w++ )??(?:pronounc|pronunci|prononc|ausspr|(?:aus)?gesproch|произн|تلفظ)\w*+"
    r"|locally|also|or|UK|US))?"
    rf"(?:[ /\[\]{GONE}]|or\b|and\b)*+{ASIDE}(?:[ /\[\]{GONE}{ASIDE}]|or\b|and\b)*+"
)
# Spaces that line breaks, tags and slips leave inside punctuation. The dots of ". . ." keep theirs.
_LOOSE_SPACE = re.compile(r" (?:(?<=\( ) *+|(?<![ .] ) *+(?=\)|,(?!\S)|\.(?!\S| \.)))")
_GAP = re.compile(rf"[{LOST}{BLOCK}{ASIDE}{LIST}][ {MARKS}]*+")


def paragraphs(text: str) -> Iterator[str]:
    """The paragraphs of text that has only lines, quotes and marks left.

    The only mark left in them is LOST, inside or at the edge of each sentence that lost words.
    """
    for paragraph in _join_lines(text):
        if "&" in paragraph:  # First, or the semicolon of &#39; would pass for punctuation.
            paragraph = decode_references(paragraph)
        if ASIDE in paragraph:
            paragraph = _remove_pronunciations(paragraph)
        if GONE in paragraph:
            paragraph = _remove_notes(paragraph)
        if LOST in paragraph or BLOCK in paragraph or ASIDE in paragraph or LIST in paragraph:
            paragraph = _GAP.sub(_judge_gap, paragraph)
        bracketed = "(" in paragraph and ("( " in paragraph or " )" in paragraph)
        if bracketed or " ," in paragraph or " ." in paragraph:
            paragraph = _LOOSE_SPACE.sub("", paragraph)
        if _LETTER.search(paragraph):
            yield paragraph.strip()


def _join_lines(text: str) -> list[str]:
    """A single line break continues a paragraph; a blank line or a dropped one ends it."""
    found: list[str] = []
    lines: list[str] = []
    dropped = False
    for line in text.split("\n"):
        if "'" in line:
            line = remove_quotes(line)
        if not line:
            if lines:
                found.append(" ".join(lines))
                lines = []
            continue
        content = line.strip(_NOTHING)
        # Indented lines hold code and formulas as well as quoted prose, which ends in a stop.
        indented = line[0] == ":" or (line[0] == " " and not lines)
        if content and (not indented or _is_finished(line.rstrip(MARKS + " "))):
            if indented and lines:
                found.append(" ".join(lines))
                lines = []
            line = line.lstrip(": \t")
            lines.append(LOST + line if dropped and content[0].islower() else line)
            dropped = False
        elif (rest := line.strip(GONE + " \t\r")) or GONE not in line:
            follows = bool(lines) or (line[0] == ":" and not dropped)
            if lines:
                found.append(" ".join(lines))
                lines = []
            if rest and follows and found:
                found[-1] = _interrupted(found[-1], by_list=rest == LIST)
            dropped = dropped or bool(rest)
    return [*found, " ".join(lines)]


def _interrupted(paragraph: str, *, by_list: bool) -> str:
    """Mark a last sentence that runs on into the formula, quotation or list below it."""
    ending = paragraph.rstrip(MARKS + " ")
    whole = _is_finished(ending) or (by_list and ending.endswith(":"))
    return paragraph if whole else paragraph + LOST


def _is_finished(text: str) -> bool:
    last = text.rstrip(_CLOSERS)[-1:]
    return last in _STOPS or bool(_UNPUNCTUATED.match(last))


def _remove_pronunciations(paragraph: str) -> str:
    """Drop the clauses in brackets that only give a pronunciation, and brackets left empty."""

    def replace(brackets: re.Match[str]) -> str:
        if ASIDE not in brackets[1]:
            return brackets[0]
        pieces = ["", *_CLAUSES.split(brackets[1].strip())]
        kept = [
            comma + clause
            for comma, clause in zip(pieces[::2], pieces[1::2], strict=True)
            if clause.strip(GONE + " ") and not _SOUND.fullmatch(clause)
        ]
        # A pronunciation that opens a longer clause stands before it: (/ˈbɪl/ born 1961).
        inside = "".join(kept).lstrip(_COMMAS + " " + ASIDE + GONE)
        return brackets[0][0] + inside + brackets[0][-1] if inside else GONE

    # German writes Hof [hoːf], with the square brackets outside the template.
    return _SOUND_ALONE.sub(GONE, _BRACKETS.sub(replace, paragraph))


def _remove_notes(paragraph: str) -> str:
    """Drop what showed no prose, with the spaces, commas and brackets that only served it."""
    if not _AWKWARD.search(paragraph):
        return paragraph.replace(GONE, "")
    paragraph = _BETWEEN_NOTES.sub("", paragraph).replace(f"({GONE})", GONE)
    shown: list[str] = []
    resume = 0
    for note in _NOTE.finditer(paragraph):
        before, after = paragraph[resume : note.start()], paragraph[note.end() : note.end() + 1]
        resume = note.end()
        spaced = before.endswith(" ") or " " in note[0]
        before = before.rstrip(" ")
        last = before[-1:]
        if last == "(":
            resume += 2 if paragraph[resume : resume + 2] in (", ", "; ") else 0
        elif after and (after in _STOPS or after in _COMMAS or after == ")"):
            if last and (last in _COMMAS or last == after):
                before = before[:-1]
        elif spaced or (last in _STOPS and last.isascii() and after.isalpha()):
            before += " "
        shown.append(before)
    return "".join(shown) + paragraph[resume:]


def _judge_gap(gap: re.Match[str]) -> str:
    """LOST where a sentence misses words, or nothing where the gap falls between sentences."""
    paragraph, start = gap.string, gap.start()
    before, after = paragraph[max(start - 8, 0) : start], paragraph[gap.end() : gap.end() + 1]
    space = " " if gap[0].endswith(" ") else ""
    apart = not gap[0].strip(BLOCK + LIST + GONE + " ")
    if before and not (_is_finished(before) if apart else before.rstrip(_CLOSERS)[-1:] in _STOPS):
        return LOST + space
    if not after:
        return ""
    if after.islower() or after in _STOPS or after in _COMMAS:
        return LOST + space
    # Only a footnote clings to a stop. After a space, a template may open the next sentence.
    clings = before[-1:] in _STOPS or before[-1:] in ('"', "”", "»", ")")
    if apart or (clings and space):
        return " "
    return f" {LOST}" if clings and after.isupper() else LOST + space
