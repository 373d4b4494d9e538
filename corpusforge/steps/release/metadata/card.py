"""The dataset card: the YAML that tells `datasets` which files to load, and a page for people."""

import re
from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import Manifest
from corpusforge.dataset.schemas import PAIRS
from corpusforge.quality.funnel import funnel, spelled_options
from corpusforge.quality.pages.rendering import figure
from corpusforge.quality.report import statistics_table

from ..splits.shares import protection
from ..tables import DEFAULT, folder_of
from .licences import OTHER, Licence

_EXAMPLES = 3
_LISTED_SOURCES = 30
_SIZES = ("1K", "10K", "100K", "1M", "10M", "100M", "1B")


def write_card(release: Dataset, manifest: Manifest, path: Path) -> None:
    import jinja2
    import yaml

    facts = manifest.release or {}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"figure": figure, "markdown": _markdown, "code": _code}
    # Crawlers copy cards into training data, so the examples come from the least protected split.
    shown_split = min(facts["splits"], key=protection)
    examples = release.scan().filter(pl.col("split") == shown_split).head(1000).collect()
    short = pl.col("complex").str.len_chars() + pl.col("simple").str.len_chars() < 600
    examples = (
        examples.filter(short, "redistributable").unique("complex_id", keep="first").sort("id")
    )
    described = {column.name: column.description for column in PAIRS.columns}
    body = environment.get_template("card.md.jinja").render(
        facts,
        title=title_of(facts),
        summary=summary_of(facts),
        citation=citation_of(facts),
        license_url=Licence(facts["license"], facts["license_name"]).url,
        listed_sources=_LISTED_SOURCES,
        table=statistics_table(facts["statistics"]),
        examples=examples.head(_EXAMPLES).to_dicts(),
        funnel=funnel(manifest.lineage),
        method=[(record, spelled_options(record)) for record in manifest.lineage],
        columns={name: described.get(name, "") for name in examples.columns},
        split=shown_split,
    )
    header = yaml.safe_dump(_metadata(facts), sort_keys=False, allow_unicode=True, width=1000)
    path.write_bytes(f"---\n{header}---\n\n{body}".encode())


def title_of(facts: dict[str, Any]) -> str:
    return " ".join(facts["about"].get("title", facts["name"]).split())


def summary_of(facts: dict[str, Any]) -> str:
    figures = facts["statistics"]
    return (
        f"A text-simplification corpus of {figures['pairs']:,} pairs, for "
        f"{figures['complex_sentences']:,} complex texts, in {', '.join(figures['languages'])}."
    )


def citation_of(facts: dict[str, Any]) -> str:
    """The authors' own, or else a BibTeX entry made of what is known."""
    about = facts["about"]
    fields = {
        "title": facts["name"],
        "author": " and ".join(about.get("authors", [])),
        "year": facts["date"][:4],
        "note": f"Version {facts['version']}",
    }
    escaped = {
        k: re.sub(r"[_&%#$]", r"\\\g<0>", re.sub(r"[<>{}]", "", v)) for k, v in fields.items()
    }
    lines = "".join(f",\n  {key} = {{{value}}}" for key, value in escaped.items() if value)
    return str(about.get("citation") or f"@misc{{{facts['name']}{lines}\n}}")


def _metadata(facts: dict[str, Any]) -> dict[str, Any]:
    codes = list(facts["statistics"]["languages"])
    size = len(str(facts["statistics"]["pairs"])) - 3
    named = re.sub(r"[^a-z0-9.]+", "-", facts["license_name"]).strip("-") or OTHER
    return {
        "pretty_name": re.sub("[<>]", "", title_of(facts)),
        "language": list(dict.fromkeys(code.partition("-")[0] for code in codes)),
        **({"language_bcp47": codes} if any("-" in code for code in codes) else {}),
        "license": facts["license"],
        **({"license_name": named} if facts["license"] == OTHER else {}),
        "task_categories": ["text-generation"],
        "task_ids": ["text-simplification"],
        "size_categories": [f"{_SIZES[size - 1]}<n<{_SIZES[size]}" if size > 0 else "n<1K"],
        "tags": ["corpusforge"],
        "configs": [
            {
                "config_name": config,
                **({"default": True} if config == DEFAULT else {}),
                # `datasets` keys its cache by the folder's name and this YAML, not by the files.
                "description": f"{facts['name']} {facts['version']}, rows {facts['content']}",
                "data_files": [
                    {"split": split, "path": f"{folder_of(config)}/{split}-*.parquet"}
                    for split in splits
                ],
            }
            for config, splits in facts["configs"].items()
        ],
    }


class _Ready(str):
    """Markdown that is safe as it stands."""


def _as_text(value: object) -> str:
    """Every value in the template passes through here, and shows as the text that it is."""
    if isinstance(value, _Ready):
        return value
    text = re.sub(r"\s+", " ", str(value)).replace("&", "&amp;")
    text = text.replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _markdown(text: str) -> str:
    """The authors' own Markdown, in which HTML alone is shown as text."""
    return _Ready(text.replace("<", "&lt;"))


def _code(text: str, language: str | None = None) -> str:
    """A code span, or with a language a block, in a fence that the text cannot close."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    if language:
        fence = "`" * max(3, longest + 1)
        return _Ready(f"{fence}{language}\n{text}\n{fence}")
    if longest or re.search(r"[<|\n]", text):
        return _Ready(_as_text(text))
    return _Ready(f"`{text}`")
