"""Every command, from the shell and from Python, small and large: python -m benchmarks.commands

Small is about a thousand rows. A command's time includes starting Python; a call's does not. The
peers are timed by the benchmarks of their own steps, which `--peers` then runs one after another.
"""

import contextlib
import json
import shlex
import subprocess
import sys

import openpyxl
import polars as pl
from typer.main import get_command

import corpusforge
from benchmarks.harness import DATA, forge, measured, scratch
from benchmarks.scale import write_wikis
from corpusforge.api import COMMANDS, find_command
from corpusforge.cli import build_app
from corpusforge.dataset.figures import table

PEERS = ["ingest", "sources", "sentences", "encoder", "align speed", "dedupe", "sari"]
SIZES = {"small": 1, "large": 20}

# Each writes to `{out}`, which is another place for the shell and for Python. Later lines read
# what the shell wrote. `publish` is left out, since its time is the network's.
LINES = {
    "ingest": "ingest complex.xml -o {out}/complex",
    "ingest a table": "ingest table.csv --language en -o {out}/table",
    "inspect": "inspect shell/complex",
    "filter": "filter shell/complex --min-words 5 --rare-words 2-50 -o {out}/filtered",
    "select": "select shell/complex --count 100 -o {out}/selected",
    "dedupe": "dedupe shell/complex -o {out}/distinct",
    "align": "align shell/complex simple --encoder none -o {out}/aligned",
    "align, mining": "align shell/complex simple --encoder none --pair-by none -o {out}/mined",
    "classify": "classify shell/table -o {out}/labelled",
    "release": "release shell/table --name corpus --version 1.0.0 -o {out}",
    "validate": "validate shell/corpus/1.0.0",
    "diff": "diff shell/corpus/1.0.0 python/corpus/1.0.0",
    "lexicon": "lexicon shell/table -o {out}/lexicon.tsv",
    "expand": "expand shell/table --lexicon shell/lexicon.tsv -o {out}/expanded",
    "simplify": "simplify shell/table --with lexicon --model shell/lexicon.tsv -o {out}/out.txt",
    "evaluate": "evaluate shell/table --system shell/out.txt",
    "annotate export": "annotate export shell/table --task rate --people 1 -o {out}/tasks",
    "annotate import": "annotate import shell/table shell/tasks returned -o {out}/rated",
    "annotate report": "annotate report shell/rated",
    "train aligner": "train aligner gold.jsonl --encoder none -o {out}/aligner",
    "train classifier": "train classifier labels.csv --language en -o {out}/classifier",
    "train phrase": "train phrase shell/table -o {out}/phrase",
    "train seq2seq": "train seq2seq shell/table --from-scratch --max-steps 5 -o {out}/neural",
    "run": "run {out}/recipe.toml",
}
RECIPE = '[[step]]\nrun = "dedupe"\ndataset = "complex"\noutput = "by-recipe"\n'


def prepare(folder, size):
    """Wikipedia articles for the sentences, and ASSET's validation set for the pairs."""
    write_wikis(folder, 4 * size)
    corpusforge.ingest("simple.xml", output="simple")
    asset = corpusforge.ingest(DATA / "corpora/asset", language="en", output="asset").read()
    pairs = asset.filter(split="validation").head(1000 * size).select("complex", "simple")
    pairs.write_csv("table.csv")
    is_split = pl.col("simple").str.contains(r"\. ")
    pairs.head(500 * min(size, 6)).with_columns(split_in_two=is_split).write_csv("labels.csv")
    gold = (DATA / "alignment/porsimples.jsonl").read_text("utf-8").splitlines()[: 5 * size]
    (folder / "gold.jsonl").write_text("\n".join(gold), "utf-8")
    for out in ("shell", "python"):
        (folder / out).mkdir()
        (folder / out / "recipe.toml").write_text(RECIPE)


def rate_everything(folder):
    (folder / "returned").mkdir()
    for path in (folder / "shell/tasks").glob("*.xlsx"):
        book = openpyxl.load_workbook(path)
        header, *rows = book.worksheets[0].iter_rows()
        for number, row in enumerate(rows):
            for title, cell in zip(header, row, strict=True):
                if title.value.lower().startswith(("fluency", "adequacy", "simplicity")):
                    cell.value = 1 + number % 5
        book.save(folder / "returned" / path.name)


def call(words):
    """The Python function that a command line stands for, with its arguments."""
    name = next(name for name in COMMANDS if name.split() == words[: len(name.split())])
    parser = get_command(build_app(words))
    for word in name.split():
        parser = parser.commands[word]
    given = parser.make_context(name, words[len(name.split()) :]).params
    options = {key: value for key, value in given.items() if value and key != "as_json"}
    with measured() as cost:
        find_command(name)(**options)
    return cost


def main():
    seconds = {name: [] for name in LINES}
    for label, size in SIZES.items():
        with scratch() as folder, contextlib.chdir(folder):
            prepare(folder, size)
            for name, line in LINES.items():
                if name == "annotate import":
                    rate_everything(folder)
                shell = forge(*shlex.split(line.format(out="shell")))
                seconds[name] += [shell.wall, call(shlex.split(line.format(out="python"))).wall]
                print(label, name, seconds[name][-2:], file=sys.stderr, flush=True)
            rows = {
                name: corpusforge.Dataset(f"shell/{name}").rows for name in ("complex", "table")
            }
            print(f"{label}: {json.dumps(rows)}")
    header = ["seconds", *(f"{size}, {way}" for size in SIZES for way in ("shell", "Python"))]
    print(table([[name, *times] for name, times in seconds.items()], header))
    for peer in PEERS if "--peers" in sys.argv else []:
        module, *arguments = peer.split()
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments], check=True)


if __name__ == "__main__":
    main()
