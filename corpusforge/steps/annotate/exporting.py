"""`forge annotate export`: a folder of task files for each person, and the key to them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from corpusforge.dataset.commands import Job, product
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.progress import log
from corpusforge.metrics.items import EVERY_SPLIT, scored_split
from corpusforge.steps.annotate import dealing
from corpusforge.steps.annotate.collecting import collect, identify_answers
from corpusforge.steps.annotate.forms import Customs, Design, Task, make_form
from corpusforge.steps.annotate.page import write_page
from corpusforge.steps.annotate.questions import COMPLEX, REFERENCE, draw, narrowed, require_few
from corpusforge.steps.annotate.study import (
    STUDY,
    Assignment,
    Study,
    code_for,
    pseudonyms,
    read_studies,
)
from corpusforge.steps.annotate.workbook import write_workbook

_WRITERS = {"xlsx": write_workbook, "html": write_page}
_MOST_PEOPLE = 1000
_TASKS_OF_OPTION = {
    "labels": ("write", "label"),
    "aspects": ("rate", "compare"),
    "system": ("rate", "compare"),
    "conditions": ("rate", "compare"),
    "design": ("compare",),
    "levels": ("compare",),
}
_OF_FIRST_ROUND = (
    *_TASKS_OF_OPTION,
    "overlap",
    "sample",
    "split",
    "language",
    "guidelines",
    "wording",
)


def _require_sense(arguments: Mapping[str, Any]) -> None:
    task = arguments["task"]
    for name in filter(arguments.get, _OF_FIRST_ROUND):
        if arguments["unanswered"]:
            raise ForgeError(f"--unanswered repeats the first round as it was. Leave out --{name}.")
        if task not in (tasks := _TASKS_OF_OPTION.get(name, (task,))):
            raise ForgeError(f"--{name} is for --task {' and '.join(tasks)}. Leave it out.")


def _listing(help: str) -> Option:
    return Option(f"{help}: names, or a file of them.", metavar="A,B", commas=True, or_path=True)


@product
def annotate_export(
    job: Job,
    dataset: Annotated[Dataset, Option("Sentences, pairs or a release.")],
    *,
    task: Annotated[Task, Option("What people are to do.", agrees=_require_sense)] = "write",
    people: Annotated[
        list[str] | None,
        Option("Their names, or how many they are; by default one.", metavar="A,B", commas=True),
    ] = None,
    format: Annotated[
        Literal["xlsx", "html"] | None,
        Option("Workbooks by default, but pages for compare, since only they time reading."),
    ] = None,
    overlap: Annotated[
        float | None,
        Option(
            "People for each item; with 1.2, a fifth of the items go to two. By default one, and "
            "everyone for rate and compare.",
            min=1,
        ),
    ] = None,
    batch_size: Annotated[int, Option("The most items in one file.", min=1)] = 100,
    sample: Annotated[int | None, Option("Ask about only N, drawn at random.", min=1)] = None,
    split: Annotated[str | None, Option("Ask about only this split.")] = None,
    language: Annotated[str | None, Option("Ask about only this language.")] = None,
    guidelines: Annotated[Path | None, Option("Your own, as plain text.", metavar="FILE")] = None,
    wording: Annotated[
        Path | None, Option("TOML that translates headings and buttons.", metavar="FILE")
    ] = None,
    labels: Annotated[list[str] | None, _listing("The operations to mark")] = None,
    aspects: Annotated[list[str] | None, _listing("What to rate from 1 to 5")] = None,
    system: Annotated[
        list[Path] | None, Option("An output to rate or compare, a line an item.", metavar="FILE")
    ] = None,
    conditions: Annotated[
        list[Literal["complex", "reference"]] | None,
        Option("The dataset's own texts to show beside the systems'. Compare shows `complex`."),
    ] = None,
    design: Annotated[
        Design | None, Option("Compare by rating one text (the default), or choosing of two.")
    ] = None,
    levels: Annotated[list[str] | None, _listing("The reading levels to choose from")] = None,
    writers: Annotated[
        list[Path] | None, Option("The write task's folder, so that no one judges their own work.")
    ] = None,
    unanswered: Annotated[
        list[Path] | None,
        Option(
            "Ask only what is unanswered in these task folders and returned files.",
            identify=identify_answers,
        ),
    ] = None,
    seed: Annotated[int, Option("Seed of the sample, the overlap and the order.", min=0)] = 0,
) -> Figures:
    """Make each person's batches of a task, as workbooks or as pages that need no server."""
    names, authors = _names(people or ["1"]), _authors(writers)
    left_out: dict[str, int] = {}
    if unanswered:
        collected = collect(unanswered)
        if collected.task != task:
            raise ForgeError(f"--unanswered names a {collected.task} task, but --task is {task}.")
        slots = dealing.open_slots(collected, names, authors)
        if not slots:
            raise ForgeError("Every item has been answered, so there is nothing to export again.")
        last = collected.studies[-1]
        study = replace(last, people=[*pseudonyms(collected.studies)], round=last.round + 1)
    else:
        own = _conditions(dataset, task, system, conditions)
        customs = Customs(design or "rating", labels, aspects, levels, guidelines, wording)
        form = make_form(task, dataset.kind == "pairs" or bool(system), customs)
        drawn = draw(
            dataset,
            task,
            split=scored_split(dataset, split) if system else split or EVERY_SPLIT,
            language=language,
            systems=system or [],
            conditions=own,
            sample=sample,
            seed=seed,
        )
        questions, left_out["damaged"] = drawn.questions, drawn.damaged
        if task == "rate" and questions[0].conditions:
            questions = [narrowed(q, (each,)) for q in questions for each in range(len(q.texts))]
        overlap = _overlap(overlap, task, len(names))
        require_few(round(len(questions) * overlap))
        slots = dealing.slots_for(questions, overlap, authors, seed)
        study = Study(form, [], [], drawn.population)

    hands = dealing.deal(slots, names, seed, by_item=task == "compare")
    left_out["no_one_eligible"] = len(slots) - _size(hands)
    if task == "compare" and not unanswered:
        balanced = dealing.counterbalanced(hands, design or "rating")
        hands = {
            n: [q for q in hand if len({*q.texts}) == len(q.texts)] for n, hand in balanced.items()
        }
        left_out["identical_texts"] = _size(balanced) - _size(hands)
    if any(slot.question.texts for slot in slots):
        hands = dealing.shuffled(hands, seed)
    if not writers and any(slot.question.writer for slot in slots):
        log.warning("annotate export: people may get their own work. --writers prevents that.")

    batches = _batches(task, hands, batch_size, study.round)
    study = replace(
        study,
        people=list(dict.fromkeys([*study.people, *names])),
        assignments=[each for batch in batches.values() for each in batch],
    )
    figures = _summary(study, names, {reason: n for reason, n in left_out.items() if n})
    format = format or ("html" if task == "compare" else "xlsx")
    job.target.mkdir()
    study.write(job.target)
    for name, batch in batches.items():
        _WRITERS[format](job.target / f"{name}.{format}", study.form, batch)
    return figures


