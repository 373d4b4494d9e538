"""`forge lexicon` draws a complex-to-simple table from pairs, and `forge expand` applies one."""

from corpusforge.steps.lexicon.expansion import expand
from corpusforge.steps.lexicon.extraction import lexicon

__all__ = ["expand", "lexicon"]
