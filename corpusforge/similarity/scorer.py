"""A small learned scorer: fitted with scikit-learn, stored as plain JSON, run with numpy alone.

It is a few one-layer networks whose log-odds are averaged. Averaging steadies a fit on little
data, and keeps the probabilities calibrated.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
# One column of numbers per feature name, all of one length. A polars frame's `to_dict()` is one.
Features = Mapping[str, ArrayLike]

# A feature this many standard deviations out says no more than one at the edge of what was seen.
_REACH = 6.0
_ROWS_AT_ONCE = 8192


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))), np.float32)


def logit(probability: Floats) -> Floats:
    bounded = np.clip(probability, 1e-5, 1 - 1e-5)
    return np.asarray(np.log(bounded / (1 - bounded)), np.float32)


@dataclass(frozen=True)
class Scorer:
    """The probability of one yes-or-no label, from named features."""

    names: tuple[str, ...]
    centre: Floats
    spread: Floats
    hidden: Floats  # features by units; the units of all the averaged networks lie side by side
    hidden_bias: Floats
    output: Floats
    output_bias: float

    @classmethod
    def fit(
        cls,
        features: Features,
        labels: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        units: int = 16,
        networks: int = 3,
        penalty: float = 3.0,
        iterations: int = 150,
    ) -> Self:
        """Fit on finite features and labels of both kinds. The same data gives the same scorer.

        `penalty` is the L2 strength against the summed loss, so it matters less as data grows.
        With `units=0` this is logistic regression.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        names = tuple(features)
        table = _table(features, names)
        centre, spread = table.mean(axis=0), table.std(axis=0)
        spread[spread < 1e-6] = 1
        table = np.clip((table - centre) / spread, -_REACH, _REACH)
        sample_weight = None if weights is None else np.asarray(weights, dtype=np.float32)
        fitted = []
        for seed in range(networks if units else 1):
            network = MLPClassifier(
                (units,) if units else (),
                solver="lbfgs",
                alpha=penalty,
                max_iter=iterations,
                random_state=seed,
            )
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is intended
                fitted.append(network.fit(table, np.asarray(labels, dtype=bool), sample_weight))
        hidden = np.hstack([network.coefs_[0] for network in fitted])
        bias = np.hstack([network.intercepts_[0] for network in fitted])
        if units:
            output = np.vstack([network.coefs_[1] for network in fitted])[:, 0] / networks
            output_bias = float(np.mean([network.intercepts_[1] for network in fitted]))
        else:  # a straight line is two rectified units: x = max(x, 0) - max(-x, 0)
            hidden, bias = np.hstack([hidden, -hidden]), np.hstack([bias, -bias])
            output, output_bias = np.array([1, -1]), 0.0
        # Through the stored form, so that a scorer predicts the same before and after saving.
        return cls.from_json(
            cls(names, centre, spread, hidden, bias, output, output_bias).to_json()
        )

    def log_odds(self, features: Features) -> Floats:
        """Features that the scorer was not fitted on are ignored."""
        table = _table(features, self.names)
        result = np.empty(len(table), dtype=np.float32)
        for start in range(0, len(table), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            scaled = np.clip((table[part] - self.centre) / self.spread, -_REACH, _REACH)
            result[part] = np.maximum(scaled @ self.hidden + self.hidden_bias, 0) @ self.output
        return result + np.float32(self.output_bias)

    def predict(self, features: Features) -> Floats:
        """The probability of the label, for each row."""
        return sigmoid(self.log_odds(features))

    def to_json(self) -> dict[str, Any]:
        """Lists and numbers only, to five significant digits."""
        rounded = np.vectorize(lambda value: float(f"{value:.5g}"))
        numbers = {name: value for name, value in vars(self).items() if name != "names"}
        return {"names": list(self.names)} | {
            name: rounded(value).tolist() for name, value in numbers.items()
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Raises KeyError, TypeError or ValueError on anything that `to_json` did not write."""
        names = tuple(stored["names"])

        def array(key: str, *shape: int) -> Floats:
            return np.asarray(stored[key], dtype=np.float32).reshape(shape)

        units = len(stored["output"])
        return cls(
            names,
            array("centre", len(names)),
            array("spread", len(names)),
            array("hidden", len(names), units),
            array("hidden_bias", units),
            array("output", units),
            float(stored["output_bias"]),
        )


def _table(features: Features, names: tuple[str, ...]) -> Floats:
    return np.array([np.asarray(features[name]) for name in names], dtype=np.float32).T
