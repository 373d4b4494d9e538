"""Lines, plain text, web pages, web archives and NewsEdits."""

import gzip
import sqlite3
from contextlib import closing

import pytest

from corpusforge.dataset.errors import ForgeError
from tests.steps.ingest.raw_files import account, read, rows

FIRST = "The river rose overnight and closed the café beside the old stone bridge."
SECOND = "Engineers expect the water to fall again before the market opens on Friday."
PAGE = f"""<!DOCTYPE html>
<html lang="en-GB"><head><meta charset="CHARSET"><title>Flood</title></head>
<body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav><article><h1>Flood</h1>
<p>{FIRST}<sup><a href="#note">[1]</a></sup> {SECOND}</p><p>{SECOND} {FIRST}</p></article>
<footer>All rights reserved</footer><script>var a = 1;</script></body></html>"""
STORY = [FIRST, SECOND, SECOND, FIRST]


def test_each_line_of_a_file_of_sentences_is_a_document(tmp_path):
    files = {"a.txt": "It rained.\nWe left.\nHe sang. She ran.\nIt rained.\nThey slept.\n"}
    dataset = read(tmp_path, files)
    assert rows(dataset, "doc_id", "position")[:2] == [("1", 0), ("2", 0)]
    assert rows(dataset, "text")[2] == "He sang. She ran."
    assert rows(read(tmp_path, files, format="text"), "doc_id") == ["a"] * 6


def test_running_text_is_one_document(tmp_path):
    files = {
        "Rain.txt": "It rained all day in town and\nwe stayed in. We read.\n\nThen it stopped.\n"
    }
    assert rows(read(tmp_path, files), "title", "paragraph", "text") == [
        ("Rain", 0, "It rained all day in town and we stayed in."),
        ("Rain", 0, "We read."),
        ("Rain", 1, "Then it stopped."),
    ]


def test_a_leipzig_corpus_without_its_word_lists(tmp_path):
    files = {
        "in/deu_news_2020_10K-sentences.txt": '4\t"Es regnet.\n9\tWir gehen."\n',
        "in/deu_news_2020_10K-words.txt": "1\tregnet\t1\n",
    }
    dataset = read(tmp_path, files, "in", language=None)
    assert rows(dataset, "language", "text") == [("de", '"Es regnet.'), ("de", 'Wir gehen."')]
    assert rows(dataset, "doc_id")[1].endswith(":9")


@pytest.mark.parametrize("charset", ["utf-8", "utf-16", "windows-1252"])
def test_a_saved_page_gives_its_article(tmp_path, charset):
    page = PAGE.replace("CHARSET", charset).encode(charset)
    dataset = read(tmp_path, {"flood.html": page}, language=None)
    assert rows(dataset, "text") == STORY
    assert set(rows(dataset, "doc_id", "title", "language")) == {("flood", "Flood", "en")}


def test_a_table_used_for_layout_is_read_and_one_of_data_is_not(tmp_path):
    data = "<table><tr><td>Height</td><td>4 metres</td></tr></table>"
    cell = "".join(f"<p>{FIRST} That was day {day}. {SECOND}</p>" for day in range(4))
    page = f'<html><body><table><tr><td><a href="/">Home</a></td><td>{cell}{data}</td></tr></table>'
    texts = rows(read(tmp_path, {"old.htm": page}), "text")
    assert texts == [one for day in range(4) for one in (FIRST, f"That was day {day}.", SECOND)]


def test_pages_that_cannot_be_used_are_rejected_or_refused(tmp_path):
    unnamed = PAGE.replace(' lang="en-GB"', "")
    files = {"a.html": PAGE, "b.html": unnamed, "c.html": "<html>" + "<b>" * 200_000}
    dataset = read(tmp_path, files, language=None)
    assert account(dataset) == (3, 1, {"no_language": 1, "too_large": 1})
    with pytest.raises(ForgeError, match="--language"):
        read(tmp_path, {"b.html": unnamed}, language=None)


def record(kind, body, headers=""):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://news.example/{kind}\r\n"
    return f"{head}{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body + b"\r\n\r\n"


