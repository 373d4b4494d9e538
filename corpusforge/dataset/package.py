"""What belongs to the installed package: its version, its bundled files and its cache."""

import os
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path

VERSION = "0.1.0"


def bundled(name: Literal["pipelines", "validation"]) -> Path:
    """A folder that a wheel carries inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    installed = package / "bundled" / name
    return installed if installed.is_dir() else package.parent / name


def cache_folder(name: Literal["models", "embeddings"]) -> Path:
    """A folder under `$FORGE_CACHE`, made if it is missing. Its contents can always be rebuilt."""
    folder = Path(os.environ.get("FORGE_CACHE") or user_cache_path("corpusforge")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute()
