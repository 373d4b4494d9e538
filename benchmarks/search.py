"""The compressed index beside exact search: `python -m benchmarks.search [--vectors N]`.

The true pairs are real LaBSE vectors from the mining sets. Padding is drawn to look like them: each
synthetic vector lies about as near to some real one as the sentences of one topic do, with noise
that is spread as real vectors are.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA, measured, run, scratch
from corpusforge.similarity.encoder import Encoder
from corpusforge.similarity.encoder_int8 import unit
from corpusforge.similarity.search import EXACT_LIMIT, Index, VectorFile, nearest
from corpusforge.steps.align.mining.evidence import NEIGHBOURS


def prepare(folder: Path, size: int) -> None:
    """Write the base, whose first rows are the queries' partners, and the queries."""
    complex_, simple, real = [], [], []
    for path in sorted((DATA / "mining").glob("*.json")):
        stored = json.loads(path.read_bytes())
        complex_ += [stored["complex"][one] for one, _ in stored["links"]]
        simple += [stored["simple"][other] for _, other in stored["links"]]
        real += stored["complex"] + stored["simple"]
    encoder, rng = Encoder(), np.random.default_rng(0)
    np.save(folder / "queries.npy", encoder.embed(simple))
    seeds = encoder.embed(real)
    mean = seeds.mean(axis=0)
    spread = np.linalg.cholesky(np.cov(seeds.T) + 1e-9 * np.eye(len(mean))).astype(np.float32)
    with (folder / "base").open("wb") as file:
        file.write(encoder.embed(complex_).astype(np.float16).tobytes())
        for start in range(len(complex_), size, 20_000):
            count = min(20_000, size - start)
            topics = seeds[rng.integers(len(seeds), size=count)] - mean
            noise = rng.standard_normal(topics.shape, np.float32) @ spread.T
            file.write(unit(mean + 0.4 * topics + 0.92 * noise).astype(np.float16).tobytes())


def opened(folder: Path) -> tuple[np.ndarray, VectorFile]:
    queries = np.load(folder / "queries.npy")
    size = (folder / "base").stat().st_size // (2 * queries.shape[1])
    return queries, VectorFile(folder / "base", queries.shape[1], range(size))


def compressed(folder: Path) -> None:
    """Runs in a process of its own, so that the peak memory is the index's."""
    queries, base = opened(folder)
    with measured() as building:
        index = Index(base, exact_limit=0)
    with measured() as searching:
        np.save(folder / "found.npy", index.search(queries, NEIGHBOURS)[1])
    print(json.dumps([building.cpu, searching.cpu]))


def main(size: int) -> None:
    with scratch() as folder:
        prepare(folder, size)
        cost = run(sys.executable, "-m", "benchmarks.search", "--only-index", folder)
        (queries, base), found = opened(folder), np.load(folder / "found.npy")
        with measured() as exact:
            starts = range(0, size, EXACT_LIMIT)
            parts = [nearest(queries, base[at : at + EXACT_LIMIT], NEIGHBOURS) for at in starts]
    partner = np.arange(len(queries))[:, None]
    rows = np.hstack([part[1] + at for part, at in zip(parts, starts, strict=True)])
    best = np.argsort(-np.hstack([part[0] for part in parts]), axis=1)[:, :NEIGHBOURS]
    by_exact = (np.take_along_axis(rows, best, 1) == partner).any(axis=1)
    kept = (found == partner).any(axis=1)[by_exact]
    building, searching = json.loads(cost.stdout)
    print(
        f"{size:,} vectors: exact search finds {by_exact.sum():,} of {len(queries):,} true pairs, "
        f"and the index keeps {kept.mean():.1%} of those, in {cost.peak_mb:,.0f} MB.\n"
        f"Built in {building:.0f} CPU-s; {len(queries) / searching:,.0f} queries a CPU-second, "
        f"{exact.cpu / searching:.0f} times as many as exact search."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=int, default=1_000_000)
    parser.add_argument("--only-index", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    compressed(arguments.only_index) if arguments.only_index else main(arguments.vectors)
