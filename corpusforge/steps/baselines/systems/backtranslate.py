"""Out to a pivot language and back: translation tends to choose plainer words (MarianMT)."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.metrics.items import read_items
from corpusforge.steps.baselines.neural import Models
from corpusforge.text.languages import Language, language

from . import Run, Simplifier, System


def _pivot(options: Mapping[str, Any], source: Language) -> Language:
    pivot = language(options["pivot"] or ("de" if _base(source) == "en" else "en"))
    if _base(pivot) == _base(source):
        raise ForgeError(f"The items are in {source.name} already. Give another --pivot.")
    return pivot


def _translators(options: Mapping[str, Any], source: Language) -> tuple[str, str]:
    """The models for the way out and the way back. One multilingual model may serve both."""
    own, pivot = _base(source), _base(_pivot(options, source))
    return (
        options["model"] or f"Helsinki-NLP/opus-mt-{own}-{pivot}",
        options["back_model"] or options["model"] or f"Helsinki-NLP/opus-mt-{pivot}-{own}",
    )


def _base(tag: Language) -> str:
    return tag.code.partition("-")[0]


def _hub_models(options: Mapping[str, Any]) -> list[str]:
    codes = read_items(options["dataset"], options["split"], options["language"])["language"]
    return [name for code in sorted(set(codes)) for name in _translators(options, language(code))]


def _load(run: Run) -> Simplifier:
    models = Models(run.job)

    def there_and_back(texts: pl.Series, source: Language) -> list[str]:
        pivot, (out, back) = _pivot(run.options, source), _translators(run.options, source)
        translated = models.rewrite(out, texts.to_list(), source, pivot)
        return models.rewrite(back, translated, pivot, source)

    return there_and_back


SYSTEM = System(
    _load, takes=("model", "back_model", "pivot"), hub_models=_hub_models, local=True, batch=64
)
