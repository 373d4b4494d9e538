"""Messages and progress bars, both on standard error."""

import logging
import sys
from typing import Any

log = logging.getLogger("corpusforge")


def progress_bar(name: str, total: float | None, unit: str = "shards") -> Any:
    """A bar with a time estimate. Quick work never shows it, and a log file seldom."""
    from tqdm.auto import tqdm

    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(
        desc=name,
        total=total,
        unit=unit if unit == "B" else f" {unit}",
        unit_scale=unit == "B",
        leave=False,
        delay=1 if watched else 10,
        mininterval=0.2 if watched else 10,
    )
