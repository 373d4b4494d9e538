"""Deduplication beside datasketch's own loop and rensa: `python -m benchmarks.dedupe`.

The peers get folded text in memory, and only flag rows on an estimate. `forge dedupe` is timed as
a whole command (starting, reading, folding, confirming every match, writing), and its search alone
on the peers' terms.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import polars as pl
from datasketch import MinHash, MinHashLSH
from rensa import RMinHash, RMinHashLSH
from sklearn.feature_extraction.text import CountVectorizer

import corpusforge
from benchmarks.harness import DATA, forge, measured, scratch
from corpusforge.dataset.figures import table
from corpusforge.similarity.minhash import near_duplicates
from corpusforge.text.facts import facts_differ
from corpusforge.text.keys import fold
from corpusforge.text.languages import language
from tests.datasets_by_hand import write_sentences

THRESHOLD, PERMUTATIONS = 0.8, 128


def shingles(text: str) -> list[str]:
    return [text[i : i + 5] for i in range(max(len(text) - 4, 1))]


def folded(texts: list[str] | pl.Series, code: str) -> pl.Series:
    return pl.select(fold(pl.lit(pl.Series(texts)), language(code))).to_series()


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
        ("its search alone", lambda texts: near_duplicates(pl.Series(texts)), texts),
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


def recall(texts: list[str], code: str, folder: Path) -> list[object]:
    """Real sentences and damaged copies, many of them near the threshold, against brute force."""
    chance = random.Random(0)

    def damaged(text: str) -> str:
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text = text[:at] + text[at + 1 :]
        return text

    originals = chance.sample(sorted({text for text in texts if 40 < len(text) < 400}), 1000)
    every = pl.Series([*originals, *map(damaged, originals * 2)]).unique(maintain_order=True)
    grams = CountVectorizer(analyzer=shingles, binary=True).fit_transform(folded(every, code))
    shared = (grams @ grams.T).toarray()
    similarity = shared / (shared.diagonal() + shared.diagonal()[:, None] - shared)
    one, other = (every[rows] for rows in np.nonzero(np.triu(similarity >= THRESHOLD, 1)))
    given = write_sentences(folder / "planted", every.to_list(), language=code)
    kept = corpusforge.dedupe(given, output=folder / f"{code}-kept").read()["text"].implode()
    both_kept = (one.is_in(kept) & other.is_in(kept)).to_numpy()
    due = ~facts_differ(one, other, language(code))
    return [code, len(one), int(due.sum()), 100 * float(1 - both_kept[due].mean())]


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
        found = [
            recall(d.read()["text"].to_list(), c, work) for c, d in (("en", english), ("th", thai))
        ]
        print(
            table(
                found,
                ["language", "pairs by brute force", "with the same numbers and names", "found, %"],
            )
        )
        crowds(work)
