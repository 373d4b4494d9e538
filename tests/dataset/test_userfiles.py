"""Files as people really save them give the same text, lines and tables as clean ones."""

import bz2
import csv
import gzip
import io
import json
import lzma

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import MAX_RECORD, PLACE, read_lines, read_table, read_text

HEADER = ["complex", "simple"]
ROWS = [
    ("The cat, being weary, reposed.", "The cat slept."),
    ('"Go," he said; و لاړ.', "Two\nlines."),
    ("007", "தமிழ்"),
]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
TITLED = [
    ["My corpus, 2024", "", ""],
    [],
    [" Complex", "SIMPLE ", ""],
    *ROWS[:1],
    ["", ""],
    *ROWS[1:],
]
SAVED_AS = {
    "bom.csv": delimited().encode("utf-8-sig"),
    "utf16.csv": delimited().encode("utf-16"),
    "utf16-no-bom.csv": delimited().encode("utf-16-be"),
    "semicolons.csv": delimited(delimiter=";"),
    "hint.csv": "sep=;\n" + delimited(delimiter=";"),
    "crlf.csv": delimited(lineterminator="\r\n"),
    "mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titled.csv": delimited(TITLED),
    "no-final-newline.csv": delimited().rstrip(),
    "tabs.csv": delimited(delimiter="\t"),
    "excel-unicode.txt": delimited(TITLED, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "quoted.tsv": delimited(delimiter="\t", quoting=csv.QUOTE_ALL),
    "a.csv.gz": gzip.compress(delimited().encode()),
    "a.csv.bz2": bz2.compress(delimited().encode()),
    "xz-unnamed.csv": lzma.compress(delimited().encode()),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "pretty.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "array.json": json.dumps(RECORDS, indent=1).encode("utf-16"),
    "wrapped.json": json.dumps({"version": 1, "columns": HEADER, "data": RECORDS}),
    "by-column.json": json.dumps({n: dict(enumerate(r[n] for r in RECORDS)) for n in HEADER}),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_table_reads_the_same_however_it_is_saved(saved, name):
    assert read_table(saved(SAVED_AS[name], name), HEADER).select(HEADER).rows() == ROWS


def test_workbooks_and_parquet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Read this first")
        sheet = book.add_worksheet("Pairs")
        for number, row in enumerate(TITLED):
            sheet.write_row(number + 1, 1, row)
    table = read_table(tmp_path / "book.xlsx", HEADER, places=True)
    assert table.select(HEADER).rows() == ROWS
    assert table[PLACE][0] == "sheet Pairs, row 5"
    pl.DataFrame(RECORDS).write_parquet(tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet").rows() == ROWS


def test_a_sheet_with_a_far_stray_cell_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(ForgeError, match=r"XFD1048576.*limit"):
        read_table(tmp_path / "far.xlsx")


@pytest.mark.parametrize(
    "rows",
    [
        [('"Never closed.', "a"), ("b", "c"), ("d", 'closed here"')],
        [("a", '"Never closed.'), ("b", 'closed here"'), ("c", '"at the end')],
        [('"Opens here', 'closes there"'), ('"Whole."', '"Go," he said.')],
    ],
)
def test_quotes_in_a_raw_tsv_are_text_and_merge_nothing(saved, rows):
    text = "".join("\t".join(row) + "\n" for row in [HEADER, *rows])
    assert read_table(saved(text, "raw.tsv")).rows() == rows


def test_commas_in_a_table_of_one_column_are_text(saved):
    table = read_table(saved('text\nOne, two.\n"Three, four."\n'), ["text"])
    assert table["text"].to_list() == ["One, two.", "Three, four."]


cells = st.text(st.sampled_from('ab ,;"\n\u2028ی'), min_size=1, max_size=8).filter(str.strip)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.sampled_from(",;"))
def test_whatever_a_csv_writer_writes_is_read_back(saved, rows, separator):
    path = saved(delimited([HEADER, *rows], delimiter=separator))
    assert read_table(path, HEADER).rows() == [(a.strip(), b.strip()) for a, b in rows]


def test_json_longer_than_any_buffer(saved):
    records = [{"text": "é" * size} for size in (10, 3_000_000, 5000)] * 2
    for text in (json.dumps(records), "".join(json.dumps(r, indent=1) for r in records)):
        assert read_table(saved(text, "big.json"), ["text"]).to_dicts() == records


def test_only_real_line_ends_end_lines(saved):
    path = saved("\ufeffone\u2028still\x0cone\rtoo\r\n\r\nthree", "a.txt")
    assert read_lines(path) == ["one\u2028still\x0cone\rtoo", "", "three"]
    assert read_text(saved("a\r\nb".encode("utf-16"), "b.txt")) == "a\nb"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("legacy.csv", "text\nplain\ncafé au lait\n".encode("cp1252"), "line 3.*--encoding"),
        ("cut.csv", 'a,b\n1,2\n3,"never', "line 3.*cut short"),
        ("short.csv", "a,b,c\n1,2,3\n4,5", "line 3.*cut short"),
        ("wide.csv", "a,b\n1,2\n1,2,3\n4,5\n", "line 3: it has 3 cells"),
        ("cut.csv.gz", gzip.compress(delimited().encode())[:-12], "byte.*cut short"),
        ("cut.jsonl", '{"a": 1}\n{"a": ', "line 2.*cut short"),
        ("cut.json", '[{"a": 1},\n{"a": 2}', "line 2.*cut short"),
        ("deep.json", "[" * 100_000, "nested too deeply"),
        ("cut.parquet", b"PAR1\0\0\0", "not a sound Parquet"),
        ("cut.xlsx", b"PK\3\4\0\0\0", "not a sound workbook"),
    ],
)
def test_a_bad_file_is_named_with_its_place(saved, name, content, message):
    with pytest.raises(ForgeError, match=f"{name}.*{message}"):
        read_table(saved(content, name))


def test_a_legacy_encoding_can_be_named(saved):
    assert read_lines(saved("سلام".encode("cp1256")), "cp1256") == ["سلام"]


def test_limits_on_a_record_and_on_expansion(saved):
    with pytest.raises(ForgeError, match=r"line 2.*limit of 32 MB"):
        read_lines(saved(b"a\n" + b"x" * (MAX_RECORD + 1)))
    with pytest.raises(ForgeError, match="unpacks to over 250 times"):
        read_lines(saved(gzip.compress((b"x" * 4095 + b"\n") * 256) * 40))


def test_stray_quotes_do_not_join_tab_separated_rows_across_a_short_one(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\tnote\n1\t"Go\tx\n2\tShort\n3\tz\t5"\n4\ta\tb\n')
    assert read_table(tmp_path / "a.tsv")["id"].to_list() == ["1", "2", "3", "4"]
