"""Sentence boundaries."""

import re

from corpusforge.text.languages import Language

_END = re.compile(r"[.!?۔؟।][\"'”’»)\]]*\s+(?![a-z])")


def sentence_spans(paragraph: str, language: Language) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Only white space lies outside the spans."""
    spans, end = [], 0
    for sentence in split_sentences(paragraph, language):
        start = paragraph.index(sentence, end)
        end = start + len(sentence)
        spans.append((start, end))
    return spans


def split_sentences(paragraph: str, language: Language) -> list[str]:
    """The sentences of a paragraph. Nothing is added, and only white space between them is lost."""
    cuts = [0, *(match.end() for match in _END.finditer(paragraph)), len(paragraph)]
    return [s for a, b in zip(cuts, cuts[1:], strict=False) if (s := paragraph[a:b].strip())]
