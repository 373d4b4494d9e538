"""Beam search over phrases, a stack for each number of source tokens covered."""

from collections.abc import Iterator
from functools import cache
from heapq import nlargest
from math import log
from operator import itemgetter, mul
from typing import NamedTuple

from corpusforge.text.languages import Language

from .language_model import END, START
from .model import Features, PhraseModel
from .table import LONGEST, asides
from .tokens import STOPS, Phrase, Source, is_mark

DISTORTION_LIMIT = 6
_BEAM = 10
_CLAUSE = 3  # unbroken words that a split needs on each side
_MARGIN = 4.0  # a hypothesis this far behind its stack's best is not worth extending


class Translation(NamedTuple):
    text: str
    features: Features


class _Option(NamedTuple):
    start: int
    end: int
    target: Phrase
    features: Features


class _Hypothesis(NamedTuple):
    promise: float  # the score so far, plus an estimate for what is still to cover
    covered: int  # a bit for each source token
    end: int
    state: Phrase
    fluency: float
    distortion: int
    option: _Option | None
    parent: "_Hypothesis | None"


def decode(
    text: str, language: Language, model: PhraseModel, weights: Features, best: int = 1
) -> list[Translation]:
    """Up to `best` translations, the best first."""
    source = Source(text, language)
    size = len(source.tokens)
    extend = cache(model.language_model.extend)
    choices = _choices(source, model, weights)
    stacks: list[dict[object, _Hypothesis]] = [{} for _ in range(size + 1)]
    floors = [float("-inf")] * (size + 1)
    stacks[0][None] = _Hypothesis(0.0, 0, 0, (START,), 0.0, 0, None, None)

    for count, stack in enumerate(stacks[:size]):
        for parent in nlargest(_BEAM, stack.values(), key=itemgetter(0)):
            promise, covered, end, state, fluency, distortion, _, _ = parent
            gap = (~covered & (covered + 1)).bit_length() - 1
            for start in range(gap, min(gap + DISTORTION_LIMIT, size)):
                jump = abs(start - end)
                if covered >> start & 1 or jump > DISTORTION_LIMIT:
                    continue
                # Leaving a gap commits to a jump back, so that one is paid for at once.
                owed = jump * (2 if start > gap else start >= end)
                for gain, hope, bits, known, option in choices[start]:
                    reached, score = count + option.end - start, promise + weights.distortion * owed
                    too_far = start > gap and option.end - gap > DISTORTION_LIMIT
                    if covered & bits or too_far or score + hope < floors[reached]:
                        continue
                    logged, after = extend(state, (*known, END) if reached == size else known)
                    score += gain + weights.language_model * logged
                    # Finished ones are not merged, as tuning needs alternatives.
                    key = (covered | bits, option.end, after, reached == size and id(parent))
                    rival = stacks[reached].get(key)
                    if score >= floors[reached] and (not rival or score > rival.promise):
                        floors[reached] = max(floors[reached], score - _MARGIN)
                        stacks[reached][key] = _Hypothesis(
                            score, covered | bits, option.end, after,
                            fluency + logged, distortion + owed, option, parent,
                        )  # fmt: skip
        stack.clear()
    finished = nlargest(best, stacks[size].values(), key=itemgetter(0))
    found = [_translation(hypothesis, source, model) for hypothesis in finished]
    return [each for each in found if each.text] or [Translation(text, Features())]


def _choices(
    source: Source, model: PhraseModel, weights: Features
) -> list[list[tuple[float, float, int, Phrase, _Option]]]:
    """For each start, its options with their gain, a hopeful bound, their bits and known words.

    A gain is an option's score less that of copying its span, and leaves out the language model.
    So hypotheses that cover different tokens compete fairly.
    """
    fluent = model.language_model
    copied = [0.0]
    state: Phrase = (START,)
    for token in source.tokens:
        logged, state = fluent.extend(state, fluent.known((token,)))
        own = _copy(token, model)
        copied.append(copied[-1] + _score(own._replace(language_model=logged), weights))
    choices: list[list[tuple[float, float, int, Phrase, _Option]]] = [[] for _ in source.tokens]
    for option in _options(source, model):
        gain = _score(option.features, weights) - (copied[option.end] - copied[option.start])
        hope = gain - weights.language_model * len(option.target)
        bits = (1 << option.end) - (1 << option.start)
        hope = float("inf") if option.features.changes == 0 and option.target else hope
        choices[option.start].append((gain, hope, bits, fluent.known(option.target), option))
    return choices


def _options(source: Source, model: PhraseModel) -> Iterator[_Option]:
    tokens = source.tokens
    for start, token in enumerate(tokens):
        yield _Option(start, start + 1, (token,), _copy(token, model))
        for end in range(start + 1, min(start + LONGEST, len(tokens)) + 1):
            phrase = tokens[start:end]
            for target, seen, forward, backward in model.phrases.get(phrase, ()):
                splits = sum(t in STOPS for t in target) > sum(t in STOPS for t in phrase)
                if splits and not _may_split(tokens, start, end):
                    continue
                if target != phrase and _pairs_marks(phrase, target):
                    features = Features(
                        forward,
                        backward if target else 0.0,
                        log(seen),
                        len(target),
                        changes=bool(target),
                        deletions=not target,
                        splits=splits,
                    )
                    yield _Option(start, end, target, features)
    for start, end, kind in asides(tokens, source.language):
        if kind in model.asides and _pairs_marks(tokens[start:end], ()):
            yield _Option(start, end, (), Features(asides=1, aside_forward=model.asides[kind]))


def _copy(token: str, model: PhraseModel) -> Features:
    for entry in model.phrases.get((token,), ()):
        if entry.target == (token,):
            return Features(entry.forward, entry.backward, words=1)
    return Features(words=1)


def _may_split(tokens: Phrase, start: int, end: int) -> bool:
    """A bare comma is no sign of a new clause, and a few words are no sentence."""
    before, after = tokens[max(0, start - _CLAUSE) : start], tokens[end : end + _CLAUSE]
    words = [token for token in before + after if not is_mark(token)]
    return len(words) == 2 * _CLAUSE and not all(map(is_mark, tokens[start:end]))


def _pairs_marks(source: Phrase, target: Phrase) -> bool:
    """Whether a change leaves no bracket or quotation mark without its partner."""

    def open_marks(phrase: Phrase) -> tuple[int, int]:
        marks = [token for token in phrase if is_mark(token)]
        return marks.count("(") - marks.count(")"), sum(mark in '"“”' for mark in marks) % 2

    return open_marks(source) == open_marks(target)


def _score(features: Features, weights: Features) -> float:
    return float(sum(map(mul, features, weights)))


def _translation(last: _Hypothesis, source: Source, model: PhraseModel) -> Translation:
    options: list[_Option] = []
    hypothesis: _Hypothesis | None = last
    while hypothesis and hypothesis.option:
        options.insert(0, hypothesis.option)
        hypothesis = hypothesis.parent
    summed = Features(*map(sum, zip(*(option.features for option in options), strict=True)))
    return Translation(
        source.render([option[:3] for option in options], model.cases),
        summed._replace(language_model=last.fluency, distortion=last.distortion),
    )
