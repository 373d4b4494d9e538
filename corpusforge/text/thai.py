"""Thai sentences, which end at a space and have no stop. PyThaiNLP's CRF chooses the spaces."""

import os
import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate

# The model holds dozens of features for each word, so a long paragraph goes in windows.
_WINDOW = 4000
# The model also cuts inside phrases and at every dot, but Thai dots mark abbreviations.
_GAP = re.compile(r"(?<![ก-๛\d]\.)(?<![,(“\s])\s+(?=[^\sๆฯ)”,.])")


def thai_cuts(paragraph: str) -> list[int]:
    """The places where a second or later sentence starts."""
    cuts: list[int] = []
    start = len(paragraph) - len(paragraph.lstrip())
    while start < len(paragraph):
        window = paragraph[start : start + _WINDOW]
        found = [start + cut for cut in _cuts_in(window)]
        cuts += found
        # Start the next window at the last cut, so that the open sentence is seen whole.
        resume = found and len(window) == _WINDOW and found[-1] - start > _WINDOW // 2
        start = found[-1] if resume else start + _WINDOW
    return cuts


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
