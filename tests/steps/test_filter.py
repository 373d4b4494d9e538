"""`forge filter`. The samples are model-written."""

import json

import polars as pl
import pytest

import corpusforge
from corpusforge.dataset.errors import ForgeError

PROSE = "The river floods the lower fields in most years."


@pytest.fixture
def run(tmp_path):
    return lambda dataset, **options: corpusforge.filter(
        dataset, output=tmp_path / "out", overwrite=True, workers=1, **options
    )


@pytest.mark.parametrize(
    ("options", "rule", "bad", "good"),
    [
        ({"min_chars": 8}, "min_chars", "It was.", "It rose."),
        ({"max_chars": 48}, "max_chars", PROSE + "!", "Ça été vu."),
        ({"min_words": 3}, "min_words", "It rose.", "It rose fast."),
        ({"max_words": 9}, "max_words", f"Now {PROSE}", "It rose."),
        ({"min_script_share": 0.8}, "min_script_share", "It is река Волга.", "A café, 1961."),
        ({"min_script_share": 0.8}, "min_script_share", "1961.", "Yes."),
        ({"drop": "special"}, "special_characters", "Ask R&D.", "It is 5% of $20 at 3°."),
        ({"special_characters": "]^"}, "special_characters", "Take x^2.", "Ask R&D."),
        ({"max_proper_nouns": 1}, "max_proper_nouns", "Mira Holt left.", "Then I met Holt."),
        (
            {"drop": "lists"},
            "list",
            "Pears, plums, figs, limes, and nuts.",
            "First, we ate, then left.",
        ),
        ({"drop": "lists"}, "list", "(b) Bring a coat.", "1961 was a wet year."),
        ({"drop": "headlines"}, "headline", "Floods hit town", "He said, “It hit us.”"),
        ({"drop": "headlines"}, "headline", "FLOODS HIT TOWN!", "NATO met."),
        (
            {"drop": "captions"},
            "caption",
            "Mira Holt, left, opens the fair.",
            "She left, then ran.",
        ),
        ({"drop": "captions"}, "caption", "The fair. Photo: AFP/Holt", "It reads left to right."),
        ({"drop": "fragments"}, "fragment", "and then it rose.", "iPhones sold very well."),
        ({"drop": "fragments"}, "fragment", "It rose (by a lot.", "It rose (by a lot)."),
        ({"drop": "fragments"}, "fragment", "The reasons are these:", "Why did it rise?"),
        ({"drop": "repetitive"}, "repetitive", "It is a town a town a town.", "It is what it was."),
        (
            {"max_readability": "FKGL=9"},
            "max_fkgl",
            "Municipal authorities deliberated.",
            "We met.",
        ),
        ({"min_readability": {"fre": 50}}, "min_fre", "Municipal authorities agreed.", "We met."),
    ],
)
def test_each_rule(run, sentences, options, rule, bad, good):
    result = run(sentences([PROSE, bad, good]), **options)
    assert result.read()["text"].to_list() == [PROSE, good]
    assert result.rejected().select("text", "reason").rows() == [(bad, rule)]


def test_a_rejected_row_lists_every_rule_and_the_summary_counts_each(forge, sentences):
    dataset = sentences([PROSE, "ask R&D"])
    options = ["--min-words", 3, "--max-chars", 500, "--drop", "special,fragments", "--json"]
    done = forge("filter", dataset, "-o", "out", *options)
    figures = json.loads(done.stdout)
    assert figures["rejected"] == {"min_words": 1}
    assert figures["details"]["failed_each_rule"] == {
        "damaged": 0,
        "max_chars": 0,
        "min_words": 1,
        "special_characters": 1,
        "fragment": 1,
    }
    assert "max_chars" in done.stderr
    row = pl.read_parquet(dataset.path.parent / "out" / "rejected").row(0, named=True)
    assert row["failed_rules"] == ["min_words", "special_characters", "fragment"]
    assert row["detail"] == "min_words (2); special_characters (&); fragment"


def test_damaged_sentences_go_unless_asked_for(run, sentences):
    dataset = sentences([PROSE, "The town has people."], damaged=pl.col("text") != PROSE)
    assert run(dataset).manifest.rejected == {"damaged": 1}
    assert run(dataset, keep_damaged=True).rows == 2


