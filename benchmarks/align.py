"""`forge align` beside baselines: `python -m benchmarks.align [quality|pairing|speed] [--full]`.

Quality is measured end to end, through `ingest`, `align` and `evaluate --gold`. A set that the
shipped weights were fitted on is cross-validated: each fold is aligned by a model that
`forge train aligner` fitted on the rest of all the training sets.

Speed is on every fourth Vikidia document, or with --full on all, with no cached embeddings.
"""

import argparse
import logging
import os
import random
from contextlib import AbstractContextManager
from pathlib import Path
from unittest.mock import patch

import polars as pl

import corpusforge
from benchmarks.align_baselines import best_match, dynamic_programming
from benchmarks.fit_aligner import FITTED, read_json_lines, training_sets, write_json_lines
from benchmarks.harness import DATA, Cost, forge, measured, scratch
from corpusforge.dataset.figures import table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.package import cache_folder
from corpusforge.dataset.schemas import SIDES
from corpusforge.metrics.gold import GoldDocument, read_gold
from corpusforge.metrics.links import score_links
from corpusforge.similarity.encoder import DEFAULT_ENCODER, Encoder
from corpusforge.similarity.hub import fetch_model
from corpusforge.steps.align.train import deal
from tests.datasets_by_hand import write_frame

SETS = (*FITTED, "irekialf", "onestop", "plaba")
FOLDS = 5
THRESHOLDS = [step / 50 for step in range(50)]
PEER_SAMPLE = 640
LONG_DOCUMENT = 5000


def quality(folder: Path) -> str:
    models, fold_of = _fold_models(folder)
    columns = []
    for name in SETS:
        gold = DATA / "alignment" / f"{name}.jsonl"
        documents = read_gold(gold)
        sides = [
            _ingest(folder / f"{name}-{side}", _side(documents, side), documents[0].language)
            for side in SIDES
        ]
        figures = {}
        for encoder in ("none", DEFAULT_ENCODER):
            held_out = []
            for fold, model in enumerate(models if name in FITTED else [None]):
                pairs = corpusforge.align(
                    *sides, encoder=encoder, model=model, output=folder / "pairs", overwrite=True
                ).read()
                if model:
                    pairs = pairs.filter(
                        pl.col("complex_doc").replace_strict(fold_of[name]) == fold
                    )
                held_out.append(pairs)
            pooled = write_frame(folder / "held-out", pl.concat(held_out))
            figures[encoder] = corpusforge.evaluate(pooled, gold=gold)
        default = figures[DEFAULT_ENCODER]
        columns.append(
            {
                "TF-IDF dynamic programming, best threshold": _at_best(
                    documents, dynamic_programming
                ),
                "LaBSE best match, best threshold": _at_best(documents, best_match),
                "forge align --encoder none": figures["none"]["link_f1"],
                "forge align": default["link_f1"],
                "  group F1": default["group_f1"],
                "  precision of links scored 0.9 or more": default["confident_precision"],
                "  recall of links scored 0.9 or more": default["confident_recall"],
            }
        )
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    return table(rows, ["link F1", *SETS], digits=3)


def pairing(folder: Path) -> str:
    """Pairing by content, with no titles: of all documents, then of two halves that share none."""
    rows = []
    for name, suffix in (("wikipedia", "jsonl"), ("vikidia", "jsonl.xz")):
        records = [read_json_lines(DATA / "documents" / f"{name}-{s}.{suffix}") for s in SIDES]
        hidden = [
            [one | {"id": n, "title": None} for n, one in enumerate(side)] for side in records
        ]
        row = [name, len(hidden[0])]
        for case, chosen in enumerate((hidden, (hidden[0][::2], hidden[1][1::2]))):
            sides = [_ingest(folder / f"{name}-{case}-{n}", one) for n, one in enumerate(chosen)]
            options = {"pair_by": "content", "encoder": "none", "overwrite": True}
            aligned = corpusforge.align(*sides, output=folder / "by-content", **options)
            paired = aligned.read("documents").drop_nulls("paired_by")
            right = (paired["complex_doc"] == paired["simple_doc"]).sum()
            row += [len(paired)] if case else [right, len(paired) - right]
        rows.append(row)
    return table(rows, ["", "partners", "found", "wrong", "paired with no partner there"])


