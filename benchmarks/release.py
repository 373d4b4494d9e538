"""Time and memory of `forge release`, beside a random split written with `datasets`.

    python -m benchmarks.release [--million] [--aligned]

The peer checks nothing and leaks; it shows what merely splitting and writing the rows costs.
Each release must then open, with all its rows, in five readers.
"""

import argparse
import sys

import numpy as np
import polars as pl

from benchmarks.harness import forge, run, scratch
from corpusforge.dataset.figures import table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.shards import SHARD_ROWS
from tests.datasets_by_hand import write_pairs

MAKER = """
import sys
from benchmarks.release import write_input
write_input(sys.argv[1], int(sys.argv[2]), sys.argv[3])
"""
PEER = """
import os, sys
os.environ["HF_HUB_OFFLINE"] = "1"
import datasets
rows = datasets.Dataset.from_parquet(sys.argv[1] + "/data/*.parquet", cache_dir=sys.argv[2])
for name, split in rows.train_test_split(0.2, seed=0).items():
    split.to_parquet(f"{sys.argv[2]}/{name}.parquet")
"""
READERS = """
import json, os, sys
os.environ["HF_HUB_OFFLINE"] = "1"
import datasets, duckdb, pandas, polars, pyarrow.parquet
release = sys.argv[1]
configs = json.load(open(release + "/manifest.json"))["release"]["configs"]
for config, folder in (("default", release + "/data"), ("references", release + "/references")):
    assert datasets.load_dataset(release, config, cache_dir=sys.argv[2]).num_rows == configs[config]
    for read in (polars.read_parquet, pandas.read_parquet, pyarrow.parquet.read_table):
        assert len(read(folder)) == sum(configs[config].values())
    assert len(duckdb.read_parquet(folder + "/*.parquet")) == sum(configs[config].values())
"""


def made_up_pairs(count: int, seed: int) -> pl.DataFrame:
    """Sentences of about 22 and 16 words from a Zipfian vocabulary.

    One simple side in five is two sentences, and one complex side in fifty nearly repeats another.
    """
    letters = np.random.default_rng(0).choice(list("etaoinshrdlucmfwypvbgk"), (50_000, 9))
    words = pl.Series(
        ["".join(row[: 2 + rank.bit_length() // 2]) for rank, row in enumerate(letters)]
    )
    random = np.random.default_rng(seed)

    def phrase(length: int) -> pl.Expr:
        ranks = np.exp(random.uniform(0, np.log(len(words)), (length, count))).astype(int) - 1
        return pl.concat_str([pl.lit(words.gather(row)) for row in ranks], separator=" ")

    row = pl.int_range(pl.len())
    parts = pl.select(head=phrase(8), middle=phrase(7), tail=phrase(6), plain=phrase(1))
    whole = pl.concat_str("head", "middle", "tail", separator=" ")
    return parts.select(
        complex=pl.when(row % 50 == 49).then("A " + whole.shift(7)).otherwise("The " + whole) + ".",
        simple=pl.format(
            "The {}{} {} {}.",
            "head",
            pl.when(row % 5 == 0).then(pl.lit(". It")).otherwise(pl.lit("")),
            "plain",
            "middle",
        ),
    )


def write_input(path: str, count: int, origin: str) -> None:
    """Each pair has its own two documents, which is the dearest case."""
    sizes = [min(SHARD_ROWS, count - start) for start in range(0, count, SHARD_ROWS)]
    pairs = pl.concat(made_up_pairs(size, seed) for seed, size in enumerate(sizes, start=1))
    write_pairs(path, pairs, origin=origin)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--million", action="store_true", help="also release a million pairs")
    parser.add_argument("--aligned", action="store_true", help="include classify and dedupe")
    options = parser.parse_args()
    origin = "aligned" if options.aligned else "imported"
    rows = []
    for count in (100_000, 1_000_000) if options.million else (100_000,):
        with scratch() as folder:
            # In a process of its own, or the programs measured would start from its memory.
            run(sys.executable, "-c", MAKER, folder / "pairs", count, origin)
            ours = forge("release", "pairs", "--name", "made-up", "--version", "1.0.0", cwd=folder)
            peer = run(sys.executable, "-c", PEER, folder / "pairs", folder / "peer")
            run(sys.executable, "-c", READERS, folder / "releases/made-up/1.0.0", folder / "cache")
            kept = Dataset(folder / "releases/made-up/1.0.0").rows
        rows.append(
            [f"{count:,}", kept, ours.wall, ours.cpu, ours.peak_mb, peer.cpu, ours.cpu / peer.cpu]
        )
    print(table(rows, ["pairs", "kept", "seconds", "CPU s", "peak MB", "peer CPU s", "ratio"], 1))
    if options.million:
        print(f"Ten times the pairs take {rows[1][3] / rows[0][3]:.1f} times the CPU time.")


if __name__ == "__main__":
    main()
