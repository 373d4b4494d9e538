"""Returned texts beside those that were sent: what a person changed, and what is out of place."""

from collections.abc import Iterable

from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.annotate.cells import FORMULA_ERROR

Texts = tuple[str, ...]

_FORMULA_STARTS = ("=", "+", "-", "@")
_STILL_THE_SAME = 0.7
_GRAM, _FEWEST_GRAMS = 4, 12
# A text belongs to another sentence if that holds this share of its character n-grams, and this
# much more of them than its own does.
_HELD_BY_ANOTHER, _MARGIN = 0.4, 0.3


def edits(sent: Texts, returned: Texts) -> dict[int, str]:
    """The texts that a person changed, by their place. What a spreadsheet did is no change."""
    changed = {}
    for place, (old, new) in enumerate(zip(sent, returned, strict=True)):
        if _lost_letters(old, new):
            raise ForgeError(
                "letters have turned into question marks. Send the workbook itself, or save it "
                'as "CSV UTF-8".'
            )
        computed = old.startswith(_FORMULA_STARTS) and (
            FORMULA_ERROR.fullmatch(new) or not any(map(str.isalpha, new))
        )
        if new and new.lstrip("'") != old.lstrip("'") and not computed:
            changed[place] = new
    return changed


def resembles(old: str, new: str) -> bool:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(old, new) >= _STILL_THE_SAME


def true_source(written: str, own: Texts, others: Iterable[str]) -> str | None:
    """The one of `others` from which a text was plainly written, if not from `own`."""
    folded = written.casefold()
    grams = {folded[start : start + _GRAM] for start in range(len(folded) - _GRAM + 1)}
    if len(grams) < _FEWEST_GRAMS:
        return None

    def held_by(text: str) -> float:
        return sum(map(text.casefold().__contains__, grams)) / len(grams)

    least = max(_HELD_BY_ANOTHER, max(map(held_by, own)) + _MARGIN)
    if least > 1:
        return None
    best = max(others, key=held_by, default="")
    return best if held_by(best) >= least else None


def _lost_letters(old: str, new: str) -> bool:
    """As when a file is saved in an encoding that lacks them."""
    old_marks, new_marks = (text.count("?") + text.count("\ufffd") for text in (old, new))
    old_rest, new_rest = (text.replace("?", "").encode("ascii", "ignore") for text in (old, new))
    return new_marks > old_marks and new_rest == old_rest and not old.isascii()
