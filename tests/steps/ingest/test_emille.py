"""EMILLE files, model-written from the manual's description."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusforge.dataset.errors import ForgeError
from tests.steps.ingest.raw_files import read, rows

HEADER = """<!DOCTYPE cesDoc PUBLIC "-//CES//DTD cesDoc//EN" []>
<cesDoc id="x"><cesHeader type=text><h.title>pun-w-news.txt</h.title>
<p>Header prose.</p><H.TITLE>Rain &amp; wind</H.TITLE><h.author>Staff</h.author>
<date>01-03-22</date></cesHeader>"""


def emille(body, encoding="utf-16"):
    return f"{HEADER}<text><body>{body}</body></text></cesDoc>".encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-8"])
def test_written_text(tmp_path, encoding):
    body = "<head>خبر</head><p>اج مینہ\r\nپیا۔ اسی <foreign lang=eng>R&D</foreign> گئے۔<p>بس۔</p>"
    dataset = read(tmp_path, {"pun-w-news.txt": emille(body, encoding)}, language=None)
    assert rows(dataset, "paragraph", "text") == [
        (0, "خبر"),
        (1, "اج مینہ پیا۔"),
        (1, "اسی R&D گئے۔"),
        (2, "بس۔"),
    ]
    header = rows(dataset, "doc_id", "title", "author", "date", "language", "redistributable")
    assert set(header) == {("pun-w-news", "Rain & wind", "Staff", "01-03-22", "pnb", False)}


def test_speech_with_unclosed_tags_and_a_gap(tmp_path):
    body = (
        '<u who=PS1>We went<pause dur=3>home. <vocal desc="sigh -> cough">'
        "It was <gap reason=unclear> late."
        "<!-- <u>not said</u> --><u who='PS2'><event desc=door>Yes, 1 < 2.</u>"
    )
    dataset = read(tmp_path, {"eng-s-talk.txt": emille(body)}, language=None, format="emille")
    assert rows(dataset, "paragraph", "text", "damaged") == [
        (0, "We went home.", False),
        (0, "It was late.", True),
        (1, "Yes, 1 < 2.", False),
    ]


def test_marked_sentences_are_respected(tmp_path):
    body = "<p><s>No stop here</s><s>One. Still one.</s></p><p><s>Next</p>"
    assert rows(read(tmp_path, {"eng-w.txt": emille(body)}), "paragraph", "position", "text") == [
        (0, 0, "No stop here"),
        (0, 1, "One. Still one."),
        (1, 2, "Next"),
    ]


def test_the_script_tells_the_two_punjabis_apart(tmp_path):
    files = {
        "pun-a.txt": emille("<p>ਅੱਜ ਮੀਂਹ ਪਿਆ।"),
        "pun-b.txt": emille("<p>مینہ"),
        "urd-c.txt": emille("<p>بارش"),
    }
    assert rows(read(tmp_path, files, language="pnb"), "language") == ["pa", "pnb", "ur"]


def test_entities_are_never_expanded_from_a_declaration(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    declared = f'<!DOCTYPE cesDoc [<!ENTITY x SYSTEM "{tmp_path / "secret"}">]>'.encode()
    dataset = read(tmp_path, {"eng.txt": declared + emille("<p>See &x; here.", "utf-8")})
    assert rows(dataset, "text") == ["See &x; here."]


@pytest.mark.parametrize("lost", [60, 61])
def test_a_file_cut_short_is_refused(tmp_path, lost):
    with pytest.raises(ForgeError, match=r"eng\.txt, .*line \d+: .*cut short"):
        read(tmp_path, {"eng.txt": emille("<p>It rained all day.</p>")[:-lost]})


PIECES = ["<p>", "</p>", "<u who=", "<s>", "</s>", "<gap>", "<!--", "-->", "<", ">", "&", "&#0;"]
PIECES += [
    "&#xD800;",
    "&#99999999;",
    '"',
    "\n",
    " ",
    "word",
    "۔",
    "\ufdd0",
    "<body>",
    "</cesHeader>",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_gives_tidy_rows_and_loses_no_sound_paragraph(tmp_path, soup):
    texts = rows(read(tmp_path, {"eng.txt": emille(f"<p>Kept.</p>{soup}")}), "text")
    assert texts[0] == "Kept."
    assert all(text and text == " ".join(text.split()) and "\ufdd0" not in text for text in texts)
