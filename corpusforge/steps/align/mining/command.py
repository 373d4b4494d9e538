"""Mining as `forge align` runs it: each language by its wording, then with the encoder's help."""

import numpy as np
import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job
from corpusforge.dataset.folder import Dataset
from corpusforge.similarity.encoder import Encoder
from corpusforge.steps.align.meaning import Verdict
from corpusforge.steps.align.mining.catalog import Catalog, Group
from corpusforge.steps.align.mining.pairs import write_pairs
from corpusforge.steps.align.mining.stages import Miner

DEFAULT_MIN_SCORE = 0.3

_SURE = 0.9
_FEWEST_PROBES, _MOST_PROBES = 16, 128


def mine(
    job: Job,
    complex: Dataset,
    simple: Dataset | None,
    encoder: Encoder | None,
    min_score: float | None,
) -> Outcome:
    """Pair sentences across two corpora, or within `complex` if `simple` is None."""
    threshold = DEFAULT_MIN_SCORE if min_score is None else min_score
    catalog = Catalog(job, [complex] if simple is None else [complex, simple])
    stages, notes = [], []
    for group in catalog.groups:
        miner = Miner(job, catalog, group)
        scored = miner.by_wording()
        if encoder:
            trial = Verdict.of(encoder.embed, _sure_pairs(catalog, group, scored))
            if trial.trust or trial.probes < _FEWEST_PROBES:
                scored = miner.by_meaning(encoder)
            else:
                notes.append(f"{group.language.name}: {trial}")
        stages.append(write_pairs(job, catalog, group, scored, threshold))
    accounts = catalog.accounts()
    if not catalog.groups and all("language_not_on_other_side" in a.dropped for a in accounts):
        notes.append("The two inputs have no language in common. Check each one's --language.")
    return Outcome("pairs", stages, accounts, notes=notes)


def _sure_pairs(catalog: Catalog, group: Group, scored: pl.DataFrame) -> pl.DataFrame:
    """Pairs to try the encoder on before it is given every sentence.

    Any encoder matches near copies, so these come from the more reworded half of the sure pairs.
    """
    sure = scored.filter(pl.col("score") >= _SURE, ~pl.col("copy"))
    sure = sure.filter(pl.col("grams") <= pl.col("grams").median())
    sure = sure.gather_every(1 + len(sure) // _MOST_PROBES)
    texts = catalog.texts(group.numbers[np.concatenate([sure["first"], sure["second"]])])
    return pl.DataFrame({"complex": texts[: len(sure)], "simple": texts[len(sure) :]})
