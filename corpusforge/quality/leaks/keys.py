"""A shard's rows reduced to numbers: a key for each document, item and sentence that they hold.

Keys are stored in releases, so the way that they are hashed must not change.
"""

from enum import IntEnum

import numpy as np
import polars as pl

from corpusforge.dataset.ids import hash_columns
from corpusforge.dataset.schemas import SIDES
from corpusforge.similarity.minhash import Banding, sketches
from corpusforge.text.keys import fold, sentence_key
from corpusforge.text.languages import Language, language
from corpusforge.text.sentences import split_sentences

KEYS, TEXTS = "keys", "texts"

THRESHOLD = 0.8
BANDING = Banding.plan(THRESHOLD, recall=1 - 1e-6)
SKETCH = pl.Array(pl.Int64, BANDING.size // 8)

# In a longer text, a sentence shorter than this ("He died.") is equal to others by chance.
_TELLING_CHARACTERS = 30
_INNER_STOP = r"\p{Sentence_Terminal}.*\p{L}"


class Role(IntEnum):
    """What a key stands for. `TEXT` is a whole side, and `SENTENCE` one of several in a side."""

    DOCUMENT = 0
    ITEM = 1
    TEXT = 2
    SENTENCE = 3

    @property
    def noun(self) -> str:
        return ("a document", "an item", "a sentence", "a sentence")[self]


def number(frame: pl.DataFrame, kind: str, *columns: str | pl.Expr) -> pl.Series:
    """A 60-bit hash of `columns`. Hashes of different kinds never meet."""
    hashes = hash_columns(frame, pl.repeat(kind, pl.len()), *columns)
    return hashes.str.head(15).str.to_integer(base=16).alias("key")


def index_pairs(pairs: pl.DataFrame, *, sketched: bool = True) -> dict[str, pl.DataFrame]:
    """`KEYS` (`row`, `side`, `role`, `key`), and unless told not to, `TEXTS` for `Nearness`."""
    pairs = pairs.with_row_index("row")
    items = pairs.select("row", side=0, role=Role.ITEM, key=number(pairs, "item", "complex_id"))
    keys, texts = [items], []
    for side, name in enumerate(SIDES):
        source, document = f"{name}_source", f"{name}_doc"
        placed = pairs.select("row", source, document).drop_nulls(document)
        key = number(placed, "document", source, document)
        keys.append(placed.select("row", side=side, role=Role.DOCUMENT, key=key))
        joined = pl.col(f"{name}_positions").list.len().fill_null(0) > 1
        texts.append(pairs.select("row", "language", side=side, text=name, joined=joined))
    return _index(keys, pl.concat(texts), sketched)


def index_texts(texts: pl.Series, languages: list[str]) -> dict[str, pl.DataFrame]:
    """The same for loose texts, as each of `languages` would fold them."""
    rows = texts.to_frame("text").with_row_index("row").with_columns(side=0, joined=False)
    return _index([], pl.concat(rows.with_columns(language=pl.lit(c)) for c in languages), True)


def _index(
    keys: list[pl.DataFrame], texts: pl.DataFrame, sketched: bool
) -> dict[str, pl.DataFrame]:
    texts = texts.with_columns(pl.col("text").fill_null(""), pl.col("language").fill_null("und"))
    groups = texts.partition_by("language", as_dict=True) or {("und",): texts}
    distinct = []
    for (code,), group in groups.items():
        profile = language(code)
        folded = _with_sentences(group, profile).with_columns(folded=fold(pl.col("text"), profile))
        folded = folded.with_columns(number(folded, "text", "folded"))
        keys = [*keys, folded.select("row", "side", "role", "key")]
        if sketched:
            distinct.append(_sketch(folded.unique("key", maintain_order=True), profile))
    small = pl.col("side", "role").cast(pl.UInt8)
    tables = {KEYS: pl.concat(part.with_columns(small) for part in keys)}
    return tables | ({TEXTS: pl.concat(distinct)} if sketched else {})


def _with_sentences(texts: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Each text, and after them the sentences of those that hold several."""
    # Where a model has to guess the boundaries, only texts known to be joined are worth its time.
    stopped = pl.col("text").str.contains(_INNER_STOP) & (language.splitter == "stops")
    several = texts.filter(pl.col("joined") | stopped)
    split = [split_sentences(text, language) for text in several["text"].to_list()]
    sentences = (
        several.with_columns(text=pl.Series(split, dtype=pl.List(pl.String)))
        .filter(pl.col("text").list.len() > 1)
        .explode("text")
        .filter(pl.col("joined") | (pl.col("text").str.len_chars() >= _TELLING_CHARACTERS))
    )
    return pl.concat(
        [texts.with_columns(role=Role.TEXT), sentences.with_columns(role=Role.SENTENCE)]
    )


def _sketch(texts: pl.DataFrame, language: Language) -> pl.DataFrame:
    """`bare` is equal for texts that differ only in punctuation and spacing."""
    return texts.select(
        "key",
        "folded",
        length=pl.col("folded").str.len_chars().cast(pl.Int32),
        bare=number(texts, "bare", sentence_key(pl.col("text"), language)),
        sketch=pl.Series(sketches(texts["folded"], BANDING).view(np.int64), dtype=SKETCH),
    )
