"""Stand-ins for people: they fill in the real workbooks and pages."""

from itertools import count
from pathlib import Path

import openpyxl
import pytest

from corpusforge.steps.annotate import annotate_export, annotate_import

# Model-written.
PAIRS = [
    ("The council approved the construction of a bridge.", "The council said yes to a bridge."),
    ("Numerous residents relocated after the flood.", "Many people moved after the flood."),
    ("The physician prescribed rest and fluids.", "The doctor said to rest and drink."),
    ("Wheat is cultivated throughout the province.", "Wheat grows all over the province."),
    ("The museum acquired three ancient manuscripts.", "The museum got three old books."),
    ("Trains depart hourly from the northern terminal.", "Trains leave the north station hourly."),
]


class Sheet:
    """A workbook's rows, as dictionaries by heading."""

    def __init__(self, path):
        self.path, self.book = path, openpyxl.load_workbook(path)
        header, *rows = self.book.worksheets[0].values
        self.rows = [dict(zip(header, row, strict=True)) for row in rows]

    def fill(self, answer, first=None):
        for row in self.rows[:first]:
            row.update(answer(row) or {})
        return self

    def save(self, path=None):
        path, sheet = Path(path or self.path), self.book.worksheets[0]
        header = list(dict.fromkeys(name for row in self.rows for name in row))
        for row in sheet.iter_rows():
            for cell in row:
                cell.value = None
        lines = [header, *([row.get(name) for name in header] for row in self.rows)]
        for number, line in enumerate(lines, 1):
            for column, value in enumerate(line, 1):
                cell = sheet.cell(number, column, value)
                if isinstance(value, str):
                    cell.data_type = "s"
        path.parent.mkdir(exist_ok=True)
        self.book.save(path)
        return path


class Round:
    """One export, and what comes back from it."""

    def __init__(self, dataset, folder, **options):
        self.dataset, self.folder, self.imports = dataset, folder, count()
        self.figures = annotate_export(dataset, output=folder, **options)

    def file(self, person):
        (path,) = self.folder.glob(f"{person}-*")
        return path

    def sheet(self, person):
        return Sheet(self.file(person))

    def answer(self, person, answer, first=None):
        self.sheet(person).fill(answer, first).save()

    def take(self, *returned, **options):
        output = self.folder.with_name(f"{self.folder.name}-imported-{next(self.imports)}")
        return annotate_import(self.dataset, [self.folder, *returned], output=output, **options)


@pytest.fixture
def export(tmp_path):
    folders = (tmp_path / f"tasks-{number}" for number in count(1))
    return lambda dataset, **options: Round(dataset, next(folders), **options)


@pytest.fixture
def simple_of():
    return dict(PAIRS)


@pytest.fixture
def selected(sentences):
    return sentences([source for source, _ in PAIRS])


@pytest.fixture
def mined(pairs):
    return pairs(PAIRS, origin="mined")


@pytest.fixture
def writing(simple_of):
    return lambda row: {"Simplification": simple_of[row["Sentence"]]}


@pytest.fixture
def tab(browser):
    """`tab(path)` opens a page. It must raise no error and ask for nothing beyond itself."""
    context, faults = browser.new_context(offline=True), []

    def open_page(path):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))
        page.goto(Path(path).as_uri())
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture
def download(tmp_path):
    """Press Ctrl+S on a page, and give the file that it saves."""

    def save(page):
        with page.expect_download() as saving:
            page.keyboard.press("Control+s")
        path = tmp_path / "returned" / saving.value.suggested_filename
        saving.value.save_as(path)
        return path

    return save
