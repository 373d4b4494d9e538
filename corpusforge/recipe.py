"""Floor 3: recipes. A TOML file lists steps, each with the options of its command.

description = "What the recipe makes."
closing = "Printed at the end."

[variables]              # `--set NAME=VALUE` changes one; an empty one must be set
dump = ""

[[step]]
run = "ingest"
paths = ["${dump}"]
output = "work/simple"
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from corpusforge.api import COMMANDS, find_command
from corpusforge.dataset.call import Call
from corpusforge.dataset.commands import Command, Overwrite, Scheduler, Workers, as_figures, command
from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.figures import Figures, shown
from corpusforge.dataset.options import Option
from corpusforge.dataset.package import bundled

_KEYS = {"description": str, "closing": str, "variables": dict, "step": list}
_VARIABLE = re.compile(r"\$\{(\w+)\}")


@dataclass(frozen=True)
class _Step:
    place: str
    command: Command[Any]
    options: dict[str, Any]


@command
def run(
    recipe: Annotated[str, Option("A TOML file, or the name of a bundled recipe.", or_path=True)],
    *,
    set: Annotated[dict[str, str] | None, Option("Set a variable of the recipe.")] = None,
    overwrite: Overwrite = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> Figures:
    """Run a recipe: check all of it first, then do the steps that are not up to date."""
    path, base = _locate(recipe)
    with _at(shown(path)):
        document = _read(path)
        variables = _variables(document.get("variables", {}), set or {}, path)
        closing = _substitute(document.get("closing", ""), variables)
    shared = {"overwrite": overwrite or None, "workers": workers, "scheduler": scheduler}
    steps = [
        _plan(f"{shown(path)}, step {number}", entry, variables, shared)
        for number, entry in enumerate(document["step"], start=1)
    ]
    _check(steps, base)

    results = []
    for step in steps:
        with _at(step.place):
            # Bound anew, since a model's name may by now be a folder that an earlier step wrote.
            figures = as_figures(step.command.run(step.command.bind(step.options, base, path.name)))
            if not figures.ok:
                raise ForgeError(f"the check failed, so the recipe stops here.\n{figures}")
        results.append(figures)
    texts = [text for text in [*(figures.text for figures in results), closing] if text]
    done = [{"run": s.command.name, "result": r} for s, r in zip(steps, results, strict=True)]
    return Figures({"steps": done}, "\n\n".join(texts))


def _locate(recipe: str) -> tuple[Path, Path]:
    """The recipe's file, and the folder that its paths start from."""
    if Path(recipe).is_file():
        return Path(recipe), Path(recipe).parent
    names = {path.stem: path for path in sorted(bundled("pipelines").glob("*.toml"))}
    # A folder that happens to share a bundled recipe's name does not hide it.
    name = Path(recipe).name if Path(recipe).parent == Path.cwd() else recipe
    if name not in names:
        raise ForgeError(f"There is no file {recipe}. {unknown('bundled recipe', name, names)}")
    return names[name], Path.cwd()


def _read(path: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ForgeError(f"this is not valid TOML in UTF-8: {error}.") from error
    for key, value in document.items():
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
        if not isinstance(value, _KEYS[key]):
            form = {"step": "[[step]]", "variables": "[variables]"}.get(key, f'{key} = "..."')
            raise ForgeError(f"{key} has the wrong form. Write it as {form}.")
    if not document.get("step") or not all(isinstance(step, dict) for step in document["step"]):
        raise ForgeError("there are no steps. Start each with a line that reads [[step]].")
    return document


def _variables(declared: dict[str, Any], given: dict[str, str], path: Path) -> dict[str, Any]:
    for name in given:
        if name not in declared:
            raise unknown("variable", name, declared)
    variables = declared | given
    if missing := [name for name, value in variables.items() if value == ""]:
        flags = " ".join(f"--set {name}=..." for name in missing)
        raise ForgeError(f"the recipe needs to be told more. Add {flags}")
    return {"recipe_folder": str(path.parent)} | variables


def _substitute(value: Any, variables: dict[str, Any]) -> Any:
    def look_up(match: re.Match[str]) -> Any:
        if match[1] not in variables:
            raise unknown("variable", match[1], variables)
        return variables[match[1]]

    match value:
        case str() if whole := _VARIABLE.fullmatch(value):
            return look_up(whole)  # keeps its type: a number, or a list
        case str():
            return _VARIABLE.sub(lambda match: str(look_up(match)), value)
        case list():
            return [_substitute(item, variables) for item in value]
        case dict():
            return {key: _substitute(item, variables) for key, item in value.items()}
    return value


def _plan(
    place: str, entry: dict[str, Any], variables: dict[str, Any], shared: dict[str, Any]
) -> _Step:
    with _at(place):
        options = _substitute(entry, variables)
        if "run" not in options:
            raise ForgeError('it does not say what to run. Add a line such as run = "ingest".')
        name, names = options.pop("run"), [name for name in COMMANDS if name != "run"]
        if name not in names:
            raise unknown("step", name, names)
    found = find_command(name)
    takes = {parameter.name for parameter in found.parameters}
    options |= {key: value for key, value in shared.items() if value and key in takes}
    return _Step(f"{place} ({name})", found, options)


def _check(steps: list[_Step], base: Path) -> None:
    """Every option is sound, every input is there or will be, and no two steps share an output."""
    promised: list[Path] = []
    for step in steps:
        with _at(step.place):
            call = step.command.bind(step.options, base)
            for parameter in call.parameters:
                parameter.require_inputs(call.arguments[parameter.name], promised)
            # Releases share their `output`, each in a folder of its own beneath it.
            if "overwrite" in call.arguments and call.arguments.get("output") in promised:
                output = shown(call.arguments["output"])
                raise ForgeError(f"an earlier step writes {output} too. Give each its own output.")
            promised += _written(call)


def _written(call: Call) -> list[Path]:
    outputs = [parameter for parameter in call.parameters if parameter.option.written]
    return [path for output in outputs for path in output.paths(call.arguments[output.name])]


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ForgeError as error:
        raise ForgeError(f"{place}: {error}") from error
