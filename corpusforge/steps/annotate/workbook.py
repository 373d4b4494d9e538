"""A batch as a workbook. Every cell is text, so a sentence that starts with `=` stays one."""

import math
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.annotate.forms import RATING, Field, Form
from corpusforge.steps.annotate.study import Assignment
from corpusforge.text.languages import language

_TEXT = {"num_format": "@", "text_wrap": True, "valign": "top", "font_size": 13}
_BOX = _TEXT | {"border": 1, "border_color": "#BBBBBB"}
_GIVEN = _BOX | {"bg_color": "#F0F0F0", "quote_prefix": True}
_RIGHT_TO_LEFT = {"reading_order": 2, "align": "right"}
# Widths in characters, the height of a line in points, and Excel's own limits.
_WIDE, _NARROW, _LINE = 58, 15, 19
_LONGEST_CELL, _TALLEST_ROW, _LONGEST_PROMPT = 32_767, 409, 255


def write_workbook(path: Path, form: Form, batch: Sequence[Assignment]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so equal batches are equal files
        # The answers come first, since "save as CSV" keeps only one sheet.
        _write_answers(book, form, batch)
        _write_guidelines(book, form)


def _write_answers(book: Any, form: Form, batch: Sequence[Assignment]) -> None:
    sheet = _add_sheet(book, form, "answers_sheet")
    heading = book.add_format(_BOX | {"bold": True, "bg_color": "#DDE5F0"})
    code = book.add_format(_GIVEN | {"font_size": 9, "font_color": "#595959"})
    centred = book.add_format(_BOX | {"align": "center"})
    given, typed = (
        {rtl: book.add_format(base | (_RIGHT_TO_LEFT if rtl else {})) for rtl in (False, True)}
        for base in (_GIVEN, _BOX)
    )
    first_field = 1 + len(form.texts)
    for column, text in enumerate(form.headings.values()):
        sheet.write_string(0, column, text, heading)
    sheet.set_column(0, 0, 12)
    sheet.set_column(1, len(form.texts), _WIDE)
    for column, field in enumerate(form.fields, first_field):
        wide = field.kind == "text" and field.answers
        sheet.set_column(column, column, _WIDE if wide else _NARROW * (1 + (field.kind == "text")))
        if hint := _hint(field, form)[:_LONGEST_PROMPT]:
            rule = _validation(field) | {"input_message": hint}
            sheet.data_validation(1, column, len(batch), column, rule)
    sheet.freeze_panes(1, 2 if len(form.texts) == 1 else 0)
    sheet.autofilter(0, 0, len(batch), len(form.headings) - 1)

    for row, assignment in enumerate(batch, 1):
        texts, rtl = (
            assignment.question.shown(form.task),
            language(assignment.question.language).rtl,
        )
        longest = max(map(len, texts))
        if longest > _LONGEST_CELL:
            raise ForgeError(
                f"The row {assignment.question.row} has {longest:,} characters, and a cell holds "
                f"{_LONGEST_CELL:,}. Drop it with `forge filter`, or use --format html."
            )
        sheet.set_row(row, min(_LINE * (math.ceil(longest / (0.8 * _WIDE)) + 1), _TALLEST_ROW))
        sheet.write_string(row, 0, assignment.code, code)
        for column, text in enumerate(texts, 1):
            sheet.write_string(row, column, text, given[rtl])
        for column, field in enumerate(form.fields, first_field):
            sheet.write_blank(row, column, None, typed[rtl] if field.kind == "text" else centred)
    sheet.set_selection(1, first_field, 1, first_field)


def _validation(field: Field) -> dict[str, Any]:
    """A list to choose from, where Excel can hold it."""
    choices = ["x"] if field.kind == "mark" else list(field.choices.values())
    fits = len(",".join(choices)) <= _LONGEST_PROMPT and not re.search('[,"]', "".join(choices))
    return {"validate": "list", "source": choices} if choices and fits else {"validate": "any"}


def _hint(field: Field, form: Form) -> str:
    words = form.wording
    how = words["mark_help"] if field.kind == "mark" else " / ".join(field.choices.values())
    if field.key.startswith(RATING):
        how = f"{words['lowest']}, {words['highest']}"
    return f"{field.help} {how}".strip()


def _write_guidelines(book: Any, form: Form) -> None:
    sheet = _add_sheet(book, form, "guidelines")
    sheet.set_column(0, 0, 2 * _WIDE)
    plain, bold = book.add_format(_TEXT), book.add_format(_TEXT | {"bold": True})
    hints = [f"{each.heading}: {hint}" for each in form.fields if (hint := _hint(each, form))]
    lines = [form.instructions, form.wording["workbook_help"], "", *form.guidelines, "", *hints]
    sheet.write_string(0, 0, form.wording[f"{form.task}_title"], bold)
    for row, line in enumerate(lines, 1):
        sheet.write_string(row, 0, line, plain)


def _add_sheet(book: Any, form: Form, key: str) -> Any:
    name = re.sub(r"[\[\]:*?/\\']", " ", form.wording[key])[:28]
    sheet = book.add_worksheet(f"{len(book.worksheets()) + 1} {name}")
    if language(form.wording["language"]).rtl:
        sheet.right_to_left()
    return sheet
