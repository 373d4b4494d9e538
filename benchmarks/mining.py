"""Mining quality beside LaBSE's ratio margin, through the real command.

python -m benchmarks.mining                   # quality, threshold, unrelated corpora, direction
python -m benchmarks.mining --scale 3000000   # time and memory without an encoder
"""

import argparse
import json
import lzma
from pathlib import Path

import numpy as np
import polars as pl

import corpusforge
from benchmarks.harness import DATA, forge, scratch
from benchmarks.mining_tasks import SMALL_ENCODER
from corpusforge.similarity.encoder import DEFAULT_ENCODER, Encoder
from corpusforge.steps.align.mining import DEFAULT_MIN_SCORE
from corpusforge.text.languages import language
from corpusforge.text.words import split_words
from tests.datasets_by_hand import write_sentences

LANGUAGES = ("en", "si", "ta", "th", "ps")
ENCODERS = {"LaBSE": DEFAULT_ENCODER, "multilingual MiniLM": SMALL_ENCODER, "none": "none"}
THRESHOLDS = np.arange(0.1, 0.95, 0.1).round(1)
UNRELATED = {
    "en": "documents/wikipedia-simple.jsonl",
    "si": "news/sinhala.tar.gz",
    "ta": "news/tamil.tar.gz",
    "th": "news/thai.tar.gz",
    "ps": "news/pus_news_2020-sentences.txt",
}


class Trial:
    """One language's sentences, with the true pairs among them."""

    def __init__(self, code: str, folder: Path) -> None:
        self.code, self.folder = code, folder / code
        stored = json.loads((DATA / "mining" / f"{code}.json").read_bytes())
        self.complex, self.simple = stored["complex"], stored["simple"]
        self.gold = {(self.complex[one], self.simple[other]) for one, other in stored["links"]}

    def mine(self, *corpora: list[str], **options: object) -> pl.DataFrame:
        inputs = [
            write_sentences(self.folder / f"corpus{number}", texts, language=self.code)
            for number, texts in enumerate(corpora)
        ]
        output = self.folder / "pairs"
        pairs = corpusforge.align(*inputs, pair_by="none", output=output, overwrite=True, **options)
        return pairs.read().select("complex", "simple", "score")

    def f1(self, pairs: pl.DataFrame, least: float) -> float:
        found = set(pairs.filter(pl.col("score") >= least).drop("score").rows())
        return 2 * len(found & self.gold) / (len(found) + len(self.gold))

    def ratio_margin(self) -> float:
        """The usual recipe: mutual best matches by margin over four neighbours, at its best."""
        cosines = Encoder().embed(self.complex) @ Encoder().embed(self.simple).T
        around = [np.sort(each)[:, -4:].mean(axis=1) for each in (cosines, cosines.T)]
        margins = 2 * cosines / np.add.outer(*around)
        mutual = [
            (self.complex[one], self.simple[other], float(margins[one, other]))
            for one, other in enumerate(margins.argmax(axis=1))
            if margins[:, other].argmax() == one
        ]
        pairs = pl.DataFrame(mutual, ["complex", "simple", "score"], orient="row")
        return max(self.f1(pairs, least) for least in pairs["score"])

    def unrelated(self, encoder: str) -> float:
        """Pairs a thousand sentences, against news or Wikipedia text in the same language."""
        source, output = DATA / UNRELATED[self.code], self.folder / "other"
        other = corpusforge.ingest([source], language=self.code, output=output).read()["text"]
        other = other.sample(min(len(other), 600), seed=0).to_list()
        return (
            1000 * len(self.mine(self.complex, other, encoder=encoder)) / len(self.complex + other)
        )

    def within(self) -> dict[str, float]:
        """Both sides as one corpus: F1 in either direction, and how often that is right."""
        found = self.mine(sorted(self.complex + self.simple)).drop("score").rows()
        right = [pair for pair in found if pair in self.gold]
        true = right + [pair[::-1] for pair in found if pair[::-1] in self.gold]

        def shorter(length) -> float:  # a tie is right half the time
            return np.mean([(np.sign(length(one) - length(other)) + 1) / 2 for one, other in true])

        return {
            "one corpus: F1": 2 * len(true) / (len(found) + len(self.gold)),
            "  simpler side chosen": len(right) / len(true),
            "  by fewer characters": shorter(len),
            "  by fewer words": shorter(lambda text: len(split_words(text, language(self.code)))),
        }


