"""The wikitext parser: what it keeps, what it drops, and where it says that words were lost."""

import random

import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.ingest.reader import HOLE
from corpusforge.steps.ingest.wikitext import WikitextParser, check_rules

ENGLISH = WikitextParser("en")


def prose(wikitext, parser=ENGLISH):
    """Paragraphs parted by ¶, with █ for each hole."""
    paragraphs = parser.parse(wikitext, "The page").paragraphs
    return " ¶ ".join(" ".join(text.split()) for text in paragraphs).replace(HOLE, "█")


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("The canal is {{convert|14|km|mi}} long.", "The canal is 14 km long."),
        ("It is {{convert|10|to|20|km|mi}} wide.", "It is 10 to 20 km wide."),
        ("It is {{Convert| 10 |-| 20 |C|F|abbr=on}} here.", "It is 10–20 °C here."),
        ("It is {{cvt|10-14|cm}} or {{cvt|1 to 2|m}}.", "It is 10–14 cm or 1 to 2 m."),
        ("Born {{birth date|year=1961|month=3|day=5}}.", "Born March 5, 1961."),
        ("According to {{harvp|Holt|1999}}, it fell.", "According to Holt (1999), it fell."),
        ("It was the Holts{{'}}<ref>a</ref>, once.", "It was the Holts', once."),
        ("She is {{cvt|6|ft|2|in|m}} tall.", "She is 6 ft 2 in tall."),
        ("It has {{convert|2|e6acre|km2|0}}.", "It has 2 million acres."),
        ("A {{convert|5|acre|ha|adj=on}} farm.", "A 5 acre farm."),
        ("A {{convert|9|m|ft|adj=mid|-long}} boat.", "A 9 m-long boat."),
        ("Born on {{birth date|1961|3|5}}.", "Born on March 5, 1961."),
        ("Born on {{birth date and age|df=yes|1961|03|05}}.", "Born on 5 March 1961."),
        ("{{As of|2011|6}}, it is {{as of|2012|lc=y}}.", "As of June 2011, it is as of 2012."),
        ("Built {{circa|1500}}{{snd}}or later.", "Built c. 1500 – or later."),
        ("{{lang|it|La Stampa}} is a newspaper.", "La Stampa is a newspaper."),
        ("It is {{lang-de|[[Hof (Ort)|Hof]]}} there.", "It is Hof there."),
        ("It is {{nowrap|1={{lang|fr|''a''}} = b}} there.", "It is a = b there."),
        ("See {{ill|Kritsky|ru|Крицкий|lt=him}} there.", "See him there."),
        ("It has {{formatnum:3003}} of {{chem|H|2|O}}.", "It has 3003 of H₂O."),
        ("{{Template:Nowrap|It}} is {{frac|1|1|2}} m.", "It is 1 1/2 m."),
        ("{{PAGENAME}} is ''Dune''{{'s}} home.", "The page is Dune's home."),
    ],
)
def test_templates_that_show_text_are_rendered(wikitext, expected):
    assert prose(wikitext) == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("Mira Holt ({{IPA|en|x}}; born 1961) is a poet.", "Mira Holt (born 1961) is a poet."),
        ("Holt ({{IPAc-en|h}} {{respell|HOHLT}}) is a poet.", "Holt is a poet."),
        ("Holt (English: {{IPA|x}} or {{IPA|y}}, 1961–2020) wrote.", "Holt (1961–2020) wrote."),
        ("Hof ({{lang-de|Hof}} {{IPA-de|x}}; {{audio|a.ogg|b}}) is old.", "Hof (Hof) is old."),
        ("Holt (born 1961; pronounced {{IPA|x}}), a poet.", "Holt (born 1961), a poet."),
        ("'''Holt''' {{IPAc-en|h}} is a poet.", "Holt is a poet."),
        ("Hof [{{IPA|x}}] ({{Audio|a.ogg|b}}) ist alt.", "Hof ist alt."),
        ("Hof ({{small|UK:}} {{IPA|x}}, {{small|US:}} {{IPA|y}}) is old.", "Hof is old."),
        ("Hof (pronunciado {{AFI|x}}) es vieja.", "Hof es vieja."),
        ("Хоф ({{lang-de|Hof}}, произносится {{МФА|x}}) стар.", "Хоф (Hof) стар."),
        ("Hof ({{IPA|x}}; {{lit|yard}}) is old.", "Hof (lit. 'yard') is old."),
        ("The sound {{IPA|x}} is rare.", "The sound █ is rare."),
    ],
)
def test_pronunciations_leave_no_empty_brackets(wikitext, expected):
    assert prose(wikitext) == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("The town has {{some unknown template}} people.", "The town has █ people."),
        ("The town has\n{{unknown}}\npeople.", "The town has█ ¶ █people."),
        ("The town has {{unknown\n|a=1\n}} people.", "The town has █ people."),
        ("It is old. {{unknown}} Smith built it.", "It is old. █ Smith built it."),
        ("{{unknown}} is a town.", "█ is a town."),
        ("It has approx.{{unknown}} people.", "It has approx.█ people."),
        ("It is {{convert|many|km}} long.", "It is █ long."),
        ("It is {{nowrap|a=b}} long.", "It is █ long."),
        ("It is {{nowrap|{{unknown}} km}} long.", "It is █ km long."),
        ("It is [[Size|{{unknown}}]] long.", "It is █ long."),
        ("It is {{#expr: 1+1}} or {{{1}}} long.", "It is █ or █ long."),
        ("So <math>x^2</math> and <math>n</math> grow.", "So █ and n grow."),
        ("It is given by\n\n:<math>x^2</math>\n\nwhere x is.", "It is given by█ ¶ █where x is."),
        ("The letter [[File:A.svg|12px]] is old.", "The letter █ is old."),
        ("The sign [[File:A.svg|90px]] is old.", "The sign █ is old."),
        ("It opened in {{odd|date=May 2020}} here.", "It opened in █ here."),
        ("It is 2<sup>10.5</sup> m.", "It is 2█ m."),
        ("He said<blockquote>No.</blockquote>and left.", "He said█ ¶ No. ¶ █and left."),
        ("She said:\n{{quote|No.}}", "She said:█"),
        ("The members are\n* one\n* two", "The members are█"),
        ("It has {{never closed people. It is old.", "It has █. It is old."),
        ("It has [[never closed people.", "It has █never closed people."),
        ("เมืองนี้มี{{unknown}}", "เมืองนี้มี█"),
    ],
)
def test_lost_words_leave_a_hole(wikitext, expected):
    assert prose(wikitext) == expected


