"""Wikitext to prose: paragraphs, with the places where markup took words away."""

from corpusforge.steps.ingest.wikitext.parser import Prose, WikitextParser
from corpusforge.steps.ingest.wikitext.rules import check_rules

__all__ = ["Prose", "WikitextParser", "check_rules"]
