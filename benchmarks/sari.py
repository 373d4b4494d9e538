"""SARI beside sacreBLEU's BLEU, on ASSET's validation set (Alva-Manchego et al. 2020)."""

from sacrebleu.metrics import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp

from benchmarks.harness import DATA, measured
from corpusforge.dataset.figures import table
from corpusforge.dataset.userfiles import read_lines
from corpusforge.metrics.sari import sari

RUNS = 5


def main() -> None:
    folder = DATA / "corpora" / "asset"
    sources = read_lines(folder / "asset.valid.orig")
    columns = [read_lines(folder / f"asset.valid.simp.{n}") for n in range(10)]
    references = list(zip(*columns, strict=True))
    # An output that is neither the source nor a reference: the source without its third word.
    outputs = [" ".join(words[:2] + words[3:]) for words in map(str.split, sources)]

    def sacrebleu() -> float:
        for tokenizer in (Tokenizer13a, TokenizerRegexp):
            tokenizer.__call__.cache_clear()
        return BLEU(force=True).corpus_score(outputs, columns).score

    scorers = {
        "sacreBLEU's BLEU": sacrebleu,
        "SARI": lambda: sari(sources, outputs, references).score,
    }
    costs = {name: [] for name in scorers}
    for _ in range(RUNS):
        for name, scorer in scorers.items():
            with measured() as cost:
                scorer()
            costs[name].append(cost.cpu)
    peer = min(costs["sacreBLEU's BLEU"])
    rows = [[name, min(each), min(each) / peer] for name, each in costs.items()]
    print(f"{len(sources):,} sentences, {len(columns)} references each, best of {RUNS} runs")
    print(table(rows, ["", "CPU seconds", "ratio"]))


if __name__ == "__main__":
    main()