@pytest.mark.parametrize(
    "wikitext",
    [
        "It opened in 1902.{{citation needed}} It is old.",
        "It opened{{sfn|Holt|1999|p=2}} in 1902 {{cn}}. It is old.",
        "It opened in 1902.{{unknown note|a}} It is old. {{unknown}}",
        "It opened{{odd tag|date=May 2020}} in 1902. It is old.",
        "{{Unknown box\n| a = {{b|c}}\n}}It opened in 1902. It is old.",
        "{{unknown}}'''It''' opened in 1902. It is old.\n{{unknown}}",
        "It opened in 1902.<ref>A {{cite web|url=x}} <i>b</i></ref>It is old.<ref name=a/>",
        "It opened (<ref name='a/b'>x</ref>) in 1902.<REF>a</REF>,<ref name=b / > It is old.",
        "It opened in 1902.</ref> It is old.",
        "It opened <!-- {{a --> in\n<!-- b -->\n1902\n. It is old.<!-- never closed\n\nMore.",
        "{{table start}}\n|-\n| a\nA cell goes on.\n! b\n|}\nIt opened in 1902. It is old.",
        "{| class=x\n| a\nA cell goes on.\n| b\n{{end}}\nIt opened in 1902. It is old.",
        ":{|\n|\n{|\n| a\n|}\nStill a cell.\n|}\nIt opened in 1902. It is old.",
        "<table><tr><td>\nA cell.\n</td></tr></table>It opened in 1902. It is old.",
        "[[Datei:Hof.jpg|mini|Der Hof]]It opened in 1902. It is old.[[fr:Cour]]",
        "[[ไฟล์:a.PNG|thumb|A [[b|c]] [http://d e].\n\nMore.]]\nIt opened in 1902. It is old.",
        "It opened in 1902. It is old.\n[[Flokkur:Bæir]]\n[[zh-min-nan:A]]",
        "<gallery>\nA.jpg|A caption.\n</gallery>\n__NOTOC__It opened in 1902. It is old.",
        ":''For others, see [[B]].''\n== A ==\n'''Part'''\nIt opened in 1902. It is old.\n* A.",
        " code = 1;\n\nIt [[open]]ed in [[:en:Y|1902]]. [https://a.example It] is<br/>old.",
        "<span style='a'>It</span> ''opened'' '''''in'''''&nbsp;1902. It is &#111;ld.[http://a]",
        "It opened in 1902. It is old.\n== See also ==\nA line.\n=== More ===\nA line.",
        "It opened in 1902. It is old.\n== Sources ==\nA book.\n==Weblinks==\nA line.",
    ],
)
def test_what_shows_no_prose_leaves_no_trace(wikitext):
    assert prose(wikitext) == "It opened in 1902. It is old."


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("See [[Dune: Part Two]] and [[CSI: Miami]].", "See Dune: Part Two and CSI: Miami."),
        ("See [[wikt:word|word]] and [[:Category:A|this]].", "See word and this."),
        ("It is [[wp:Style|the style]] here.", "It is the style here."),
        ("北京是-{zh-hans:首都;zh-hant:首府}-。-{北京}-很大。", "北京是首都。北京很大。"),
        ("''Dune'''s l'amour.", "Dune's l'amour."),
        ("It is 10<sup>6</sup> km<sup>2</sup>, 2<sup>nd</sup>.", "It is 10⁶ km², 2nd."),
        ("Type <nowiki>{{a}} [[b]] ''c''</nowiki> here.", "Type {{a}} [[b]] ''c'' here."),
        ("If a < b & c > d, &copy=1 and __init__.", "If a < b & c > d, &copy=1 and __init__."),
        ("It is . . . a .5 gain.", "It is . . . a .5 gain."),
        ("One.\nTwo.\n\nThree:\n* a\n\n:Four, quoted.", "One. Two. ¶ Three: ¶ Four, quoted."),
        ("==Sources==\nIt rises here.\n==Mouth==\nIt ends.", "It rises here. ¶ It ends."),
        ("ශ්\u200dරී ලංකාව{{sfn|a}} ب\u200cب.", "ශ්\u200dරී ලංකාව ب\u200cب."),
    ],
)
def test_prose_that_looks_like_markup_stays(wikitext, expected):
    assert prose(wikitext) == expected


