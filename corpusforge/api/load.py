"""`corpusforge.load`: a release, or any dataset, as a polars frame."""

import os

import polars as pl

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.folder import Dataset
from corpusforge.metrics.items import EVERY_SPLIT, choose_rows
from corpusforge.steps.release.tables import DEFAULT, REFERENCES, as_items


def load(
    path: str | os.PathLike[str],
    split: str | None = None,
    *,
    config: str = DEFAULT,
    language: str | None = None,
) -> pl.DataFrame:
    """The rows of one split, or of all. Each file is checked against its checksum first.

    `config="references"` gives a row for each complex text, with the list of its simplifications.
    A language's config is the same as giving `language`.
    """
    dataset = Dataset(os.path.expanduser(path))  # noqa: PTH111
    configs = (dataset.manifest.release or {}).get("configs", [DEFAULT, REFERENCES])
    if config not in configs:
        raise unknown(f"config of {dataset}", config, configs)
    if config not in (DEFAULT, REFERENCES):
        if language not in (None, config):
            raise ForgeError(f"The config {config!r} has no rows in {language!r}. Give only one.")
        language = config
    rows = choose_rows(dataset, split or EVERY_SPLIT, language).collect()
    if config == REFERENCES:
        dataset.require("pairs")
        return as_items(rows)
    return rows
