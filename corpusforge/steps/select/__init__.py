"""`forge select`: choose the sentences that people will simplify."""

from corpusforge.steps.select.command import select

__all__ = ["select"]
