"""`forge ingest` on Wikipedia XML, beside wikiextractor and `bzip2 -dc`.

    python -m benchmarks.ingest [--megabytes 100] [--memory]

The large dump repeats the 6 MB English sample under new titles and ids. `--memory` adds a dump
ten times as large, uncompressed.
"""

import argparse
import bz2
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.harness import DATA, Cost, forge, run, scratch
from corpusforge.dataset.folder import Dataset
from corpusforge.text.languages import language
from corpusforge.text.sentences import split_sentences

SAMPLE = DATA / "wiki" / "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"

# Empty or lopsided brackets, punctuation that follows nothing, and leftover markup.
TRACE = (
    r"\(\s*[,;)]|[,;:]\s*\)|\s[,;](?:\s|$)|\w \.$|,\s*,"
    r"|\b(?:At|at|the|an|approximately)[,.](?:\s|$)"
    r"|\{\{|\}\}|\[\[|\]\]|''|</?[a-z]+[ >]|&[a-z]+;|==|\|\||formula_\d"
)


def dump(megabytes: int) -> Iterator[bytes]:
    """The header, copies of the sample's pages, and the footer."""
    xml = bz2.decompress(SAMPLE.read_bytes())
    start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    yield xml[:start]
    for copy in range(-(-megabytes * 10**6 // (end - start))):
        pages = xml[start:end].replace(b"<title>", b"<title>%d " % copy)
        pages = pages.replace(b'<redirect title="', b'<redirect title="%d ' % copy)
        yield re.sub(rb"(</ns>\s*<id>)", rb"\g<1>%d000" % (copy + 1), pages)
    yield xml[end:]


def quality(folder: Path) -> None:
    forge("ingest", SAMPLE, "-o", folder / "sample")
    wikiextractor(SAMPLE, folder / "theirs")
    rows = Dataset(folder / "sample").read()
    theirs = [
        sentence
        for path in (folder / "theirs").glob("*/wiki_*")
        for line in path.read_bytes().splitlines()
        for paragraph in json.loads(line)["text"].split("\n")
        for sentence in split_sentences(paragraph, language("en"))
    ]
    print(f"The English sample: {rows['damaged'].sum()} of {rows.height:,} sentences are damaged")
    long = {}
    for name, texts in (
        ("forge", rows.filter(~pl.col("damaged"))["text"]),
        ("wikiextractor", theirs),
    ):
        texts = pl.Series(texts)
        long[name] = (texts.str.count_matches(r"\S+") >= 6).sum()
        traces = 1000 * texts.str.contains(TRACE).sum() / len(texts)
        print(f"  {name:14}{long[name]:7,} of six words or more, {traces:.2f} traces per 1,000")
    print(f"  ratio of sentences {long['forge'] / long['wikiextractor']:.3f}")


def wikiextractor(path: Path, output: Path) -> Cost:
    """At its fastest: `--no-templates` spares it a first pass over the dump."""
    options = ["--no-templates", "--json", "--quiet", "--processes", 1, "-o", output]
    return run(sys.executable, "-m", "wikiextractor.WikiExtractor", path, *options)


def speed(folder: Path, megabytes: int) -> None:
    large = folder / "large.xml.bz2"
    with bz2.open(large, "wb") as file:
        size = sum(map(file.write, dump(megabytes)))
    ours = forge("ingest", large, "-o", folder / "all", "--workers", 1)
    theirs = wikiextractor(large, folder / "all-theirs")
    print(f"A whole dump of {size / 1e6:.0f} MB, as .bz2 (CPU seconds)")
    print(f"  forge {ours.cpu:.2f}, wikiextractor {theirs.cpu:.2f}: {ours.cpu / theirs.cpu:.2f}")

    titles = Dataset(folder / "all").read()["title"].unique(maintain_order=True)[::33]
    simple = pl.DataFrame({"id": titles, "title": titles}).with_columns(text=pl.lit("It is short."))
    simple.write_ndjson(folder / "simple.jsonl")
    forge("ingest", folder / "simple.jsonl", "-o", folder / "simple", "--language", "en")
    ours = forge(
        "ingest", large, "-o", folder / "some", "--matching", folder / "simple", "--workers", 1
    )
    theirs = run("bzip2", "-dc", large)
    print(f"--matching {len(titles)} articles (3%), in two passes")
    each = ours.cpu / theirs.cpu / 2
    print(f"  forge {ours.cpu:.2f}, bzip2 -dc {theirs.cpu:.2f}: {each:.2f} a pass")


def memory(folder: Path, megabytes: int) -> None:
    print("Peak memory")
    for size in (megabytes, 10 * megabytes):
        with (folder / "plain.xml").open("wb") as file:
            file.writelines(dump(size))
        cost = forge("ingest", folder / "plain.xml", "-o", folder / f"{size}", "--workers", 1)
        print(f"  {size:5} MB of XML: {cost.peak_mb:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--memory", action="store_true")
    arguments = parser.parse_args()
    with scratch() as folder:
        if arguments.memory:  # First: on Linux, a child's peak starts from its parent's size.
            memory(folder, arguments.megabytes)
        quality(folder)
        speed(folder, arguments.megabytes)


if __name__ == "__main__":
    main()
