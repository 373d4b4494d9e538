"""Copies of real sentences with one change of a known kind, to measure deduplication on.

What counts as an ordinary word or a name here comes from short model-written lists, and owes
nothing to the way in which `forge dedupe` tells them apart.
"""

import random
import re
from collections.abc import Sequence

from corpusforge.text.languages import language
from corpusforge.text.words import split_words

KINDS = (
    "a letter dropped anywhere",
    "a typo in an ordinary word",
    "punctuation",
    "a word added",
    "a word dropped",
    "a word replaced",
    "a name replaced",
    "a number replaced",
)
ORDINARY = {
    "en": "also very large small many often used known found called early later people time city "
    "water work number include several important different during between made first year",
    "th": "มาก แล้ว ยัง ต้อง สามารถ ประชาชน ปัญหา ทำงาน เวลา เรื่อง พบ ช่วย ใช้ สำคัญ เดินทาง "
    "ตรวจสอบ เจ้าหน้าที่ กล่าว เพิ่ม เกิด หลาย รถ เงิน ขณะ ระบุ พื้นที่ สร้าง",
}
NAMES = {
    "en": "France Spain Iran Iraq Austria Australia London Paris John Joan Mary Mark Smith Charles",
    "th": "ไทย จีน ญี่ปุ่น พม่า เชียงใหม่ เชียงราย ภูเก็ต ขอนแก่น พัทยา หาดใหญ่ ประยุทธ์ ประวิตร ทักษิณ "
    "อภิสิทธิ์ สมชาย สมศักดิ์ ทรัมป์ ลอนดอน",
}


class Planter:
    def __init__(self, texts: Sequence[str], code: str) -> None:
        self._chance, self._language = random.Random(0), language(code)
        self._texts = self._chance.sample(texts, min(len(texts), 20_000))
        self._ordinary, self._names = ORDINARY[code].split(), NAMES[code].split()

    def pairs(self, kind: str, most: int) -> list[tuple[str, str]]:
        """Originals and their copies, from the sentences that allow this kind of change."""
        found = []
        for text in self._texts:
            if (copy := self._changed(text, kind)) != text:
                found.append((text, copy))
            if len(found) == most:
                break
        return found

    def _changed(self, text: str, kind: str) -> str:
        choice, space = self._chance.choice, " " * self._language.spaced
        if kind == "a letter dropped anywhere":
            at = choice([i for i, letter in enumerate(text) if not letter.isdigit()])
            return text[:at] + text[at + 1 :]
        if kind == "a number replaced":
            return re.sub("[0-8]", lambda digit: str(int(digit[0]) + 1), text, count=1)
        listed = self._names if kind == "a name replaced" else self._ordinary
        if not any(word in text for word in listed):
            return text
        place, spots = 0, []
        for word in split_words(text, self._language):
            place = text.index(word, place) + len(word)
            spots += [(place - len(word), word)] if word in listed else []
        if not spots:
            return text
        start, word = choice(spots)
        at = self._chance.randrange(len(word))
        new = {
            "a typo in an ordinary word": word[:at] + choice(["", *word]) + word[at + 1 :],
            "punctuation": word + choice(",;!"),
            "a word added": choice(listed) + space + word,
            "a word dropped": "",
        }.get(kind, choice(listed))
        return text[:start] + new + text[start + len(word) :]
