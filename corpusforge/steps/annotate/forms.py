"""What a task shows and asks. Workbooks, pages and the reading of answers all follow one form."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self, get_args

from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.figures import shown
from corpusforge.dataset.schemas import Operation
from corpusforge.dataset.userfiles import column_key, read_lines, read_text
from corpusforge.text.languages import language

Task = Literal["write", "review", "label", "rate", "compare"]
Design = Literal["rating", "choice"]

ID = "id"
LABEL, RATING = "label_", "rating_"
NOT_PARALLEL, NO_OPERATION = "not_parallel", "none"
LEVELS = ("beginner", "intermediate", "advanced")
_ASPECTS = {"rate": ("fluency", "adequacy", "simplicity"), "compare": ("ease",)}
_MOST_ENTRIES = 50


@dataclass(frozen=True)
class Field:
    """`choices` maps each value to the words for it. An item is answered once a field that
    `answers` is filled. A field with `verdict` belongs to that verdict alone."""

    key: str
    kind: Literal["text", "mark", "choice"]
    heading: str
    help: str = ""
    choices: dict[str, str] = field(default_factory=dict)
    answers: bool = False
    verdict: str | None = None


@dataclass(frozen=True)
class Form:
    """`texts` gives the heading of each text that is shown, by its key."""

    task: Task
    instructions: str
    guidelines: list[str]
    texts: dict[str, str]
    fields: list[Field]
    wording: dict[str, str]

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> Self:
        return cls(**{**entry, "fields": [Field(**each) for each in entry["fields"]]})

    @property
    def headings(self) -> dict[str, str]:
        """A workbook's columns, by key."""
        return {ID: ID, **self.texts, **{each.key: each.heading for each in self.fields}}


@dataclass(frozen=True)
class Customs:
    """The options that shape a form."""

    design: Design
    labels: Sequence[str] | None
    aspects: Sequence[str] | None
    levels: Sequence[str] | None
    guidelines: Path | None
    wording: Path | None


def make_form(task: Task, of_pairs: bool, customs: Customs) -> Form:
    words = _wording(customs.wording)

    def ask(key: str, kind: Any, **more: Any) -> Field:
        name = key.partition("_")[2].replace("_", " ")
        return Field(key, kind, words.get(key, name), words.get(f"{key}_help", ""), **more)

    def ratings() -> list[Field]:
        scale = {str(point): str(point) for point in range(1, 6)}
        aspects = _entries(customs.aspects, "--aspects") or _ASPECTS[task]
        return [ask(RATING + name, "choice", choices=scale, answers=True) for name in aspects]

    listed = _entries(customs.labels, "--labels")
    always = (NOT_PARALLEL, NO_OPERATION)
    labels = [name for name in listed if column_key(name) not in always] or get_args(Operation)
    texts = ["complex", "simple"] if of_pairs and task != "write" else ["sentence"]
    match task:
        case "write":
            fields = [ask("simplification", "text", answers=True)]
            fields += [ask(LABEL + name, "mark") for name in labels]
        case "review":
            verdicts = {name: words[name] for name in ("accept", "correct", "reject")}
            reasons = {n: words[f"reason_{n}"] for n in (NOT_PARALLEL, "not_simpler", "bad_text")}
            fields = [
                ask("verdict", "choice", choices=verdicts, answers=True),
                ask("correction", "text", answers=True, verdict="correct"),
                *([ask("reason", "choice", choices=reasons, verdict="reject")] if of_pairs else []),
            ]
        case "label":
            marks = [*labels, NO_OPERATION, NOT_PARALLEL]
            fields = [ask(LABEL + name, "mark", answers=True) for name in marks]
        case "rate":
            fields = ratings()
        case "compare":
            texts, fields = ["text"], ratings()
            if customs.design == "choice":
                texts = ["text_a", "text_b"]
                fields = [ask("choice", "choice", choices={"A": "A", "B": "B"}, answers=True)]
            levels = _entries(customs.levels, "--levels") or LEVELS
            fields.append(ask("level", "choice", choices={name: name for name in levels}))

    subject = "review_sentences" if task == "review" and not of_pairs else task
    guidelines = read_text(customs.guidelines).strip() if customs.guidelines else ""
    form = Form(
        task,
        words[f"{subject}_instructions"],
        [line.rstrip() for line in guidelines.splitlines() if line.strip()],
        {key: words[key] for key in texts},
        [*fields, ask("comment", "text")],
        words,
    )
    _require_distinct(form)
    return form


def _wording(path: Path | None) -> dict[str, str]:
    words = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
    if not path:
        return words
    try:
        own = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise ForgeError(
            f'{shown(path)} is not valid TOML: {error}. Write each line as next = "Weiter".'
        ) from None
    for key, text in own.items():
        if key not in words and not key.startswith((LABEL, RATING)):
            raise unknown(f"key of {shown(path)}", key, words)
        if not isinstance(text, str) or not text.strip():
            raise ForgeError(f"{shown(path)}: {key} needs some text, in quotes.")
    return words | own | {"language": language(own.get("language", "en")).code}


def _entries(given: Sequence[str] | None, flag: str) -> list[str]:
    """The names, where a file stands for its lines."""
    names = [
        " ".join(name.split())
        for entry in given or ()
        for name in (
            read_lines(entry) if Path(entry).is_absolute() and Path(entry).is_file() else [entry]
        )
        if name.strip()
    ]
    if missing := next((name for name in names if re.search(r"\.(txt|csv|tsv)$", name)), None):
        raise ForgeError(f"{missing} does not exist. Check the path for {flag}.")
    if given and not 0 < len(names) <= _MOST_ENTRIES:
        raise ForgeError(f"{flag} has {len(names)} entries. Give from 1 to {_MOST_ENTRIES}.")
    return list(dict.fromkeys(names))


def _require_distinct(form: Form) -> None:
    """Answers are found by their heading or key, so no two columns may share one."""
    names = Counter(
        name for column in form.headings.items() for name in set(map(column_key, column))
    )
    if clash := [name for name, count in names.items() if count > 1 or not name]:
        raise ForgeError(
            f"Two columns would be headed {clash[0]!r}. Rename one in --labels, --aspects or "
            "--wording."
        )
