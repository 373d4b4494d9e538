"""A classifier: one yes-or-no head for each label, kept in a folder as one JSON file."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.schemas import SIDES
from corpusforge.similarity.encoder import Encoder
from corpusforge.similarity.scorer import Floats, Scorer, logit, sigmoid
from corpusforge.text.languages import by_language

from .features import pair_features, word_lists
from .trees import Trees

FILE = "classifier.json"
# Raised whenever a feature changes its meaning, since older weights would then misread it.
FORMAT = 1
# The heads that decide a pair's `label`; every other head is an operation. Only the shipped
# classifier has the last, which asks whether an aligned pair is parallel, and reads its `score`.
PARALLEL, SIMPLER, FAITHFUL = "parallel", "simpler", "_faithful"


@dataclass(frozen=True)
class Head:
    """A small network, averaged with boosted trees where the labels were a user's own.

    Trees learn people's conventions better, and networks carry over better to other languages.
    """

    network: Scorer
    trees: Trees | None = None

    @classmethod
    def fit(cls, features: pl.DataFrame, labels: pl.Series) -> Self:
        known = labels.is_not_null()
        features, answers = features.filter(known), labels.filter(known).to_numpy()
        penalty = min(len(answers) / 100, 30)
        network = Scorer.fit(
            features.to_dict(), answers, networks=1, penalty=penalty, iterations=40
        )
        return cls(network, Trees.fit(features.to_numpy(), answers))

    def predict(self, features: pl.DataFrame) -> Floats:
        log_odds = self.network.log_odds(features.to_dict())
        if self.trees:
            table = features.select(self.network.names).to_numpy(order="c")
            log_odds = (log_odds + 2 * self.trees.log_odds(table)) / np.float32(3)
        return sigmoid(log_odds)


@dataclass(frozen=True)
class Classifier:
    """`exclusive` says that each pair has exactly one operation.

    A classifier fitted on text of unstated language is `language_blind`: it goes on reading all
    text so, as the features that it learned depend on the language's word lists.
    """

    heads: Mapping[str, Head]
    word_counts: Mapping[str, int] = field(default_factory=dict)
    encoder: str | None = None
    exclusive: bool = False
    language_blind: bool = False

    @classmethod
    def fit(
        cls, pairs: pl.DataFrame, labels: pl.DataFrame, exclusive: bool, encoder: Encoder | None
    ) -> Self:
        """`labels` has a boolean column for each head, null where a pair was not judged."""
        import sklearn  # noqa: F401 (the limit reaches only the libraries that are loaded)
        from threadpoolctl import threadpool_limits

        counts = _count_words(pairs)
        features = pair_features(pairs, counts, encoder)
        # On tables this small, threads spend their time waiting for one another.
        with threadpool_limits(1):
            heads = {
                column.name: Head.fit(features, column)
                for column in labels.get_columns()
                if column.drop_nulls().n_unique() == 2
            }
        blind = bool((pairs["language"] == "und").all())
        return cls(heads, counts, encoder.name if encoder else None, exclusive, blind)

    @property
    def operations(self) -> list[str]:
        return [name for name in self.heads if name not in (PARALLEL, SIMPLER, FAITHFUL)]

    def predict(self, pairs: pl.DataFrame, encoder: Encoder | None = None) -> pl.DataFrame:
        """Each head's probability for each pair. Of exclusive operations, the likeliest gets 1."""
        if self.language_blind:
            pairs = pairs.with_columns(language=pl.lit("und"))
        # A new topic's words are common in its own texts, which the training pairs cannot show.
        counts = Counter(self.word_counts) + _count_words(pairs) if self.word_counts else None
        features = pair_features(pairs, counts, encoder)
        if FAITHFUL in self.heads:
            features = features.with_columns(link_odds(pairs["score"]))
        found = {name: head.predict(features) for name, head in self.heads.items()}
        if self.exclusive and self.operations:
            best = np.argmax([found[name] for name in self.operations], axis=0)
            found |= {name: np.float32(1) * (best == i) for i, name in enumerate(self.operations)}
        return pl.DataFrame(found)

    def save(self, folder: Path) -> None:
        heads = {
            name: {"network": head.network.to_json(), "trees": head.trees and head.trees.to_json()}
            for name, head in self.heads.items()
        }
        stored = {"format": FORMAT} | vars(self) | {"heads": heads}
        folder.mkdir(parents=True, exist_ok=True)
        text = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
        (folder / FILE).write_text(f"{text}\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder if folder.is_file() else folder / FILE
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("format") != FORMAT:
                raise ValueError("it was made by another version of corpusforge")
            return cls(**stored | {"heads": {k: _head(v) for k, v in stored["heads"].items()}})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            cause = f"it has no {FILE}" if isinstance(error, OSError) else repr(error)
            raise ForgeError(
                f"{shown(folder)} is not a classifier: {cause}. "
                "Give --model a folder that `forge train classifier` wrote."
            ) from error


@cache
def shipped() -> Classifier:
    """The default classifier. `benchmarks/fit_classifier.py` rebuilds it."""
    return Classifier.load(Path(__file__).parent)


def link_odds(score: pl.Series) -> pl.Series:
    """The aligner's score as a feature. A pair without one counts as a fairly sure link."""
    return pl.Series(
        "link_odds", logit(score.fill_nan(None).fill_null(0.95).to_numpy()).clip(-5, 5)
    )


def _head(stored: Mapping[str, Any]) -> Head:
    head = Head(
        Scorer.from_json(stored["network"]), stored["trees"] and Trees.from_json(stored["trees"])
    )
    if head.trees and not 0 <= head.trees.feature.min() <= head.trees.feature.max() < len(
        head.network.names
    ):
        raise ValueError("a tree reads a feature that does not exist")
    return head


def _count_words(pairs: pl.DataFrame) -> Counter[str]:
    """In how many distinct texts each word stands, in alphabetical order."""
    lists = by_language(pairs, word_lists)
    texts = pl.concat(lists[side] for side in SIDES).unique().rename("word")
    counts = texts.list.unique().explode().drop_nulls().value_counts()
    return Counter(dict(counts.sort("word").rows()))
