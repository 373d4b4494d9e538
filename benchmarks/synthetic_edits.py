"""Pairs with known operations, made by editing real sentences at random.

The results need not be grammatical: the classifier sees only the shape of an edit. What it learns
here is which operations explain a shape, when several overlap or stand side by side.
"""

import random
from dataclasses import dataclass
from itertools import count

from corpusforge.text.languages import Language

# The chance that a pair has each operation.
SHARES = {"deletion": 0.7, "paraphrase": 0.65, "insertion": 0.35, "reordering": 0.25, "split": 0.2}
MERGED = 0.05


@dataclass(frozen=True)
class Word:
    """`place` is the word's place in the original, or None for a new one."""

    text: str
    place: int | None = None


class Editor:
    """Edits the sentences of one language, drawing new words from them."""

    def __init__(self, sentences: list[str], language: Language, seed: int = 0) -> None:
        self.chance = random.Random(seed)
        self.sentences = [text for text in sentences if 8 <= len(text.split()) <= 45]
        self.listed = language.function_words
        words = [word for text in self.sentences for word in text.split()]
        words = [word for word in words if word.isalpha() and word.islower()]
        self.small = [word for word in words if self.is_small(word)]
        self.large = [word for word in words if not self.is_small(word)]

    def is_small(self, word: str) -> bool:
        return word.lower() in self.listed if self.listed else len(word) < 4

    def pair(self) -> tuple[str, str, set[str]]:
        """A complex text, its edited form, and the operations that lead from one to the other."""
        text = self.chance.choice(self.sentences)
        done = {name for name, share in SHARES.items() if self.chance.random() < share}
        words = [Word(word, place) for place, word in enumerate(text.rstrip(".").split())]
        if self.chance.random() < MERGED:
            done = done - {"split"} | {"merge"}
            text = _written(self._break(list(map(Word, text.rstrip(".").split()))))
        for name in ("paraphrase", "deletion", "reordering", "insertion"):
            for times in count(1):
                if name not in done:
                    break
                words = getattr(self, f"_{name}")(words)
                if times == 4 or self.chance.random() > (0.2 if name == "reordering" else 0.45):
                    break
        if "split" in done:
            words = self._split(words, done)
        return text.rstrip(".") + ".", _written(words), done

    def _span(self, words: list[Word], lengths: list[int], small: bool | None = None) -> slice:
        """A stretch of original words, if one can be found, that starts with this kind of word."""
        for _ in range(20):
            length = min(self.chance.choice(lengths), max(len(words) // 2, 1))
            # People edit the two ends of a sentence more often than any one place between.
            last = len(words) - length
            start = self.chance.choice([0, last, *(self.chance.randint(0, last) for _ in range(6))])
            intact = all(word.place is not None for word in words[start : start + length])
            if intact and small in (None, self.is_small(words[start].text)):
                break
        return slice(start, start + length)

    def _new(self, length: int, small_share: float) -> list[Word]:
        pools = (
            self.small if self.chance.random() < small_share else self.large for _ in range(length)
        )
        return [Word(self.chance.choice(pool)) for pool in pools]

    def _paraphrase(self, words: list[Word]) -> list[Word]:
        kind = self.chance.random()
        if kind < 0.15:
            span = self._span(words, [1], small=False)
            old = words[span][0].text
            new = [Word(old[: max(4, len(old) - 2)] + self.chance.choice(self.large)[-2:])]
        elif kind < 0.25:
            span, new = self._span(words, [1, 1, 2], small=True), self._new(1, 1)
        else:
            span = self._span(words, [1, 1, 1, 1, 1, 2, 2, 3], small=False)
            new = self._new(1, 0.15) + self._new(self.chance.choice([0, 0, 0, 0, 1, 1, 2]), 0.6)
            self.chance.shuffle(new)
        if words[span][-1].text.endswith(","):
            new[-1] = Word(new[-1].text + ",")
        return [*words[: span.start], *new, *words[span.stop :]]

    def _deletion(self, words: list[Word]) -> list[Word]:
        if len(words) < 5:
            return words
        small = self.chance.random() < 0.35
        span = self._span(
            words, [1, 1, 2] if small else [1, 1, 1, 2, 2, 3, 4, 6, 9, 14], small or None
        )
        return [*words[: span.start], *words[span.stop :]]

    def _insertion(self, words: list[Word]) -> list[Word]:
        small = self.chance.random() < 0.6
        lengths = [1, 1, 1, 2] if small else [1, 1, 2, 2, 3, 4, 7]
        new = self._new(self.chance.choice(lengths), 1 if small else 0.35)
        # Linking words are mostly needed where something was cut or moved.
        places = [word.place for word in words]
        seams = [
            at
            for at in range(1, len(words))
            if places[at] is not None and places[at - 1] not in (None, places[at] - 1)
        ]
        at_seam = seams and self.chance.random() < 0.5
        at = self.chance.choice(seams) if at_seam else self.chance.randint(0, len(words))
        return [*words[:at], *new, *words[at:]]

    def _reordering(self, words: list[Word]) -> list[Word]:
        span = self._span(words, [1, 1, 2, 2, 3, 4, 6], small=False)
        rest = [*words[: span.start], *words[span.stop :]]
        places = [at for at in range(len(rest) + 1) if at != span.start] or [0]
        at = self.chance.choice([places[0], places[-1], *self.chance.choices(places, k=2)])
        return [*rest[:at], *words[span], *rest[at:]]

    def _break(self, words: list[Word], opening: list[Word] = (), skip: int = 0) -> list[Word]:
        middle = range(max(len(words) // 4, 1), max(3 * len(words) // 4, 2))
        commas = [at for at in middle if words[at - 1].text.endswith(",")]
        at = self.chance.choice(commas or middle)
        last = Word(words[at - 1].text.rstrip(",;:") + ".")
        return [*words[: at - 1], last, *opening, *words[at + skip :]]

    def _split(self, words: list[Word], done: set[str]) -> list[Word]:
        """The new sentence mostly needs a subject, and the conjunction mostly goes."""
        opening = self._new(self.chance.choice([0, 1, 1, 2]), 0.9)
        skip = int(self.chance.random() < 0.5)
        done |= {
            name for name, happened in (("insertion", opening), ("deletion", skip)) if happened
        }
        return self._break(words, opening, skip)


def _written(words: list[Word]) -> str:
    texts = [word.text for word in words]
    opens = [True, *(word.place is None and word.text.endswith(".") for word in words)]
    cased = (
        text[:1].upper() + text[1:] if first else text
        for text, first in zip(texts, opens, strict=False)
    )
    return " ".join(cased).rstrip(".,") + "."
