"""`study.json`: who was asked what. It stays with whoever runs the study.

It alone holds people's names and says which condition a text belongs to. Task files carry a code
for each item, by which an answer finds its way back.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from corpusforge.dataset.digests import digest
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.steps.annotate.forms import Form, Task

STUDY = "study.json"
_ROLES = {
    "write": "writer",
    "review": "reviewer",
    "label": "labeller",
    "rate": "rater",
    "compare": "reader",
}
# Letters alone, since a spreadsheet would take 12e45 for a number.
_CODE_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")


@dataclass(frozen=True)
class Question:
    """`texts` are the simplifications to be judged, if any, and `conditions` says whose they are.

    `row` is the id of a dataset row, and `item` is shared by the rows of one complex text.
    """

    row: str
    item: str
    language: str
    source: str
    texts: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    references: tuple[str, ...] = field(default=(), compare=False)
    origin: str | None = None
    writer: str | None = None

    def shown(self, task: Task) -> tuple[str, ...]:
        return self.texts if task == "compare" else (self.source, *self.texts)


@dataclass(frozen=True)
class Assignment:
    """`batch` is the name of the task file, without its ending."""

    code: str
    person: str
    batch: str
    question: Question


def code_for(task: Task, person: str, question: Question) -> str:
    """The same whenever one person is asked one thing, so files outlive a repeated export."""
    asked = digest(task, person, question.row, question.source, question.texts, question.conditions)
    return asked[:12].translate(_CODE_LETTERS)


@dataclass(frozen=True)
class Study:
    """`population` counts what the questions were drawn from. Rounds after the first ask again
    what was left unanswered."""

    form: Form
    people: list[str]
    assignments: list[Assignment]
    population: int
    round: int = 1

    def write(self, folder: Path) -> None:
        text = json.dumps(asdict(self), ensure_ascii=False)
        (folder / STUDY).write_text(text, encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            entry = json.loads(path.read_bytes())
            for each in entry["assignments"]:
                asked = each["question"]
                asked |= {key: tuple(asked[key]) for key in ("texts", "conditions", "references")}
                each["question"] = Question(**asked)
            assignments = [Assignment(**each) for each in entry["assignments"]]
            return cls(
                **entry | {"form": Form.from_json(entry["form"]), "assignments": assignments}
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ForgeError(
                f"{shown(path)} is damaged ({error!r}). Run the same `forge annotate export` with "
                "another output: it writes the same file again."
            ) from None


def study_files(paths: Iterable[Path]) -> list[Path]:
    """Those in the folders among `paths`, and beside the files."""
    found = (
        file
        for path in paths
        for file in (sorted(path.rglob(STUDY)) if path.is_dir() else [path.with_name(STUDY)])
    )
    return list(dict.fromkeys(file for file in found if file.is_file()))


def read_studies(paths: Sequence[Path]) -> list[Study]:
    """The rounds of one task, in order."""
    studies = {path: Study.read(path) for path in study_files(paths)}
    if not studies:
        raise ForgeError(
            f"There is no {STUDY} in {', '.join(map(shown, paths[:3]))}. Name the folder that "
            "`forge annotate export` wrote as well: it says whose answers these are."
        )
    tasks = {study.form.task: shown(path.parent) for path, study in studies.items()}
    if len(tasks) > 1:
        folders = " and ".join(f"{folder} ({task})" for task, folder in tasks.items())
        raise ForgeError(f"{folders} are different tasks. Take them one at a time.")
    return sorted(studies.values(), key=lambda study: study.round)


def pseudonyms(studies: Sequence[Study]) -> dict[str, str]:
    """People are numbered in the order in which they were named. No name can be told from that."""
    names = dict.fromkeys(name for study in studies for name in study.people)
    role = _ROLES[studies[0].form.task]
    return {name: f"{role}-{number}" for number, name in enumerate(names, 1)}
