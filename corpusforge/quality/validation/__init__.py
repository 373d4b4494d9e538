"""Validation: Great Expectations suites for the rows, and the checks that span files."""

from corpusforge.quality.validation.checks import validate_dataset
from corpusforge.quality.validation.expectations import prepare
from corpusforge.quality.validation.suites import SuiteFiles, load_suites
from corpusforge.quality.validation.verdict import Verdict

__all__ = ["SuiteFiles", "Verdict", "load_suites", "prepare", "validate_dataset"]
