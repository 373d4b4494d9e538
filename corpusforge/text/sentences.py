"""Sentence splitting. Nothing is added, and only the white space between sentences is lost."""

from corpusforge.text.boundaries import REACH, boundaries, in_brackets
from corpusforge.text.languages import Language
from corpusforge.text.thai import thai_cuts


def split_sentences(paragraph: str, language: Language) -> list[str]:
    """The sentences of one paragraph, in order."""
    sentences = []
    start = 0
    for end in _cuts(paragraph, language):
        sentences.append(paragraph[start:end].strip())
        start = end
    if last := paragraph[start:].strip():
        sentences.append(last)
    return sentences


def sentence_spans(paragraph: str, language: Language) -> list[tuple[int, int]]:
    """Where each of `split_sentences` starts and ends, in characters."""
    spans = []
    end = 0
    for sentence in split_sentences(paragraph, language):
        start = paragraph.index(sentence[0], end)
        end = start + len(sentence)
        spans.append((start, end))
    return spans


def _cuts(paragraph: str, language: Language) -> list[int]:
    """The places where a second or later sentence starts."""
    if language.splitter == "thai":
        return thai_cuts(paragraph, language)

    rules = boundaries(language)
    size, bracketed = len(paragraph), ")" in paragraph
    cuts = []
    start = 0
    for stop in rules.stops.finditer(paragraph):
        at, end = stop.span()
        if end == size:
            break
        # Whole dumps pass through here, so the common case is settled without the full rules:
        # an ordinary word or a year, a dot, a space and a capital.
        if stop.lastindex is None and paragraph[end].isupper() and rules.cased:
            word = paragraph[at - REACH if at > REACH else 0 : at].rpartition(" ")[2]
            if rules.is_ordinary(word):
                if not (bracketed and in_brackets(paragraph, start, end)):
                    cuts.append(start := end)
                continue
        if rules.ends_sentence(paragraph, start, stop):
            cuts.append(start := end)
    return cuts
