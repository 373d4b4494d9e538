"""What an encoder adds: which links it is spent on, how far it is trusted, and its features.

No cosine is used raw. Each is placed between the run's own surely wrong links (0) and its sure
ones (1), so one set of weights serves every encoder and language. An encoder that cannot tell
those two kinds apart does not know the language, and is ignored.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from corpusforge.similarity.overlap import Floats
from corpusforge.similarity.scorer import sigmoid
from corpusforge.similarity.search import dots
from corpusforge.steps.align.candidates import Candidates
from corpusforge.steps.align.wording import Columns, Evidence

Embed = Callable[[Sequence[str]], Floats]

# A wider band of doubt embeds more sentences and finds no more links.
_DOUBT = (0.08, 0.95)
_SURE = 0.9
_PROBES, _FEWEST_PROBES = 128, 4
# Standard deviations between sure and wrong links: no trust up to the first, full from the second.
_SEPARATION = (2.0, 3.0)
_NEAR_COPY = 0.95


def in_doubt(log_odds: Floats) -> np.typing.NDArray[np.bool_]:
    belief = sigmoid(log_odds)
    return (belief > _DOUBT[0]) & (belief < _DOUBT[1])


def questions(texts: pl.Series, links: Candidates, log_odds: Floats) -> pl.DataFrame:
    """The links to put to the encoder: those in doubt, and any others among the same sentences."""
    doubted = links.only(np.flatnonzero(in_doubt(log_odds)))
    asked = np.zeros(links.layout.rows, dtype=bool)
    asked[doubted.complex] = asked[doubted.simple] = True
    return _with_texts(
        texts, links.only(np.flatnonzero(asked[links.complex] & asked[links.simple]))
    )


def probes(texts: pl.Series, evidence: Evidence, log_odds: Floats) -> pl.DataFrame:
    """Sure links to judge an encoder on. Any encoder matches near copies, so these are reworded."""
    overlap = evidence.features["gram_cosine"]
    sure = np.flatnonzero((sigmoid(log_odds) >= _SURE) & (overlap < _NEAR_COPY))
    reworded = sure[np.argsort(overlap[sure], kind="stable")][: max(len(sure) // 2, 16)]
    return _spread(_with_texts(texts, evidence.links.only(np.sort(reworded))))


@dataclass(frozen=True)
class Verdict:
    """An encoder's mean cosine for wrong and for sure links, and the distance between the two."""

    probes: int
    wrong: float = 0.0
    sure: float = 1.0
    separation: float = 0.0

    @classmethod
    def of(cls, embed: Embed, sure_links: pl.DataFrame) -> Self:
        """The wrong links are the same sentences, each with another's partner."""
        distinct = sure_links.unique("complex", maintain_order=True)
        distinct = _spread(distinct.unique("simple", maintain_order=True))
        if len(distinct) < _FEWEST_PROBES:
            return cls(len(distinct))
        complex_, simple = np.split(embed([*distinct["complex"], *distinct["simple"]]), 2)
        cosines = np.einsum("ik,jk->ij", complex_, simple)
        sure, wrong = cosines.diagonal(), cosines[~np.eye(len(cosines), dtype=bool)]
        separation = (sure.mean() - wrong.mean()) / np.sqrt((sure.var() + wrong.var()) / 2 + 1e-9)
        return cls(len(distinct), float(wrong.mean()), float(sure.mean()), float(separation))

    @property
    def trust(self) -> float:
        """From 0, when the encoder is ignored, to 1."""
        return float(np.interp(self.separation, _SEPARATION, (0, 1)))

    def answer(self, embed: Embed, asked: pl.DataFrame) -> pl.DataFrame:
        """The `meaning` of each link of `questions`, by its `key`."""
        complex_, simple = np.split(embed([*asked["complex"], *asked["simple"]]), 2)
        cosines = dots(complex_, simple)
        return asked.select("key", meaning=(cosines - self.wrong) / (self.sure - self.wrong))

    def __str__(self) -> str:
        if self.probes < _FEWEST_PROBES:
            return "The encoder was not used: there are too few sure links to judge it on."
        found = (
            f"it sets {self.probes} sure links {self.separation:.1f} standard deviations "
            "from wrong ones"
        )
        if self.trust:
            return f"The encoder had {self.trust:.0%} of its full weight: {found}."
        return f"The encoder was not used, as it seems not to know this language: {found}."


def meaning(links: Candidates, answers: pl.DataFrame, around: Columns) -> Columns:
    """Features from the encoder's answers. `around` is the links' context."""
    keyed = pl.DataFrame({"key": links.keys}).join(answers, "key", "left", maintain_order="left")
    value = keyed["meaning"].fill_null(0).to_numpy().astype(np.float32)
    # Where the order of a document already settles a link, its meaning matters less.
    features = {"meaning": value} | {
        f"meaning_{name}": (value - np.float32(0.6)) * around[name]
        for name in ("orderly", "on_path")
    }
    for side, sentence in links.sides.items():
        rival = links.rival(np.maximum(value, 0), sentence)
        features[f"meaning_{side}_lead"] = np.where(rival > 0, value - rival, 0)
        features[f"meaning_{side}_alone"] = (rival == 0).astype(np.float32)
    return features


def _with_texts(texts: pl.Series, links: Candidates) -> pl.DataFrame:
    sides = {side: texts.gather(rows) for side, rows in links.sides.items()}
    return pl.DataFrame({"key": links.keys, **sides})


def _spread(links: pl.DataFrame) -> pl.DataFrame:
    return links[np.linspace(0, len(links) - 1, min(len(links), _PROBES)).round().astype(int)]
