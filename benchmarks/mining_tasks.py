"""Mining tasks with known answers, made from the alignment sets that weights may be fitted on.

Linked sentences are scattered among unlinked ones, in corpora of many sizes and with any share of
true pairs. Some tasks are made harder: words of the simple side are replaced, as a free paraphrase
would replace them, and vectors are blurred, as by an encoder that half knows the language.
"""

import json
import lzma
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rapidfuzz.fuzz import ratio

from corpusforge.similarity.encoder import DEFAULT_ENCODER, Encoder
from corpusforge.similarity.encoder_int8 import unit

FIT_SETS = {"de": ["deplain-web"], "pt": ["porsimples"], "en": ["simplewiki", "vikidia"]}
ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Latin letters as Tamil ones: the wording stays, and no encoder can read it.
CIPHER = str.maketrans("abcdefghijklmnopqrstuvwxyz", "அகஙசஇஞடணஈதநபமயஉரலவழளஊறனஎஏஐ")


@dataclass(frozen=True)
class Item:
    """A true pair, or a sentence with no partner (the other side is then empty)."""

    document: str
    complex: str
    simple: str


@dataclass(frozen=True)
class Task:
    """Two rows are a true pair if their `items` are equal. `split` is as in a `Corpus`."""

    texts: list[str]
    items: np.ndarray
    split: int
    vectors: np.ndarray | None


def tasks(data: Path, count: int, seed: int = 0) -> Iterator[Task]:
    """`count` tasks with vectors, then a few large ones without."""
    rng = random.Random(seed)
    pools = {code: _unrepeated(_items(data, names)) for code, names in FIT_SETS.items()}
    vectors = {}
    for code, pool in pools.items():
        texts = sorted({text for item in pool for text in (item.complex, item.simple)})
        for name in (DEFAULT_ENCODER, SMALL_ENCODER, ENGLISH_ENCODER):
            vectors[code, name] = dict(zip(texts, Encoder(name).embed(texts), strict=True))
        ciphered = Encoder(ENGLISH_ENCODER).embed([t.lower().translate(CIPHER)[:80] for t in texts])
        vectors[code, "cipher"] = dict(zip(texts, ciphered, strict=True))
    for _ in range(count):
        code = rng.choice(list(pools))
        name = rng.choices(
            [DEFAULT_ENCODER, SMALL_ENCODER, ENGLISH_ENCODER, "cipher"], [8, 2, 1, 1]
        )
        yield _task(rng, pools[code], vectors[code, name[0]])
    for size in (300, 1000, 2000, 3000, 5000, 10_000, 10_000, 30_000):
        yield _among_strangers(rng, data, pools["en"], size)


def _items(data: Path, names: list[str]) -> list[Item]:
    items, seen = [], set()
    for name in names:
        for line in (data / "alignment" / f"{name}.jsonl").read_text("utf-8").splitlines():
            document = json.loads(line)
            sides = [document["complex"], document["simple"]]
            groups = [group for group in document["groups"] if max(map(len, group)) <= 3]
            found = [
                [
                    " ".join(side[place] for place in places)
                    for side, places in zip(sides, group, strict=True)
                ]
                for group in groups
            ]
            # Of every other split only one part is kept, as if the rest had been deleted.
            for pair, (before, after) in list(zip(found, groups, strict=True))[::2]:
                if len(before) == 1:
                    pair[1] = sides[1][after[len(pair[0]) % len(after)]]
            # Copies, and PorSimples' light edits, teach little and would swamp the rest.
            light = 85 if name == "porsimples" else 97
            found = [pair for at, pair in enumerate(found) if ratio(*pair) < light or at % 10 == 0]
            linked = [{link[side] for link in document["links"]} for side in (0, 1)]
            alone = [
                [text for place, text in enumerate(side) if place not in used][:20]
                for side, used in zip(sides, linked, strict=True)
            ]
            found += [[text, ""] for text in alone[0]] + [["", text] for text in alone[1]]
            for pair in found:
                texts = set(pair) - {""}
                if not texts & seen:
                    seen |= texts
                    items.append(Item(document["id"], *pair))
    return items


def _unrepeated(items: list[Item]) -> list[Item]:
    """Without items that restate an earlier one: the two would be a true pair labelled false."""
    texts = [
        text or item.complex or item.simple
        for item in items
        for text in (item.complex, item.simple)
    ]
    vectors = Encoder().embed(texts)
    likeness = (vectors @ vectors.T).reshape(len(items), 2, len(items), 2).max(axis=(1, 3))
    return [
        item for item, row in zip(items, np.tril(likeness, -1), strict=True) if row.max() < 0.75
    ]


