"""Baseline simplifiers: running any of them, and training the two that learn from pairs."""

from .command import simplify
from .neural.train import train_seq2seq
from .phrase.train import train_phrase

__all__ = ["simplify", "train_phrase", "train_seq2seq"]
