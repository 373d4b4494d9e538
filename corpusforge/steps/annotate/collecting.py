"""All that came back for a task, as one answer for each assignment and one table of them."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import polars as pl

from corpusforge.dataset.digests import digest, file_digest
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.progress import log
from corpusforge.steps.annotate.forms import LABEL, RATING, Task
from corpusforge.steps.annotate.returned import Answer, Reader
from corpusforge.steps.annotate.study import (
    STUDY,
    Assignment,
    Study,
    pseudonyms,
    read_studies,
    study_files,
)

ANSWERS = "answers"
"""The side table of an imported dataset: a row for each assignment, and each replaced answer."""
ANSWERED, UNANSWERED, REPLACED = "answered", "unanswered", "replaced"

_TABLES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".json", ".jsonl")
_TEXT, _TEXTS = pl.String(), pl.List(pl.String)
_SCHEMA = pl.Schema(
    dict.fromkeys(
        ("task", "person", "status", "row", "item", "language", "origin", "complex"), _TEXT
    )
    | dict.fromkeys(("texts", "conditions", "references", "labels"), _TEXTS)
    | dict.fromkeys(("written", "verdict", "reason", "choice", "level", "comment"), _TEXT)
    | {"ratings": pl.List(pl.Struct({"aspect": _TEXT, "rating": pl.Float64}))}
    | {"seconds": pl.Float64, "population": pl.Int64}
)


@dataclass(frozen=True)
class Collected:
    """`answers` are those that count, by code. `repeats` counts those that came more than once."""

    studies: list[Study]
    assignments: dict[str, Assignment]
    answers: dict[str, Answer]
    replaced: list[Answer]
    repeats: int

    @property
    def task(self) -> Task:
        return self.studies[0].form.task

    @cached_property
    def answered(self) -> set[str]:
        return {code for code, answer in self.answers.items() if answer.complete}

    def table(self) -> pl.DataFrame:
        """Under pseudonyms, and in the order in which the questions went out."""
        aliases = pseudonyms(self.studies)
        names = _names_pattern(aliases)
        levels = {
            self.assignments[code].person: answer.values["level"]
            for code, answer in sorted(self.answers.items())
            if "level" in answer.values
        }

        def row(assignment: Assignment, answer: Answer | None, status: str) -> dict[str, Any]:
            question, values = assignment.question, answer.values if answer else {}
            return {
                **vars(question),
                **{key: values.get(key) for key in ("verdict", "reason", "choice")},
                **{
                    key: list(getattr(question, key))
                    for key in ("texts", "conditions", "references")
                },
                "task": self.task,
                "person": aliases[assignment.person],
                "status": status,
                "complex": question.source,
                "written": values.get("simplification") or values.get("correction"),
                "labels": [key.removeprefix(LABEL) for key in values if key.startswith(LABEL)],
                "ratings": [
                    {"aspect": key.removeprefix(RATING), "rating": float(value)}
                    for key, value in values.items()
                    if key.startswith(RATING)
                ],
                "comment": names.sub("[name]", values.get("comment", "")) or None,
                "level": levels.get(assignment.person),
                "seconds": answer.seconds if answer else None,
                "population": self.studies[0].population,
            }

        rows = [
            row(each, self.answers.get(code), ANSWERED if code in self.answered else UNANSWERED)
            for code, each in self.assignments.items()
        ]
        rows += [row(self.assignments[each.code], each, REPLACED) for each in self.replaced]
        return pl.DataFrame(rows, schema=_SCHEMA)


class _Standing(NamedTuple):
    """What tells how late a file is. `done` and `blank` hold the codes of its rows."""

    preferred: bool
    saved: str
    done: set[str]
    blank: set[str]

    @property
    def rank(self) -> tuple[bool, str, int]:
        return self.preferred, self.saved, len(self.done)

    def follows(self, other: Self) -> bool:
        """Being fuller is not enough, since a few rows sent on their own may be corrections."""
        if (self.preferred, self.saved) != (other.preferred, other.saved):
            return True
        return other.done < self.done and not other.blank.isdisjoint(self.done - other.done)


def collect(paths: Sequence[Path], prefer: Sequence[Path] = ()) -> Collected:
    """Read the task folders and returned files among `paths`."""
    paths = _expanded([*paths, *prefer])
    studies = read_studies(paths)
    assignments = {each.code: each for study in studies for each in study.assignments}
    reader = Reader([study.form for study in studies], assignments)
    versions: dict[str, list[Answer]] = defaultdict(list)
    standing: dict[Path, _Standing] = {}
    for path in _answer_files(paths, warn=True):
        answers = reader.read(path)
        standing[path] = _Standing(
            preferred=any(path.is_relative_to(each) for each in _expanded(prefer)),
            saved=max((answer.saved for answer in answers), default=""),
            done={answer.code for answer in answers if answer.complete},
            blank={answer.code for answer in answers if not answer.complete},
        )
        for answer in answers:
            if answer.values:
                versions[answer.code].append(answer)

    counted, replaced, repeats = {}, [], 0
    for code, found in versions.items():
        found.sort(key=lambda a: (a.complete, standing[a.path].rank, len(a.values)), reverse=True)
        counted[code] = found[0]
        distinct = [each for number, each in enumerate(found) if each not in found[:number]]
        repeats += sum(a.complete for a in found) - sum(a.complete for a in distinct)
        for other in distinct[1:]:
            _require_order(found[0], other, standing)
            replaced.append(other)
    _warn(counted, replaced)
    return Collected(studies, assignments, counted, replaced, repeats)


def identify_answers(paths: Sequence[Path]) -> str:
    """A digest of the files that `collect` reads. Their names are people's, so they stay out."""
    paths = _expanded(paths)
    return digest([file_digest(file) for file in (*study_files(paths), *_answer_files(paths))])


