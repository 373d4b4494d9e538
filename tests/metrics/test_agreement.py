import polars as pl
import pytest

from corpusforge.metrics.agreement import fleiss_kappa, krippendorff_alpha


def rated(units):
    """From a string of one-digit ratings for each unit."""
    rows = [(unit, int(value)) for unit, values in enumerate(units) for value in values]
    return pl.DataFrame(rows, orient="row").get_columns()


def test_kappa_on_wikipedias_worked_example():
    counts = [
        [0, 0, 0, 0, 14],
        [0, 2, 6, 4, 2],
        [0, 0, 3, 5, 6],
        [0, 3, 9, 2, 0],
        [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0],
        [3, 2, 6, 3, 0],
        [2, 5, 3, 2, 2],
        [6, 5, 2, 1, 0],
        [0, 2, 2, 3, 7],
    ]
    units = ["".join(str(value) * n for value, n in enumerate(row)) for row in counts]
    assert fleiss_kappa(*rated(units)) == pytest.approx(0.210, abs=5e-4)
    assert fleiss_kappa(*rated([*units, "12", "3"])) == pytest.approx(0.210, abs=5e-4)


@pytest.mark.parametrize(
    ("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)]
)
def test_alpha_on_krippendorffs_example_with_missing_ratings(level, alpha):
    units = "111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3"
    assert krippendorff_alpha(*rated(units.split()), level) == pytest.approx(alpha, abs=5e-4)


@pytest.mark.parametrize("units", [["1", "2"], ["44", "44"]])
def test_no_figure_without_overlap_or_variation(units):
    assert fleiss_kappa(*rated(units)) is None
    assert krippendorff_alpha(*rated(units), "interval") is None
