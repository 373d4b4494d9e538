"""The phrase-based model that `forge train phrase` wrote, which `--model` names."""

from functools import partial
from pathlib import Path

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.baselines.phrase.decoder import decode
from corpusforge.steps.baselines.phrase.model import PhraseModel
from corpusforge.text.languages import Language

from . import Run, Simplifier, System


def _load(run: Run) -> Simplifier:
    folder = Path(run.options["model"])
    known = PhraseModel.read(folder).language
    if others := sorted(set(run.items["language"]) - {known}):
        raise ForgeError(
            f"The model was trained on {known}, and there are items in {', '.join(others)}. "
            f"Add --language {known}, or train a model for each language."
        )
    return partial(_simplify, folder)


def _simplify(folder: Path, texts: pl.Series, language: Language) -> list[str]:
    model = PhraseModel.read(folder)
    return [decode(text, language, model, model.weights)[0].text for text in texts]


SYSTEM = System(_load, needs=("model",), batch=200)
