"""Tables of documents: usual names, --column, --keep-columns, and how spreadsheets save."""

import json

import polars as pl
import pytest

from corpusforge.dataset.errors import ForgeError
from tests.steps.ingest.raw_files import account, read, rows

CLEAN = 'title,body\nCats,"Cats purr, and hunt. They sleep."\nCafé,It opens; we go.\n'
EXCEL = "Our stories;\r\n;\r\nTITLE;Body \r\n"
EXCEL += 'Cats;Cats purr, and hunt. They sleep.\r\n;\r\nCafé;"It opens; we go."\r\n'
TABS = 'Title\tBody\r\nCats\t"Cats purr, and hunt. They sleep."\r\nCafé\tIt opens; we go.\r\n'


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("news.csv", CLEAN.encode("utf-8-sig"), {}),
        ("news.csv", EXCEL.encode("utf-16"), {}),
        ("news.csv", EXCEL.encode("cp1252"), {"encoding": "cp1252"}),
        ("news.txt", TABS.encode("utf-16"), {}),
    ],
    ids=["bom", "utf-16", "cp1252", "unicode-text"],
)
def test_a_spreadsheets_file_gives_the_same_rows_ids_included(tmp_path, name, content, options):
    clean = read(tmp_path, {"clean/news.csv": CLEAN}).read()
    assert clean.height == 3
    assert read(tmp_path, {name: content}, **options).read().equals(clean)


def test_thaisum_as_documents_or_as_pairs(tmp_path):
    files = {
        "thaisum.csv": "title,body,summary,type,tags,url\n"
        'ข่าว,น้ำท่วมหนัก,น้ำท่วม,ทั่วไทย,"น้ำ,ฝน",https://news.example/1\n'
    }
    documents = read(tmp_path, files, language="th", keep_columns=["Summary", "url"])
    assert rows(documents, "title", "text", "categories", "summary", "original_url") == [
        ("ข่าว", "น้ำท่วมหนัก", ["ทั่วไทย", "น้ำ", "ฝน"], "น้ำท่วม", "https://news.example/1")
    ]
    pairs = read(tmp_path, files, language="th", column=["complex=body", "simple=summary"])
    assert rows(pairs, "complex", "simple", "simple_title") == [("น้ำท่วมหนัก", "น้ำท่วม", "ข่าว")]


def test_a_news_please_record_names_its_own_language(tmp_path):
    record = {"authors": [], "maintext": "Es regnet.", "title": "Wetter", "language": "de"}
    dataset = read(tmp_path, {"story.json": json.dumps(record, indent=2)}, language=None)
    assert rows(dataset, "doc_id", "title", "language", "text") == [
        ("story", "Wetter", "de", "Es regnet.")
    ]


def test_a_record_with_comments_is_not_taken_for_a_list_of_them(tmp_path):
    record = {"Header": ["\nRain"], "comments": [{"text": "First!"}], "Content": "It rained."}
    dataset = read(tmp_path, {"story.json": json.dumps(record)})
    assert rows(dataset, "title", "text") == [("Rain", "It rained.")]


def test_scraped_text_is_mended_across_line_breaks(tmp_path):
    scraped = ',content\n0,"\n\t\t هغه پرون په ښار\nکې و.موږ کور ته لاړو ."\n'
    dataset = read(tmp_path, {"a.csv": scraped}, language="ps")
    assert rows(dataset, "text") == ["هغه پرون په ښار کې و.", "موږ کور ته لاړو ."]


def test_parquet_with_lists(tmp_path):
    pl.DataFrame({"ID": [3], "Sentences": [["A b. C d.", "E."]]}).write_parquet(
        tmp_path / "a.parquet"
    )
    assert rows(read(tmp_path, {}, "a.parquet"), "doc_id", "text") == [
        ("3", "A b. C d."),
        ("3", "E."),
    ]


def test_a_row_with_too_many_cells_or_a_stray_quote_is_rejected_alone(tmp_path):
    table = 'id,text\n1,One.\n2,Two, and more.\n3,"Three" is, odd.\n4,"Four."\n'
    dataset = read(tmp_path, {"a.csv": table})
    assert rows(dataset, "text") == ["One.", "Four."]
    assert account(dataset) == (4, 2, {"bad_record": 2})


@pytest.mark.parametrize(
    "table",
    [
        'id, text\n1, "One, too. Two."\n',
        'body,source,references\n"One, too. Two.",Daily News,Holt 1999\n',
        'text,sentences\n"One, too. Two.",2\n',
    ],
    ids=["spaces after commas", "source is a publisher", "sentences is a count"],
)
def test_the_text_is_found_among_misleading_columns(tmp_path, table):
    assert rows(read(tmp_path, {"a.csv": table}), "text") == ["One, too.", "Two."]


def test_a_cell_that_reads_like_a_column_name_is_not_the_header(tmp_path):
    files = {"a.csv": "Inhalt,Art,Rubrik\nOne.,note,x\nTwo.,story,y\nThree.,note,z\n"}
    with pytest.raises(ForgeError, match="Its columns: inhalt, art, rubrik"):
        read(tmp_path, files)
    files["a.csv"] += "Four.,article,section\n"
    assert account(read(tmp_path, files, column=["text=Inhalt"])) == (4, 4, {})


def test_tables_joined_end_to_end_give_no_pair_of_headers(tmp_path):
    table = "\ufeffComplex,Simple\nIt perched.,It sat.\n"
    dataset = read(tmp_path, {"a.csv": table * 2})
    assert account(dataset) == (3, 2, {"repeated_header": 1})


def test_rows_of_one_sentence_are_one_document_while_their_id_stays(tmp_path):
    table = "doc_id,title,sentence\n1,A,One.\n1,A,\n1,A,Two.\n2,B,Three.\n3,C,\n"
    dataset = read(tmp_path, {"a.csv": table})
    assert rows(dataset, "doc_id", "position") == [("1", 0), ("1", 2), ("2", 0)]
    assert account(dataset) == (3, 2, {"no_text": 1})
