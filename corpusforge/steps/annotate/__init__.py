"""`forge annotate`: tasks go out to people, and their answers come back as data and figures."""

from corpusforge.steps.annotate.exporting import annotate_export
from corpusforge.steps.annotate.importing import annotate_import
from corpusforge.steps.annotate.reporting import annotate_report

__all__ = ["annotate_export", "annotate_import", "annotate_report"]
