"""SARI and BLEU for several systems, and for the references themselves, from one count."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl

from corpusforge.metrics.bleu import bleu_score, bleu_statistics
from corpusforge.metrics.measures import Measure
from corpusforge.metrics.ngrams import Counts, Floats, Mask, Ngrams, lay_out
from corpusforge.metrics.sari import Variant, sari_scores, sari_statistics
from corpusforge.text.languages import by_language
from corpusforge.text.words import spaced_out

SARI = ("sari", "sari_add", "sari_keep", "sari_delete")
HELD_OUT = 10
"""Of an item's references, at most this many take a turn as the output."""
_ITEMS_AT_ONCE = 1_000


def overlap_measures(
    items: pl.DataFrame, outputs: Sequence[pl.Series], variant: Variant = "easse"
) -> list[list[Measure]]:
    """SARI and BLEU of each output, and last of each reference against its item's other ones."""
    blocks = [
        _statistics(
            items.slice(start, _ITEMS_AT_ONCE),
            [output.slice(start, _ITEMS_AT_ONCE) for output in outputs],
            variant,
        )
        for start in range(0, len(items), _ITEMS_AT_ONCE)
    ]
    sari, bleu = (np.concatenate(metric, axis=1) for metric in zip(*blocks, strict=True))
    return [
        [
            Measure(SARI, sari_rows, partial(sari_scores, variant=variant)),
            Measure(("bleu",), bleu_rows, lambda sums: bleu_score(sums)[:, None]),
        ]
        for sari_rows, bleu_rows in zip(sari, bleu, strict=True)
    ]


def _statistics(
    items: pl.DataFrame, outputs: list[pl.Series], variant: Variant
) -> tuple[Floats, Floats]:
    columns = [column.to_list() for column in (items["complex"], *outputs)]
    texts, item, role = lay_out(columns, items["references"].to_list())
    texts = by_language(
        pl.DataFrame({"text": texts, "language": items["language"].gather(item)}),
        lambda rows, language: rows.select(spaced_out(pl.col("text"), language)),
    ).to_series()
    lower, cased = Ngrams.of(texts.str.to_lowercase(), item), Ngrams.of(texts, item)
    sari = partial(sari_statistics, lower, role == 0, variant=variant)
    bleu = partial(bleu_statistics, cased)
    return _by_system(sari, item, role, len(columns)), _by_system(bleu, item, role, len(columns))


def _by_system(
    statistics: Callable[[Mask, Mask], Floats], item: Counts, role: Counts, first_reference: int
) -> Floats:
    references = role >= first_reference
    systems = [statistics(role == system, references) for system in range(1, first_reference)]

    sizes = np.bincount(item[references])
    turns = np.where(sizes > 1, np.minimum(sizes, HELD_OUT), 0)
    held_out = np.zeros_like(systems[0])
    for turn in range(turns.max()):
        held = role == first_reference + turn
        weight = (turn < turns) / np.maximum(turns, 1)
        held_out += statistics(held, references & ~held) * weight[:, None]
    return np.stack([*systems, held_out])
