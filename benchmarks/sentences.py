"""Sentence boundaries and speed, beside sentencex, ICU and PyThaiNLP.

The rules were developed on the even lines of each set, so the odd ones are reported apart.
"""

import json
import lzma
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, islice
from pathlib import Path

from benchmarks.harness import DATA, measured
from corpusforge.dataset.figures import table
from corpusforge.text.languages import language
from corpusforge.text.sentences import split_sentences

Splitter = Callable[[str], Iterable[str]]

# The best score seen from any of the three on each whole set. The tests hold the splitter to it.
BEST_LIBRARY = {
    "en": 0.997,
    "es": 0.986,
    "de": 0.967,
    "ru": 0.992,
    "si": 0.970,
    "ta": 0.911,
    "ps": 0.934,
    "ur": 0.973,
    "th": 0.576,
}


def read_gold(data: Path, code: str) -> list[list[str]]:
    with (data / "sentences" / f"{code}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line)["sentences"] for line in lines]


def boundary_f1(gold: list[list[str]], split: Splitter) -> float:
    """Pooled over paragraphs. A paragraph's end is no boundary, and white space is ignored."""

    def ends(sentences: Iterable[str]) -> set[int]:
        places = set(accumulate(len("".join(sentence.split())) for sentence in sentences))
        return places - {0, max(places)}

    sets = [(ends(sentences), ends(split(" ".join(sentences)))) for sentences in gold]
    return 2 * sum(len(a & b) for a, b in sets) / sum(len(a) + len(b) for a, b in sets)


def splitters(code: str) -> dict[str, Splitter]:
    import sentencex
    from icu4py.breakers import SentenceBreaker

    found: dict[str, Splitter] = {
        "ours": partial(split_sentences, language=language(code)),
        "sentencex": partial(sentencex.segment, code),
        "ICU": lambda text: list(SentenceBreaker(text, code)),
    }
    if code == "th":
        from pythainlp.tokenize.crfcut import segment

        found["PyThaiNLP"] = segment
    return found


def main() -> None:
    names = ["ours", "sentencex", "ICU", "PyThaiNLP"]
    for title, part in (("F1, odd lines", slice(1, None, 2)), ("F1, all lines", slice(None))):
        scores = {
            code: {
                name: boundary_f1(read_gold(DATA, code)[part], split)
                for name, split in splitters(code).items()
            }
            for code in BEST_LIBRARY
        }
        rows = [[name, *(each.get(name) for each in scores.values())] for name in names]
        print(table(rows, [title, *scores], digits=3), end="\n\n")

    with lzma.open(DATA / "documents" / "vikidia-complex.jsonl.xz", "rt", encoding="utf-8") as file:
        articles = [json.loads(line)["sentences"] for line in islice(file, 400)]
    paragraphs = [" ".join(each[at : at + 4]) for each in articles for at in range(0, len(each), 4)]
    megabytes = sum(len(paragraph.encode()) for paragraph in paragraphs) / 1e6
    speeds = []
    for name, split in splitters("en").items():
        with measured() as cost:
            for paragraph in paragraphs:
                split(paragraph)
        speeds.append([name, megabytes / cost.cpu])
    print(table(speeds, [f"{megabytes:.0f} MB of English", "MB per CPU-second"], digits=0))


if __name__ == "__main__":
    main()
