"""Reading one returned file, and tying each of its rows to the question that it answers.

A row is found by its code, and its text and what was written must agree. Where they point at
different questions nothing is guessed: the file is refused, with the row.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.progress import log
from corpusforge.dataset.userfiles import PLACE, column_key, read_table
from corpusforge.steps.annotate.cells import read_cell
from corpusforge.steps.annotate.forms import ID, Form
from corpusforge.steps.annotate.study import Assignment
from corpusforge.steps.annotate.texts import Texts, edits, resembles, true_source
from corpusforge.text.tidy import tidy

_OF_PAGES = ("seconds", "saved")
_PROBLEMS_SHOWN = 10
_MOST_NEIGHBOURS = 200


@dataclass(frozen=True)
class Answer:
    """`values` holds the filled fields by key. `saved` is the time at which a page saved it."""

    code: str
    values: dict[str, str]
    complete: bool
    seconds: float | None = field(compare=False)
    saved: str = field(compare=False)
    path: Path = field(compare=False)
    place: str = field(compare=False)


class Reader:
    def __init__(self, forms: Sequence[Form], assignments: Mapping[str, Assignment]) -> None:
        self._forms, self._assignments, self._task = forms, assignments, forms[0].task
        self._by_texts: dict[Texts, list[Assignment]] = defaultdict(list)
        self._neighbours: dict[str, list[str]] = {}  # by code, the sources sent out in its file
        batches: dict[tuple[str, int], list[str]] = defaultdict(list)
        for number, each in enumerate(assignments.values()):
            self._by_texts[self._texts(each)].append(each)
            self._neighbours[each.code] = batches[each.batch, number // _MOST_NEIGHBOURS]
            self._neighbours[each.code].append(each.question.source)
        self._sent_columns = [set(column) for column in zip(*self._by_texts, strict=True)]

    def read(self, path: Path) -> list[Answer]:
        """An answer for each row that was sent, with no values if it is still blank."""
        expected = {name for form in self._forms for name in _columns(form)}
        table = read_table(path, expected, places=True)
        if table.is_empty():
            raise ForgeError(f"{shown(path)} has no rows. Ask for it again, or leave it out.")
        form = max(reversed(self._forms), key=lambda f: len(_columns(f).keys() & table.columns))
        keys = _columns(form)
        if not any(keys.get(name) in _answering(form) for name in table.columns):
            needed = ", ".join(form.headings[key] for key in _answering(form))
            raise ForgeError(
                f"{shown(path)} has no column for the answers of a {self._task} task ({needed}). "
                "Restore the headings, or leave the file out."
            )
        extra = [name for name in table.columns if name not in (*keys, *_OF_PAGES, PLACE)]
        rows = [_cells(row, keys, extra) for row in table.iter_rows(named=True)]
        rows = [row for row in rows if column_key(row.get(ID, "")) != ID]  # a repeated header
        people = self._people(path, rows)
        answers, problems = [], []
        for row in rows:
            try:
                if answer := self._answer(form, row, people, path):
                    answers.append(answer)
            except ForgeError as error:
                problems.append(f"{shown(path)}, {row[PLACE]}: {error}")
        if problems:
            more = len(problems) - _PROBLEMS_SHOWN
            rest = [f"...and {more:,} more rows."] if more > 0 else []
            raise ForgeError("\n".join([*problems[:_PROBLEMS_SHOWN], *rest]))
        if added := [name for name in extra if table[name].count()]:
            log.info(f"{shown(path)}: added columns are kept as comments: {', '.join(added)}")
        return answers

    def _texts(self, assignment: Assignment) -> Texts:
        return tuple(map(tidy, assignment.question.shown(self._task)))

    def _people(self, path: Path, rows: list[dict[str, str]]) -> set[str]:
        """Whose file it is, by its codes or else by its name. Empty if neither says."""
        coded = (self._assignments.get(row.get(ID, "").lower()) for row in rows)
        name = column_key(path.stem)
        return {each.person for each in coded if each} or {
            each.person
            for each in self._assignments.values()
            if name.startswith(column_key(each.batch))
        }

    def _answer(
        self, form: Form, row: dict[str, str], people: set[str], path: Path
    ) -> Answer | None:
        read = {each.key: read_cell(each, row.get(each.key, "")) for each in form.fields}
        values = {key: value for key, value in read.items() if value}
        answered = any(key in values for key in _answering(form))
        if not (answered or row.get(ID, "").lower() in self._assignments):
            return None  # a note or a total under the table
        texts = tuple(row.get(key, "") for key in form.texts)
        assignment = self._locate(row.get(ID, "").lower(), texts, people)
        sent = self._texts(assignment)
        edited = edits(sent, texts)
        if self._task == "review":
            values = _settled(values, sent[-1], edited.pop(len(sent) - 1, None))
            answered = "verdict" in values and (
                values["verdict"] != "correct" or "correction" in values
            )
        elif self._task == "write" and edited and not answered:
            raise ForgeError(
                f"the sentence was changed, but {form.headings['simplification']} is empty. Move "
                "the new text there, and put the sentence back or leave its cell empty."
            )
        for place, text in edited.items():
            if not resembles(sent[place], text):
                raise ForgeError(
                    f"the text is not the one that was sent, which was {sent[place]!r}. Put "
                    "that back, if it is the one that was answered."
                )
            values["comment"] = _joined(values.get("comment"), f"text changed to: {text}")
        written = values.get("simplification") or values.get("correction", "")
        if other := true_source(written, sent, self._neighbours[assignment.code]):
            raise ForgeError(
                f"{written!r} was plainly written for another row, {other!r}. Move it there or "
                "clear it, and check the rows around it."
            )
        timed = row.get("seconds", "").replace(".", "", 1).isdecimal()
        seconds = float(row["seconds"]) if timed else None
        return Answer(
            assignment.code, values, answered, seconds, row.get("saved", ""), path, row[PLACE]
        )

    def _locate(self, code: str, texts: Texts, people: set[str]) -> Assignment:
        coded, alike = self._assignments.get(code), self._by_texts.get(texts, [])
        if coded:
            asked = self._texts(coded)
            columns = zip(texts, asked, self._sent_columns, strict=True)
            if any(text and text != own and text in column for text, own, column in columns):
                raise ForgeError(
                    f"the id belongs to {asked[0]!r}, and the text to another row, so only some "
                    "columns were sorted or moved. Undo that, or if each answer stands beside "
                    "its own text, delete the id column."
                )
            return coded
        if code:
            raise ForgeError(
                f"no task has the id {code!r}. Name the folder of the export that this file "
                "came from as well, or leave the file out."
            )
        own = [each for each in alike if each.person in people] if people else alike
        if len(own) != 1:
            raise ForgeError(
                "it has no id, and its text and the file's name do not tell which item it answers. "
                "Copy the id from the file that was sent."
            )
        return own[0]


def _columns(form: Form) -> dict[str, str]:
    """The key of each column, by the name that a workbook or a page gives it."""
    return {
        column_key(name): key for key, heading in form.headings.items() for name in (key, heading)
    }


def _answering(form: Form) -> list[str]:
    return [each.key for each in form.fields if each.answers]


def _cells(row: dict[str, Any], keys: dict[str, str], extra: list[str]) -> dict[str, str]:
    cells = {
        keys.get(name, name): tidy(str(cell)) for name, cell in row.items() if cell is not None
    }
    notes = [f"{name}: {cells[name]}" for name in extra if cells.get(name)]
    return cells | {"comment": _joined(cells.get("comment"), *notes)}


def _joined(*comments: str | None) -> str:
    return "; ".join(filter(None, comments))


def _settled(values: dict[str, str], judged: str, edited: str | None) -> dict[str, str]:
    """A changed text is a correction, whether it was typed in its own column or over the old."""
    typed, verdict = values.pop("correction", None), values.get("verdict")
    if typed and verdict == "accept" and not resembles(judged, typed):
        raise ForgeError(
            f"the text is accepted, but also corrected to {typed!r}. Change the verdict, or move "
            "that to the comment."
        )
    correction = typed or edited
    if not correction or correction == judged:
        return values
    verdict = "reject" if verdict == "reject" else "correct"
    return values | {"verdict": verdict, "correction": correction}
