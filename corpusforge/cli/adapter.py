"""A declared command as Typer wants it: a function whose signature spells out the options."""

import inspect
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from corpusforge.dataset.commands import Command, as_figures
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import REQUIRED, Parameter
from corpusforge.dataset.progress import log

_METAVARS = {str: "TEXT", int: "N", float: "NUMBER", Path: "PATH", Dataset: "DIR"}

_JSON = inspect.Parameter(
    "as_json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")],
)


def as_typer_function(command: Command[Any]) -> Callable[..., None]:
    def invoke(**given: Any) -> None:
        as_json = given.pop(_JSON.name)
        try:
            figures = as_figures(command.run(command.bind(given, Path.cwd())))
        except KeyboardInterrupt:
            log.info("\nInterrupted. Run the same command again to resume.")
            raise typer.Exit(130) from None
        if as_json:
            _print(json.dumps(figures, indent=2, ensure_ascii=False))
        elif figures.text:
            _print(figures.text)
        if not figures.ok:
            raise typer.Exit(1)

    invoke.__doc__ = command.help
    declarations = [*map(_declare, command.parameters), _JSON]
    invoke.__signature__ = inspect.Signature(declarations)  # type: ignore[attr-defined]
    return invoke


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:
        raise  # as after `| head`, which Typer ends quietly
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # or Python tries again on its way out
        raise ForgeError(
            f"The results could not be printed: {error.strerror}. Send them somewhere else."
        ) from error


def _declare(parameter: Parameter) -> inspect.Parameter:
    """Values pass through as text, so that the command checks them as it does any caller's."""
    flag, option = parameter.flag, parameter.option
    default = REQUIRED if parameter.default is REQUIRED else None
    hint: Any = list[str] | None if parameter.container else str | None
    shown_default = parameter.shown_default or False
    if parameter.positional:
        metavar = f"{flag}..." if parameter.container else flag
        info = typer.Argument(metavar=metavar, help=option.help, show_default=False)
    elif parameter.scalar is bool:
        hint, default = bool | None, parameter.default
        names = flag if not default else f"{flag}/--no-{flag[2:]}"
        info = typer.Option(names, help=option.help, show_default=bool(default))
    else:
        flags = [flag, option.short] if option.short else [flag]
        choices = f" Choices: {', '.join(parameter.choices)}." if parameter.choices else ""
        metavar = "NAME=VALUE" if parameter.container is dict else _METAVARS[parameter.scalar]
        info = typer.Option(
            *flags,
            metavar=option.metavar or metavar,
            help=option.help + choices,
            show_default=shown_default,
        )
    return inspect.Parameter(
        parameter.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[hint, info],
    )
