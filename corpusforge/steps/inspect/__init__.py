"""`forge inspect`: what a dataset or a release holds, and how it came to."""

from corpusforge.steps.inspect.command import inspect

__all__ = ["inspect"]
