"""`--why`: what each step did with a sentence, from the folders that a dataset was made from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import DATA, REJECTED
from corpusforge.text.keys import sentence_key
from corpusforge.text.languages import Language, by_language

_TEXTS = ("text", *SIDES, "original_text", "original_complex", "original_simple")
_FACTS = ("id", "reason", "detail", "text", *SIDES, "score", "label", "split")
_MATCHES_SHOWN = 5
_SEARCH_DEPTH = 3


def fate(dataset: Dataset, text: str) -> Figures:
    """Rows that hold `text`, whatever its case and punctuation, in each step's tables."""
    if not text.strip():
        raise ForgeError("--why is empty. Give it a sentence, or a few words of one, in quotes.")
    folders = _folders(dataset)
    steps: list[dict[str, Any]] = []
    lines = []
    for record in dataset.manifest.lineage:
        if not (folder := folders.get(record.fingerprint)):
            steps.append({"step": record.step, "folder": None})
            lines.append(f"{record.step}: its folder was not found, so it was not searched")
            continue
        kept, rejected = (_search(folder, table, text) for table in (DATA, REJECTED))
        rows = [*rejected.head(_MATCHES_SHOWN).to_dicts(), *kept.head(_MATCHES_SHOWN).to_dicts()]
        counts = {"kept": kept.height, "rejected": rejected.height}
        steps.append({"step": record.step, "folder": str(folder), **counts, "rows": rows})
        outcome = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        lines += [f"{record.step} ({folder}): {outcome or 'not there'}", *map(_row_text, rows)]

    present = bool(steps[-1]["kept"])
    drops = [(s["step"], r["reason"]) for s in steps for r in s.get("rows", []) if r.get("reason")]
    if present:
        verdict = f"It is in {dataset}."
    elif drops:
        verdict = "It was dropped by {}: {}.".format(*drops[-1])
    elif any(step.get("kept") for step in steps):
        verdict = f"It is not in {dataset}, and no folder that was searched says why."
    else:
        verdict = "No folder that was searched holds this text. Try a few of its words."
    figures = {"text": text, "present": present, "verdict": verdict, "steps": steps}
    return Figures(figures, "\n".join([*lines, "", verdict]))


def _folders(dataset: Dataset) -> dict[str, Dataset]:
    """The folder of each step, by fingerprint.

    A release records no path, so its work folders are looked for under the current folder.
    """
    found: dict[str, Dataset] = {}

    def follow(folder: Dataset) -> None:
        if found.setdefault(folder.manifest.fingerprint, folder) is folder:
            for earlier in folder.upstream:
                follow(earlier)

    follow(dataset)
    wanted = {record.fingerprint for record in dataset.manifest.lineage}
    for nearby in _nearby() if wanted - found.keys() else []:
        if nearby.manifest.fingerprint in wanted:
            follow(nearby)
        if wanted <= found.keys():
            break
    return found


def _nearby() -> Iterator[Dataset]:
    for depth in range(1, _SEARCH_DEPTH + 1):
        for path in sorted(Path.cwd().glob("*/" * depth + MANIFEST)):
            try:
                if (dataset := Dataset(path.parent)).manifest:
                    yield dataset
            except (ForgeError, OSError):
                continue  # some other program's manifest


def _search(folder: Dataset, table: str, text: str) -> pl.DataFrame:
    found = []
    for shard in folder.shards(table):
        names = shard.scan().collect_schema()
        rows = shard.read([n for n in names if n in (*_TEXTS, *_FACTS, "language")])
        if rows.is_empty() or not any(name in rows for name in _TEXTS):
            continue
        if "language" not in rows:
            rows = rows.with_columns(language=pl.lit("und"))
        holds = by_language(rows, lambda part, each: _holds(part, each, text)).to_series()
        found.append(rows.filter(holds).select(name for name in _FACTS if name in rows))
    return pl.concat(found) if found else pl.DataFrame()


def _holds(rows: pl.DataFrame, language: Language, text: str) -> pl.DataFrame:
    wanted = pl.select(sentence_key(pl.lit(text), language)).item()
    keys = [sentence_key(pl.col(name), language) for name in _TEXTS if name in rows]
    return rows.select(pl.any_horizontal(key.str.contains(wanted, literal=True) for key in keys))


def _row_text(row: dict[str, Any]) -> str:
    if reason := row.get("reason"):
        detail = row.get("detail") or ""
        head = "rejected, " + (detail if reason in detail else f"{reason}: {detail}".rstrip(": "))
    else:
        score = f"score {row['score']:.2f}" if row.get("score") is not None else None
        head = ", ".join(filter(None, ["kept", score, row.get("label"), row.get("split")]))
    texts = [f"{side}: {row[side]}" for side in SIDES if row.get(side)] or [row.get("text") or ""]
    return "\n    ".join([f"  {head}", *texts])
