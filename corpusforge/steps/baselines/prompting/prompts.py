"""What a language model is asked, and how its answer is picked out of its reply."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.userfiles import read_text
from corpusforge.metrics.items import in_test_split, read_items
from corpusforge.text.languages import Language

DEFAULT_PROMPT = """\
Rewrite the {language} sentence below so that it is easier to read. Keep its meaning and its \
language. You may use plainer words, leave out small details, and split it into shorter sentences. \
Reply with the simple version alone.

{examples}Complex: {sentence}
Simple:"""

_FIELD = re.compile(r"\{(sentence|examples|language)\}")
_REASONING = re.compile(r"<think>.*?(</think>|$)", re.DOTALL)
_LABEL = re.compile(r"^\W*simpl\w+( version| sentence)?\W*:\**\s*", re.IGNORECASE)


def validation_items(dataset: Dataset, items: pl.DataFrame, simplified: Dataset) -> pl.DataFrame:
    """The validation items in the languages of `items`, less any whose text is also in `test`,
    whether of `dataset` or of the one that is being `simplified`.
    """
    dataset.require("pairs")
    if dataset.scan().filter(pl.col("split") == "validation").head(1).collect().is_empty():
        raise ForgeError(
            f"Examples and the temperature come from the validation split, and {dataset} has "
            "none. Name a dataset that has one with --examples-from."
        )
    tested = pl.concat(
        each.scan().filter(in_test_split()).select("complex").collect()
        for each in (dataset, simplified)
        if each.kind == "pairs"
    )
    pool = read_items(dataset, "validation").join(
        tested, on="complex", how="anti", maintain_order="left"
    )
    if missing := sorted(set(items["language"]) - set(pool["language"])):
        raise ForgeError(
            f"{dataset} has no validation items in {', '.join(missing)}. Choose the items with "
            "--language, or name another dataset with --examples-from."
        )
    return pool.filter(pl.col("language").is_in(items["language"].unique().implode()))


@dataclass(frozen=True)
class Prompts:
    template: str
    examples: dict[str, list[tuple[str, list[str]]]]
    seed: int

    @classmethod
    def read(cls, path: Path | None, pool: pl.DataFrame | None, seed: int) -> Self:
        template = read_text(path).strip() if path else DEFAULT_PROMPT
        if path and "{sentence}" not in template:
            raise ForgeError(f"{shown(path)} lacks {{sentence}}. Put it where the text should go.")
        examples: dict[str, list[tuple[str, list[str]]]] = {}
        for item in [] if pool is None else pool.iter_rows(named=True):
            examples.setdefault(item["language"], []).append((item["complex"], item["references"]))
        return cls(template, examples, seed)

    def write(self, text: str, language: Language, shots: int) -> str:
        """Each text gets its own examples, the same on every run and never itself."""
        if shots and "{examples}" not in self.template:
            raise ForgeError("The prompt lacks {examples}, so --shots would do nothing. Add it.")
        chance, pool = random.Random(f"{self.seed} {text}"), self.examples.get(language.code, [])
        drawn = [pair for pair in chance.sample(pool, min(shots + 1, len(pool))) if pair[0] != text]
        if len(drawn) < shots:
            raise ForgeError(
                f"--shots is {shots}, but {language.name} has only {len(drawn)} validation items "
                "to show. Ask for fewer."
            )
        examples = "".join(
            f"Complex: {source}\nSimple: {chance.choice(references)}\n\n"
            for source, references in drawn[:shots]
        )
        fields = {"sentence": text, "examples": examples, "language": language.name}
        return _FIELD.sub(lambda field: fields[field[1]], self.template)


def answer_in(reply: str) -> str:
    """The first paragraph that is not reasoning, a preamble, or the prompt's pattern going on."""
    for paragraph in re.split(r"\n\s*\n", _REASONING.sub("", reply).strip()):
        lines = [line.strip() for line in paragraph.splitlines()]
        kept = [
            line for line in lines if not line.endswith(":") and not line.startswith("Complex:")
        ]
        if answer := _LABEL.sub("", " ".join(kept)):
            quoted = re.fullmatch(r'["“]([^"“”]*)["”]', answer)
            return quoted[1] if quoted else answer
    mislabelled = re.match(r"\s*Complex:(.*)", reply)  # small models put their answer there
    return mislabelled[1].strip() if mislabelled else ""
