"""The fitted aligner: a scorer for each pass, and the file that holds them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.similarity.overlap import Floats
from corpusforge.similarity.scorer import Scorer
from corpusforge.steps.align.context import context
from corpusforge.steps.align.meaning import in_doubt, meaning
from corpusforge.steps.align.wording import Columns, Evidence

MODEL_FILE = "aligner.json"
DEFAULT_MIN_SCORE = 0.35

# Raise this whenever a feature changes, so that older models are refused and not misread.
_FORMAT = 1
# Log-odds under which the first pass drops a link: about one chance in 700.
_HOPELESS = -6.5


@dataclass(frozen=True)
class Aligner:
    """`wording` sees each link alone; each scorer of `context` sees the last one's beliefs too.

    `meaning` also sees the encoder's cosines, and is None if the aligner was fitted without one.
    `fitted_on` holds a digest of each document, so that it is never measured on them unawares.
    """

    wording: Scorer
    context: list[Scorer]
    meaning: Scorer | None
    fitted_on: list[str]

    def score(self, evidence: Evidence) -> tuple[Evidence, Floats]:
        """The cheap passes: the links that are left, and their log-odds."""
        evidence, log_odds = hopeful(evidence, self.wording.log_odds(evidence.features))
        for scorer in self.context:
            log_odds = scorer.log_odds(in_context(evidence, log_odds))
        return evidence, log_odds

    def rescore(
        self, evidence: Evidence, log_odds: Floats, answers: pl.DataFrame, trust: float
    ) -> Floats:
        """The log-odds again, with those in doubt moved by the encoder as far as it is trusted."""
        if self.meaning is None:
            return log_odds
        moved = self.meaning.log_odds(with_meaning(evidence, log_odds, answers)) - log_odds
        return np.where(in_doubt(log_odds), log_odds + np.float32(trust) * moved, log_odds)

    def write(self, folder: Path) -> None:
        stored = {
            "format": _FORMAT,
            "wording": self.wording.to_json(),
            "context": [scorer.to_json() for scorer in self.context],
            "meaning": self.meaning and self.meaning.to_json(),
            "fitted_on": self.fitted_on,
        }
        folder.mkdir(exist_ok=True)
        (folder / MODEL_FILE).write_text(json.dumps(stored, separators=(",", ":")) + "\n", "utf-8")

    @classmethod
    def read(cls, path: Path) -> Self:
        """From the folder that `forge train aligner` wrote, or the file in it."""
        try:
            stored = json.loads((path / MODEL_FILE if path.is_dir() else path).read_bytes())
            if stored["format"] != _FORMAT:
                raise ValueError
            return cls(
                Scorer.from_json(stored["wording"]),
                [Scorer.from_json(scorer) for scorer in stored["context"]],
                stored["meaning"] and Scorer.from_json(stored["meaning"]),
                stored["fitted_on"],
            )
        except (FileNotFoundError, KeyError, TypeError, ValueError):
            raise ForgeError(
                f"{shown(path)} is not an aligner that this version of corpusforge can read. "
                "Make one with `forge train aligner`, and give its folder to --model."
            ) from None


@cache
def shipped() -> Aligner:
    return Aligner.read(Path(__file__).parent)


def hopeful(evidence: Evidence, log_odds: Floats) -> tuple[Evidence, Floats]:
    left = np.flatnonzero(log_odds > _HOPELESS)
    return evidence.only(left), log_odds[left]


def in_context(evidence: Evidence, log_odds: Floats) -> Columns:
    return evidence.features | context(evidence, log_odds)


def with_meaning(evidence: Evidence, log_odds: Floats, answers: pl.DataFrame) -> Columns:
    """Little but the cosines, so that this pass adds to the cheap ones and cannot undo them."""
    around = in_context(evidence, log_odds)
    known = {name: around[name] for name in ("log_odds", "gram_cosine", "length_ratio")}
    return known | meaning(evidence.links, answers, around)
