"""Wikis as users ingest them: dumps in every form, other exports, and `--matching`."""

import bz2
import json
import random
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import polars as pl
import pytest

import corpusforge
from corpusforge.dataset.errors import ForgeError
from tests.steps.ingest import raw_files

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">
<siteinfo><dbname>enwiki</dbname><base>https://en.wikipedia.org/wiki/Main_Page</base>
<namespaces><namespace key="0" /><namespace key="1">Talk</namespace></namespaces></siteinfo>
"""
FOOTER = "</mediawiki>\n"
DEMO = Path(__file__).parents[3] / "pipelines" / "demo"


def revision(text, number=1, day=1):
    return (
        f"<revision><id>{number}</id><timestamp>2020-01-{day:02}T00:00:00Z</timestamp>"
        f"<contributor><id>9</id></contributor>\n<text>{escape(text)}</text></revision>"
    )


def page(title, text="It is old.", *, ns=0, to=None, revisions=None):
    redirect = f"<redirect title={quoteattr(to)} />" if to else ""
    number = int.from_bytes(title.encode()) % 10**9
    body = revisions or revision(f"#REDIRECT [[{to}]]" if to else text)
    heading = f"<title>{escape(title)}</title><ns>{ns}</ns><id>{number}</id>{redirect}"
    return f"<page>{heading}{body}</page>\n"


def dump(*pages, header=HEADER):
    return header + "".join(pages) + FOOTER


@pytest.fixture
def ingest(tmp_path):
    """Write each content to a file, and ingest them together."""

    def run(*contents, name="wiki.xml", **options):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        paths = [folder / f"{number}-{name}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return corpusforge.ingest(paths, output=folder / "out", **{"workers": 1, **options})

    return run


def dropped(dataset):
    return dataset.manifest.lineage[-1].accounts[0].dropped


def titles(dataset):
    return dataset.read()["title"].unique(maintain_order=True).to_list()


def test_an_article_keeps_what_its_credit_needs(ingest):
    text = "It has {{unknown}} people. It opened.{{citation needed}} It is old.\n[[Category:Films]]"
    rows = ingest(dump(page("Dune: Part Two & more?", revisions=revision(text, 77)))).read()
    assert rows.select("text", "damaged").rows() == [
        ("It has people.", True),
        ("It opened.", False),
        ("It is old.", False),
    ]
    assert rows.select("source", "title", "url", "revision", "license", "categories").row(0) == (
        "enwiki",
        "Dune: Part Two & more?",
        "https://en.wikipedia.org/wiki/Dune:_Part_Two_%26_more%3F",
        "77",
        "CC-BY-SA-4.0",
        ["Films"],
    )


def test_every_page_is_accounted_for(ingest):
    dataset = ingest(
        dump(
            page("A"),
            page("Talk:A", ns=1),
            page("B", to="A"),
            page("Hof", "#WEITERLEITUNG [[a_b#Teil]]"),
            page("List", "#[[One]]\n#[[Two]]\n\nIt is a list."),
            page("Empty", "{{stub}}"),
            page("Broken").replace("It is", "It &bad; is"),
            page("Deep").replace("<text>", "<a>" * 300 + "</a>" * 300 + "<text>"),
            page("Unclosed").replace("</text></revision></page>", ""),
            page("Z"),
        )
    )
    assert titles(dataset) == ["A", "List", "Z"]
    assert dropped(dataset) == {"bad_record": 3, "no_text": 1, "not_article": 1, "redirect": 2}
    assert dataset.read("redirects").rows() == [("enwiki", "B", "A"), ("enwiki", "Hof", "a b")]
    assert dataset.rejected()["place"].to_list() == ["line 19", "line 21", "line 23"]


def test_without_namespace_numbers_the_header_decides(ingest):
    old = dump(page("Talk:A"), page("Dune: Part Two")).replace("<ns>0</ns>", "")
    assert titles(ingest(old)) == ["Dune: Part Two"]


@pytest.mark.parametrize(
    ("name", "base", "expected"),
    [
        ("mywiki", "https://wiki.example/w/index.php?title=Main", ("mywiki", None)),
        ("mywiki", "http://localhost/wiki/Main", ("mywiki", None)),
        ("enwiki", "https://en.wikipedia.org.example/wiki/Main", ("enwiki", None)),
        ("", "http://simple.wikipedia.org/wiki/Main", ("simplewiki", "CC-BY-SA-4.0")),
        ("enwikivoyage", "http://localhost/wiki/Main", ("enwikivoyage", "CC-BY-SA-4.0")),
    ],
)
def test_only_wikimedias_wikis_are_given_its_licence(ingest, name, base, expected):
    header = HEADER.replace("https://en.wikipedia.org/wiki/Main_Page", base).replace("enwiki", name)
    assert (
        ingest(dump(page("A"), header=header)).read().select("source", "license").row(0) == expected
    )


def test_a_dump_without_a_language_is_refused_until_one_is_given(ingest):
    bare = dump(page("A"), header="<mediawiki>")
    with pytest.raises(ForgeError, match="--language"):
        ingest(bare)
    assert ingest(bare, language="de").read()["language"].to_list() == ["de"]


def test_wikis_in_several_languages_keep_their_own(ingest):
    german = HEADER.replace('"en"', '"de"').replace("enwiki", "dewiki")
    dumps = dump(page("A")), dump(page("B"), header=german), dump(page("C"), header="<mediawiki>")
    assert ingest(*dumps, language="ur").read()["language"].to_list() == ["en", "de", "ur"]
    assert ingest(dumps[0], language="ur").read()["language"].to_list() == ["ur"]


def test_a_history_gives_its_latest_revision_however_long_it_is(ingest):
    old = revision("Old words. " * 10_000, 1, day=1)
    history = old * 200 + revision("It is new.", 2, day=9) + old * 200
    dataset = ingest(dump(page("A", revisions=history), "<page></page>"))
    assert dataset.read().select("text", "revision").rows() == [("It is new.", "2")]
    assert dataset.rejected()["place"].to_list() == ["line 406"]


@pytest.fixture(scope="module")
def many_pages():
    """Pages that compress badly, so that they fill several runs of streams."""
    draw = random.Random(0)
    return [
        page(f"P{n}", f"Page {n} is é.<!-- {draw.randbytes(4000).hex()} -->") for n in range(300)
    ]


def streams(pages):
    parts = [HEADER, *("".join(pages[at : at + 10]) for at in range(0, len(pages), 10)), FOOTER]
    return [bz2.compress(part.encode(), 1) for part in parts]


def test_every_form_of_a_dump_gives_the_same_rows(ingest, many_pages):
    whole = dump(*many_pages)
    expected = ingest(whole).read()
    assert expected.height == 300
    prefixed = whole.replace("</", "\0").replace("<", "<ns0:").replace("\0", "</ns0:")
    for dataset in (
        ingest(whole.encode("utf-16")),
        ingest(("\ufeff<?xml version='1.0'?>\n" + whole).replace("\n", "\r\n")),
        ingest(prefixed.replace("xmlns=", "xmlns:ns0=")),
        ingest(dump(*many_pages[:100]), dump(*many_pages[100:])),
        ingest(dump(*many_pages[:100]) + dump(*many_pages[100:])),
        ingest(bz2.compress(whole.encode(), 1)),
        ingest(b"".join(streams(many_pages))),
        ingest(b"".join(streams(many_pages)), workers=2),
    ):
        assert dataset.read().equals(expected)


def test_a_stream_too_long_to_hold_is_read_in_sequence(ingest, many_pages, monkeypatch):
    monkeypatch.setattr("corpusforge.steps.ingest.dumps.unpacking.MAX_RECORD", 1_200_000)
    padding = bz2.compress(b" " * 1_500_000)
    parts = streams(many_pages)
    assert ingest(b"".join([*parts[:25], padding, *parts[25:]]), workers=2).rows == 300


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("fault", ["cut", "no footer", "stream header", "block header"])
def test_a_damaged_multistream_dump_never_looks_whole(ingest, many_pages, tmp_path, fault, workers):
    parts = streams(many_pages)
    parts = {
        "cut": [*parts[:20], parts[20][:-100]],
        "no footer": parts[:-1],
        "stream header": [*parts[:20], b"x" + parts[20][1:], *parts[21:]],
        "block header": [*parts[:20], parts[20][:5] + b"x" + parts[20][6:], *parts[21:]],
    }[fault]
    with pytest.raises(ForgeError, match=r"wiki\.xml, (after byte|line) \d.*cut short"):
        ingest(b"".join(parts), workers=workers)
    assert not list(tmp_path.glob("*/out/manifest.json"))


@pytest.mark.parametrize("end", [len(HEADER) - 20, len(HEADER) + 30, -len(FOOTER), -3])
def test_a_dump_cut_short_is_refused_with_its_place(ingest, end):
    with pytest.raises(ForgeError, match=r"wiki\.xml, line \d+: .*cut short"):
        ingest(dump(page("A"), page("B"))[:end])


def test_entities_are_never_expanded(ingest, tmp_path):
    (tmp_path / "own.txt").write_text("Private words.")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY x SYSTEM "{(tmp_path / "own.txt").as_uri()}">]>\n'
    with pytest.raises(ForgeError, match=r"line 1: .*entit"):
        ingest(doctype + dump(page("A").replace("It is old.", "&x;")))


def test_a_page_past_the_size_limit_is_refused(ingest):
    with pytest.raises(ForgeError, match=r"line 4: .*limit"):
        ingest(dump(page("A", "word " * 7_000_000)))


def test_templates_of_a_users_wiki(ingest, tmp_path):
    (tmp_path / "mine.toml").write_text('[text]\n"آبادی" = "{1}"', "utf-8-sig")
    wiki = dump(page("A", "It has {{آبادی|500}} people."))
    assert ingest(wiki).read()["damaged"].to_list() == [True]
    rows = ingest(wiki, templates=tmp_path / "mine.toml").read()
    assert rows.select("text", "damaged").rows() == [("It has 500 people.", False)]


def test_matching_follows_redirects_wherever_they_stand(ingest):
    simple = ingest(
        dump(*map(page, ["Same_title", "Flu", "Car", "Bike", "Old"]), page("Bicycle", to="Bike"))
    )
    first = dump(
        page("Car", to="Automobile"),
        *map(page, ["Influenza", "Same Title", "Unrelated", "Bicycle", "Newest"]),
        page("Other", to="Unrelated"),
        page("Newer", to="Newest"),
    )
    second = dump(page("Automobile"), page("Flu", "#تحويل [[Influenza]]"), page("Old", to="Newer"))
    dataset = ingest(first, second, matching=simple)
    assert titles(dataset) == ["Influenza", "Same Title", "Bicycle", "Newest", "Automobile"]
    assert dropped(dataset) == {"not_matching": 1, "redirect": 5}
    assert dataset.read("redirects")["title"].to_list() == ["Car", "Newer", "Flu", "Old"]


def test_matching_takes_a_table_of_titles_from_either_side(ingest, tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_text("Simple;Complex\nBig cat;Felid\nAbsent;Unrelated\n")
    complex_ = dump(page("Felidae"), page("Felid", to="Felidae"), page("Unrelated"))
    simple = dump(page("Big cat"), page("Dog"))
    found = ingest(complex_, matching=ingest(simple), document_pairs=table)
    assert titles(found) == ["Felidae"]
    assert titles(ingest(simple, matching=found, document_pairs=table)) == ["Big cat"]


def test_matching_needs_titles(ingest):
    untitled = ingest('{"id": "1", "text": "It is old."}\n', name="a.jsonl", language="en")
    with pytest.raises(ForgeError, match="goes by titles"):
        ingest(dump(page("A")), matching=untitled)


EXTRACTED = "History.\nAlabama () is a state. At, it is long. It has R&amp;D."
URL = "https://en.wikipedia.org/wiki?curid=303"


@pytest.mark.parametrize(
    "content",
    [
        f'<doc id="303" url="{URL}" title="The "A"">\nThe "A"\n\n{EXTRACTED}\n\n</doc>\n',
        json.dumps({"id": "303", "url": URL, "title": 'The "A"', "text": EXTRACTED}) + "\n",
    ],
)
def test_wikiextractor_output(ingest, content):
    rows = ingest(content, name="wiki_00").read()
    assert rows.select("text", "damaged").rows() == [
        ("Alabama () is a state.", True),
        ("At, it is long.", True),
        ("It has R&D.", False),
    ]
    assert rows.select("source", "doc_id", "title", "language", "url").row(0) == (
        ("enwiki", "303", 'The "A"', "en", URL)
    )


def test_a_short_opening_sentence_is_no_heading(ingest):
    text = f"Hof is a town.\nIts past.\n{'It grew and grew. ' * 20}"
    dataset = ingest(
        json.dumps({"id": "1", "url": URL, "title": "Hof", "text": text}), name="wiki_00"
    )
    assert raw_files.rows(dataset, "text")[:2] == ["Hof is a town.", "It grew and grew."]


def test_a_table_that_cites_a_wiki_is_not_wikiextractor_output(tmp_path):
    record = {"id": "1", "url": URL, "sentences": ["One.", "Two."]}
    assert raw_files.read(tmp_path, {"a.jsonl": [record]}).rows == 2


def test_wikiextractor_output_cut_short(ingest):
    with pytest.raises(ForgeError, match=r"line 1: .*cut short"):
        ingest(f'<doc id="1" url="{URL}" title="A">\nA\n\nIt is', name="wiki_00")


def test_enterprise_records(ingest):
    record = {
        "name": "Hof",
        "identifier": 5,
        "version": {"identifier": 77},
        "url": "https://de.wikipedia.org/wiki/Hof",
        "namespace": {"identifier": 0},
        "in_language": {"identifier": "de"},
        "is_part_of": {"identifier": "dewiki"},
        "license": [{"identifier": "CC-BY-SA-3.0"}],
        "categories": [{"name": "Kategorie:Ort"}],
        "redirects": [{"name": "Hofstelle"}],
    }
    body = {"article_body": {"wikitext": "[[Datei:Hof.jpg|mini|Der Hof]]Er ist '''alt'''."}}
    paragraph = {"type": "paragraph", "value": "Er ist [[neu]]."}
    sections = [
        {"type": "section", "name": name, "has_parts": [paragraph]} for name in ("Lage", "Weblinks")
    ]
    records = [
        record | body,
        record | {"name": "Neu", "identifier": 6, "redirects": [], "sections": sections},
        record | body | {"namespace": {"identifier": 14}},
        record | {"article_body": 3},
    ]
    content = "".join(json.dumps(one) + "\n" for one in records)
    dataset = ingest(content, name="dewiki.ndjson")
    assert dataset.read()["text"].to_list() == ["Er ist alt.", "Er ist [[neu]]."]
    columns = "source", "doc_id", "revision", "language", "license", "categories"
    assert dataset.read().select(columns).row(0) == (
        "dewiki",
        "5",
        "77",
        "de",
        "CC-BY-SA-3.0",
        ["Ort"],
    )
    assert dropped(dataset) == {"bad_record": 1, "not_article": 1}
    simple = ingest(dump(page("Hofstelle")))
    assert titles(ingest(content, name="dewiki.ndjson", matching=simple)) == ["Hof"]


def test_the_demos_dumps_match_and_claim_no_licence(ingest):
    simple = ingest((DEMO / "simple.xml").read_bytes())
    complex_ = ingest((DEMO / "complex.xml").read_bytes(), matching=simple)
    assert len(titles(complex_)) == 13
    assert complex_.read()["license"].null_count() == complex_.rows
    assert complex_.read()["damaged"].sum() == 3


def test_every_public_dump_is_read_or_refused_for_a_true_reason(shared, tmp_path):
    refusals = {"simplewiki-cut-short.xml": "cut short", "enwiki-schema-0.11.xml.bz2": "--language"}
    residue = r"\{\{|\}\}|\[\[|\]\]|</?(ref|span|div)|\(\s*[;,]|&[a-z]+;|\|thumb"
    for path in sorted((shared / "wiki").iterdir()):
        output = tmp_path / path.name
        if path.name in refusals:
            with pytest.raises(ForgeError, match=refusals[path.name]):
                corpusforge.ingest([path], output=output, workers=1)
            continue
        rows = corpusforge.ingest([path], output=output, workers=1).read()
        sound = rows.filter(~pl.col("damaged"))["text"]
        assert len(sound) > 0.9 * rows.height, path
        assert sound.str.contains(residue).sum() <= len(sound) / 1000, path


def test_ids_do_not_depend_on_the_parts_of_a_dump_that_has_no_header(tmp_path):
    one, two = (
        f"<page><title>{n}</title><id>{n}</id><revision><text>It is.</text></revision></page>"
        for n in (1, 2)
    )
    whole = {"xwiki-latest-pages-articles.xml": f"<mediawiki>{one}{two}</mediawiki>"}
    parts = {
        "elsewhere/xwiki-20240101-pages-articles1.xml-p1p1": f"<mediawiki>{one}</mediawiki>",
        "elsewhere/xwiki-20240101-pages-articles2.xml-p2p2": f"<mediawiki>{two}</mediawiki>",
    }
    assert raw_files.read(tmp_path, whole).read().equals(raw_files.read(tmp_path, parts).read())
