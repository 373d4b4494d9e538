"""Boosted trees: fitted with scikit-learn, stored as plain JSON, run with numpy alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from corpusforge.similarity.scorer import Floats
from corpusforge.text.edits import Mask

_DEPTH = 4
_FORKS = 2**_DEPTH - 1
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Trees:
    """Each tree is a row, filled out to full depth: fork n leads to 2n + 1 and 2n + 2."""

    feature: NDArray[np.intp]
    threshold: Floats
    leaf: Floats
    baseline: float

    @classmethod
    def fit(cls, table: Floats, labels: Mask) -> Self:
        from sklearn.ensemble import HistGradientBoostingClassifier

        # Each tree has a fixed cost, and a few hundred pairs gain nothing from many small steps.
        count = min(max(len(labels) // 20, 30), 150)
        model = HistGradientBoostingClassifier(
            max_iter=count,
            max_depth=_DEPTH,
            learning_rate=6 / count,
            max_features=0.4,
            l2_regularization=min(len(labels) / 100, 10),
            max_bins=32,
            min_samples_leaf=min(20, max(len(labels) // 20, 2)),
            early_stopping=False,
            random_state=0,
        ).fit(table, labels)
        feature = np.zeros((model.n_iter_, _FORKS), dtype=np.intp)
        threshold = np.zeros((model.n_iter_, _FORKS), dtype=np.float32)
        leaf = np.zeros((model.n_iter_, _FORKS + 1), dtype=np.float32)
        # scikit-learn has no public view of these trees; a test holds the copy to its predictions.
        for number, (tree,) in enumerate(model._predictors):
            nodes, places = tree.nodes, [0]
            for fork in range(_FORKS):
                node = nodes[places[fork]]
                places += [places[fork]] * 2 if node["is_leaf"] else [node["left"], node["right"]]
            feature[number] = nodes["feature_idx"][places[:_FORKS]]
            threshold[number] = nodes["num_threshold"][places[:_FORKS]]
            leaf[number] = nodes["value"][places[_FORKS:]]
        return cls(feature, threshold, leaf, float(np.log(labels.mean() / (1 - labels.mean()))))

    def log_odds(self, table: Floats) -> Floats:
        result = np.empty(len(table), dtype=np.float32)
        tree = np.arange(len(self.leaf))
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = table[start : start + _ROWS_AT_ONCE]
            fork = np.zeros((len(rows), len(tree)), dtype=np.intp)
            for _ in range(_DEPTH):
                place = fork + tree * _FORKS
                values = np.take_along_axis(rows, self.feature.take(place), axis=1)
                fork = 2 * fork + 1 + (values > self.threshold.take(place))
            result[start : start + len(rows)] = self.leaf[tree, fork - _FORKS].sum(axis=1)
        return result + np.float32(self.baseline)

    def to_json(self) -> dict[str, Any]:
        return {name: np.asarray(values).tolist() for name, values in vars(self).items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        count = len(stored["leaf"])
        return cls(
            np.asarray(stored["feature"], dtype=np.intp).reshape(count, _FORKS),
            np.asarray(stored["threshold"], dtype=np.float32).reshape(count, _FORKS),
            np.asarray(stored["leaf"], dtype=np.float32).reshape(count, _FORKS + 1),
            float(stored["baseline"]),
        )
