"""A trained model: four Parquet tables and its weights, in one folder."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from corpusforge.dataset.digests import checksums, digest
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.text.languages import Language

from .alignment import link_words
from .language_model import LanguageModel, count_ngrams
from .table import aside_table, phrase_table
from .tokens import STOPS, Phrase, tokenise

TABLES = ("phrases", "asides", "ngrams", "cases")
_SETTINGS = "phrase-model.json"
_LONGEST_TEXT = 200  # tokens; the cost of aligning grows with the square


class Features(NamedTuple):
    """What a translation is scored by. The weights have the same form."""

    forward: float = 0.0
    backward: float = 0.0
    support: float = 0.0  # log count of each change
    words: float = 0.0
    changes: float = 0.0
    deletions: float = 0.0
    asides: float = 0.0
    aside_forward: float = 0.0
    splits: float = 0.0
    distortion: float = 0.0
    language_model: float = 0.0


class Entry(NamedTuple):
    target: Phrase
    seen: int
    forward: float
    backward: float


@dataclass(frozen=True, eq=False)
class PhraseModel:
    language: str
    tables: dict[str, pl.DataFrame]
    weights: Features

    @cached_property
    def phrases(self) -> dict[Phrase, list[Entry]]:
        entries = defaultdict(list)
        for source, target, *scores in self.tables["phrases"].iter_rows():
            entries[tuple(source.split(" "))].append(Entry(tuple(target.split()), *scores))
        return dict(entries)

    @cached_property
    def asides(self) -> dict[str, float]:
        return dict(self.tables["asides"].select("kind", "forward").iter_rows())

    @cached_property
    def cases(self) -> dict[str, str]:
        return dict(self.tables["cases"].iter_rows())

    @cached_property
    def language_model(self) -> LanguageModel:
        return LanguageModel(self.tables["ngrams"])

    def write(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for name, frame in self.tables.items():
            frame.write_parquet(folder / f"{name}.parquet")
        settings = {"format_version": 1, "language": self.language}
        text = json.dumps(settings | {"weights": self.weights._asdict()}, indent=2)
        (folder / _SETTINGS).write_text(text, encoding="utf-8")

    @staticmethod
    def read(folder: Path) -> "PhraseModel":
        """Read once in each process, unless the folder changes."""
        if not (folder / _SETTINGS).is_file():
            raise ForgeError(
                f"{shown(folder)} is not a phrase model. `forge train phrase` writes one."
            )
        return _read(folder, digest(checksums(folder)))


@lru_cache(maxsize=1)
def _read(folder: Path, _content: str) -> PhraseModel:
    try:
        settings = json.loads((folder / _SETTINGS).read_bytes())
        tables = {name: pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in TABLES}
        return PhraseModel(settings["language"], tables, Features(**settings["weights"]))
    except (ValueError, KeyError, TypeError, pl.exceptions.PolarsError) as error:
        raise ForgeError(f"{shown(folder)} is damaged ({error}). Train the model again.") from error


def learn_tables(pairs: pl.DataFrame, language: Language) -> dict[str, pl.DataFrame]:
    written = pairs.select(
        item=pl.col("complex").rank("dense"),
        source=tokenise(pairs["complex"], language).list.head(_LONGEST_TEXT),
        target=tokenise(pairs["simple"], language).list.head(_LONGEST_TEXT),
    )
    lower = written.with_columns(
        pl.col("source", "target").list.eval(pl.element().str.to_lowercase())
    )
    sources, targets = (map(tuple, lower[side].to_list()) for side in ("source", "target"))
    links = link_words(lower["source"], lower["target"])
    aligned = list(zip(sources, targets, links, strict=True))
    return {
        "phrases": phrase_table(aligned),
        "asides": aside_table(aligned, language),
        "ngrams": count_ngrams(lower.select("item", tokens="target")),
        "cases": _usual_cases(written["target"]),
    }


def _usual_cases(sentences: pl.Series) -> pl.DataFrame:
    """The words that are mostly capitalised where they do not open a sentence."""
    inner = pl.element().filter(~pl.element().shift().is_in(list(STOPS)).fill_null(True))
    counts = sentences.list.eval(inner).explode().drop_nulls().rename("word").value_counts()
    return (
        counts.sort(-pl.col("count").cast(pl.Int64), "word")
        .select(token=pl.col("word").str.to_lowercase(), word="word")
        .unique("token", keep="first", maintain_order=True)
        .filter(pl.col("token") != pl.col("word"))
    )
