"""Floor 4: the `forge` command. Arguments in, summaries out, and no logic."""

import io
import logging
import sys
from typing import Annotated

import typer

from corpusforge.api import COMMANDS, GROUPS, find_command
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.package import VERSION
from corpusforge.dataset.progress import log


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # on Windows too
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        build_app(sys.argv[1:])(prog_name="forge")
    except ForgeError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:  # while still starting up
        sys.exit(130)


def build_app(words: list[str]) -> typer.Typer:
    """The application, holding only the command that `words` start with, if they name one."""
    from .adapter import as_typer_function

    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    named = [name for name in COMMANDS if name.split() == words[: len(name.split())]]
    groups: dict[str, typer.Typer] = {"": app}
    for name in named or COMMANDS:
        group, _, word = name.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(help=GROUPS[group], no_args_is_help=True)
            app.add_typer(groups[group], name=group)
        groups[group].command(word)(as_typer_function(find_command(name)))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"corpusforge {VERSION}")
        raise typer.Exit


def _root(
    # Not `--version` on a command: `forge release --version` names the corpus's.
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Mine, clean and release text-simplification corpora. Try `forge run demo`."""
