"""`forge dedupe`: exact and near-duplicate rows."""

from .command import dedupe

__all__ = ["dedupe"]
