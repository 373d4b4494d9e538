"""The figures of `forge inspect`, laid out for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent
from typing import Any

from corpusforge.dataset.figures import table
from corpusforge.dataset.manifest import Record
from corpusforge.text.languages import language

_LABELS = {
    "fre": "FRE (higher is easier)",
    "fkgl": "FKGL",
    "smog": "SMOG",
    "ari": "ARI",
    "lix": "LIX",
    "coleman_liau": "Coleman-Liau",
    "words": "words per sentence",
}
_VALUES_SHOWN = 12


def statistics_text(statistics: Mapping[str, Any]) -> Iterator[str]:
    """A table of sizes with a column per language, tallies, and each language's readability."""
    languages = statistics["languages"]
    if not languages:
        return
    columns = languages | ({"all": statistics} if len(languages) > 1 else {})
    names = [name for name in next(iter(languages.values())) if name != "readability"]
    sizes = [[_label(name), *(each[name] for each in columns.values())] for name in names]
    yield table(sizes, ["", *columns])

    tallies = {
        name: counts
        for name, counts in statistics.items()
        if isinstance(counts, dict) and counts and name not in ("readability", "languages")
    }
    if tallies:
        yield "\n".join(f"{name}: {_tally(counts)}" for name, counts in tallies.items())

    for code, figures in languages.items():
        sides = figures["readability"]
        measures = next(iter(sides.values()))
        scores = [[_label(name), *(side[name] for side in sides.values())] for name in measures]
        yield table(scores, [f"Readability, {language(code).name}", *sides])


def funnel_text(lineage: Sequence[Record]) -> str:
    steps = []
    for record in lineage:
        lines = [str(account) for account in record.accounts]
        lines += [f"added: {record.added:,}"] if record.added else []
        body = indent("\n".join(lines), "  ")
        steps.append(f"{record.step}: {record.rows:,} {record.kind}\n{body}".rstrip())
    return "Funnel\n" + indent("\n".join(steps), "  ")


def examples_text(row: Mapping[str, Any]) -> str:
    if "text" in row:
        return str(row["text"])
    edits = f"\n         ({', '.join(row['operations'])})" if row.get("operations") else ""
    return f"complex  {row['complex']}\nsimple   {row['simple']}{edits}"


def _label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " "))


def _tally(counts: Mapping[str, int]) -> str:
    first = [f"{value} {count:,}" for value, count in counts.items()][:_VALUES_SHOWN]
    more = len(counts) - len(first)
    return ", ".join(first) + (f" and {more:,} more" if more else "")
