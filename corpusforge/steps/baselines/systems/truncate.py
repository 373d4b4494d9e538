"""The first 80% of the words and a full stop: what deletion alone earns."""

from corpusforge.metrics.surface import truncated

from . import System

SYSTEM = System(lambda _: lambda texts, language: truncated(texts, language).to_list(), local=True)