def test_word_counts_span_shards_and_fold_case(run, sentences):
    texts = [
        "The otter swam.",
        "The dog swam in 1961.",
        "The Otter ran.",
        "The dog ran.",
        "The dog.",
    ]
    dataset = sentences(texts, shard_rows=1)
    assert run(dataset, rare_words="1-1").read()["text"].to_list() == [texts[1]]
    assert run(dataset, rare_words="3-3").read()["text"].to_list() == [texts[1], *texts[3:]]
    assert run(dataset, everyday=2).read()["text"].to_list() == ["The dog."]


def test_counted_words_stay_with_their_rows_across_languages_and_glosses(run, sentences):
    texts = ["ප්‍රමාණය (the Size)", "?!", "The otter and/or seal.", "Die Robbe.", "The seal."]
    dataset = sentences(texts, shard_rows=4, language=pl.Series(["si", "ru", "en", "de", "en"]))
    assert run(dataset, rare_words="1-1", min_words=3).read()["text"].to_list() == texts[0:3:2]
    bare = run(dataset, rare_words="1-1", min_words=3, remove_glosses=True)
    assert bare.read()["text"].to_list() == [texts[2]]


def test_words_can_be_counted_in_a_reference_corpus(run, sentences):
    dataset = sentences(["The otter swam.", "The dog swam 40."])
    reference = sentences(["The dog swam.", "The dog."], "reference")
    assert run(dataset, everyday=1000, frequencies=reference).read()["text"].to_list() == [
        "The dog swam 40."
    ]
    with pytest.raises(ForgeError, match="has no text in en"):
        run(dataset, everyday=9, frequencies=sentences(["Ja."], "german", language="de"))


def test_each_language_is_measured_in_its_own_way(run, sentences):
    texts = ["ผมกินข้าวที่บ้าน", "Too short.", "ผมกิน", PROSE, "집에 갔다 그리고 잤다."]
    codes = pl.Series(["th", "en", "th", "en", "ko"])
    result = run(
        sentences(texts, language=codes), min_words=4, min_script_share=1, max_readability="lix=90"
    )
    assert result.read()["text"].to_list() == [texts[0], PROSE, texts[4]]
    assert "lix means nothing in Thai" in result.summary


@pytest.mark.parametrize(
    ("code", "text", "bare"),
    [
        ("si", "විගණනය (Internal Audit) අවසන් විය.", "විගණනය අවසන් විය."),
        ("si", "දුර (5 km) වේ (ii) (එය) (a).", None),
        ("en", "Athens (Greek: Αθήνα) is old (very old).", "Athens is old (very old)."),
        ("si", "(Audit)", None),
    ],
)
def test_glosses_are_removed_and_the_original_is_kept(run, sentences, code, text, bare):
    dataset = sentences([text], language=code)
    rows = run(dataset, remove_glosses=True).read()
    assert rows.select("id", "text", "original_text").rows() == [
        (dataset.read()["id"][0], bare or text, text)
    ]


def test_rules_read_either_side_of_a_pair(run, pairs):
    dataset = pairs([(PROSE, "It floods."), ("It floods.", PROSE)])
    assert run(dataset, min_words=3, side="simple").read()["simple"].to_list() == [PROSE]
    details = run(dataset, min_words=3).rejected()["detail"].to_list()
    assert details == ["simple min_words (2)", "complex min_words (2)"]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"max_length_ratio": 0.9}, [0]),
        ({"min_length_ratio": 0.5}, [1]),
        ({"min_score": 0.9}, [0]),
        ({"labels": "copy,not_simpler"}, [1]),
        ({"operations": "split,deletion"}, [0]),
        ({"without_operations": "deletion"}, [1]),
    ],
)
def test_rules_on_pairs(run, pairs, options, kept):
    rows = {
        "complex": [PROSE, PROSE],
        "simple": ["It floods.", PROSE],
        "score": [0.9, 0.6],
        "label": ["simplification", "copy"],
        "operations": [["deletion"], []],
    }
    result = run(pairs(pl.DataFrame(rows)), **options)
    assert result.read()["simple"].to_list() == [rows["simple"][row] for row in kept]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_score": 0.5}, "are for pairs"),
        ({"min_words": 9, "max_words": 3}, "Swap the limits"),
        ({"rare_words": "50-5"}, "such as 5-50"),
        ({"max_readability": "fkg=3"}, "Did you mean 'fkgl'"),
        ({"max_readability": "fkgl=3"}, "means nothing in Thai"),
        ({"max_proper_nouns": 1}, "do not mark proper nouns in Thai"),
        ({"min_script_share": 0.5, "script": "Elvish"}, "no script named 'Elvish'"),
        ({"script": "Thai"}, "Add --min-script-share"),
    ],
)
def test_a_rule_that_cannot_apply_is_refused(run, sentences, options, message):
    with pytest.raises(ForgeError, match=message):
        run(sentences(["ผมกินข้าว"], language="th"), **options)


