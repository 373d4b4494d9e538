"""Fits the weights that `forge align` ships with: `python -m benchmarks.fit_aligner`.

It is `forge train aligner` on four public sets and two of this project's own. Those two,
`data/*-links.jsonl`, are model-labelled links without text, for documents of the public data.
"""

import json
import shutil
import sys
from pathlib import Path

from sentencex import segment

import corpusforge
from benchmarks.harness import DATA, scratch
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.userfiles import read_lines
from corpusforge.steps.align import aligner

FITTED = ("deplain-web", "vikidia", "simplewiki", "porsimples")


def read_json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in read_lines(path)]


def write_json_lines(path: Path, records: list[dict]) -> Path:
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
    return path


def training_sets() -> dict[str, list[dict]]:
    return {name: read_json_lines(DATA / "alignment" / f"{name}.jsonl") for name in FITTED} | {
        "vikidia-links": _with_text("vikidia", "jsonl.xz"),
        "wikipedia-links": _with_text("wikipedia", "jsonl"),
    }


def _with_text(name: str, suffix: str) -> list[dict]:
    labelled = read_json_lines(Path(__file__).parent / "data" / f"{name}-links.jsonl")
    for side in SIDES:
        documents = read_json_lines(DATA / "documents" / f"{name}-{side}.{suffix}")
        by_id = {document["id"]: document for document in documents}
        by_id |= {f"{name}-line-{line}": document for line, document in enumerate(documents, 1)}
        for record in labelled:
            record[side] = _sentences(by_id[record["id"]])
            if len(record[side]) != record["sizes"][SIDES.index(side)]:
                sys.exit(f"{record['id']} no longer splits as it did when it was labelled.")
    return [record | {"language": "en"} for record in labelled]


def _sentences(document: dict) -> list[str]:
    """As they were split for labelling, which is not how `forge ingest` splits them."""
    if "sentences" in document:
        return document["sentences"]
    paragraphs = filter(str.strip, document["text"].split("\n"))
    return [text.strip() for one in paragraphs for text in segment("en", one) if text.strip()]


def main() -> None:
    with scratch() as folder:
        sets = training_sets()
        files = [write_json_lines(folder / f"{name}.jsonl", sets[name]) for name in sets]
        print(corpusforge.train_aligner(files, output=folder / "model"))
        shutil.copy(folder / "model" / aligner.MODEL_FILE, Path(aligner.__file__).parent)


if __name__ == "__main__":
    main()
