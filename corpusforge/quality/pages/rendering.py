"""Filling templates. Every value is escaped, and the page may load nothing from anywhere."""

from pathlib import Path
from typing import Any

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import table
from corpusforge.text.languages import language

_SHARED = Path(__file__).parent / "templates"


def render(template: Path, **values: Any) -> str:
    """The page that a template file makes of `values`.

    Beyond Jinja's own filters there are `figure` (a number as the summaries print it) and
    `direction` (a language code's `dir` attribute).
    """
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, _SHARED]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": figure, "direction": _direction}
    return environment.get_template(template.name).render(values)


def figure(value: object, digits: int = 2) -> str:
    return table([[value]], digits=digits)


def _direction(code: str | None) -> str:
    # Left to itself, a browser turns a Pashto sentence round if it opens with a Latin name.
    try:
        return "rtl" if language(code or "und").rtl else "auto"
    except ForgeError:
        return "auto"
