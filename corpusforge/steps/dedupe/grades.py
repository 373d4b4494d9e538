"""How much a word looks like a name, and how that is told in Thai, which has no capitals.

The dictionary and the lists of people and places are those that come with PyThaiNLP.
"""

import re
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path


class Grade(IntEnum):
    """A change is one of names where the grades of its two sides add up to `NAME`."""

    ABSENT = 0
    ORDINARY = 1
    POSSIBLE = 2  # counts in exchange for its like: any content word in a script without capitals
    LIKELY = 3  # counts in exchange for any word, but not when added or dropped
    NAME = 4
    UNLISTED = 5  # in no list: a rare name, unless it is a slip for another word


# A letter of a name: not the start of "said" or "also", which so often follow one.
_LETTER = r"(?:(?!กล่าว|เปิดเผย|เผย|ระบุ|ยัง)[ก-๎])"
# A title with the first letters of a name and perhaps a surname, or the word for a place with one.
_TITLED = re.compile(
    r"(?:นางสาว|นาง|นาย(?!กรัฐ|กฯ|กเทศ|ก )|(?:น\.ส|ด\.[ชญ]|ดร|[นท]พ|พญ|\.[อทต])\.) ?"
    rf"(?:({_LETTER}{{2,12}} {_LETTER}{{2,9}})|({_LETTER}{{2,6}}))"
    rf"|(?:(?<![ก-๎.])[จอตถซ]\.|จังหวัด|อำเภอ|ตำบล|หาด|เกาะ|ดอย) ?({_LETTER}{{2,5}})"
)
# Words of the dictionary that are names all the same: the days and the months.
_DATES = re.compile(
    "จันทร์|อังคาร|พุธ|พฤหัสบดี|ศุกร์|เสาร์|อาทิตย์|(?:มกรา|มีนา|พฤษภา|กรกฎา|สิงหา|ตุลา|ธันวา)คม"
    "|กุมภาพันธ์|(?:เมษา|มิถุนา|กันยา|พฤศจิกา)ยน"
)
# The segmenter cuts a name that it does not know into as many pieces as this.
_PIECES = 4


def thai_grades(text: str, words: list[str], span: slice) -> list[Grade]:
    """The grades of `words[span]`, where `words` are all those of the text."""
    titled = [range(*match.span(match.lastindex or 0)) for match in _TITLED.finditer(text)]
    starts, place = [], 0
    for word in words[: span.stop]:
        starts.append(max(text.find(word, place), place))
        place = starts[-1] + len(word)
    grades = []
    for at in range(span.start, span.stop):
        is_titled = any(starts[at] in name for name in titled)
        grades.append(max(_by_lists(words, at), Grade.LIKELY if is_titled else Grade.ORDINARY))
    return grades


def _by_lists(words: list[str], at: int) -> Grade:
    dictionary = _listed("orst_words_th.txt", "stopwords_th.txt")
    people = _listed("person_names_male_th.txt", "person_names_female_th.txt")
    places = _listed("countries_th.txt", "thailand_provinces_th.csv")
    word = words[at]
    runs = {
        "".join(words[start:stop])
        for start in range(max(at - _PIECES + 1, 0), at + 1)
        for stop in range(at + 1, start + _PIECES + 1)
    }
    if runs & places or _DATES.search(word):
        return Grade.NAME
    if runs & people:  # most given names are ordinary words as well, or are made of them
        return Grade.POSSIBLE if word in dictionary else Grade.NAME
    if runs & dictionary:
        return Grade.ORDINARY
    compound = any({word[:cut], word[cut:]} <= dictionary for cut in range(2, len(word) - 1))
    return Grade.POSSIBLE if compound else Grade.UNLISTED


@cache
def _listed(*files: str) -> frozenset[str]:
    # Importing the package would take longer than deduplicating a small dataset.
    folder = Path(find_spec("pythainlp").origin).with_name("corpus")  # type: ignore[union-attr, arg-type]
    lines = (line for name in files for line in (folder / name).read_text("utf-8-sig").splitlines())
    return frozenset(line.partition(",")[0] for line in lines)
