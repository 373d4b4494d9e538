"""Floor 3: the public functions. This table is the one place where a command is registered."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corpusforge.dataset.commands import Command

# A command's words, and the module that declares it. Each is imported only when it is used.
COMMANDS = {
    "run": "recipe",
    "ingest": "steps.ingest",
    "filter": "steps.filter",
    "select": "steps.select",
    "align": "steps.align",
    "classify": "steps.classify",
    "dedupe": "steps.dedupe",
    "validate": "steps.validate",
    "release": "api.release",
    "inspect": "steps.inspect",
    "diff": "steps.release",
    "publish": "steps.release",
    "annotate export": "steps.annotate",
    "annotate import": "steps.annotate",
    "annotate report": "steps.annotate",
    "lexicon": "steps.lexicon",
    "expand": "steps.lexicon",
    "simplify": "steps.baselines",
    "evaluate": "steps.evaluate",
    "train aligner": "steps.align",
    "train classifier": "steps.classify",
    "train phrase": "steps.baselines",
    "train seq2seq": "steps.baselines",
}

GROUPS = {
    "annotate": "Have people write, review and rate simplifications.",
    "train": "Fit a scorer, a classifier or a baseline on labelled data.",
}


def find_command(name: str) -> "Command[Any]":
    module = import_module(f"corpusforge.{COMMANDS[name]}")
    found: Command[Any] = getattr(module, name.replace(" ", "_"))
    return found