def test_namespaces_come_from_the_wiki():
    parser = WikitextParser("is", {6: "Mynd", 10: "Snið", 14: "Flokkur"})
    text = "[[mynd:A|b]]{{Snið:lang|is|Hún}} er. [[Flokkur:Stórir_bæir|x]]"
    text += "[[Category:B]] [[Category:B]]"
    assert parser.parse(text) == (["Hún er."], ["Stórir bæir", "B"])


def test_english_words_stay_out_of_other_languages():
    text = "{{convert|1|to|2|km}} {{birth date|1961|3|5}} {{as of|2011}} ہے۔"
    assert prose(text, WikitextParser("ur")) == "1–2 km 1961-03-05 █ ہے۔"


def test_a_users_rules_extend_and_override_the_bundled_ones():
    rules = """
        silent = ["Quelle_fehlt", "wartung *"]
        damaging = ["lang"]
        link_sections = ["Netz"]
        [languages.de.text]
        "Länge" = ["{wert|1} {2}", "{1} m"]
    """
    text = (
        "Es{{quelle fehlt}} ist{{Wartung a}} {{länge|3}}, {{lang|a|b}} {{cvt|1|m}}.\n==Netz==\nA."
    )
    assert prose(text, WikitextParser("de-AT", templates=rules)) == "Es ist 3 m, █ 1 m."


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("[text]\nmy name = 1", "not valid TOML"),
        ("silnet = []", "Did you mean 'silent'"),
        ("silent = 'a'", "must be a list"),
        ("[text]\na = 1", "must be text"),
        ("[text]\na = '{1:dat}'", "Did you mean 'date'"),
        ("[text]\nsilent = ['a']", "Move it above"),
        ("[languages.de]\nmonths = ['a']", "12 names"),
    ],
)
def test_a_mistake_in_the_rules_is_named(rules, message):
    with pytest.raises(ForgeError, match=f"mine.toml.*{message}"):
        check_rules(rules, "mine.toml")


