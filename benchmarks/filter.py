"""`forge filter` with every rule for sentences on, over the Wikipedia side of the Vikidia set.

The time is the whole command's: starting, counting words, reading, and writing both tables.
"""

from benchmarks.harness import DATA, forge, scratch
from corpusforge.dataset.figures import table
from corpusforge.dataset.folder import Dataset

EVERY_RULE = """
--min-chars 30 --max-chars 300 --min-words 6 --max-words 50 --min-script-share 0.9
--rare-words 5-50 --everyday 20000 --max-proper-nouns 5
--drop lists,headlines,captions,fragments,continuations,repetitive,special
--min-readability fre=10 --max-readability fkgl=18,smog=20,ari=20,lix=70,coleman_liau=20,word_rank=9
"""
RUNS = 5


def main() -> None:
    with scratch() as folder:
        articles = DATA / "documents" / "vikidia-complex.jsonl.xz"
        forge("ingest", articles, "--language", "en", "-o", folder / "sentences")
        sentences = Dataset(folder / "sentences")
        rows = []
        for name, rules in (("every rule", EVERY_RULE), ("length alone", "--min-words 6")):
            costs = [
                forge("filter", sentences.path, *rules.split(), "--workers", 1, "-o", output)
                for output in (folder / f"{name} {run}" for run in range(RUNS))
            ]
            median = sorted(costs, key=lambda cost: cost.cpu)[RUNS // 2]
            rows.append([name, median.cpu, int(sentences.rows / median.cpu), int(median.peak_mb)])
    header = [f"{sentences.rows:,} sentences", "CPU seconds", "per CPU-second", "peak MB"]
    print(table(rows, header))


if __name__ == "__main__":
    main()
