"""Whether a stop ends a sentence, judged from the words on either side of it."""

import re
from functools import cache

from corpusforge.text.languages import Language

# Marks that do nothing but end sentences: Arabic, Indic, Armenian, Ethiopic, Burmese, Khmer,
# Tibetan, Mongolian, Canadian syllabics, Ol Chiki, Meetei and the East Asian full-width ones.
SURE_STOPS = "۔؟।॥෴։።፧။។៕།᠃᙮᱾꯫。！？｡"
STOPS = ".!?…" + SURE_STOPS
DIRECTION_MARKS = "\u200e\u200f\u061c"
CLOSERS = "\"'”’»›)]}」』）》"
OPENERS = "\"'“‘„‚«‹»([{¿¡「『（《"
_BEFORE_A_WORD = OPENERS + DIRECTION_MARKS + "”’—–- "
# No abbreviation is longer, and a bound keeps text without spaces linear.
REACH = 32
_BRACKET_REACH = 160

_WORD = re.compile(r"[^\s.,;:!?()\"'’”]*")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]{1,2}")
_ORDINAL = re.compile(r"(?:\d{1,3}\.?[-–/]?){0,2}\d{1,3}|[IVX]{1,5}")
_ENUMERATOR = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[IVX]{1,4}|[^\W\d])")
_ADDRESS = re.compile(r"[@/_=\\]|www\.|\w\.\w+\.\w")


class Boundaries:
    """One language's rules. `stops` finds the candidates, and `ends_sentence` judges one."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.cased = language.capitals != "none"
        self.initial = re.compile(language.initial or "(?!)")
        self.known = language.titles | language.abbreviations | language.before_numbers
        stop = f"[{STOPS}{language.extra_stops}]"
        marks = f"[{DIRECTION_MARKS}]"
        # German closes a quotation with the marks that English opens one with.
        closer = rf"[{re.escape(CLOSERS)}{DIRECTION_MARKS}\u200c\u200d]|[“‘«](?!\S)"
        spaced_closer = rf" {marks}*(?:[”)\]]|[»\"’](?!\S))| {marks}+(?!\S)"
        # The first branch is the common case: one dot, one space, and a letter. The second takes
        # in the rest of an ending: further stops, closing marks and footnote numbers.
        self.stops = re.compile(
            rf"{stop}(?:(?<=\.) (?=[^\W\d])"
            rf"|((?: ?{stop}(?![a-zA-Z\d])|\[\d{{1,3}}\]|{closer}|{spaced_closer})*+)(\s*))"
        )

    def ends_sentence(self, text: str, start: int, stop: re.Match[str]) -> bool:
        """Whether the sentence that began at `start` ends with this match of `stops`."""
        at, end = stop.span()
        before = text[max(start, at - REACH) : at]
        after = text[end : end + REACH]
        following = after.lstrip(_BEFORE_A_WORD)
        if not before.strip().strip(_BEFORE_A_WORD) or not following or following[0] in ",;:،؛、":
            return False
        if _first_word(following) in self.language.never_first or in_brackets(text, start, end):
            return False

        mark, tail, gap = text[at], stop[1] or "", stop[2] != ""
        token = before.rsplit(None, 1)[-1]
        word = token.rpartition("(")[2].lstrip(_BEFORE_A_WORD)
        if mark in SURE_STOPS:
            return mark != "۔" or not self._joins_initials(word, following, gap)
        if following[0].islower() and following[0].title() != following[0] and self.cased:
            return False
        if not gap and not self._glued(token, mark + tail, after):
            return False
        if mark == "…" or (mark == "." and tail.replace(" ", "").startswith("..")):
            # After a space, an ellipsis stands for words left out.
            return gap and not before[-1].isspace() and following[0].isupper()
        if mark != ".":
            return word + mark not in self.language.titles or self._opens_sentence(following)
        if at - start <= REACH and before.strip() == token and _ENUMERATOR.fullmatch(token):
            return False
        if len(word) == 1 and before[:-2].rpartition(" ")[2] in self.language.before_letters:
            return True
        return self._dot_ends(word, following, closed=bool(tail))

    def is_ordinary(self, word: str) -> bool:
        """Whether a dot after `word` is sure to end a sentence, if a capital follows."""
        return len(word) > 3 and word.isalnum() and word not in self.known and not word.isupper()

    def _dot_ends(self, word: str, following: str, closed: bool) -> bool:
        language = self.language
        last = word.rpartition("-")[2]
        if word in language.titles or last in language.titles:
            return closed and self._opens_sentence(following)
        if word in language.endings:
            return not following[0].isdigit() or not self.cased
        if word in language.before_numbers and following[0].isdigit():
            return False
        if self._is_initial(word) or last in language.abbreviations or self._is_dotted(word):
            return self._opens_sentence(following) or (closed and following[0].isupper())
        if language.ordinal_dots and _ORDINAL.fullmatch(word):
            return self._opens_sentence(following)
        return True

    def _is_initial(self, word: str) -> bool:
        last = word.rpartition(".")[2]
        return (len(last) == 1 and last.isupper()) or bool(self.initial.fullmatch(last))

    def _is_dotted(self, word: str) -> bool:
        return "." in word and bool(_DOTTED.fullmatch(word))

    def _opens_sentence(self, following: str) -> bool:
        word = _first_word(following)
        # "A." after "J." is one more initial.
        return word in self.language.starters and not following.startswith(".", len(word))

    def _joins_initials(self, word: str, following: str, gap: bool) -> bool:
        """The Urdu full stop also parts initials and the figures of a date."""
        if word[-1:].isdigit():
            return not gap and following[0].isdigit()
        last = word.rpartition("۔")[2]
        return bool(self.initial.fullmatch(last))

    def _glued(self, token: str, ending: str, after: str) -> bool:
        """Whether a stop with no space after it can end a sentence, as in scraped text."""
        first = after.lstrip(OPENERS)[:2]
        if not first[:1].isalpha() or _ADDRESS.search(token + ending + after.partition(" ")[0]):
            # Runs of dots and initials of other scripts look like addresses too.
            return first[:1].isalpha() and not self.cased and not first[0].isascii()
        if first[0].isupper():
            ends_word = token[-2:].islower() or token[-2:].isdigit() or len(ending) > 1
            return ends_word and (first[1:].islower() or self._opens_sentence(after))
        return not first[0].islower() and not (token[-1:].isascii() and token[-1:].isalpha())


@cache
def boundaries(language: Language) -> Boundaries:
    return Boundaries(language)


def in_brackets(text: str, start: int, at: int) -> bool:
    """Whether `at` lies in a short aside that was opened after `start` and is closed later."""
    closed = text.find(")", at, at + _BRACKET_REACH)
    if closed < 0 or text.find("(", at, closed) >= 0:
        return False
    reach = max(start, at - _BRACKET_REACH)
    return text.rfind("(", reach, at) > max(text.rfind(")", reach, at), start)


def _first_word(text: str) -> str:
    match = _WORD.match(text)
    return match[0] if match else ""
