"""The whole pipeline, and mining, at one size and at ten times it: python -m benchmarks.scale

The wikis are synthetic variations of the Wikipedia and Vikidia articles. In each round after the
first, longer words have their letters swapped in that round's own way. So a round aligns much as
the real articles do, and no two rounds share a sentence that has such a word.
"""

import argparse
import json
import lzma
import random
import re
from functools import cache
from itertools import count, islice
from pathlib import Path
from xml.sax.saxutils import escape

import polars as pl

import corpusforge
from benchmarks.harness import DATA, forge, scratch
from corpusforge.dataset.figures import table

STEPS = {
    "ingest simple": "ingest simple.xml -o simple",
    "ingest complex": "ingest complex.xml --matching simple -o complex",
    "filter": "filter complex --min-words 4 -o filtered",
    "align": "align filtered simple --encoder none -o pairs",
    "classify": "classify pairs -o labelled",
    "dedupe pairs": "dedupe labelled -o distinct",
    "release": "release distinct --name scale --version 1.0.0 -o releases",
    "dedupe sentences": "dedupe filtered -o unique",
    "mine": "align filtered simple --pair-by none --encoder none -o mined",
}
HEADER = '<mediawiki xml:lang="en"><siteinfo><dbname>{}</dbname></siteinfo>\n'
PAGE = (
    "<page><title>{title}</title><ns>0</ns><id>{number}</id>"
    "<revision><id>{number}</id><text>{text}</text></revision></page>\n"
)


def variation(turn):
    """Swaps vowels for vowels and consonants for consonants, in words of five letters or more."""
    chance, swaps = random.Random(turn), {}
    for letters in ("aeiou", "bcdfghjklmnpqrstvwxz"):
        swaps |= str.maketrans(letters, "".join(chance.sample(letters, len(letters))))
    return cache(lambda word: word.translate(swaps) if turn and len(word) >= 5 else word)


def articles(side):
    with lzma.open(DATA / f"documents/vikidia-{side}.jsonl.xz", "rt", encoding="utf-8") as lines:
        documents = list(map(json.loads, lines))
    for turn in count():
        vary = variation(turn)
        for document in documents:
            # Each sentence is a paragraph, without the characters that would read as markup.
            text = re.sub(r"[\[\]{}<>|=]", "", " \n\n".join(document["sentences"]))
            yield f"{document['id']} {turn}", " ".join(map(vary, text.split(" ")))


def write_wikis(folder, size):
    for side in ("complex", "simple"):
        with (folder / f"{side}.xml").open("w", encoding="utf-8") as dump:
            dump.write(HEADER.format(f"synthetic_{side}"))
            for number, (title, text) in enumerate(islice(articles(side), size), start=1):
                dump.write(PAGE.format(title=title, number=number, text=escape(text)))
            dump.write("</mediawiki>\n")


def measure(size):
    with scratch() as folder:
        write_wikis(folder, size)
        costs = {}
        for name, command in STEPS.items():
            cost = forge(*command.split(), cwd=folder)
            output = folder / command.split()[-1]
            disk = sum(path.stat().st_size for path in output.rglob("*") if path.is_file())
            costs[name] = (cost, disk / 2**20)
            print(
                f"{size:,} articles, {name}: {cost.wall:.1f} s, {cost.total_mb:.0f} MB", flush=True
            )
        sides = (corpusforge.Dataset(folder / side).scan() for side in ("complex", "simple"))
        distinct = pl.concat(sides).select(pl.col("text").hash().n_unique()).collect().item()
        released = corpusforge.Dataset(Path(folder, "releases/scale/1.0.0")).rows
        print(f"{distinct:,} distinct sentences; {released:,} pairs released\n", flush=True)
        return costs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=1400, help="a side, in the smaller run")
    size = parser.parse_args().articles
    small, large = measure(size), measure(10 * size)
    rows = [
        (name, one.wall, ten.wall, ten.wall / one.wall, ten.cpu, round(ten.total_mb), round(disk))
        for (name, (one, _)), (ten, disk) in zip(small.items(), large.values(), strict=True)
    ]
    header = ("", "1x, s", "10x, s", "growth", "10x, CPU s", "10x, peak MB", "10x, disk MB")
    print(table(rows, header, digits=1))


if __name__ == "__main__":
    main()
