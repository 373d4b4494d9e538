"""What an output did to its source, told without references.

Compression and Levenshtein similarity are EASSE's: lengths in characters, and the similarity in
which a substitution costs two. Both are means over sentences.
"""

import re

import numpy as np
import polars as pl

from corpusforge.metrics.measures import Measure
from corpusforge.metrics.ngrams import Floats
from corpusforge.text import languages
from corpusforge.text.frequency import look_up, ranked, word_counts, word_rank
from corpusforge.text.languages import Language, by_language
from corpusforge.text.readability import FORMULAS, formulas, readability_counts, sentence_counts
from corpusforge.text.tokens import Tokens
from corpusforge.text.words import spaced_out

SHARES = ("compression", "levenshtein", "copies", "splits", "lexical_complexity")
_TRUNCATED_SHARE = 0.8
_ITEMS_AT_ONCE = 50_000


def surface_measures(pairs: pl.DataFrame, ranks: pl.DataFrame) -> list[Measure]:
    """For rows of `complex`, `simple` and `language`. `ranks` is a frequency table.

    Readability is that of all outputs as one text, and is not given where languages are mixed.
    """
    described = by_language(pairs, lambda rows, language: _describe(rows, language, ranks))
    counts = described.drop(SHARES)
    codes = pairs["language"].unique()
    language = languages.language(codes[0] if len(codes) == 1 else "und")

    def readability(sums: Floats) -> Floats:
        totals = pl.DataFrame(sums, schema=counts.columns, orient="row")
        return totals.select(**formulas(language)).cast(pl.Float64).to_numpy()

    return [
        Measure.means({name: described[name].cast(pl.Float64).to_numpy() for name in SHARES}),
        Measure(FORMULAS, counts.cast(pl.Float64).to_numpy() * (len(codes) == 1), readability),
    ]


def word_ranks(items: pl.DataFrame) -> pl.DataFrame:
    """The frequency table of items' sources and references."""
    return ranked(
        word_counts(
            Tokens(
                pl.concat([rows["complex"], rows["references"].explode().drop_nulls()]),
                languages.language(rows["language"][0]),
            )
        )
        for block in items.iter_slices(_ITEMS_AT_ONCE)
        for rows in block.partition_by("language")
    )


def truncated(texts: pl.Series, language: Language) -> pl.Series:
    """The truncation baseline: the first 80% of the words, then a full stop where one is used."""
    spaced = pl.select(spaced_out(pl.lit(texts), language)).to_series()
    cut = []
    for text, pieces in zip(texts, map(str.split, spaced), strict=True):
        letters = sum(map(len, pieces[: int(len(pieces) * _TRUNCATED_SHARE)]))
        ends = [0, *(letter.end() for letter in re.finditer(r"\S", text))]
        cut.append(text[: ends[letters]] + ("." if language.spaced else ""))
    return pl.Series(cut, dtype=pl.String)


def _describe(pairs: pl.DataFrame, language: Language, ranks: pl.DataFrame) -> pl.DataFrame:
    from rapidfuzz.distance import Indel

    sources, outputs = pairs["complex"], pairs["simple"]
    tokens, sentences = Tokens(outputs, language), sentence_counts(outputs, language)
    look_up(tokens, ranks.lazy())
    similarity = map(Indel.normalized_similarity, sources.to_list(), outputs.to_list())
    return readability_counts(tokens, sentences).with_columns(
        compression=outputs.str.len_chars() / sources.str.len_chars().clip(1),
        levenshtein=np.fromiter(similarity, dtype=np.float64),
        copies=outputs == sources,
        splits=sentences > sentence_counts(sources, language),
        lexical_complexity=word_rank(tokens),
    )