def _task(rng: random.Random, pool: list[Item], vectors: dict[str, np.ndarray]) -> Task:
    size = int(np.exp(rng.uniform(np.log(4), np.log(900)))) if rng.random() < 0.5 else 600
    if rng.random() < 0.7:  # sentences from here and there
        pairs = [item for item in pool if item.complex and item.simple]
        rng.shuffle(pairs)
        most, taken = rng.choice([1, 2, 4, 100]), Counter[str]()
        chosen = []
        for item in pairs:
            taken[item.document] += 1
            chosen += [item] * (taken[item.document] <= most and len(chosen) < size)
    else:  # whole documents, whose other sentences are on the same subject
        start = rng.randrange(max(1, len(pool) - 2 * size))
        chosen = pool[start : start + 2 * size]
    share = rng.choice([0, 0, 0.03, 0.1, 0.3, 0.5, 0.5, 0.7, 0.95])
    sides: tuple[list[tuple[str, int]], ...] = ([], [])
    for number, item in enumerate(chosen):
        present = [0, 1] if rng.random() < share else [rng.randrange(2)]
        for side in present:
            if text := (item.complex, item.simple)[side]:
                sides[side].append((text, number))
    rows = sides[0] + sides[1]
    reprints = rng.choice([0, 0, 0, 0.1])
    sides = tuple(side + [row for row in side if rng.random() < reprints] for side in sides)
    rows = sides[0] + sides[1]

    change = rng.choice([0, 0, 0.4, 0.8])
    changes = np.array([rng.uniform(0, change) * (at >= len(sides[0])) for at in range(len(rows))])
    texts, seen = [], set()
    for (text, _), amount in zip(rows, changes, strict=True):
        texts.append(_reworded(rng, text, amount + 0.15 * (text in seen)))
        seen.add(text)
    blur = np.hypot(rng.choice([0.05, 0.05, 0.3, 0.6]), 0.7 * changes)
    held = _blurred(rng, np.array([vectors[text] for text, _ in rows]), blur)
    split = len(sides[0]) if rng.random() < 0.7 and sides[1] else 0
    return Task(texts, np.array([number for _, number in rows]), split, held)


def _reworded(rng: random.Random, text: str, amount: float) -> str:
    """Give some words another ending, and put a made-up synonym (itself backwards) for others."""

    def changed(word: re.Match[str]) -> str:
        ending = word[0][: max(3, len(word[0]) - 3)] + rng.choice(["ek", "om", "ulu"])
        return (
            rng.choice([ending, word[0][::-1], word[0][::-1]]) if rng.random() < amount else word[0]
        )

    return re.sub(r"[^\W\d]{4,}", changed, text)


def _blurred(rng: random.Random, vectors: np.ndarray, blur: np.ndarray) -> np.ndarray:
    """Add noise that is spread as the vectors themselves are."""
    numbers = np.random.default_rng(rng.getrandbits(32))
    centred = vectors - vectors.mean(axis=0)
    noise = numbers.standard_normal((len(vectors),) * 2, np.float32) @ centred / len(vectors) ** 0.5
    return unit(vectors + noise * (blur * numbers.uniform(0.4, 1.4, len(blur)))[:, None])


def _among_strangers(rng: random.Random, data: Path, pool: list[Item], size: int) -> Task:
    """True pairs among sentences of Wikipedia and Vikidia articles on different subjects."""
    pairs = [item for item in pool if item.complex and item.simple]
    pairs = rng.sample(pairs, rng.randrange(min(size // 2, len(pairs))))
    labelled, parity = {item.document for item in pool}, rng.randrange(2)
    sides = []
    for number, side in enumerate(("complex", "simple")):
        with lzma.open(data / "documents" / f"vikidia-{side}.jsonl.xz", "rt") as file:
            documents = [json.loads(line) for line in file][(number + parity) % 2 :: 2]
        texts = {text for d in documents if d["id"] not in labelled for text in d["sentences"]}
        strangers = rng.sample(sorted(texts), min(size, len(texts)))
        sides.append([getattr(item, side) for item in pairs] + strangers)
    items = np.arange(len(sides[0]) + len(sides[1]))
    items[len(sides[0]) : len(sides[0]) + len(pairs)] = np.arange(len(pairs))
    return Task(sides[0] + sides[1], items, len(sides[0]), None)
