"""The one error that users see, and the phrases its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class ForgeError(Exception):
    """A problem that the user can mend. The message names the place, the cause and the fix."""


def unknown(what: str, name: object, valid: Iterable[str]) -> ForgeError:
    """The error for a name that is not one of `valid`, with the nearest one suggested."""
    names = list(valid)
    close = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return ForgeError(f"Unknown {what} {name!r}.{hint} Choose from: {', '.join(names)}.")


def require_extra(module: str, extra: str) -> None:
    """Stop with the install command when an optional dependency is absent."""
    if find_spec(module) is None:
        raise ForgeError(
            f"This needs {module}, which is not installed. In the corpusforge checkout, run: "
            f'pip install ".[{extra}]"'
        )
