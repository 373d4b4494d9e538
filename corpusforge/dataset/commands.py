"""Declaring a command once, for the command line, for recipes and for Python.

    @step
    def shorten(job: Job, dataset: Annotated[Dataset, Option("Sentences to cut.")], *,
                length: Annotated[int, Option("Characters to keep.", min=1)] = 80) -> Outcome:
        return Outcome("sentences", [job.map("cut", partial(cut, length), dataset.shards())])

`@step` writes a dataset folder, and `@product` any other file or folder. Both take a `Job` first,
and gain `output`, `overwrite`, `workers` and `scheduler`. `@command` is for the rest: it is given
its own arguments alone, after the `Call` if its first parameter is named `call`.
"""

import errno
import inspect
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import update_wrapper
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from .assembly import Outcome, assemble
from .call import Call
from .digests import checksums
from .errors import ForgeError, unknown
from .figures import Figures, shown
from .folder import Dataset
from .manifest import MANIFEST, Manifest
from .options import Option, Parameter
from .outputs import Receipt, finished_dataset, finished_product, protect_inputs, protect_releases
from .progress import log
from .runner import Runner
from .shards import Part
from .staging import Staging, staged

R = TypeVar("R", covariant=True)

Output = Annotated[Path, Option("Where to write.", short="-o", written=True)]
Overwrite = Annotated[
    bool, Option("Replace an output made from other inputs or options.", fingerprint=False)
]
Workers = Annotated[
    int | None, Option("Processes to use; all cores by default.", min=1, fingerprint=False)
]
Scheduler = Annotated[
    str | None,
    Option("Run on this Dask cluster.", metavar="tcp://HOST:PORT", fingerprint=False),
]


def _writer_options(
    *,
    output: Output,
    overwrite: Overwrite = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Never called: its signature is what `@step` and `@product` add to a function's own."""


class Job(Runner):
    """A step's means of work: `map` and `once`, and two paths.

    A product is written to `target`. `scratch` is a folder for anything else that a rerun of the
    same call could use; unlike stages, nothing checks that what lies there is whole.
    """

    def __init__(self, call: Call, staging: Staging, earlier: Mapping[str, Part]) -> None:
        super().__init__(call, staging.work, earlier)
        self.target = staging.target

    @property
    def scratch(self) -> Path:
        folder = self._folder / self.call.fingerprint[:32]
        folder.mkdir(exist_ok=True)
        return folder


class Command(Generic[R]):
    """Calling it is the Python interface. Paths may be given as text."""

    def __init__(
        self,
        function: Callable[..., Any],
        execute: Callable[[Call, dict[str, Any]], R],
        *,
        writes: bool,
    ) -> None:
        update_wrapper(self, function)
        self.name = function.__name__.replace("_", " ")
        self.help = inspect.getdoc(function) or ""
        self._execute = execute
        declared = inspect.signature(function, eval_str=True).parameters
        self._own = [name for name in declared if name not in ("job", "call")]
        public = [declared[name] for name in self._own]
        public += inspect.signature(_writer_options).parameters.values() if writes else []
        self.parameters = [Parameter.declared_by(declaration) for declaration in public]
        self.__signature__ = inspect.Signature(public)

    def __call__(self, *values: Any, **options: Any) -> R:
        positional = [item for item in self.parameters if item.positional]
        if len(values) > len(positional) == 1 and positional[0].container is list:
            values = (values,)
        named = dict(zip((item.name for item in positional), values, strict=False))
        if len(values) > len(positional) or named.keys() & options.keys():
            names = ", ".join(item.name for item in positional)
            raise TypeError(f"{self.name} takes by position only: {names}")
        return self.run(self.bind(named | options, Path.cwd()))

    def bind(self, given: Mapping[str, Any], base: Path, recipe: str | None = None) -> Call:
        """Check and convert arguments, with paths taken from `base`. No file is read."""
        names = {name: item.name for item in self.parameters for name in (item.name, item.key)}
        for name in given:
            if name not in names:
                raise unknown(
                    f"option of {self.name}", name, (item.key for item in self.parameters)
                )
        values = {names[name]: value for name, value in given.items()}
        arguments = {
            item.name: item.convert(values.get(item.name), base) for item in self.parameters
        }
        for item in self.parameters:
            if item.option.agrees:
                item.option.agrees(arguments)
        return Call(self.name, self.parameters, arguments, recipe)

    def run(self, call: Call) -> R:
        try:
            for item in self.parameters:
                item.require_inputs(call.arguments[item.name], promised=[])
            protect_releases(call)
            return self._execute(call, {name: call.arguments[name] for name in self._own})
        except OSError as error:
            raise _explain(error) from error


def command(function: Callable[..., R]) -> Command[R]:
    wants_call = "call" in inspect.signature(function).parameters

    def execute(call: Call, arguments: dict[str, Any]) -> R:
        return function(call, **arguments) if wants_call else function(**arguments)

    return Command(function, execute, writes=False)


def step(function: Callable[..., Outcome]) -> Command[Dataset]:
    def execute(call: Call, arguments: dict[str, Any]) -> Dataset:
        output = call.arguments["output"]
        protect_inputs(call, output)
        with staged(output.resolve()) as staging:
            if finished_dataset(call, output):
                log.info(f"{call.name}: {shown(output)} is up to date")
                return Dataset(output)
            with Job(call, staging, _parts_at(output)) as job:
                outcome = function(job, **arguments)
            assemble(call, outcome, staging.target)
            finished_dataset(call, output)  # hours may have passed since the first look
            staging.clear_output()
            staging.commit()
        dataset = Dataset(output)
        log.info(f"{dataset.summary}\n  written to {dataset}")
        return dataset

    return Command(function, execute, writes=True)


def product(function: Callable[..., Figures]) -> Command[Figures]:
    def execute(call: Call, arguments: dict[str, Any]) -> Figures:
        output = call.arguments["output"]
        protect_inputs(call, output)
        with staged(output.resolve()) as staging:
            if receipt := finished_product(call, output):
                log.info(f"{call.name}: {shown(output)} is up to date")
                return Figures(receipt.figures, receipt.text)
            with Job(call, staging, {}) as job:
                figures = function(job, **arguments)
            files = checksums(staging.target)
            finished_product(call, output)  # someone may have edited the old one meanwhile
            staging.clear_output()
            Receipt(call.fingerprint, files, call.recipe, {**figures}, figures.text).write(output)
            staging.commit()
        log.info(f"{call.name}: written to {shown(output)}")
        return figures

    return Command(function, execute, writes=True)


def as_figures(result: Dataset | Figures) -> Figures:
    """Any command's result. A dataset has no text, since its summary was a message already."""
    if isinstance(result, Figures):
        return result
    manifest = result.manifest
    return Figures(
        {"output": str(result), "rejected": manifest.rejected} | asdict(manifest.lineage[-1])
    )


def _parts_at(output: Path) -> dict[str, Part]:
    entries = Manifest.read(output).parts if (output / MANIFEST).is_file() else []
    return {entry["key"]: Part.from_json(entry, output) for entry in entries}


def _explain(error: OSError) -> ForgeError:
    place = f"{shown(Path(str(error.filename)))}: " if error.filename else ""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    fix = "Free some space" if full else "Put that right"
    return ForgeError(
        f"{place}{error.strerror or error}. {fix} and run the same command again; "
        "finished work is kept."
    )