def quality(folder: Path) -> None:
    trials = [Trial(code, folder) for code in LANGUAGES]

    def show(name: str, values: list[float]) -> None:
        print(f"{name:<44}", *(f"{value:6.3f}" for value in (*values, np.mean(values))), flush=True)

    print(f"{'':<44}", *(f"{code:>6}" for code in (*LANGUAGES, "mean")))
    show("LaBSE ratio margin, best threshold for each", [trial.ratio_margin() for trial in trials])
    for name, encoder in ENCODERS.items():
        mined = [t.mine(t.complex, t.simple, encoder=encoder, min_score=0.1) for t in trials]
        both = list(zip(trials, mined, strict=True))
        show(f"F1, encoder {name}", [trial.f1(pairs, DEFAULT_MIN_SCORE) for trial, pairs in both])
        if encoder == DEFAULT_ENCODER:
            table = np.array([[trial.f1(pairs, t) for t in THRESHOLDS] for trial, pairs in both])
            chosen = (table.sum(axis=0) - table).argmax(axis=1)
            show("  threshold chosen on the other four", list(THRESHOLDS[chosen]))
            show("  F1 at that threshold", list(table[range(len(table)), chosen]))
            for low, high in ((0.1, 0.5), (0.5, 0.9), (0.9, 1)):
                band = [(t, p.filter(pl.col("score").is_between(low, high))) for t, p in both]
                right = [row[:2] in trial.gold for trial, pairs in band for row in pairs.rows()]
                print(f"  scored {low} to {high}: {np.mean(right):.0%} of {len(right)} are true")
    for name in ("LaBSE", "none"):
        rates = [trial.unrelated(ENCODERS[name]) for trial in trials]
        show(f"unrelated: pairs a thousand, encoder {name}", rates)
    within = [trial.within() for trial in trials]
    for name in within[0]:
        show(name, [figures[name] for figures in within])


def scale(folder: Path, size: int) -> None:
    """Sentences spliced from runs of Wikipedia's words. A tenth of each side has a partner."""
    with lzma.open(DATA / "documents" / "vikidia-complex.jsonl.xz", "rt") as file:
        text = pl.Series([s for line in file for s in json.loads(line)["sentences"]])
    stream, rng = text.str.split(" ").explode(), np.random.default_rng(0)
    shared = rng.integers(len(stream) - 3, size=(size // 20, 7))
    for side, runs in (("complex", 8), ("simple", 6)):
        starts = rng.integers(len(stream) - 3, size=(size // 2, runs))
        starts[: len(shared), :5] = (
            shared[:, :5] if side == "complex" else shared[:, [1, 0, 4, 3, 2]]
        )
        texts = []
        for part in np.array_split(starts, 1 + size // 200_000):
            words = stream.gather((part[:, :, None] + np.arange(3)).ravel())
            texts += words.reshape((len(part), -1)).arr.join(" ").to_list()
        write_sentences(folder / side, texts)
    del texts
    options = ["--pair-by", "none", "--encoder", "none", "-o", "pairs"]
    cost = forge("align", "complex", "simple", *options, cwd=folder)
    pairs = (
        corpusforge.Dataset(folder / "pairs").scan().select("complex_doc", "simple_doc").collect()
    )
    true = (pairs["complex_doc"] == pairs["simple_doc"]).sum()
    print(
        f"{size:,} sentences: {cost.wall:.0f} s, {size / cost.cpu:,.0f} a CPU-second, "
        f"{cost.peak_mb:,.0f} MB in the largest process; {true / len(shared):.1%} of planted pairs "
        f"found, and {len(pairs) - true:,} others"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, nargs="+", metavar="SENTENCES", default=[])
    sizes = parser.parse_args().scale
    for size in sizes or [0]:
        with scratch() as work:
            scale(work, size) if size else quality(work)
