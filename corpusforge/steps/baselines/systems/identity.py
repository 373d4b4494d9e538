"""The input, unchanged: the floor that every system should clear."""

from . import System

SYSTEM = System(lambda _: lambda texts, _: texts.to_list(), local=True)
