"""`forge train phrase`: learn the tables, then tune the weights on other items."""

import polars as pl

from corpusforge.dataset.commands import Job, product
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, table
from corpusforge.dataset.shards import Batch
from corpusforge.steps.baselines.training import (
    Data,
    OneLanguage,
    References,
    Split,
    first_references,
    learning_and_tuning,
)
from corpusforge.text import languages

from .model import TABLES, PhraseModel, learn_tables
from .tuning import FIRST_WEIGHTS, tune

_TUNING_ITEMS = 300


@product
def train_phrase(
    job: Job,
    data: Data,
    *,
    split: Split = None,
    language: OneLanguage = None,
    references: References = None,
) -> Figures:
    """Train a phrase-based simplifier, for `forge simplify --with phrase`."""
    pairs, tuning, held_out = learning_and_tuning(data, split, language, references, _TUNING_ITEMS)
    code, *others = sorted({*pairs["language"], *tuning["language"]})
    if others:
        raise ForgeError(
            f"A phrase model knows one language, and these pairs are in {code}, "
            f"{', '.join(others)}. Choose one with --language."
        )

    def learn(stage: str, pairs: pl.DataFrame) -> dict[str, pl.DataFrame]:
        done = job.once(stage, lambda: Batch(tables=learn_tables(pairs, languages.language(code))))
        return {name: done.scan(name).collect() for name in TABLES}

    tables = learn("tables", pairs)
    PhraseModel(code, tables, FIRST_WEIGHTS).write(job.scratch)
    items = tuning.group_by("complex", "language", maintain_order=True).agg(references="simple")
    tuned = tune(job, job.scratch, items)
    if held_out:  # the weights are settled, so these pairs can now add to the tables
        pairs = pl.concat([pairs, first_references(tuning, references)])
        tables = learn("tables of all pairs", pairs)
    PhraseModel(code, tables, tuned.weights).write(job.target)

    figures = {
        "pairs": len(pairs),
        "phrases": len(tables["phrases"]),
        "tuning_items": len(items),
        "tuning_sari": tuned.sari,
        "tuning_bleu": tuned.bleu,
    }
    rows = [(name.replace("_", " "), value) for name, value in figures.items()]
    caution = "The weights were chosen by those scores. For a fair one, evaluate on `test`."
    return Figures(figures | {"weights": tuned.weights._asdict()}, f"{table(rows)}\n{caution}")
