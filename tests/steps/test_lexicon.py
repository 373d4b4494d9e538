import polars as pl
import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import read_table
from corpusforge.steps.lexicon import expand, lexicon
from corpusforge.text.lexicon import Lexicon

# Model-written. Each recurs with several nouns.
PATTERNS = [
    ("They purchased a {}.", "They bought a {}."),
    ("Prior to noon the {} left.", "Before noon the {} left."),
    ("However, the {} is red.", "The {} is red."),
    ("The {} is near Amazon today.", "The {} is near Amazon river today."),
    ("We saw the {} in Rome in 1990.", "We saw the {} in Italy in 1991."),
    ("The {} is old, and is slow.", "The {} is old. It is slow."),
    ("A {} can start.", "A {} can begin."),
    ("One {} may begin.", "One {} may start."),
]
ROWS = [
    (hard.format(noun), easy.format(noun))
    for hard, easy in PATTERNS
    for noun in ("car", "boat", "cart")
]


def entries(path):
    return read_table(path).select("complex", "simple", "kind", "count").rows()


@pytest.mark.parametrize("ending", ["tsv", "csv", "xlsx"])
def test_only_recurring_changes_of_wording_are_listed(pairs, tmp_path, ending):
    path = tmp_path / f"lexicon.{ending}"
    once = ("The tiny dog ran.", "The small dog ran.")
    figures = lexicon(pairs([*ROWS, once], shard_rows=7), output=path, workers=1)
    assert set(entries(path)) == {
        ("purchased", "bought", "substitution", "3"),
        ("prior to", "before", "substitution", "3"),
        ("however", None, "deletion", "3"),
        ("today", "river today", "insertion", "3"),
    }
    assert figures["entries"] == len(Lexicon.read(path).entries) == 4


def test_the_test_split_is_read_only_when_named(pairs, tmp_path):
    split = pl.when(pl.col("complex").str.contains("purchased")).then(pl.lit("test"))
    dataset = pairs(ROWS, split=split)
    lexicon(dataset, output=tmp_path / "rest.tsv")
    lexicon(dataset, split="test", output=tmp_path / "test.tsv")
    assert "purchased" not in (tmp_path / "rest.tsv").read_text()
    assert [entry[0] for entry in entries(tmp_path / "test.tsv")] == ["purchased"]


def test_thai_phrases_are_words_without_spaces(pairs, tmp_path):
    rows = [(f"{who}รับประทานข้าว", f"{who}กินข้าว") for who in ("เขา", "ครู")]
    lexicon(pairs(rows, language="th"), output=tmp_path / "th.tsv")
    assert entries(tmp_path / "th.tsv") == [("รับประทาน", "กิน", "substitution", "2")]


@pytest.mark.parametrize("ending", ["tsv", "csv", "xlsx"])
def test_no_recurring_edit_gives_an_empty_table_that_adds_nothing(pairs, tmp_path, ending):
    tiny, path = pairs(ROWS[:1]), tmp_path / f"none.{ending}"
    assert lexicon(tiny, output=path)["entries"] == 0
    assert expand(tiny, lexicon=path, output=tmp_path / "same").rows == 1


def test_a_lexicon_is_named_like_a_table(pairs, tmp_path):
    with pytest.raises(ForgeError, match=r"\.tsv, \.csv or \.xlsx"):
        lexicon(pairs(ROWS[:1]), output=tmp_path / "lexicon.doc")


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "lexicon.tsv"
    path.write_text("complex\tsimple\nlarge\tbig\nlarge\tgreat\nvery\t\nhall\ttown hall\n")
    return path


@pytest.mark.parametrize("shard_rows", [None, 1])
def test_each_item_gains_new_references_from_its_first(pairs, table, tmp_path, shard_rows):
    rows = [
        ("The edifice is vast.", "The hall is very large."),
        ("It precipitates.", "It rains."),
        ("The edifice is vast.", "The hall is very big."),
    ]
    dataset = pairs(rows, shard_rows=shard_rows, origin="written", writer="writer-1")
    expanded = expand(dataset, lexicon=table, variants=4, output=tmp_path / "more", workers=1)

    made = expanded.read().filter(origin="generated")
    assert made["simple"].to_list() == [
        "The hall is large.",
        "The town hall is very large.",
        "The town hall is big.",
        "The town hall is great.",
    ]
    first = dataset.read().row(0, named=True)
    marks = made.select("complex_id", "generated_from", "writer", "score").unique().rows()
    assert marks == [(first["complex_id"], first["id"], None, None)]
    assert expanded.read()["id"].n_unique() == expanded.rows == 7
    assert expanded.manifest.lineage[-1].added == 4


def test_test_items_gain_none_unless_asked(pairs, table, tmp_path):
    dataset = pairs([("The edifice is vast.", "It is large.")], split="test")
    assert expand(dataset, lexicon=table, output=tmp_path / "kept").rows == 1
    assert (
        expand(dataset, lexicon=table, generated_in_test=True, output=tmp_path / "asked").rows == 3
    )
