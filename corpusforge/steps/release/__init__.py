"""Releases: `build_release` makes one, `forge diff` compares two, `forge publish` uploads one.

The `release` command itself is in `api`, since it first chains classify and dedupe.
"""

from .build import build_release
from .comparison import diff
from .publishing import publish

__all__ = ["build_release", "diff", "publish"]
