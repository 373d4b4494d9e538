"""`forge classify` and `forge train classifier`: what kind of pair each row is."""

from .command import classify
from .train import train_classifier

__all__ = ["classify", "train_classifier"]
