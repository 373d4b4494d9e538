"""`--why`: what each step did with a sentence, from the folders that a dataset was made from."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import DATA, Shard
from corpusforge.text.keys import sentence_key
from corpusforge.text.languages import Language, by_language

_TEXTS = ("text", *SIDES, "original_text", "original_complex", "original_simple")
_FACTS = ("id", "source", "doc_id", "reason", "detail", "text", *SIDES, "score", "label", "split")
_MATCHES_SHOWN = 5
_SEARCH_DEPTH = 3


def fate(dataset: Dataset, text: str) -> Figures:
    """Rows that hold `text`, whatever its case and punctuation, in each step's tables."""
    if not text.strip():
        raise ForgeError("--why is empty. Give it a sentence, or a few words of one, in quotes.")
    folders = _folders(dataset)
    steps: list[dict[str, Any]] = []
    seen = pl.DataFrame()
    for record in dataset.manifest.lineage:
        if not (folder := folders.get(record.fingerprint)):
            steps.append(
                {"step": record.step, "folder": None, "kept": 0, "rejected": 0, "rows": []}
            )
            continue
        kept, rejected = _search(folder.shards(), text, seen), _search(_drops(folder), text, seen)
        if record.step == "align" and kept.is_empty() and rejected.is_empty():
            rejected = _unused(folder, text)
        seen = _joined([seen, kept])
        rows = [*rejected.head(_MATCHES_SHOWN).to_dicts(), *kept.head(_MATCHES_SHOWN).to_dicts()]
        counts = {"kept": kept.height, "rejected": rejected.height}
        steps.append({"step": record.step, "folder": str(folder), **counts, "rows": rows})

    present, verdict = bool(steps[-1]["kept"]), _verdict(steps, dataset)
    figures = {"text": text, "present": present, "verdict": verdict, "steps": steps}
    return Figures(figures, "\n".join([*map(_step_text, steps), "", verdict]))


def _verdict(steps: list[dict[str, Any]], dataset: Dataset) -> str:
    if steps[-1]["kept"]:
        return f"It is in {dataset}."
    for step in reversed(steps):
        if reasons := dict.fromkeys(row["reason"] for row in step["rows"] if row.get("reason")):
            return f"It was dropped by {step['step']}: {', '.join(reasons)}."
        if step["kept"]:
            return f"It is not in {dataset}, and no folder that was searched says why."
    return "No folder that was searched holds this text. Try a few of its words."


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


def _drops(folder: Dataset) -> list[Shard]:
    """Every table that gives reasons: rejected rows, unused sentences, a release's record."""
    tables = {name.partition("/")[0] for name in folder.manifest.files if "/" in name} - {DATA}
    shards = (shard for table in sorted(tables) for shard in folder.shards(table))
    return [shard for shard in shards if "reason" in shard.scan().collect_schema()]


def _search(shards: list[Shard], text: str, seen: pl.DataFrame) -> pl.DataFrame:
    """The rows that hold `text`. Where a table has ids but no text, `seen` supplies it."""
    found = []
    for shard in shards:
        names = shard.scan().collect_schema()
        rows = shard.read([name for name in names if name in (*_TEXTS, *_FACTS, "language")])
        if any(name in rows for name in _TEXTS):
            if "language" not in rows:
                rows = rows.with_columns(language=pl.lit("und"))
            rows = rows.filter(by_language(rows, partial(_holds, text)).to_series())
        elif "id" in rows and "id" in seen:
            texts = seen.select(name for name in ("id", *_TEXTS) if name in seen).unique("id")
            rows = rows.join(texts, on="id", maintain_order="left")
        else:
            continue
        found.append(rows.select(name for name in _FACTS if name in rows))
    return _joined(found)


def _unused(aligned: Dataset, text: str) -> pl.DataFrame:
    """`align` only counts the sentences that it leaves unused, so their reason is worked out."""
    rows = _joined([_search(each.shards(), text, pl.DataFrame()) for each in aligned.upstream])
    if rows.is_empty():
        return rows
    if not aligned.shards("documents"):
        return rows.with_columns(reason=pl.lit("unused"), detail=pl.lit("it is in no mined pair"))
    documents = aligned.read("documents").drop_nulls("paired_by")
    paired = {key for side in SIDES for key in documents[f"{side}_source", f"{side}_doc"].rows()}
    keys = rows["source", "doc_id"].rows()
    return rows.with_columns(
        reason=pl.Series(["no_link" if key in paired else "document_not_paired" for key in keys])
    )


def _joined(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(), *frames], how="diagonal_relaxed")


def _holds(text: str, rows: pl.DataFrame, language: Language) -> pl.DataFrame:
    wanted = pl.select(sentence_key(pl.lit(text), language)).item()
    keys = [sentence_key(pl.col(name), language) for name in _TEXTS if name in rows]
    return rows.select(pl.any_horizontal(key.str.contains(wanted, literal=True) for key in keys))


def _step_text(step: dict[str, Any]) -> str:
    if not step["folder"]:
        return f"{step['step']}: no folder was found to search"
    outcome = ", ".join(f"{step[what]:,} {what}" for what in ("kept", "rejected") if step[what])
    head = f"{step['step']} ({step['folder']}): {outcome or 'not there'}"
    return "\n".join([head, *map(_row_text, step["rows"])])


def _row_text(row: dict[str, Any]) -> str:
    if reason := row.get("reason"):
        detail = row.get("detail") or ""
        head = "rejected, " + (detail if reason in detail else f"{reason}: {detail}".rstrip(": "))
    else:
        score = f"score {row['score']:.2f}" if row.get("score") is not None else None
        head = ", ".join(filter(None, ["kept", score, row.get("label"), row.get("split")]))
    texts = [f"{side}: {row[side]}" for side in SIDES if row.get(side)] or [row.get("text") or ""]
    return "\n    ".join([f"  {head}", *texts])
