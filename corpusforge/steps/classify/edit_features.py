"""Features from the word-level edit alignment: how much was kept, and the shape of what was not."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.dataset.schemas import SIDES
from corpusforge.text.edits import Alignment, Indices, Mask, Side, match_in_order
from corpusforge.text.languages import Language

Numbers = NDArray[np.float64] | Indices
Columns = Iterator[tuple[str, Numbers]]

_STEM_LETTERS = 4
# In a language whose function words are not listed, shorter words are taken for them.
_CONTENT_LETTERS = 4


@dataclass(frozen=True)
class Words:
    """One side of an alignment, with what the features need to know of each word."""

    side: Side
    pairs: int
    gap: Indices
    letters: Indices
    content: Mask
    number: Mask
    twins: Indices  # changed words that have a word of like stem on the other side, in its order
    new: Mask  # changed, and without a twin
    echoed: Mask  # its first letters occur somewhere in the other text, if only inside a compound

    def total(self, among: Mask | Indices | slice, weights: Numbers | None = None) -> Numbers:
        """For each pair, how many of these words it has, or the sum of their weights."""
        chosen = None if weights is None else weights[among]
        return np.bincount(self.side.pair[among], chosen, minlength=self.pairs)

    def share(self, among: Mask, weights: Numbers) -> Numbers:
        return self.total(among, weights) / np.maximum(self.total(slice(None), weights), 1e-9)

    def most(self, among: Mask, values: Numbers) -> Numbers:
        """For each pair, the largest value of these words, or 0."""
        largest = np.zeros(self.pairs)
        np.maximum.at(largest, self.side.pair[among], values[among].astype(np.float64))
        return largest


def describe_words(alignment: Alignment, texts: pl.DataFrame, language: Language) -> list[Words]:
    """Both sides. `texts` are the folded texts that were aligned."""
    vocabulary, sides = alignment.vocabulary, (alignment.complex, alignment.simple)
    letters = vocabulary.str.len_chars().to_numpy().astype(np.int64)
    number = vocabulary.str.contains(r"\d").to_numpy()
    content = (letters >= _CONTENT_LETTERS) | number
    if language.function_words:
        content = ~vocabulary.is_in(list(language.function_words)).to_numpy()
    stem = vocabulary.str.head(_STEM_LETTERS).rank("dense").to_numpy().astype(np.int64)
    loose = [np.flatnonzero(side.changed) for side in sides]
    keys = (
        s.pair[i] * (len(stem) + 1) + stem[s.word[i]] for s, i in zip(sides, loose, strict=True)
    )
    described = []
    for side, rows, places, other in zip(
        sides, loose, match_in_order(*keys), reversed(SIDES), strict=True
    ):
        new = side.changed
        new[rows[places]] = False
        sought = np.flatnonzero(new & (letters[side.word] >= _STEM_LETTERS))
        starts = side.words.gather(sought).str.head(_STEM_LETTERS + 1)
        echoed = ~new
        echoed[sought] = texts[other].gather(side.pair[sought]).str.contains(starts, literal=True)  # type: ignore[arg-type]
        size, full, digits = letters[side.word], content[side.word], number[side.word]
        described.append(
            Words(side, len(texts), side.gap, size, full, digits, rows[places], new, echoed)
        )
    return described


def side_features(words: Words) -> Columns:
    side, new, content = words.side, words.new, words.content
    size = words.total(slice(None))
    yield "words", np.log1p(size)
    yield "word_length", words.total(slice(None), words.letters) / np.maximum(size, 1)
    yield "kept", words.total(side.kept) / np.maximum(size, 1)
    yield "covered", words.share(~new, np.minimum(words.letters, 8) ** 2)
    yield "echoed", words.share(words.echoed, np.minimum(words.letters, 8) * content)
    yield "new_word_length", words.total(new, words.letters) / np.maximum(words.total(new), 1)
    yield "opens_changed", words.total(new & (side.position == 0))
    yield "closes_changed", words.total(new & (side.position == size[side.pair] - 1))
    in_gap = np.bincount(words.gap, weights=new & content)[words.gap]
    yield "longest_new_stretch", np.log1p(words.most(new, in_gap))
    counted = {
        "changed": side.changed,
        "new_content": new & content,
        "new_function_words": new & ~content,
        "new_numbers": new & words.number,
        "unechoed": ~words.echoed & content,
        "runs": side.run_starts(side.changed),
    }
    for name, among in counted.items():
        yield name, np.log1p(words.total(among))


def shared_features(source: Words, target: Words) -> Columns:
    """What stayed, and what stayed but stands somewhere else."""
    side, content = source.side, source.content
    before, after = source.total(slice(None)), target.total(slice(None))
    letters = [words.total(slice(None), words.letters) + 1 for words in (source, target)]
    new_content = [words.total(words.new & words.content) for words in (source, target)]
    new_other = [words.total(words.new & ~words.content) for words in (source, target)]
    yield "word_ratio", np.log((after + 1) / (before + 1))
    yield "letter_ratio", np.log(letters[1] / letters[0])
    yield "word_gain", np.arcsinh(after - before)
    yield "content_gain", np.arcsinh(new_content[1] - new_content[0])
    yield "function_word_gain", np.arcsinh(new_other[1] - new_other[0])
    yield "content_exchanged", np.log1p(np.minimum(*new_content))

    moved = np.flatnonzero(side.moved)
    travelled = np.zeros(len(content))
    travelled[moved] = np.abs(source.gap[moved] - target.gap[side.partner[moved]])
    yield "farthest_move", np.log1p(source.most(side.moved, travelled))
    in_place = source.gap[source.twins] == target.gap[target.twins]
    counted: dict[str, Mask | Indices] = {
        "shared_content": ~side.changed & content,
        "shared_long": ~side.changed & (source.letters >= 8),
        "shared_numbers": ~side.changed & source.number,
        "kept_runs": side.run_starts(side.kept),
        "moved": side.moved,
        "moved_content": side.moved & content,
        "moved_runs": side.run_starts(side.moved),
        "stems_in_place": source.twins[in_place & content[source.twins]],
        "stems_elsewhere": source.twins[~in_place & content[source.twins]],
        "function_words_elsewhere": source.twins[~in_place & ~content[source.twins]],
    }
    for name, among in counted.items():
        yield name, np.log1p(source.total(among))


def gap_features(source: Words, target: Words) -> Columns:
    """How many of the stretches between kept words have each shape."""
    owner = np.repeat(np.arange(source.pairs), source.total(source.side.kept).astype(int) + 1)
    dropped, dropped_content, added, added_content = (
        np.bincount(words.gap[among], minlength=len(owner))
        for words in (source, target)
        for among in (words.side.changed, words.new & words.content)
    )
    replaced = (dropped > 0) & (added > 0)
    shapes = {
        "deletions": (dropped > 0) & (added == 0),
        "insertions": (added > 0) & (dropped == 0),
        "replacements": replaced,
        "content_deletions": (dropped_content > 0) & (added == 0),
        "content_insertions": (added_content > 0) & (dropped == 0),
        "content_replacements": (dropped_content > 0) & (added_content > 0),
        "content_to_function": replaced & (dropped_content > 0) & (added_content == 0),
        "function_to_content": replaced & (dropped_content == 0) & (added_content > 0),
        "one_for_one": (dropped == 1) & (added == 1),
        "content_for_content": (dropped_content == 1) & (added_content == 1),
        "like_for_like": replaced & (dropped == added),
        "shrunk": replaced & (dropped > added),
        "much_shrunk": replaced & (dropped > added + 2),
        "grown": replaced & (added > dropped),
        "much_grown": replaced & (added > dropped + 1),
    }
    for shape, among in shapes.items():
        yield shape, np.log1p(np.minimum(np.bincount(owner[among], minlength=source.pairs), 4))
    for name, excess in (("words_lost", dropped - added), ("words_gained", added - dropped)):
        yield name, np.log1p(np.bincount(owner, np.maximum(excess, 0), minlength=source.pairs))
