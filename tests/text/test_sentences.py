"""Sentence and paragraph splitting. The samples are model-written; `|` marks a boundary."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.sentences import BEST_LIBRARY, boundary_f1, read_gold
from corpusforge.text.languages import language
from corpusforge.text.paragraphs import split_paragraphs
from corpusforge.text.sentences import sentence_spans, split_sentences
from corpusforge.text.tidy import tidy

CASES = [
    ("en", "It rained. |We stayed in! |Did you? |“No.” |Then they left."),
    ("en", "Dr. Holt met Mrs. J. R. Vale at 5 p.m. on Mt. Hood. |It cost $3.50 each."),
    ("en", "She joined the U.S. Army in 1990. |He lives in the U.S. |They write often."),
    ("en", "See No. 5 and Fig. 2 for more. |He said no. |Nobody argued."),
    ("en", "Mira Holt (b. 1961 in Kent. England) is a poet. |(She is also a judge.) |We met."),
    ("en", "“Stop!” she cried. |Yahoo! Mail was down... and it stayed down."),
    ("en", "1. Open the box. |It won World War II. |Peace followed.[3] |So did trade."),
    ("en", "It lost World War I. |Peace followed for Mira I. Holt at 30 ft. (9 m)."),
    ("en", "The bridge fell.|Nobody was hurt.|A crane came in 2019.|It left."),
    ("en", "Go to example.com or www.Example.Org for ASP.NET and java.lang.String help."),
    ("en", "He thanked\nDr. Holt.\n|She left."),
    ("es", "¿Vino la Sra. Ruiz? |¡Sí! |Vive en EE. UU. desde 1990. |Es médica."),
    ("de", "Am 3. Oktober kam z. B. Dr. Lang. |Er sagte: „Gut.“ |Er wurde 80. |Dann ging er."),
    (
        "ru",
        "Он живёт по адресу ул. Садовая, д. 3 уже давно. |А. С. Иванов родился в 1961 г. в Туле.",
    ),
    ("ru", "Дом построен в 1900 г. |Он стоит в г. Москве."),
    ("ur", "وہ گھر گیا۔ |کیا تم آؤ گے؟ |ہاں۔"),
    ("ur", "وہ گھر گیا۔\u200f |بارش ہو رہی تھی۔\u200f"),
    ("ur", "وہ گھر گیا۔\u200f|اس نے ایم۔ اے کیا ہے۔"),
    ("pnb", "اوہ گھر گیا اے ۔ |مینہ پیندا سی۔|اسیں بیٹھے رہے۔"),
    ("ps", "هغه کور ته لاړ۔ |باران اورېده۔"),
    ("ps", "هغه کور ته لاړ .|باران اورېده.|موږ پاتې شو . |ډاکټر م . ا . خان راغلی و."),
    ("ps", "هغه کور ته لاړ.\u200e |بیه یې 3.5 افغانۍ وه."),
    ("si", "ඩී. එස්. පෙරේරා මහතා පැමිණියේ ය. |ඔහු එච්.අයි.වී. ගැන කතා කළේය.|මිල රු. 50 වේ. |හොඳයි."),
    ("ta", "மு. க. கண்ணன் வந்தார். |திரு. எஸ்.ஆர். குமார் பேசினார்.|விலை ரூ. 50 ஆகும்."),
    ("ta", "“நான் வருவேன்.” என்று அவர் கூறினார்."),
    ("th", "วันนี้ฝนตกหนักมากตั้งแต่เช้าครับ |ผมจะไปพบ ดร. สมชาย ที่โรงเรียนในปี พ.ศ. 2560 ครับ"),
    ("hi", "डॉ. राम घर गया। |वह सो गया।"),
    ("zh", "他回家了。|“下雨了吗？”|是的。"),
    ("el", "Πού είσαι; |Είμαι εδώ."),
    ("ka", "ის წავიდა. |ჩვენ დავრჩით."),
    ("sw", "Alikuja jana. |Ataondoka kesho."),
]


@pytest.mark.parametrize(("code", "marked"), CASES)
def test_boundaries(code, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert split_sentences(marked.replace("|", ""), language(code)) == expected


PIECES = [
    *'.!?…۔。()"“” \n\u200f\xa0',
    ". ",
    "Dr",
    "A",
    "word",
    "The",
    "3",
    "گیا",
    "ය",
    "ครับ",
    "ผมไปโรงเรียน",
]


@pytest.mark.parametrize("code", ["en", "de", "ur", "si", "th", "und"])
@given(text=st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text())
def test_no_character_is_added_or_lost(code, text):
    sentences = split_sentences(text, language(code))
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert [text[start:end] for start, end in sentence_spans(text, language(code))] == sentences
    paragraphs = split_paragraphs(text, language(code))
    assert all(paragraphs)
    assert " ".join(paragraphs) == tidy(text)


@pytest.mark.parametrize("unit", [".", ". ", "a.", "(a. B", "A. ", '."', "word"])
def test_a_long_run_of_marks_is_split_without_loss(unit):
    text = unit * 20_000
    assert "".join(split_sentences(text, language("en"))).replace(" ", "") == text.replace(" ", "")


def test_a_thai_paragraph_longer_than_the_window_is_still_split():
    sentence = "ผมไปโรงเรียนตั้งแต่เช้าทุกวันครับ"
    assert split_sentences(" ".join([sentence] * 300), language("th")) == [sentence] * 300


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        (
            "en",
            "The council met\r\non Monday.\n\nIt voted.",
            ["The council met on Monday.", "It voted."],
        ),
        ("en", "He went to\nParis with Dr.\nHolt.", ["He went to Paris with Dr. Holt."]),
        (
            "en",
            "Floods hit town\nWater rose all night.",
            ["Floods hit town", "Water rose all night."],
        ),
        ("en", "Bring these:\n- a coat\n- a map", ["Bring these:", "- a coat", "- a map"]),
        ("en", "One line.\nAnother line.", ["One line.", "Another line."]),
        ("ps", "\t هغه په ښار\nکې اوسي .", ["هغه په ښار کې اوسي ."]),
        ("ps", "نوی ښوونځی\nپرون یو نوی ښوونځی پرانیستل شو.", None),
        ("th", "ข่าววันนี้\nฝนตกหนัก", None),
    ],
)
def test_line_breaks_inside_sentences_are_mended_and_headings_stay_apart(code, text, expected):
    assert split_paragraphs(text, language(code)) == (expected or text.split("\n"))


def test_a_full_line_runs_on_in_a_script_without_capitals():
    line = "وزارت پرون په یوه خبري غونډه کې وویل چې سږ کال به شل نوي ښوونځي جوړ"
    assert split_paragraphs(f"{line}\nکړي.", language("ps")) == [f"{line} کړي."]


@pytest.mark.parametrize("code", BEST_LIBRARY)
def test_boundary_f1_is_level_with_the_best_library(shared, code):
    gold = read_gold(shared, code)
    f1 = boundary_f1(gold, lambda text: split_sentences(text, language(code)))
    assert f1 > BEST_LIBRARY[code] - (0 if code in ("si", "ta", "ps") else 0.005)
