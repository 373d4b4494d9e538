import pytest

import corpusforge
from tests.steps.baselines.made_up import toy_pairs


@pytest.fixture
def toy(pairs):
    return pairs(toy_pairs(), origin="imported")


@pytest.fixture
def simplify(tmp_path):
    """The lines that a system writes."""

    def run(dataset, system, **options):
        output = tmp_path / "output.txt"
        corpusforge.simplify(dataset, with_=system, output=output, overwrite=True, **options)
        return output.read_text(encoding="utf-8").splitlines()

    return run
