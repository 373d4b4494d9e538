"""Profiles, tidying, words and keys."""

import pickle
import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusforge.dataset.errors import ForgeError
from corpusforge.text.keys import fold, sentence_key, title_key
from corpusforge.text.languages import PROFILES, by_language, language
from corpusforge.text.tidy import tidy
from corpusforge.text.tokens import Tokens
from corpusforge.text.words import split_words, word_count, words


def apply(function, text, code):
    return pl.select(function(pl.lit(text), language(code))).to_series().to_list()[0]


@pytest.mark.parametrize(
    ("typed", "code", "name"),
    [
        ("EN_us", "en-US", "English"),
        (" Pashto ", "ps", "Pashto"),
        ("urd", "ur", "Urdu"),
        ("pa-arab", "pa-Arab", "Shahmukhi Punjabi"),
        ("pa", "pa", "pa"),
    ],
)
def test_codes_are_read_as_people_type_them(typed, code, name):
    assert (language(typed).code, language(typed).name) == (code, name)
    assert pickle.loads(pickle.dumps(language(typed))) is language(code)


@pytest.mark.parametrize("typed", ["", "Klingon", "../en", "e"])
def test_what_is_no_code_is_refused(typed):
    with pytest.raises(ForgeError, match="BCP 47"):
        language(typed)


def test_a_language_without_a_profile_follows_its_script():
    assert language("fa").rtl and language("az-Arab").rtl and not language("az").rtl
    assert not language("zh-Hant").spaced and language("zh-Latn").spaced


@pytest.mark.parametrize("path", sorted(PROFILES.glob("[a-z]*.toml")), ids=lambda path: path.stem)
def test_every_profile_loads_and_its_patterns_compile(path):
    profile = language(path.stem)
    for pattern in (profile.syllable, profile.hiatus, profile.silent, profile.captions):
        assert not pattern or not pl.Series([""]).str.contains(pattern).item()


def test_mixed_languages_keep_their_order():
    frame = pl.DataFrame({"language": ["th", "en", "th", "si", "en"], "row": range(5)})
    named = by_language(frame, lambda rows, each: rows.with_columns(name=pl.lit(each.name)))
    assert named["row"].to_list() == [0, 1, 2, 3, 4]
    assert named["name"].to_list() == ["Thai", "English", "Thai", "Sinhala", "English"]


@pytest.mark.parametrize(
    ("code", "word"),
    [("si", "ශ්\u200dරී"), ("ps", "کور\u200cونه"), ("ta", "தமிழ்"), ("th", "น้ำ"), ("en", "don't")],
)
def test_joiners_and_marks_are_kept_within_one_word(code, word):
    assert tidy(word) == word
    assert split_words(f"({word}).", language(code)) == apply(words, f"{word},", code) == [word]


def test_tidying_touches_only_space_invisibles_and_composition():
    assert tidy("\ufeff A\xa0 so\xadft\u200b\r\ncafe\u0301 ﬁ ½\u200f ") == "A soft café ﬁ ½\u200f"


@given(st.text())
def test_tidy_text_is_nfc_and_stays_as_it_is(text):
    assert unicodedata.is_normalized("NFC", tidy(text))
    assert tidy(tidy(text)) == tidy(text)


def test_thai_is_counted_in_segmented_words():
    assert apply(word_count, "ผมกินข้าว ที่บ้าน", "th") == 5
    assert apply(word_count, "One - two  three.", "en") == 4


@pytest.mark.parametrize("key", [fold, sentence_key, title_key])
@pytest.mark.parametrize(
    ("code", "one", "other", "equal"),
    [
        ("th", "ข้าว", "ข่าว", False),
        ("th", "น้ำ", "น้\u0e4d\u0e32", True),
        ("ta", "பல்", "பால்", False),
        *[(code, "\u0643\u062a\u0627\u0628\u064a", "کتابی", True) for code in ("ur", "pnb")],
        *[(code, "\ufedb\ufe98\ufe8e\ufe8f", "کتاب", True) for code in ("ur", "pnb")],
        *[(code, "کتـــاب", "کتاب", True) for code in ("ur", "pnb", "ps")],
        *[("ps", "سړی", f"سړ{yeh}", False) for yeh in "\u064a\u06d0\u06cd\u0626"],
        ("ur", "۱۹۶۱", "1961", True),
        ("ru", "Ёлка", "елка", True),
        ("en", "It’s  HERE", "it's here", True),
        ("en", "1.5 m", "15 m", False),
    ],
)
def test_keys(key, code, one, other, equal):
    assert (apply(key, one, code) == apply(key, other, code)) is equal


def test_thai_sara_am_survives_in_keys():
    assert apply(fold, "น้ำ", "th") == "น้ำ"


def test_sentence_keys_match_tokenised_text():
    assert apply(sentence_key, "It is n't red , Mira .", "en") == apply(
        sentence_key, "It isn’t red, Mira.", "en"
    )
    assert apply(sentence_key, "?!", "en") != apply(sentence_key, "...", "en")


@pytest.mark.parametrize("code", ["en", "th"])
@given(texts=st.lists(st.text("ab A/.,-'1 ก้าத்\u200d", max_size=30), max_size=30))
def test_tokens_are_the_words_of_each_text(code, texts):
    tokens = Tokens(pl.Series(texts, dtype=pl.String), language(code))
    spelt = tokens.forms["word"].gather(tokens.form).to_list()
    found = [
        spelt[start : start + n] for start, n in zip(tokens.starts, tokens.lengths, strict=True)
    ]
    assert found == [split_words(text, language(code)) for text in texts]
    assert tokens.counts()["count"].sum() == len(spelt)


def test_a_romanised_language_does_not_get_the_profile_of_its_usual_script():
    assert (language("ur-Latn").scripts, language("ur-Latn").rtl) == (("Latin",), False)
    assert language("en-Latn").name == "English"