def response(status, kind, body):
    return record("response", f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\n\r\n".encode() + body)


CRAWL = [
    record("request", b"GET / HTTP/1.1\r\n\r\n"),
    response("404 Not Found", "text/html", PAGE.encode()),
    response("200 OK", "image/png", b"\x89PNG"),
    response("200 OK", "text/html; charset=cp850", PAGE.encode("cp850")),
]


def test_warc(tmp_path):
    dataset = read(tmp_path, {"crawl.warc.gz": b"".join(map(gzip.compress, CRAWL))}, language=None)
    assert rows(dataset, "text") == STORY
    assert set(rows(dataset, "url")) == {"https://news.example/response"}
    assert account(dataset) == (4, 1, {"http_error": 1, "not_a_page": 2})


@pytest.mark.parametrize("kept", [5, 30, 100, 112, 130, 400])
def test_a_warc_cut_short_is_refused(tmp_path, kept):
    with pytest.raises(ForgeError, match=r"crawl.warc, record \d: .*cut short"):
        read(tmp_path, {"crawl.warc": b"".join(CRAWL) + CRAWL[-1][:kept]})


def test_wet(tmp_path):
    text = record(
        "conversion",
        b"Wetter\nEs regnet. Wir gehen.",
        "WARC-Identified-Content-Language: deu,eng\r\n",
    )
    assert rows(
        read(tmp_path, {"a.warc.wet": text}, language=None), "title", "language", "text"
    ) == [
        ("Wetter", "de", "Es regnet."),
        ("Wetter", "de", "Wir gehen."),
    ]


def test_newsedits_gives_the_last_version(tmp_path):
    with closing(sqlite3.connect(tmp_path / "plain.db")) as database, database:
        database.execute("CREATE TABLE split_sentences (entry_id, version, sent_idx, sentence)")
        database.executemany(
            "INSERT INTO split_sentences VALUES (?, ?, ?, ?)",
            [
                (1, "10", "10", "Last."),
                (2, 0, 0, "Only."),
                (1, "9", 0, "Old."),
                (1, "10", "2", "New."),
            ],
        )
    whole = (tmp_path / "plain.db").read_bytes()
    dataset = read(tmp_path, {"ap.db.gz": gzip.compress(whole)})
    assert rows(dataset, "source", "doc_id", "revision", "position", "text") == [
        ("ap", "1", "10", 0, "New."),
        ("ap", "1", "10", 1, "Last."),
        ("ap", "2", "0", 0, "Only."),
    ]
    assert account(dataset) == (3, 2, {"earlier_version": 1})
    with pytest.raises(ForgeError, match=r"cut\.db is cut short"):
        read(tmp_path, {"cut.db": whole[:-4096]})


@pytest.mark.parametrize("more", ["", f"<p>{FIRST} {SECOND}</p>" * 3], ids=["short", "long"])
def test_markup_inside_a_pages_sentence_leaves_it_whole(tmp_path, more):
    page = f"""<html><body><article><h1>Flood</h1><p>It rose <b>fast</b> on <time>Monday</time>
    by 10<sup>3</sup> mm. So <math><mi>x</mi></math> grew.</p>{more}</article></body></html>"""
    assert rows(read(tmp_path, {"a.html": page}), "text", "damaged")[:2] == [
        ("It rose fast on Monday by 10³ mm.", False),
        ("So grew.", True),
    ]


def test_what_is_not_plain_text_is_not_read_as_such(tmp_path):
    thai = {"a.txt": "น้ำท่วมหนัก".encode("utf-16-le")}
    for files in (thai, {"a.xml": '<?xml version="1.0"?><a>It rained.</a>'}):
        with pytest.raises(ForgeError, match="no format that is recognised"):
            read(tmp_path, files)
    assert rows(read(tmp_path, thai, language="th", encoding="utf-16-le"), "text") == ["น้ำท่วมหนัก"]


def test_text_in_another_script_than_its_languages_is_pointed_out(tmp_path):
    files = {"a.txt": "یہ شہر بہت بڑا ہے۔"}
    for code, doubted in (("en", True), ("ur", False), ("xx", False)):
        notes = read(tmp_path, files, language=code).manifest.lineage[-1].notes
        assert any("not in its script" in note for note in notes) == doubted