def speed(folder: Path, full: bool) -> str:
    sides, long, texts, opening = [], [], [], []
    for side in SIDES:
        documents = read_json_lines(DATA / "documents" / f"vikidia-{side}.jsonl.xz")
        chosen = documents if full else documents[::4]
        sides.append(_ingest(folder / side, chosen))
        joined = {"id": "long", "title": "Long", "sentences": _sentences(documents)[:LONG_DOCUMENT]}
        long.append(_ingest(folder / f"long-{side}", [joined]))
        texts += _sentences(chosen)
        opening.append([document["sentences"] for document in chosen[:40]])

    def aligning(inputs: list[Dataset], *options: str) -> tuple[int, Cost]:
        cost = forge(
            "align", *(one.path for one in inputs), *options, "--overwrite", "-o", folder / "timed"
        )
        return sum(one.rows for one in inputs), cost

    # The programs go first: a child's peak memory is never reported as less than its parent's.
    with _cold_embeddings(folder / "cache"):
        ours = {
            "forge align": aligning(sides),
            "forge align --encoder none": aligning(sides, "--encoder", "none"),
            "  on two documents of 5,000": aligning(long, "--encoder", "none"),
        }
    peer = _embed_everything(texts)
    runs = {
        "LaBSE best match (its embedding alone)": (PEER_SAMPLE, peer),
        "TF-IDF dynamic programming": _time_dynamic_programming(*opening),
    } | ours
    rows = []
    for name, (count, cost) in runs.items():
        rates = round(count / cost.wall), round(count / cost.cpu)
        ratio = count / cost.wall / (PEER_SAMPLE / peer.wall)
        rows.append([name, count, *rates, ratio, round(cost.peak_mb) or None])
    return table(rows, ["", "sentences", "a second", "a CPU-second", "ratio", "peak MB"], digits=1)


def _fold_models(folder: Path) -> tuple[list[Path], dict[str, dict[str, int]]]:
    sets = training_sets()
    files = [write_json_lines(folder / f"{name}.jsonl", sets[name]) for name in sets]
    dealt = iter(deal([document for file in files for document in read_gold(file)], FOLDS).tolist())
    fold_of = {name: {record["id"]: next(dealt) for record in sets[name]} for name in sets}
    models = [folder / f"model-{fold}" for fold in range(FOLDS)]
    for fold, model in enumerate(models):
        for name, file in zip(sets, files, strict=True):
            write_json_lines(file, [one for one in sets[name] if fold_of[name][one["id"]] != fold])
        corpusforge.train_aligner(files, folds=0, output=model)
    return models, fold_of


def _side(documents: list[GoldDocument], side: str) -> list[dict]:
    return [{"id": one.id, "title": one.id, "sentences": getattr(one, side)} for one in documents]


def _ingest(output: Path, records: list[dict], language: str = "en") -> Dataset:
    file = write_json_lines(output.with_suffix(".jsonl"), records)
    return corpusforge.ingest(file, language=language, output=output)


def _at_best(documents: list[GoldDocument], baseline) -> float:
    found = list(baseline(documents))
    kept = ([pair for pair in found if pair.score >= threshold] for threshold in THRESHOLDS)
    return max(score_links(documents, pairs)["link_f1"] for pairs in kept)


def _sentences(documents: list[dict]) -> list[str]:
    return [text for document in documents for text in document["sentences"]]


def _cold_embeddings(cache: Path) -> AbstractContextManager:
    Encoder()  # converting a model is done once, ever, and is not timed
    cache.mkdir()
    (cache / "models").symlink_to(cache_folder("models"))
    return patch.dict(os.environ, FORGE_CACHE=str(cache))


def _time_dynamic_programming(
    complex_: list[list[str]], simple: list[list[str]]
) -> tuple[int, Cost]:
    documents = [
        GoldDocument("", "en", *sides, frozenset()) for sides in zip(complex_, simple, strict=True)
    ]
    list(dynamic_programming(documents[:1]))  # its imports are not timed
    with measured() as cost:
        list(dynamic_programming(documents))
    return sum(map(len, complex_ + simple)), cost


def _embed_everything(texts: list[str]) -> Cost:
    """Its loading is not counted, whereas all of `forge align`'s is."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(fetch_model(DEFAULT_ENCODER)), device="cpu")
    model.encode(texts[:8])
    with measured() as cost:
        model.encode(random.Random(0).sample(texts, PEER_SAMPLE))
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=["quality", "pairing", "speed"])
    parser.add_argument("--full", action="store_true")
    arguments = parser.parse_args()
    logging.disable(logging.INFO)
    with scratch() as folder:
        if arguments.only in (None, "speed"):
            print(speed(folder, arguments.full), end="\n\n", flush=True)
        if arguments.only in (None, "pairing"):
            print(pairing(folder), end="\n\n", flush=True)
        if arguments.only in (None, "quality"):
            print(quality(folder))


if __name__ == "__main__":
    main()
