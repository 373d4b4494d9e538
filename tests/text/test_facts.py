import polars as pl
import pytest

from corpusforge.text.facts import facts_changed
from corpusforge.text.languages import language


@pytest.mark.parametrize(
    ("code", "complex_", "simple", "changed"),
    [
        ("en", "The mill opened in 1902.", "The mill opened in 1920.", True),
        ("en", "The mill opened in 1902 with 40 workers.", "The mill opened in 1902.", False),
        ("en", "It employs 1,500 people in three halls.", "It has 1500 people in 3 halls.", False),
        ("en", "It has three halls.", "It has four halls.", True),
        ("en", "It is 2.5 km long.", "It is 25 km long.", True),
        ("en", "The mill was built by Dr. Holt.", "The mill was built by Dr. Hale.", True),
        ("en", "Holt built the mill.", "Hale built the mill.", True),
        ("en", "The mill was built by Holt.", "Holt built it. Workers came.", False),
        ("en", "Numerous mills closed.", "Many mills closed, though not many.", False),
        ("en", "She lives in Holt's mill in Germany.", "Holt has a German mill.", False),
        ("ru", "Мельницу построили в Казани.", "Её дом — Казань.", False),
        ("ru", "Мельницу построили в Казани.", "Её построили в Самаре.", True),
        ("de", "Das Gebäude wurde errichtet.", "Das Haus wurde gebaut.", False),
        ("de", "Es gehört Mira Holt.", "Es gehört Mira Weber.", True),
        ("en", "It was seen by Martin.", "It was seen by Martha.", True),
        ("en", "It flows through Niger.", "It flows through Nigeria.", True),
        ("en", "It is sold in Europe.", "It has European buyers.", False),
        ("ru", "Это их Москва.", "Он живёт под Москвой.", False),
        ("nl", "Er zijn drie hallen.", "Het heeft 3 hallen.", False),
        ("nl", "Er zijn drie hallen.", "Het heeft vier hallen.", True),
        ("th", "มีนักเรียนสามคน", "มีเด็ก 3 คน", False),
        ("th", "มีนักเรียน ๑๒ คน", "มีเด็ก 12 คน", False),
        ("ps", "هلته ۱۲ کسان وو.", "هلته ۱۳ کسان وو.", True),
    ],
)
def test_a_number_or_name_has_changed_only_if_the_source_lacks_it(code, complex_, simple, changed):
    found = facts_changed(pl.Series([complex_]), pl.Series([simple]), language(code))
    assert found.tolist() == [changed]
