import json
import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpusforge
from corpusforge.steps.dedupe import keepers

LONG = (
    "The old harbour was rebuilt after the storm so that larger fishing boats could shelter "
    "there during the long winter months"
)
THAI = (
    "นาย{}เดินทางไปเปิดงานเทศกาลอาหารประจำปีที่ตลาดริมแม่น้ำพร้อมกับชาวบ้านและนักเรียนจำนวนมากเมื่อช่วงเช้าของวันหยุด"
)
SINHALA = (
    "{} නගරයේ නව පුස්තකාලය ලබන මාසයේ විවෘත කිරීමට සියලු කටයුතු සූදානම් කර ඇති බව නිලධාරීන් ඊයේ පැවති රැස්වීමේදී පැවසූහ"
)


@pytest.fixture
def dedupe(tmp_path):
    return lambda dataset, **options: corpusforge.dedupe(
        dataset, output=tmp_path / "out", overwrite=True, **{"workers": 1} | options
    )


def true_jaccard(one, other):
    a, b = ({text[i : i + 5] for i in range(max(len(text) - 4, 1))} for text in (one, other))
    return len(a & b) / len(a | b)


def test_the_command_rejects_repeats_and_names_the_kept_row(forge, sentences, tmp_path):
    given_ = sentences(
        [LONG, "It is red.", LONG.upper(), "She ran off.", LONG + " too", "No", "Go"]
    )
    printed = json.loads(forge("dedupe", given_.path, "-o", "out", "--json").stdout)
    assert printed["rejected"] == {"duplicate": 1, "near_duplicate": 1}
    kept = pl.read_parquet(tmp_path / "out/data/*.parquet")
    rejected = pl.read_parquet(tmp_path / "out/rejected/*.parquet")
    assert kept.columns == given_.read().columns
    assert kept["text"].to_list() == [LONG, "It is red.", "She ran off.", "No", "Go"]
    assert rejected["duplicate_of"].to_list() == [kept["id"][0]] * 2
    assert all(kept["id"][0] in detail for detail in rejected["detail"])
    expected = true_jaccard(LONG.lower(), LONG.lower() + " too")
    assert rejected["similarity"].to_list() == pytest.approx([1, expected])


@pytest.mark.parametrize(
    ("language", "template", "fillers"),
    [
        ("en", LONG + " of {}.", ["1902", "1903", "-1902"]),
        ("en", LONG + " for {} years.", ["three", "four", "thousands of", "millions of"]),
        ("nl", LONG + " {}", ["drie", "vier"]),
        ("en", LONG + ", said {}.", ["Mary", "Mark", "Dr. Holt", "Dr. Hale"]),
        ("en", "{} wrote that " + LONG.lower(), ["Holt", "Hale", "She"]),
        ("th", THAI, ["สมชาย", "ประวิทย์", "อนุชา"]),
        ("th", THAI.format("สมชาย") + " {} คน", ["๑๒", "๑๓"]),
        ("si", SINHALA, ["ගාල්ල", "මාතර"]),
        ("si", SINHALA, ["නිමල්", "විමල්"]),
        ("en", LONG + " in {}.", ["Iran", "Iraq", "Austria", "Australia", "Niger", "Nigeria"]),
        ("en", LONG + ", said {}.", ["Johnson", "Johnston", "Eric", "Erica", "al-Amin", "al-Amir"]),
        ("en", LONG + " in zone {}.", ["A", "B", "I", "II"]),
        ("en", LONG + "{}.", ["", " in Leith"]),
        ("en", "{} paid, and " + LONG.lower(), ["Iran", "Iraq"]),
        ("en", LONG + ", and " + LONG[:50] + " {}.", ["Holt paid Hale", "Hale paid Holt"]),
        ("th", THAI.format("สมชาย") + "ที่{}", ["หาดใหญ่", "หัวหิน", "บางแสน"]),
        ("th", THAI, ["วิชัย", "วินัย", "สมชาย", "สมศักดิ์", "มานะ", "มานี", "ธนกร", "ธนากร"]),
        ("th", THAI[3:], ["วิชัย", "วินัย", "สมชาย", "สมศักดิ์", "ทรัมป์"]),
        ("th", THAI.format("สมชาย") + "{}", ["", "ที่เชียงใหม่", "ที่เชียงราย", "ที่พัทยา"]),
        ("th", THAI.format("สมชาย") + "{}วัน", ["สอง", "สาม", "สองหมื่น", "สองแสน"]),
    ],
)
def test_sentences_that_differ_in_a_number_or_a_name_stay(
    dedupe, sentences, language, template, fillers
):
    texts = [template.format(filler) for filler in fillers]
    assert true_jaccard(*texts[:2]) > 0.8
    assert dedupe(sentences(texts, language=language)).rows == len(texts)


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", [LONG, LONG.replace("larger", "bigger"), "Later, t" + LONG[1:], "An" + LONG[3:]]),
        ("th", [THAI.format("สมชาย"), THAI.format("สมชาย").replace("อาหาร", "อาหาน")]),
        ("en", [f"We saw Paris. {LONG}", f"We saw Paris. {LONG} too"]),
        ("th", [THAI.format("สมชาย"), THAI.format("สมชาย") + "ที่ผ่านมา"]),
        ("th", [THAI.format("สมชาย").replace("อาหาร", w) for w in ("อาหาร", "ดนตรี", "", "อหาร")]),
        ("th", [THAI.format("สมชาย") + place for place in ("ที่ฟินแลนด์", "ที่ฟินแลด์")]),
        ("si", [SINHALA.format("ගාල්ල"), SINHALA.format("ගාල්ල").replace("විවෘත", "විවත")]),
        ("en", [LONG, "Th" + LONG[3:], LONG.replace("storm", "storm,"), LONG.replace("old ", "")]),
        ("en", [f"{LONG} in New Leith", f"{LONG} inNew Leith", f"{LONG} in NewLeith"]),
        ("en", [f"{LONG} for 1,500 years", f"{LONG} for 1500 years"]),
    ],
)
def test_other_small_changes_are_duplicates(dedupe, sentences, language, texts):
    assert dedupe(sentences(texts, language=language)).read()["text"].to_list() == texts[:1]


