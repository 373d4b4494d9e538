"""An encoder-decoder model, usually from `forge train seq2seq`, which `--model` names."""

from corpusforge.steps.baselines.neural import Models

from . import Run, Simplifier, System


def _load(run: Run) -> Simplifier:
    models, name = Models(run.job), run.options["model"]
    return lambda texts, language: models.rewrite(name, texts.to_list(), language, language)


SYSTEM = System(
    _load, needs=("model",), hub_models=lambda options: [options["model"]], local=True, batch=64
)
