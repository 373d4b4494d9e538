"""`forge filter`: keep the rows that pass every rule, and say which rules the others failed."""

from corpusforge.steps.filter.command import filter

__all__ = ["filter"]
