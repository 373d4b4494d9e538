"""Readability formulas, as expressions over a few counts.

The counts may be one text's or a whole corpus's sums. Apart from three adaptations of Flesch's
formula, the weights are those fitted to English: elsewhere, compare figures only within a language.
"""

import polars as pl

from corpusforge.text.languages import Language
from corpusforge.text.sentences import split_sentences
from corpusforge.text.tokens import Tokens

FORMULAS = ("fre", "fkgl", "smog", "ari", "lix", "coleman_liau")


def with_readability(frame: pl.DataFrame, column: str, language: Language) -> pl.DataFrame:
    """Add a column for each of `FORMULAS`, computed on the texts in `column`."""
    texts = frame[column]
    counts = readability_counts(Tokens(texts, language), sentence_counts(texts, language))
    return frame.with_columns(counts.select(**formulas(language)))


def formulas(language: Language) -> dict[str, pl.Expr]:
    """Each formula over the columns of `readability_counts`.

    It is null unless most of the words are in a script whose syllables the profile can count.
    """
    words, sentences = pl.col("words"), pl.col("sentences")
    length, syllables = words / sentences, pl.col("syllables") / words
    letters = pl.col("letters") / words
    constant, per_word, per_syllable = language.reading_ease
    values = {
        "fre": constant - per_word * length - per_syllable * syllables,
        "fkgl": 0.39 * length + 11.8 * syllables - 15.59,
        "smog": 1.043 * (30 * pl.col("polysyllables") / sentences).sqrt() + 3.1291,
        "ari": 4.71 * letters + 0.5 * length - 21.43,
        "lix": length + 100 * pl.col("long_words") / words,
        "coleman_liau": 5.88 * letters - 29.6 / length - 15.8,
    }
    meaningful = (pl.col("sounded") > 0) & pl.lit(has_formulas(language))
    return {name: pl.when(meaningful).then(value) for name, value in values.items()}


def has_formulas(language: Language) -> bool:
    """Where no spaces are written, a word's length says more of the segmenter than of the text."""
    return language.spaced and bool(language.syllable)


def readability_counts(tokens: Tokens, sentences: pl.Series | int) -> pl.DataFrame:
    """What the formulas need, with a row for each text.

    `sounded` is the words with a syllable, less the words of a script that the profile lacks.
    """
    language = tokens.language
    word = pl.col("key")
    letters = pl.col("word").str.replace_all(r"[^\p{L}\p{M}\p{N}]+", "").str.len_chars()
    forms = tokens.forms.select(
        letters=letters,
        nuclei=_matches(word, language.syllable),
        correction=_matches(word, language.hiatus) - _matches(word, language.silent),
        other_script=word.str.contains(r"\p{Lo}"),
    )
    sounded = pl.col("nuclei") > 0
    # Words of an Arabic or Indic language may well lack a counted letter.
    foreign = ~sounded & pl.col("other_script") & pl.lit(language.capitals != "none")
    syllables = (pl.col("nuclei") + pl.col("correction")).clip(language.least_syllables)
    per_form = forms.select(
        "letters",
        syllables=syllables,
        polysyllables=syllables >= 3,
        long_words=pl.col("letters") >= language.long_word,
        sounded=sounded.cast(pl.Int8) - foreign.cast(pl.Int8),
    )
    totals = {column.name: tokens.total(column) for column in per_form}
    return pl.DataFrame({"words": tokens.lengths, **totals}).with_columns(sentences=sentences)


def sentence_counts(texts: pl.Series, language: Language) -> pl.Series:
    """How many sentences each text holds, and at least one."""
    counts = [len(split_sentences(text or "", language)) or 1 for text in texts.to_list()]
    return pl.Series(counts, dtype=pl.Int64)


def _matches(word: pl.Expr, pattern: str) -> pl.Expr:
    return word.str.count_matches(pattern).cast(pl.Int32) if pattern else pl.lit(0, pl.Int32)
