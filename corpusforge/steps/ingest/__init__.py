"""Read files of any supported format into a dataset of sentences or of pairs."""

from corpusforge.steps.ingest.command import ingest

__all__ = ["ingest"]
