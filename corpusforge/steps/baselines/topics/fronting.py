"""Moving the topic's noun phrase to the front, by three moves that keep a sentence grammatical.

    subject   In 1902, the bridge opened.         The bridge opened in 1902.
    adjunct   They met during the war.            During the war, they met.
    object    They destroyed the bridge.          The bridge, they destroyed.

Each applies only to the main clause of a plain statement. Both spaCy's English labels and those of
Universal Dependencies are read.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from corpusforge.dataset.errors import ForgeError

# spaCy is an optional dependency, so its types are named here.
Token: TypeAlias = Any
Span: TypeAlias = Any

_SUBJECTS = {"nsubj", "nsubjpass", "nsubj:pass"}
_NOT_BEFORE_THE_VERB = {"ccomp", "advcl", "parataxis", "csubj", "expl", "mark", "cc", "dep"}
_WITHIN_A_PHRASE = {"compound", "flat", "nmod", "poss", "amod", "pobj", "prep", "appos", "conj"}
_LONGEST_PHRASE = 9
_NEARLY = 0.25


@dataclass(frozen=True)
class Grammar:
    """See `grammar.toml`."""

    prepositions: list[str]
    definite: list[str]
    bound_verbs: list[str]
    connectives: list[str]
    pronouns: list[str]
    negations: list[str]
    clitics: dict[str, str] | None = None


@cache
def _grammar(code: str) -> Grammar:
    entries = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text(encoding="utf-8"))
    own = entries[code.partition("-")[0]]
    lists: dict[str, Any] = {k: v.split() if isinstance(v, str) else v for k, v in own.items()}
    return Grammar(**lists)


@cache
def _pipeline(name: str) -> Any:
    import spacy

    try:
        return spacy.load(name, exclude=["ner"])
    except OSError:
        raise ForgeError(
            f"spaCy has no pipeline {name!r}. Run: python -m spacy download {name}"
        ) from None


def front_all(
    pipeline: str, code: str, texts: list[str], weights: list[dict[str, float]]
) -> list[str]:
    parsed = _pipeline(pipeline).pipe(texts)
    return [front(document, code, own) for document, own in zip(parsed, weights, strict=True)]


def front(document: Any, code: str, weights: dict[str, float]) -> str:
    """The parsed text, with the topic of each sentence fronted where that is safe."""
    return "".join(
        (_fronted(sentence, _grammar(code), weights) or sentence.text) + sentence[-1].whitespace_
        for sentence in document.sents
    )


def _fronted(sentence: Span, grammar: Grammar, weights: dict[str, float]) -> str | None:
    """Nouns of nearly equal weight are equally the topic, so the first that can move does."""
    if not _is_plain(sentence, grammar):
        return None
    nouns = {t: weights.get(t.lower_, 0.0) for t in sentence if t.pos_ in ("NOUN", "PROPN")}
    for noun in sorted(nouns, key=lambda token: -nouns[token]):
        head = _head_of_phrase(noun)
        in_front = head.left_edge.i == sentence.start and head.dep_ in _SUBJECTS
        if in_front or nouns[noun] < _NEARLY * max(nouns.values()):
            return None
        if moved := _move(head, sentence, grammar):
            return moved
    return None


def _head_of_phrase(token: Token) -> Token:
    while token.head != token.sent.root and token.dep_ in _WITHIN_A_PHRASE:
        token = token.head
    return token


def _move(head: Token, sentence: Span, grammar: Grammar) -> str | None:
    if head.head != sentence.root or head == sentence.root:
        return None
    if head.dep_ in _SUBJECTS:
        return _subject_first(sentence, _phrase(head), grammar)
    phrase = _phrase(head)
    words = {token.lower_ for token in phrase}
    if (
        sentence.root.lemma_ in grammar.bound_verbs
        or not _subject_opens(sentence)
        or not _can_move(phrase, grammar)
        or head.i < sentence.root.i
        or words.intersection(grammar.pronouns)  # it would come before what it refers to
    ):
        return None
    before, after = (
        sentence.doc[sentence.start : phrase.start],
        sentence.doc[phrase.end : sentence.end],
    )
    if _is_adjunct(phrase, grammar) and (after[0].is_punct or after[0].head == sentence.root):
        # Right after its verb, a phrase is likely one that the verb requires.
        required = phrase.start == sentence.root.i + 1 and not any(t.like_num for t in phrase)
        # What follows a comma may be about the phrase, as "Ontario" is in "in Ottawa, Ontario".
        if required or (after[0].text == "," and after[1].pos_ != "CCONJ"):
            return None
        return f"{_upper(phrase.text)}, {_lower(before)}{phrase[-1].whitespace_}{after.text}"
    only_verb = not any(token.pos_ in ("VERB", "AUX") for token in after)
    if head.dep_ in ("dobj", "obj") and phrase[0].lower_ in grammar.definite and only_verb:
        return _object_first(phrase, before, after, grammar)
    return None


def _is_plain(sentence: Span, grammar: Grammar) -> bool:
    verb = sentence.root
    return bool(
        verb.pos_ in ("VERB", "AUX")
        and sentence[-1].text == "."
        and sentence.text[0].isupper()
        and any("Fin" in token.morph.get("VerbForm") for token in (verb, *verb.lefts))
        and sum(child.dep_ in _SUBJECTS for child in verb.children) == 1
        and not any(child.dep_ in _NOT_BEFORE_THE_VERB for child in verb.lefts)
        and not any(t.lower_ in grammar.negations or t.text in '"“”«»;:' for t in sentence)
    )


def _subject_opens(sentence: Span) -> bool:
    """The subject comes first, and it is clear whether its first word keeps its capital."""
    return sentence[0].pos_ in ("DET", "PRON", "NUM", "PROPN") and any(
        child.dep_ in _SUBJECTS and child.left_edge.i == sentence.start
        for child in sentence.root.lefts
    )


def _phrase(head: Token) -> Span:
    return head.doc[head.left_edge.i : head.right_edge.i + 1]


def _can_move(phrase: Span, grammar: Grammar) -> bool:
    """Short, unbroken, without a clause of its own, and not the tail of a list."""
    before = phrase.doc[max(phrase.start - 1, 0)]
    return (
        1 < len(phrase) == len(list(phrase.root.subtree)) <= _LONGEST_PHRASE
        and not any(token.pos_ in ("VERB", "AUX") or token.text in "()" for token in phrase)
        and not phrase[-1].is_punct
        and (
            phrase.start == phrase.sent.start or before.pos_ not in ("PUNCT", "ADP", "ADV", "CCONJ")
        )
    )


def _is_adjunct(phrase: Span, grammar: Grammar) -> bool:
    return (
        phrase.root.dep_ in ("prep", "obl")
        and phrase[0].lower_ in grammar.prepositions
        and phrase[1].pos_ != "NOUN"  # "in length" and "at risk" say how, not where or when
        and not any(token.lower_ in grammar.connectives for token in phrase)
    )


def _subject_first(sentence: Span, subject: Span, grammar: Grammar) -> str | None:
    opener = _phrase(next(sentence.root.lefts))
    between = sentence.doc[opener.end : subject.start].text
    rest = sentence.doc[subject.start : sentence.end - 1]
    # After a comma or a second verb, the phrase would seem to belong to something else.
    tail = sentence.doc[sentence.root.i + 1 : sentence.end - 1]
    if (
        opener.start != sentence.start
        or between not in ("", ",")
        or not (_can_move(opener, grammar) and _is_adjunct(opener, grammar))
        or any(token.text == "," or token.pos_ in ("VERB", "AUX") for token in tail)
    ):
        return None
    return f"{_upper(rest.text)} {_lower(opener)}."


def _object_first(phrase: Span, before: Span, after: Span, grammar: Grammar) -> str | None:
    verb = phrase.root.head
    if phrase.start != verb.i + 1 or (len(after) > 1 and not grammar.clitics):
        return None
    clause = _lower(before)
    if not grammar.clitics and before[0].pos_ != "PRON":  # two noun phrases in a row mislead
        return None
    if grammar.clitics:
        features = [*phrase[0].morph.get("Gender"), *phrase[0].morph.get("Number")]
        first = min(t.i for t in (verb, *verb.lefts) if t.pos_ in ("VERB", "AUX"))
        clitic, subject = grammar.clitics.get(" ".join(features)), before.doc[before.start : first]
        if not clitic or (len(subject) > 1 and subject[-1].pos_ == "PRON"):
            return None
        clause = f"{_lower(subject)} {clitic} {before.doc[first : before.end].text}"
    return f"{_upper(phrase.text)}, {clause}{phrase[-1].whitespace_}{after.text}"


def _upper(text: str) -> str:
    return text[0].upper() + text[1:]


def _lower(opening: Span) -> str:
    """The start of a sentence as it is written further in: only names keep their capital."""
    first, text = opening[0], str(opening.text)
    is_name = first.pos_ == "PROPN" or first.text == "I" or first.text[1:] != first.lower_[1:]
    return text if is_name else text[0].lower() + text[1:]
