"""Which rows a withdrawal names. Entries are kept only as hashes, so a release can carry them."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

import polars as pl

from corpusforge.dataset.schemas import SIDES
from corpusforge.quality.leaks.keys import number

# Without a scheme, `news.example:12` is a source's document and not a port.
_SCHEME_AND_PORT = re.compile(r"^(?:[a-z]+:)?//([^/?#:]+)(?::\d+)?", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:\*\.|www\.)?([^/?#:]+)([^#]*)", re.IGNORECASE)


def entry_keys(entries: Sequence[str]) -> pl.DataFrame:
    """`entry` and `key`: each entry as it stands and, if it could be one, as an address."""
    kept = [entry for entry in entries if not entry.startswith("#")]
    bare = [(entry, re.sub(r"\s+#.*", "", entry)) for entry in kept]
    forms = [(entry, form) for entry, text in bare for form in (text, *_addresses(text)[:1])]
    frame = pl.DataFrame(forms, schema={"entry": pl.String, "form": pl.String}, orient="row")
    return frame.select("entry", number(frame, "withdrawn", "form"))


def named_rows(pairs: pl.DataFrame, withdrawn: pl.Series) -> pl.DataFrame:
    """`row`, the `key` of the entry that names it, and the `side` (null if named by an id)."""
    pairs = pairs.with_row_index("row")
    nowhere = pl.lit(None, pl.UInt8)
    forms = [pairs.select("row", side=nowhere, form=name) for name in ("id", "complex_id")]
    for side, name in enumerate(SIDES):
        source, document, title, url = (
            pl.col(f"{name}_{c}") for c in ("source", "doc", "title", "url")
        )
        urls = pairs.select(url.drop_nulls().unique()).to_series()
        addresses = pl.Series(map(_addresses, urls.to_list()), dtype=pl.List(pl.String))
        located = pairs.select("row", url).join(
            urls.to_frame().with_columns(form=addresses), on=urls.name
        )
        marked = pl.lit(side, pl.UInt8)
        forms.append(located.select("row", side=marked, form="form").explode("form"))
        for form in (document, source + ":" + document, source + "/" + document, title):
            forms.append(pairs.select("row", side=marked, form=form))
    found = pl.concat(forms).drop_nulls("form")
    found = found.select("row", "side", number(found, "withdrawn", "form"))
    return found.filter(pl.col("key").is_in(withdrawn.implode()))


def _addresses(url: str) -> list[str]:
    """A URL without its scheme and other variable parts, and then each domain that it lies in."""
    match = _ADDRESS.match(_SCHEME_AND_PORT.sub(r"\1", url))
    if not (match and "." in match[1]):
        return []
    labels = match[1].lower().strip(".").split(".")
    domains = [".".join(labels[start:]) for start in range(len(labels) - 1)] or labels
    return [domains[0] + unquote(match[2]).replace(" ", "_").rstrip("/"), *domains]