def test_rules_on_columns_that_pairs_lack_are_refused(run, pairs):
    dataset = pairs([(PROSE, "It floods.")], score=None)
    with pytest.raises(ForgeError, match="forge classify"):
        run(dataset, labels="copy")
    with pytest.raises(ForgeError, match="has a score"):
        run(dataset, min_score=0.5)


def test_no_rows_and_no_rules(run, sentences, pairs):
    assert run(sentences([]), rare_words="5-50", drop="lists").rows == 0
    assert run(pairs([(PROSE, "It floods.")])).rows == 1


def test_workers_do_not_change_the_rows(tmp_path, sentences):
    dataset = sentences(
        [f"The word w{n % 7} or v{'v' * (n % 9)}." for n in range(40)], shard_rows=9
    )
    one, two = (
        corpusforge.filter(dataset, rare_words="5-5", workers=n, output=tmp_path / str(n))
        for n in (1, 2)
    )
    assert 0 < one.rows < 40
    assert one.read().equals(two.read()) and one.rejected().equals(two.rejected())


def test_thai_headlines_and_cut_clauses_are_known_by_place_and_linking_words(run, sentences):
    long = "ชาวนาในจังหวัดนี้ปลูกข้าวได้มากกว่าปีก่อนเพราะมีน้ำพอใช้ตลอดทั้งปี"
    texts = ["น้ำท่วมตลาดเก่า", long, f"ซึ่ง{long}", f"{long} เช่น", f"“{long}", "ทุกคนกลับบ้านแล้ว"]
    places = {"paragraph": pl.Series([0, 1, 1, 1, 1, 2]), "position": pl.Series(range(6))}
    dataset = sentences(texts, language="th", doc_id="one", **places)
    rejected = run(dataset, drop="headlines,fragments,continuations").rejected()
    assert rejected["text", "detail"].rows() == [
        (texts[0], "headline"),
        *((text, "fragment; continuation") for text in texts[2:5]),
    ]


def test_a_paragraph_that_an_earlier_filter_shortened_is_no_headline(run, sentences):
    places = {"paragraph": pl.Series([0, 1, 2]), "position": pl.Series([0, 4, 5])}
    texts = ["น้ำท่วมตลาดเก่า", "ฝนตกหนักทั้งคืน", "ทุกคนกลับบ้านแล้ว"]
    assert run(sentences(texts, language="th", doc_id="one", **places), drop="headlines").rows == 3


def test_pairs_have_no_paragraphs_to_go_by(run, pairs):
    dataset = pairs([("น้ำท่วมตลาดเก่า", "น้ำท่วมตลาด")] * 2, language="th")
    assert run(dataset, drop="headlines,continuations").rows == 2


def test_a_script_with_a_name_of_two_words_is_found(run, sentences):
    dataset = sentences(["ᱱᱚᱣᱟ ᱫᱚ ᱢᱤᱫ ᱟᱛᱳ ᱠᱟᱱᱟ ᱾", "A town."], language="sat")
    assert run(dataset, min_script_share=0.9).rejected()["text"].to_list() == ["A town."]


def test_limits_that_exclude_everything_are_refused(run, pairs):
    with pytest.raises(ForgeError, match="Swap the limits"):
        run(pairs([(PROSE, "It floods.")]), min_length_ratio=2, max_length_ratio=1)
