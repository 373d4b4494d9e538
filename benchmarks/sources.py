"""Tables, small files and web pages through `forge ingest`.

    python -m benchmarks.sources [--megabytes 20 80]

A table is timed beside the script that one would write instead: pandas, sentencex, Parquet. Pages
are scored against the article texts of Zyte's benchmark, beside trafilatura's defaults.
"""

import argparse
import csv
import gzip
import json
import re
import sys
from collections import Counter
from itertools import cycle
from pathlib import Path
from statistics import harmonic_mean, mean

import corpusforge
from benchmarks.harness import DATA, forge, run, scratch

SMALL_FILES = 5000
SCRIPT = """
import sys, pandas, sentencex
table = pandas.read_csv(sys.argv[1])
table["text"] = [list(sentencex.segment("en", body)) for body in table.pop("body")]
table.explode("text").to_parquet(sys.argv[2])
"""


def articles() -> list[dict[str, str]]:
    lines = (DATA / "documents/wikipedia-complex.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


def table(folder: Path, megabytes: int) -> None:
    path = folder / f"{megabytes}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        size = writer.writerow(["title", "body", "url"])
        for article in cycle(articles()):
            size += writer.writerow([article["title"], article["text"], article["url"]])
            if size >= megabytes * 10**6:
                break
    ours = forge("ingest", path, "--language", "en", "--workers", 1, "-o", path.with_suffix(""))
    peer = run(sys.executable, "-c", SCRIPT, path, path.with_suffix(".parquet"))
    print(
        f"CSV of {megabytes} MB: {ours.cpu:.1f} CPU-s and {ours.peak_mb:.0f} MB; the script "
        f"{peer.cpu:.1f} CPU-s and {peer.peak_mb:.0f} MB; time ratio {ours.cpu / peer.cpu:.2f}"
    )


def small_files(folder: Path) -> None:
    (folder / "small").mkdir()
    for number, article in zip(range(SMALL_FILES), cycle(articles())):
        (folder / "small" / f"{number}.json").write_text(json.dumps(article | {"id": number}))
    cost = forge("ingest", "small", "--language", "en", "--workers", 1, "-o", "read", cwd=folder)
    shards = len(corpusforge.Dataset(folder / "read").shards())
    print(f"{SMALL_FILES:,} JSON files: {cost.cpu:.1f} CPU-s, {shards} shards")


def pages(folder: Path) -> None:
    import trafilatura

    expected = json.loads((DATA / "news/html-expected.json").read_bytes())
    read = corpusforge.ingest(DATA / "news/html", language="en", workers=1, output=folder / "pages")
    ours = dict(read.read().group_by("doc_id").agg("text").rows())
    texts: dict[str, list[str]] = {"ingest": [], "trafilatura": []}
    for name in expected:
        page = gzip.decompress((DATA / f"news/html/{name}.html.gz").read_bytes())
        texts["ingest"].append(" ".join(ours.get(name, [])))
        texts["trafilatura"].append(trafilatura.extract(page) or "")
    for system, found in texts.items():
        pairs = [
            (shingles(text), shingles(article["articleBody"]))
            for text, article in zip(found, expected.values(), strict=True)
        ]
        precision = mean((got & true).total() / max(1, got.total()) for got, true in pairs)
        recall = mean((got & true).total() / true.total() for got, true in pairs)
        print(
            f"{len(pairs)} pages, {system}: precision {precision:.3f}, recall {recall:.3f}, "
            f"F1 {harmonic_mean([precision, recall]):.3f}"
        )


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[20, 80])
    sizes = parser.parse_args().megabytes
    with scratch() as folder:
        for megabytes in sizes:
            table(folder, megabytes)
        small_files(folder)
        pages(folder)


if __name__ == "__main__":
    main()
