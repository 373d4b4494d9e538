import json

import numpy as np
import pytest

from corpusforge.similarity.scorer import Scorer, sigmoid


@pytest.mark.parametrize(
    ("units", "law"), [(0, lambda a, b: 2 * a - b), (8, lambda a, b: 2 * a * b)]
)
def test_recovers_true_probabilities_and_survives_json(units, law):
    chance = np.random.default_rng(0)
    a, b = chance.normal(size=(2, 4000))
    truth = sigmoid(law(a, b))
    features = {"a": a, "b": 100 * b + 5, "constant": np.ones(4000)}
    scorer = Scorer.fit(features, chance.random(4000) < truth, units=units)
    assert abs(scorer.predict(features) - truth).mean() < 0.04
    stored = Scorer.from_json(json.loads(json.dumps(scorer.to_json())))
    assert (stored.predict(features) == scorer.predict(features)).all()
