"""Splits by name: their shares, which names are allowed, and which gives way to which."""

import math
import re
from collections.abc import Mapping

from corpusforge.dataset.errors import ForgeError

DEFAULT_SHARES = {"train": 0.8, "validation": 0.1, "test": 0.1}


def check_shares(shares: Mapping[str, float]) -> None:
    for name, share in shares.items():
        if name != loadable_name(name):
            raise ForgeError(
                f"--splits: `datasets` cannot load a split named {name!r}. "
                f"Name it {loadable_name(name)!r}."
            )
        if not 0 <= share < math.inf:
            raise ForgeError(f"--splits: {name} has the share {share:g}. Give one of 0 or more.")
    if len({name.lower() for name in shares}) < len(shares):
        raise ForgeError("--splits: two names differ only in case. Rename one.")
    total = sum(shares.values())
    weights = total >= 1 and all(share.is_integer() for share in shares.values())
    if not (weights or abs(total - 1) < 0.011 or abs(total - 100) < 1.1):
        raise ForgeError(
            f"--splits: the shares add up to {total:g}. Make them add up to 1, or to 100."
        )


def loadable_name(split: str) -> str:
    """The nearest name that `datasets` accepts for a split."""
    name = re.sub(r"\W+", "_", split)[:60] or "unnamed"
    return f"{name}_rows" if name.lower() == "all" else name


def is_test(split: str) -> bool:
    return bool(re.search(r"(^|_)test|test$", split.lower())) and split.lower() != "latest"


def protection(split: str) -> int:
    """Where two splits leak, the one with the lower figure gives way: train, then validation."""
    return 2 if is_test(split) else 0 if "train" in split.lower() else 1