def test_the_corpus_tells_an_ordinary_opener_and_a_misspelt_name(dedupe, sentences):
    others = ["It rained today in Scotland.", "We left Scotland yesterday."]
    first = f"Today {LONG.lower()} in Scotland."
    copies = [first.replace("Today", "Yesterday"), first.replace("Scotland", "Scotlnd")]
    assert dedupe(sentences([first, *copies])).rows == 3
    assert dedupe(sentences([first, *copies, *others])).read()["text"].to_list() == [first, *others]


def test_the_best_scored_pair_stays_and_both_sides_must_match(dedupe, pairs):
    rows = [
        {"complex": LONG, "simple": "The harbour was rebuilt.", "score": 0.6},
        {"complex": LONG + " too", "simple": "The harbour was rebuilt.", "score": 0.9},
        {"complex": LONG, "simple": "Boats could shelter there.", "score": 0.5},
    ]
    assert dedupe(pairs(rows, shard_rows=1)).read()["score"].to_list() == [0.9, 0.5]


def test_references_of_one_item_stay_but_a_repeated_item_goes(dedupe, pairs):
    references = [LONG, LONG, LONG + " too"]
    rows = [
        {"complex": "A storm came.", "simple": simple, "complex_doc": item, "complex_id": item}
        for item in "ab"
        for simple in references
    ]
    given_ = pairs(rows, origin="imported")
    assert given_.read()["complex_id"].n_unique() == 2
    assert dedupe(given_).read()["complex_doc"].to_list() == ["a"] * 3
    assert dedupe(given_, spare_people=True).rows == 6


def test_a_pair_from_people_outranks_a_better_scored_one_from_the_aligner(dedupe, pairs):
    both = {"complex": LONG, "simple": "It was rebuilt."}
    rows = [both | {"score": 0.99}, both | {"score": 0.5, "reviewed": True}]
    assert dedupe(pairs(rows)).read()["reviewed"].to_list() == [True]


def test_generated_references_are_spared_with_peoples(dedupe, pairs):
    source = {"complex": "A storm came.", "simple": LONG, "origin": "aligned"}
    given_ = pairs([source, source | {"simple": LONG + " too", "origin": "generated"}])
    assert dedupe(given_).rows == 1
    assert dedupe(given_, spare_people=True).rows == 2


def test_languages_do_not_repeat_each_other(dedupe, pairs):
    rows = [
        {"complex": "Hotel Roma.", "simple": "Hotel.", "language": code} for code in ("es", "it")
    ]
    assert dedupe(pairs(rows)).rows == 2


def test_an_empty_dataset_passes(dedupe, pairs):
    assert dedupe(pairs([])).rows == 0


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=1, max_size=25))
def test_every_rejected_row_matches_a_kept_one_and_no_kept_rows_match(dedupe, sentences, cuts):
    words = LONG.lower().split()
    texts = [" ".join(words[start // 2 : len(words) - end // 2]) for start, end in cuts]
    result = dedupe(sentences(texts, shard_rows=13))
    kept = dict(result.read().select("id", "text").rows())
    for row in result.rejected().iter_rows(named=True):
        assert true_jaccard(row["text"], kept[row["duplicate_of"]]) >= 0.8
    left = list(kept.values())
    assert all(true_jaccard(a, b) < 0.8 for i, a in enumerate(left) for b in left[:i])


@pytest.mark.parametrize(("ending", "kept"), [(str.lower, 1), (str.title, None)])
def test_comparisons_grow_in_step_with_a_crowd(dedupe, sentences, monkeypatch, ending, kept):
    compare, compared = keepers._compare, []
    monkeypatch.setattr(keepers, "_compare", lambda *a: compared.append(len(a[0])) or compare(*a))
    chance = random.Random(0)
    tails = sorted({"".join(chance.choices("bcdfghjklm", k=6)) for _ in range(1500)})
    assert dedupe(sentences([f"{LONG} {ending(tail)}" for tail in tails])).rows == (
        kept or len(tails)
    )
    assert sum(compared) < 40 * len(tails)


def test_two_workers_give_the_same_rows(dedupe, sentences):
    given_ = sentences([f"{LONG} {n % 7}{'!' * (n % 3)}" for n in range(40)], shard_rows=9)
    alone = dedupe(given_).read()
    assert alone.height == 7
    assert (
        corpusforge.dedupe(given_, output=given_.path.parent / "two", workers=2)
        .read()
        .equals(alone)
    )
