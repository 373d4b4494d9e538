"""Substitutions from a `forge lexicon` table, which `--model` names."""

from pathlib import Path

from corpusforge.dataset.errors import ForgeError
from corpusforge.text.lexicon import Lexicon

from . import Run, Simplifier, System


def _load(run: Run) -> Simplifier:
    path = Path(run.options["model"])
    if not path.is_file():
        raise ForgeError(f"{path} is not a file. Give --model a table from `forge lexicon`.")
    lexicon = Lexicon.read(path)
    return lambda texts, language: lexicon.simplify(texts, language).to_list()


SYSTEM = System(_load, needs=("model",), local=True)
