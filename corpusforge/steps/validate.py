"""`forge validate`: a verdict on any dataset or release, with the rows that fail."""

from typing import Annotated

from corpusforge.dataset.commands import command
from corpusforge.dataset.figures import Figures
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.quality.validation import SuiteFiles, load_suites, prepare, validate_dataset


@command
def validate(
    dataset: Annotated[Dataset, Option("A dataset folder or a release.")],
    *,
    suite: SuiteFiles = None,
) -> Figures:
    """Check files, rows, ids and splits. The exit status is 1 if a check fails."""
    suites = load_suites(dataset.kind, suite)
    prepare(suites)
    return validate_dataset(dataset, suites).figures(str(dataset))
