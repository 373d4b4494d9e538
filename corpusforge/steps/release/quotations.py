"""Finding kept-out and withdrawn sentences where they stand inside other texts."""

from collections.abc import Sequence

import polars as pl

from corpusforge.dataset.shards import Shard
from corpusforge.text.keys import sentence_key
from corpusforge.text.languages import Language, language

# A sentence with fewer letters stands inside others by chance.
_TELLING_LETTERS = 24
# A search holds its sentences in an automaton, whose memory a whole collection would swell.
_MOST_WITHDRAWN = 20_000


def quotes(texts: pl.Series, sentences: pl.Series, profile: Language) -> pl.Series:
    """True where a text is or contains one of `sentences`, whatever its punctuation and spacing."""
    bare, keys = (
        pl.select(sentence_key(pl.lit(each), profile)).to_series() for each in (texts, sentences)
    )
    telling = keys.filter(keys.str.len_chars() >= _TELLING_LETTERS).to_list()
    return bare.is_in(keys.implode()) | (bare.str.contains_any(telling) if telling else False)


def quoting(texts: Sequence[Shard], withdrawn: pl.Series) -> pl.Series:
    """The keys in these `TEXTS` tables whose text quotes that of a `withdrawn` key."""
    wanted = pl.col("key").is_in(withdrawn.unique().sort().head(_MOST_WITHDRAWN).implode())
    sentences = pl.concat(shard.read(["key", "folded"]).filter(wanted) for shard in texts)["folded"]
    tables = (shard.read(["key", "folded"]) for shard in texts)
    any_language = language("und")  # each text is folded by its own language's rules already
    return pl.concat(t["key"].filter(quotes(t["folded"], sentences, any_language)) for t in tables)
