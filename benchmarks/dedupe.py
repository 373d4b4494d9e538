"""Deduplication beside datasketch's own loop and rensa: `python -m benchmarks.dedupe`.

The peers get folded text in memory, and only flag rows on an estimate. `forge dedupe` is timed as
a whole command (starting, reading, folding, confirming every match, writing), and its search alone
on the peers' terms.
"""

import argparse
import random
from itertools import chain, compress
from pathlib import Path

import numpy as np
import polars as pl
from datasketch import MinHash, MinHashLSH
from rensa import RMinHash, RMinHashLSH

import corpusforge
from benchmarks.harness import DATA, forge, measured, scratch
from benchmarks.planted_copies import KINDS, Planter
from corpusforge.dataset.figures import table
from corpusforge.similarity.minhash import Banding, candidates, sketches
from corpusforge.similarity.shingles import jaccard
from corpusforge.steps.dedupe.command import RECALL
from corpusforge.text.keys import fold
from corpusforge.text.languages import language
from tests.datasets_by_hand import write_sentences

THRESHOLD, PERMUTATIONS = 0.8, 128


def shingles(text: str) -> list[str]:
    return [text[i : i + 5] for i in range(max(len(text) - 4, 1))]


def folded(texts: list[str] | pl.Series, code: str) -> pl.Series:
    return pl.select(fold(pl.lit(pl.Series(texts)), language(code))).to_series()


def with_our_search(texts: list[str]) -> None:
    column, banding = pl.Series(texts), Banding.plan(THRESHOLD, RECALL)
    one, other = candidates(sketches(column, banding), banding, np.zeros(len(texts), np.uint64))
    jaccard(column[one], column[other])


def with_datasketch(texts: list[str]) -> None:
    index = MinHashLSH(THRESHOLD, PERMUTATIONS)
    grams = ([gram.encode() for gram in shingles(text)] for text in texts)
    for number, sketch in enumerate(MinHash.generator(grams, num_perm=PERMUTATIONS)):
        if not index.query(sketch):
            index.insert(number, sketch)


def with_rensa(texts: list[str]) -> None:
    index = RMinHashLSH(THRESHOLD, PERMUTATIONS, 16)
    for number, text in enumerate(texts):
        sketch = RMinHash(PERMUTATIONS, 1)
        sketch.update(shingles(text))
        if not index.query(sketch):
            index.insert(number, sketch)


def speed(dataset: corpusforge.Dataset, folder: Path, slow_sample: int) -> None:
    texts = folded(dataset.read()["text"], "en").to_list()
    command = forge("dedupe", dataset.path, "-o", folder / "out", "--workers", 1)
    speeds = {"forge dedupe": len(texts) / command.cpu}
    for name, search, given in (
        ("its search alone", with_our_search, texts),
        ("datasketch", with_datasketch, texts[:slow_sample]),
        ("rensa", with_rensa, texts),
    ):
        with measured() as cost:
            search(given)
        speeds[name] = len(given) / cost.cpu
    rows = ([n, int(s), s / speeds["datasketch"], s / speeds["rensa"]] for n, s in speeds.items())
    print(
        table(rows, ["", "sentences per CPU-second", "times datasketch", "times rensa"], digits=1)
    )


def recall(dataset: corpusforge.Dataset, code: str, folder: Path) -> dict[str, str]:
    """For each kind of change, the share of changed copies over the threshold that are removed.

    The true Jaccard similarity of each copy and its original is worked out here, from Python sets.
    """
    # Originals that repeat each other would be removed whatever became of their copies.
    distinct = corpusforge.dedupe(dataset, threshold=0.6, output=folder / f"{code}-distinct")
    originals = [text for text in distinct.read()["text"] if 60 < len(text) < 400]
    planter, shares = Planter(originals, code), {}
    for kind in KINDS:
        pairs = planter.pairs(kind, 1000)
        sets = (
            [set(shingles(text)) for text in folded(side, code)]
            for side in zip(*pairs, strict=True)
        )
        over = [len(a & b) / len(a | b) >= THRESHOLD for a, b in zip(*sets, strict=True)]
        pairs = list(compress(pairs, over))
        given = write_sentences(folder / "planted", list(chain(*pairs)), language=code)
        kept = set(corpusforge.dedupe(given, output=folder / "kept", overwrite=True).read()["text"])
        found = sum(not kept.issuperset(pair) for pair in pairs)
        shares[kind] = f"{100 * found / len(pairs):.1f}% of {len(pairs):,}"
    return shares


def crowds(folder: Path) -> None:
    text = "The old harbour was rebuilt after the storm so that larger boats could shelter there, "
    rows = []
    for name, ending in (("a word", str.lower), ("a name", str.title)):
        seconds = []
        for count in (10_000, 40_000):
            tails = ("".join(random.Random(n).choices("bcdfghjklmnp", k=6)) for n in range(count))
            given = write_sentences(folder / "crowd", [text + ending(tail) for tail in tails])
            with measured() as cost:
                corpusforge.dedupe(given, output=folder / "thinned", overwrite=True, workers=1)
            seconds.append(cost.cpu)
        rows.append([name, *seconds])
    print(table(rows, ["CPU-seconds for rows alike but for", "10,000", "40,000"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slow-sample", type=int, default=30_000, help="sentences for datasketch")
    arguments = parser.parse_args()
    with scratch() as work:
        source = DATA / "documents" / "vikidia-complex.jsonl.xz"
        english = corpusforge.ingest(source, language="en", output=work / "en")
        thai = corpusforge.ingest(DATA / "news" / "thai.tar.gz", language="th", output=work / "th")
        speed(english, work, arguments.slow_sample)
        found = [recall(dataset, code, work) for code, dataset in (("en", english), ("th", thai))]
        rows = ([kind, *(shares[kind] for shares in found)] for kind in KINDS)
        print(table(rows, ["copies removed", "English", "Thai"]))
        crowds(work)
