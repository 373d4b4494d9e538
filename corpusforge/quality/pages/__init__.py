"""Self-contained HTML pages: one stylesheet, inline plots, and text that stays text.

A template starts with `{% extends "page.html" %}` and fills the blocks `main` and, if it needs
them, `style` and `script`. It is given a `title`, and may import the macros of `parts.html`.
"""

from corpusforge.quality.pages.changes import Marked, mark_changes
from corpusforge.quality.pages.plots import Histogram, histogram
from corpusforge.quality.pages.rendering import render

__all__ = ["Histogram", "Marked", "histogram", "mark_changes", "render"]
