"""The phrase table, and the table of asides: spans that writers drop whatever they hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

import polars as pl

from corpusforge.text.languages import Language

from .alignment import Links
from .tokens import STOPS, Phrase, is_mark

LONGEST = 4
OPTIONS = 5
_LEAST_COUNT = 2  # a change that was seen once is more often a wrong link than a rule
_LEAST_SHARE = 0.05
_LEAST_SPANS = 5  # distinct sentences behind a kind of aside
_LONGEST_ASIDE = 14
_DROPPED_SHARE = 0.8
_COMMAS = frozenset(",;:،؛–—")

Pair = tuple[Phrase, Phrase, Links]


def phrase_table(pairs: Sequence[Pair]) -> pl.DataFrame:
    """`source`, `target`, `count` and log probabilities `forward` and `backward`.

    A source phrase has its likeliest few targets. An empty target is a deletion.
    """
    counts = Counter(entry for pair in pairs for entry in _phrase_pairs(*pair))
    rows = [(" ".join(source), " ".join(target), n) for (source, target), n in counts.items()]
    schema = {"source": pl.String, "target": pl.String, "count": pl.Int64}
    count, copy = pl.col("count"), pl.col("source") == pl.col("target")
    # One more copy than was seen, so that a rare phrase is changed only with some doubt.
    return (
        pl.DataFrame(rows, schema=schema, orient="row")
        .with_columns(
            forward=((count + copy) / (count.sum().over("source") + 1)).log(),
            backward=((count + copy) / (count.sum().over("target") + 1)).log(),
        )
        .filter((count >= _LEAST_COUNT) & ~(copy & pl.col("source").str.contains(" ")))
        .filter(copy | (pl.col("forward") >= log(_LEAST_SHARE)))
        .sort("source", -count, "target")
        .filter(copy | (pl.int_range(pl.len()).over("source") < OPTIONS))
    )


def _phrase_pairs(source: Phrase, target: Phrase, links: Links) -> Iterator[tuple[Phrase, Phrase]]:
    """The pairs of spans that no link leaves, and the whole runs of words that were dropped."""
    of_source, of_target = defaultdict(list), defaultdict(list)
    for i, j in links:
        of_source[i].append(j)
        of_target[j].append(i)
    for start in range(len(source)):
        linked: list[int] = []
        for end in range(start + 1, min(start + LONGEST, len(source)) + 1):
            linked += of_source.get(end - 1, ())
            if not linked:
                whole_run = (start == 0 or start - 1 in of_source) and end in of_source
                if whole_run:
                    yield source[start:end], ()
                continue
            low, high = min(linked), max(linked) + 1
            inside = (i for j in range(low, high) for i in of_target.get(j, ()))
            tight = start in of_source and end - 1 in of_source
            if tight and high - low <= LONGEST + 1 and all(start <= i < end for i in inside):
                yield source[start:end], target[low:high]


def asides(tokens: Phrase, language: Language) -> Iterator[tuple[int, int, str]]:
    """Spans that could go and leave a sentence behind, each with the name of its kind.

    They are brackets, and spans that open at a comma or a function word and run up to a mark.
    """
    marks = [at for at, token in enumerate(tokens) if token in _COMMAS | STOPS or token in "()"]

    def shape(token: str) -> str:
        return token if token in language.function_words or is_mark(token) else "*"

    for before, end in zip([-1, *marks], marks, strict=False):
        opener, closer = tokens[before] if before >= 0 else "", tokens[end]
        if end - before < 2 or opener == "(" or closer == ")":
            if (opener, closer) == ("(", ")"):
                yield before, end + 1, "( )"
            continue
        kind = f"{opener} {shape(tokens[before + 1])} {closer}"
        if end - before <= _LONGEST_ASIDE and closer != "(":
            if opener in _COMMAS:
                yield before, end + (closer == opener and end + 1 < len(tokens)), kind
            elif not opener and closer in _COMMAS:
                yield 0, end + 1, kind
        for start in range(max(before + 4, end - _LONGEST_ASIDE // 2), end - 1):
            first, previous = tokens[start], tokens[start - 1]
            if closer != "(" and shape(first) != "*" and shape(previous) == "*":
                yield start, end, f"* {first} {closer}"


def aside_table(pairs: Sequence[Pair], language: Language) -> pl.DataFrame:
    """For each `kind` of aside, the log probability `forward` that a writer drops it."""
    seen, dropped = Counter[str](), Counter[str]()
    sentences = defaultdict(set)
    for source, target, links in pairs:
        kept = {i for i, j in links if source[i] == target[j]}
        replaced = {i for i, _ in links} - kept
        for start, end, kind in asides(source, language):
            words = [at for at in range(start, end) if not is_mark(source[at])]
            gone = sum((at not in kept) - (at in replaced) / 2 for at in words)
            seen[kind] += 1
            dropped[kind] += gone >= _DROPPED_SHARE * len(words)
            sentences[kind].add(source)
    rows = [
        (kind, dropped[kind], dropped[kind] / (seen[kind] + 1))
        for kind in seen
        if dropped[kind] >= _LEAST_COUNT and len(sentences[kind]) >= _LEAST_SPANS
    ]
    schema = {"kind": pl.String, "count": pl.Int64, "forward": pl.Float64}
    return pl.DataFrame(rows, schema=schema, orient="row").with_columns(pl.col("forward").log())
