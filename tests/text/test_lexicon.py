import polars as pl
import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.text.languages import language
from corpusforge.text.lexicon import Entry, Lexicon

ENGLISH = Lexicon(
    Entry(*entry)
    for entry in [
        ("purchase", "buy"),
        ("purchase price", "cost"),
        ("enormous", "big"),
        ("big", "large"),
        ("however", ""),
        ("very", ""),
        ("born", "was born"),
        ("maison", "logis", "fr"),
    ]
)


@pytest.mark.parametrize(
    ("text", "simple"),
    [
        ("Purchase it, or repurchase it.", "Buy it, or repurchase it."),
        ("The purchase price rose.", "The cost rose."),
        ("After the purchase, price fell.", "After the buy, price fell."),
        ("It is an enormous dog.", "It is a big dog."),
        ("It is a very old dog.", "It is an old dog."),
        ("However, it rained. However, we went.", "It rained. We went."),
        ("It rained, however, all day.", "It rained all day."),
        ("It rained, however.", "It rained."),
        ("It is (very) old.", "It is old."),
        ("However.", "However."),
        ("Ann born in May. Bo was born in June.", "Ann was born in May. Bo was born in June."),
        ("The Louisiana Purchase, a maison.", "The Louisiana Purchase, a maison."),
    ],
)
def test_english(text, simple):
    assert ENGLISH.simplify(pl.Series([text]), language("en")).item() == simple


@pytest.mark.parametrize(
    ("code", "entry", "text", "simple"),
    [
        ("pnb", ("كتاب", "پوتھی"), "اوہ کتاب تے کتاباں۔", "اوہ پوتھی تے کتاباں۔"),
        ("pnb", ("بہت", ""), "گھر بہت وڈا اے۔", "گھر وڈا اے۔"),
        ("th", ("รับประทาน", "กิน"), "เขารับประทานข้าว", "เขากินข้าว"),
        ("ta", ("தமிழ்", "மொழி"), "தமிழ் தமிழ்நாடு", "மொழி தமிழ்நாடு"),
    ],
)
def test_other_scripts(code, entry, text, simple):
    assert Lexicon([Entry(*entry)]).simplify(pl.Series([text]), language(code)).item() == simple


def test_a_table_is_ranked_by_count_with_peoples_own_rows_first(tmp_path):
    path = tmp_path / "lexicon.csv"
    path.write_text("My list\n\nComplex;Simple;Count\nvast;wide;2\nvast;big;1,200\nvast;huge;\n")
    assert [entry.simple for entry in Lexicon.read(path).entries] == ["huge", "big", "wide"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("complex,simple\n,the\n", "line 2: nothing says where 'the' goes"),
        ("complex,simple,kind\nvast,,substitution\n", "line 2: 'vast' has no simple form"),
        ("complex,simple,count\nvast,big,many\n", "not a whole number"),
        ("hard,easy\nvast,big\n", "needs the columns"),
    ],
)
def test_faulty_tables_are_refused(tmp_path, text, message):
    (tmp_path / "lexicon.csv").write_text(text)
    with pytest.raises(ForgeError, match=message):
        Lexicon.read(tmp_path / "lexicon.csv")
