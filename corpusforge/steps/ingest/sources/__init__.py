"""The formats that `ingest` reads. Every `Source` subclass in this folder is found by itself."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from corpusforge.dataset.errors import unknown
from corpusforge.steps.ingest.reader import Source


@cache
def all_sources() -> dict[str, type[Source]]:
    """Each source by its `--format` name, in alphabetical order."""
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    found = {
        value.name: value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Source) and "name" in vars(value)
    }
    return dict(sorted(found.items()))


def format_named(name: str) -> str:
    """The source that a value of `--format` means."""
    names = {
        alias: one.name for one in all_sources().values() for alias in (one.name, *one.aliases)
    }
    if name.lower() not in names:
        raise unknown("format", name, names)
    return names[name.lower()]
