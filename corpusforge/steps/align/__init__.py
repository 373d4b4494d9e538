"""Finding pairs: aligning the sentences of paired documents, or mining them from any text."""

from corpusforge.steps.align.command import align
from corpusforge.steps.align.train import train_aligner

__all__ = ["align", "train_aligner"]