WORDS = """
    {{ }} {{{ }}} { } [[ ]] [ ] | |} {| |- ! = == '' ''' ( ) , ; . : * # & < > <!-- --> __
    <ref> </ref> <ref <math> </math> <nowiki> </nowiki> <table> </table> <sup> <li> <br>
    {{convert| {{lang|a| {{IPA|a}} {{cn}} {{a}} {{dts| {{frac| {{#tag: {{subst: {{unichar|
    [[File:a.jpg| [[a: [http://a &#0; &#xD800; &amp; 1 ² 99999999999 a Word to ก ۔
"""
PIECES = [*WORDS.split(), "\n", "\n\n", " ", "\n==a==\n", "\n{|", "\n|}", "\n|", "\n:", "\n*"]


def test_any_markup_gives_text_without_marks():
    draw = random.Random(0)
    for _ in range(5000):
        wikitext = "".join(draw.choices(PIECES, k=draw.randint(1, 25)))
        for paragraph in ENGLISH.parse(wikitext).paragraphs:
            assert paragraph.strip(), wikitext
            assert not set(paragraph) & set("\x01\x02\x03\x04\x05\n"), wikitext


def test_markup_between_sentences_never_costs_prose():
    harmless = ["<ref>a {{b}}</ref>", "{{sfn|a}}", "<!-- [[ -->", "[[File:a.png|[[b]].]]", "</ref>"]
    blocks = ["\n{|\n|a\n|}\n", "\n{{a\n|b={{c}}\n}}\n", "\n* a\n", "\n== a ==\n", "\n{{a}}\n"]
    draw = random.Random(1)
    for _ in range(500):
        sentences = [f"Sentence {number} stays." for number in range(6)]
        gaps = ["".join(draw.choices(harmless + blocks, k=draw.randint(0, 3))) for _ in sentences]
        wikitext = "".join(f"{text}{gap} " for text, gap in zip(sentences, gaps, strict=True))
        assert prose(wikitext).replace(" ¶", "") == " ".join(sentences), wikitext


@pytest.mark.parametrize(
    "piece",
    ["{{", "{{a|", "{{lang|a|", "{{a}} {{", "[[", "[[a:", "[[File:a|", "[http://a ", "<ref>",
     "<ref ", "<math>", "<!--", "\n{|", "\n|}", "\n==", "'''a''", "({{IPA|a}}", " {{cn}}", "a (",
     " ", "__a", "-{", "-{zh:", "<sup>", "[{{IPA|a}}"],
)  # fmt: skip
def test_a_megabyte_of_pathological_markup_finishes(piece):
    """Quadratic work on this much would take minutes, and recursion would overflow."""
    repeats = 100_000 // len(piece)
    wikitext = f"It is old.\n\n{piece * repeats}{'word ' * 200_000}"
    assert ENGLISH.parse(wikitext).paragraphs[0].startswith("It is old.")