def _names(people: list[str]) -> list[str]:
    counted = len(people) == 1 and people[0].isdecimal()
    count = int(people[0]) if counted else len(people)
    if not 0 < count <= _MOST_PEOPLE:
        raise ForgeError(f"--people gives {count:,} people. Give from 1 to {_MOST_PEOPLE:,}.")
    names = [f"person-{number + 1}" for number in range(count)] if counted else people
    stems = Counter(_stem(name).casefold() for name in names)
    if clash := [name for name in names if stems[_stem(name).casefold()] > 1 or not _stem(name)]:
        raise ForgeError(f"--people: {clash[0]!r} would have no file of its own. Use another name.")
    return names


def _stem(name: str) -> str:
    return re.sub(r'[\s\x00-\x1f<>:"/\\|?*.~]+', "-", name).strip("-")[:40]


def _authors(writers: list[Path] | None) -> dict[str, str]:
    if not writers:
        return {}
    studies = read_studies(writers)
    if (task := studies[0].form.task) != "write":
        raise ForgeError(f"--writers names a {task} task. Name the folder of the write task.")
    return {pseudonym: name for name, pseudonym in pseudonyms(studies).items()}


def _conditions(
    dataset: Dataset, task: Task, systems: list[Path] | None, given: Sequence[str] | None
) -> list[str]:
    own = list(dict.fromkeys(given or []))
    if task == "compare":
        own = own or ([COMPLEX] if systems else [COMPLEX, REFERENCE])
        if len(own) + len(systems or []) < 2:
            raise ForgeError("Comparing takes two conditions or more. Add a --system FILE.")
    if REFERENCE in own or task == "label" or (task == "rate" and not systems):
        dataset.require("pairs")
    return own


def _overlap(overlap: float | None, task: Task, people: int) -> float:
    if overlap and overlap > people:
        raise ForgeError(f"--overlap is {overlap:g}, but --people gives only {people}.")
    return overlap or (people if task in ("rate", "compare") else 1)


def _size(hands: dealing.Hands) -> int:
    return sum(map(len, hands.values()))


def _batches(
    task: Task, hands: dealing.Hands, size: int, round: int
) -> dict[str, list[Assignment]]:
    """Named so that the files of different tasks and rounds can lie in one folder."""
    batches: dict[str, list[Assignment]] = {}
    for person, hand in hands.items():
        for place, question in enumerate(hand):
            name = f"{_stem(person)}-{task}{round if round > 1 else ''}-{place // size + 1:02}"
            assignment = Assignment(code_for(task, person, question), person, name, question)
            batches.setdefault(name, []).append(assignment)
    return batches


def _summary(study: Study, names: list[str], left_out: dict[str, int]) -> Figures:
    reasons = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in left_out.items())
    if not study.assignments:
        raise ForgeError(f"No one would get anything to do ({reasons}). Check --people.")
    aliases, people = pseudonyms([study]), {}
    for name in names:
        own = [each.batch for each in study.assignments if each.person == name]
        people[name] = {"pseudonym": aliases[name], "items": len(own), "files": len(set(own))}
    rows = [[name, *each.values()] for name, each in people.items()]
    lines = [
        table(rows, ["person", "pseudonym", "items", "files"]),
        *([f"Left out: {reasons}."] if left_out else []),
        f"Send people their own files. Keep {STUDY} to yourself: it holds names and conditions.",
    ]
    figures = {"task": study.form.task, "assignments": len(study.assignments)}
    return Figures(figures | {"people": people, "left_out": left_out}, "\n".join(lines))
