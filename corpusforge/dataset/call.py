"""One call of a command: its checked arguments, and the fingerprint that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .digests import describe_path, digest
from .folder import Dataset
from .manifest import Account, Record
from .options import Parameter
from .package import VERSION
from .schemas import Kind


@dataclass(frozen=True)
class Call:
    """`recipe` is the name of the recipe that makes the call, if one does."""

    name: str
    parameters: Sequence[Parameter]
    arguments: dict[str, Any]
    recipe: str | None = None

    @cached_property
    def fingerprint(self) -> str:
        """Equal only for calls that give the same rows."""
        return digest(self.name, VERSION, self._identities)

    @cached_property
    def settings(self) -> str:
        """The fingerprint without the positional inputs, for shards keyed by what they read."""
        inputs = {item.key for item in self.parameters if item.positional}
        identities = {key: value for key, value in self._identities.items() if key not in inputs}
        return digest(self.name, VERSION, identities)

    def datasets(self, *, positional: bool = False) -> list[Dataset]:
        """The datasets among the arguments, or among the positional ones alone."""
        return [
            Dataset(path)
            for item in self.parameters
            if item.scalar is Dataset and (item.positional or not positional)
            for path in item.paths(self.arguments[item.name])
        ]

    def record(self, kind: Kind, rows: int, accounts: Sequence[Account], **more: Any) -> Record:
        """This call as a lineage entry. `more` is `added`, `details` and `notes`."""
        private = {item.key for item in self.parameters if item.option.private}
        options = {key: value for key, value in self._identities.items() if key not in private}
        inputs = [dataset.manifest.fingerprint for dataset in self.datasets()]
        return Record(
            self.name, VERSION, self.fingerprint, options, inputs, kind, rows, [*accounts], **more
        )

    @cached_property
    def _identities(self) -> dict[str, Any]:
        return {
            item.key: _identify(item, self.arguments[item.name])
            for item in self.parameters
            if item.option.fingerprint and not item.option.written
        } | {
            f"{item.key}_pins": item.option.pins(self.arguments)
            for item in self.parameters
            if item.option.pins
        }


def lineage_of(datasets: Sequence[Dataset]) -> list[Record]:
    """The steps behind several datasets, each once, with inputs before the steps that read them."""
    records = (record for dataset in datasets for record in dataset.manifest.lineage)
    return list({record.fingerprint: record for record in records}.values())


def _identify(parameter: Parameter, value: Any) -> object:
    if parameter.option.identify and value is not None:
        return parameter.option.identify(value)
    match value:
        case Dataset():
            return {"dataset": value.manifest.fingerprint, "sha256": value.digest}
        case Path():
            return describe_path(value)
        case str() if parameter.option.or_path and Path(value).is_absolute():
            return describe_path(Path(value))
        case list():
            return [_identify(parameter, item) for item in value]
        case dict():
            return {name: _identify(parameter, item) for name, item in value.items()}
    return value
