"""Mine, clean and release text-simplification corpora.

Every `forge` command is a function here, with the same options: `forge train aligner` is
`corpusforge.train_aligner`. Each is imported on first use, so importing the package is instant.
"""

from importlib import import_module
from typing import Any

from corpusforge.api import COMMANDS

_HOMES = {
    "Dataset": "dataset.folder",
    "ForgeError": "dataset.errors",
    "load": "api.load",
    **{name.replace(" ", "_"): module for name, module in COMMANDS.items()},
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("corpusforge.dataset.package").VERSION
    if name not in _HOMES:
        raise AttributeError(f"module 'corpusforge' has no attribute {name!r}")
    return getattr(import_module(f"corpusforge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
