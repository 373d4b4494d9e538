"""What there is to ask about a dataset: its rows or items, or a random sample of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.metrics.items import EVERY_SPLIT, choose_rows
from corpusforge.metrics.outputs import output_names, read_output
from corpusforge.steps.annotate.forms import Design, Task
from corpusforge.steps.annotate.study import Question

MOST_QUESTIONS = 100_000
COMPLEX, REFERENCE = "complex", "reference"


@dataclass(frozen=True)
class Drawn:
    """Questions with a text for every condition, and the number that they were drawn from."""

    questions: list[Question]
    population: int
    damaged: int


def draw(
    dataset: Dataset,
    task: Task,
    *,
    split: str,
    language: str | None,
    systems: Sequence[Path],
    conditions: Sequence[str],
    sample: int | None,
    seed: int,
) -> Drawn:
    """In the dataset's order. With conditions there is a question for each item, else each row."""
    rows = _uniform(choose_rows(dataset, split, language), dataset)
    by_item = task == "write" or bool(systems or conditions)
    keys = rows.select("id", "item", "damaged").collect()
    keys = keys.unique("item", keep="first", maintain_order=True) if by_item else keys
    where = str(dataset) if split == EVERY_SPLIT else f"the {split} split of {dataset}"
    names = output_names(systems, taken=(COMPLEX, REFERENCE))
    outputs = [read_output(path, keys, where) for path in systems]

    sound = (~keys["damaged"]).arg_true().to_numpy()
    places = np.sort(np.random.default_rng(seed).permutation(sound)[:sample])
    if not len(places):
        raise ForgeError(f"There is nothing to ask about in {where}: it has no undamaged rows.")
    require_few(len(places))
    chosen = keys[places].select("id", "item")
    siblings = rows.filter(pl.col("item").is_in(chosen["item"].implode())).collect()
    references = dict(siblings.group_by("item").agg(pl.struct("id", "simple")).iter_rows())

    questions = []
    found = chosen.select("id").join(siblings.unique("id"), on="id", maintain_order="left")
    for place, row in zip(places.tolist(), found.iter_rows(named=True), strict=True):
        own = {COMPLEX: row["complex"], REFERENCE: row["simple"]}
        texts = {name: own[name] for name in conditions}
        texts |= {name: output[place] for name, output in zip(names, outputs, strict=True)}
        others = tuple(each["simple"] for each in references[row["item"]] if each["simple"])
        question = Question(row["id"], row["item"], row["language"], row["complex"])
        if texts:
            question = replace(
                question, texts=(*texts.values(),), conditions=(*texts,), references=others
            )
        elif not by_item and row["simple"] is not None:
            question = replace(
                question,
                texts=(row["simple"],),
                references=others if task == "rate" else (),
                origin=row["origin"],
                writer=row["writer"],
            )
        questions.append(question)
    return Drawn(questions, len(sound), len(keys) - len(sound))


def require_few(questions: int) -> None:
    if questions > MOST_QUESTIONS:
        raise ForgeError(
            f"That would be {questions:,} items for people to answer, and the limit is "
            f"{MOST_QUESTIONS:,}. Ask about a random part with --sample N."
        )


def cells(conditions: int, design: Design) -> list[tuple[int, ...]]:
    """The ways of showing an item: each condition alone, or each two in both orders."""
    if design == "rating":
        return [(condition,) for condition in range(conditions)]
    # Every other pair is turned round, so that the first half favours no condition's place.
    pairs = [p[:: -1 if n % 2 else 1] for n, p in enumerate(combinations(range(conditions), 2))]
    return [*pairs, *(pair[::-1] for pair in pairs)]


def narrowed(question: Question, cell: tuple[int, ...]) -> Question:
    """The question with only the conditions of one cell."""
    return replace(
        question,
        texts=tuple(question.texts[each] for each in cell),
        conditions=tuple(question.conditions[each] for each in cell),
    )


def _uniform(rows: pl.LazyFrame, dataset: Dataset) -> pl.LazyFrame:
    """The same columns for sentences as for pairs."""
    nothing = pl.lit(None, dtype=pl.String)
    if dataset.kind == "sentences":
        return rows.select("id", "language", "damaged", item="id", complex="text", simple=nothing)
    return rows.select(
        *("id", "language", "complex", "simple", "origin"),
        item="complex_id",
        damaged=False,
        writer="writer" if "writer" in rows.collect_schema() else nothing,
    )