def _expanded(paths: Sequence[Path]) -> list[Path]:
    """Patterns, as a recipe or a Windows shell passes them on."""
    return [
        Path(match)
        for path in paths
        for match in ([path] if path.exists() else sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207
    ]


def _answer_files(paths: Sequence[Path], *, warn: bool = False) -> Iterator[Path]:
    seen = set()
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            parts = file.relative_to(path).parts
            hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in parts)
            if file in seen or hidden or file.is_dir() or file.name == STUDY:
                continue
            seen.add(file)
            is_page = file.suffix.lower() in (".html", ".htm")
            if file.suffix.lower() in _TABLES or (file == path and not is_page):
                yield file
            elif warn and is_page and not file.with_name(STUDY).exists():
                log.warning(
                    f"{shown(file)} is a task page, which holds no answers. Its owner should open "
                    "it in the same browser, save the answers to a file and send that."
                )
            elif warn and not is_page:
                log.warning(f"{shown(file)} was passed over. If it holds answers, name it itself.")


def _require_order(first: Answer, other: Answer, standing: dict[Path, _Standing]) -> None:
    """Two answers may differ if one only adds to the other, or is known to be the later."""

    def given(answer: Answer) -> set[tuple[str, str]]:
        return {entry for entry in answer.values.items() if entry[0] not in ("comment", "level")}

    only_adds = not other.complete or given(other) <= given(first)
    if only_adds or standing[first.path].follows(standing[other.path]):
        return
    fix = (
        "Delete one of the rows"
        if first.path == other.path
        else "Name the file that counts with --prefer, or leave the other out"
    )
    raise ForgeError(
        f"{shown(first.path)}, {first.place} and {shown(other.path)}, {other.place} answer one "
        f"item differently, and nothing shows which is the later. {fix}."
    )


def _names_pattern(people: Iterable[str]) -> re.Pattern[str]:
    """People sign their notes, and add a column with their name. Initials are left alone."""
    parts = {part for name in people for part in (name, *name.split()) if len(part) > 2}
    either = "|".join(map(re.escape, sorted(parts, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?i)(?<![^\W_])(?:{either})(?![^\W_])")


def _warn(counted: dict[str, Answer], replaced: list[Answer]) -> None:
    outdone = dict.fromkeys((old.path, counted[old.code].path) for old in replaced if old.complete)
    for old, new in outdone:
        log.warning(f"Where {shown(old)} and {shown(new)} differ, the second counts.")
    for answer in counted.values():
        if answer.values.get("verdict") == "correct" and not answer.complete:
            log.warning(
                f"{shown(answer.path)}, {answer.place}: the verdict is to correct the text, but "
                "there is no correction. It counts as unanswered."
            )
