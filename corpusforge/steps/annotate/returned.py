"""Reading one returned file, and tying each of its rows to the question that it answers.

A row is found by its code, and its text must agree. Where the two point at different questions
nothing is guessed: the file is refused, with the row.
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
from corpusforge.steps.annotate.cells import FORMULA_ERROR, read_cell
from corpusforge.steps.annotate.forms import ID, Form
from corpusforge.steps.annotate.study import Assignment
from corpusforge.text.tidy import tidy

_STILL_THE_SAME = 0.7
_OF_PAGES = ("seconds", "saved")
_PROBLEMS_SHOWN = 10
_FORMULA_STARTS = ("=", "+", "-", "@")

Texts = tuple[str, ...]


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
        for each in assignments.values():
            self._by_texts[self._texts(each)].append(each)
        self._at = [set(column) for column in zip(*self._by_texts, strict=True)]

    def read(self, path: Path) -> list[Answer]:
        """The rows in which anything was filled."""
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
        asked = self._texts(assignment)
        edited = _edits(asked, texts)
        if self._task == "write" and edited and not answered:
            raise ForgeError(
                f"the sentence was changed, but {form.headings['simplification']} is empty. Move "
                "the new text there, and put the sentence back or leave its cell empty."
            )
        if self._task == "review":
            values = _settled(values, asked[-1], edited.get(len(asked) - 1))
            answered = "verdict" in values and (
                values["verdict"] != "correct" or "correction" in values
            )
        elif any(_similarity(asked[n], text) < _STILL_THE_SAME for n, text in edited.items()):
            raise ForgeError(
                f"the text is not the one that was sent, which was {asked[min(edited)]!r}. Put "
                "that back, if it is the one that was answered."
            )
        if not values:
            return None
        seconds = (
            float(row["seconds"])
            if row.get("seconds", "").replace(".", "", 1).isdecimal()
            else None
        )
        return Answer(
            assignment.code, values, answered, seconds, row.get("saved", ""), path, row[PLACE]
        )

    def _locate(self, code: str, texts: Texts, people: set[str]) -> Assignment:
        coded, alike = self._assignments.get(code), self._by_texts.get(texts, [])
        if coded:
            asked = self._texts(coded)
            columns = zip(texts, asked, self._at, strict=True)
            if any(text and text != own and text in column for text, own, column in columns):
                raise ForgeError(
                    f"the id belongs to {asked[0]!r}, and the text to another row, so only some "
                    "columns were sorted or moved. Undo that, or if each answer stands beside "
                    "its own text, delete the id column."
                )
            return coded
        own = [each for each in alike if each.person in people] if people else alike
        if code:
            raise ForgeError(
                f"no task has the id {code!r}. Name the folder of the export that this file "
                "came from as well, or leave the file out."
            )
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
    return cells | {"comment": "; ".join(filter(None, [cells.get("comment"), *notes]))}


def _edits(asked: Texts, returned: Texts) -> dict[int, str]:
    """The texts that a person changed, by their place. What a spreadsheet did is no change."""
    edits = {}
    for place, (sent, text) in enumerate(zip(asked, returned, strict=True)):
        lost = sum(map(text.count, "?\ufffd")) - sum(map(sent.count, "?\ufffd"))
        if (
            lost > 0
            and _ascii(text.replace("?", "")) == _ascii(sent.replace("?", ""))
            and not sent.isascii()
        ):
            raise ForgeError(
                "letters have turned into question marks. Send the workbook itself, or save it "
                'as "CSV UTF-8".'
            )
        computed = sent.startswith(_FORMULA_STARTS) and (
            FORMULA_ERROR.fullmatch(text) or not any(map(str.isalpha, text))
        )
        if text and text.lstrip("'") != sent.lstrip("'") and not computed:
            edits[place] = text
    return edits


def _ascii(text: str) -> bytes:
    return text.encode("ascii", "ignore")


def _similarity(first: str, second: str) -> float:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(first, second)


def _settled(values: dict[str, str], judged: str, edited: str | None) -> dict[str, str]:
    """A changed text is a correction, whether it was typed in its own column or over the old."""
    correction = values.pop("correction", None) or edited
    if not correction or correction == judged:
        return values
    verdict = "reject" if values.get("verdict") == "reject" else "correct"
    return values | {"verdict": verdict, "correction": correction}
