"""Thai sentences, which end at a space and have no stop. PyThaiNLP's CRF chooses the spaces."""

import os
import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate

from corpusforge.text.languages import Language

# The model holds dozens of features for each word, so a long paragraph goes in windows.
_WINDOW = 4000
# In characters. Anything shorter is more often a name or a date than a sentence.
_SHORTEST = 15
# The model also cuts inside phrases and at every dot, but Thai dots mark abbreviations.
_GAP = re.compile(r"(?<![ก-๛\d]\.)(?<![,(“\s])\s+(?=[^\sๆฯ)”,.])")


def thai_cuts(paragraph: str, language: Language) -> list[int]:
    """The places where a second or later sentence starts."""
    cuts: list[int] = []
    start = len(paragraph) - len(paragraph.lstrip())
    while start < len(paragraph):
        window = paragraph[start : start + _WINDOW]
        found = [start + cut for cut in _cuts_in(window)]
        for cut in found:
            shortest = min(cut - (cuts[-1] if cuts else 0), len(paragraph) - cut)
            before, after = (
                paragraph[max(cut - _SHORTEST, 0) : cut],
                paragraph[cut : cut + _SHORTEST],
            )
            if shortest >= _SHORTEST and not runs_on(before.rstrip(), after, language):
                cuts.append(cut)
        # Start the next window at the last cut, so that the open sentence is seen whole.
        resume = found and len(window) == _WINDOW and found[-1] - start > _WINDOW // 2
        start = found[-1] if resume else start + _WINDOW
    return cuts


def runs_on(before: str, after: str, language: Language) -> bool:
    """Whether a linking word on either side of a space shows that the sentence goes on."""
    return before.endswith(tuple(language.never_last)) or after.startswith(
        tuple(language.never_first)
    )


def _cuts_in(text: str) -> list[int]:
    gaps = [gap for gap in _GAP.finditer(text) if gap.start()]
    if not gaps:
        return []
    ends = set(accumulate(map(len, _model()(text))))
    return [gap.end() for gap in gaps if gap.start() in ends or gap.end() in ends]


@cache
def _model() -> Callable[[str], list[str]]:
    # Unless told otherwise, the import makes a folder in the user's home. The model needs none.
    chosen = "PYTHAINLP_READ_ONLY" in os.environ
    os.environ.setdefault("PYTHAINLP_READ_ONLY", "1")
    try:
        from pythainlp.tokenize.crfcut import segment
    finally:
        if not chosen:
            del os.environ["PYTHAINLP_READ_ONLY"]
    model: Callable[[str], list[str]] = segment
    return model
