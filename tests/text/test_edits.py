import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from corpusforge.text.edits import Edit, edit_table, edits

WORDS = st.lists(st.sampled_from(["the", "a", "cat", "river", "River", "stone", "น้ำ"]), max_size=9)


def test_each_kind_of_edit_is_found():
    before = ["In", "1990", "the", "large", "feline", "quietly", "sat", "on", "the", "mat"]
    after = ["The", "big", "cat", "sat", "down", "on", "the", "mat", "in", "1990"]
    found = [
        (kind, " ".join(before[a:b]), " ".join(after[c:d]))
        for kind, a, b, c, d in edits(before, after)
    ]
    assert found == [
        ("move", "In 1990", "in 1990"),
        ("keep", "the", "The"),
        ("replace", "large feline quietly", "big cat"),
        ("keep", "sat", "sat"),
        ("insert", "", "down"),
        ("keep", "on the mat", "on the mat"),
    ]


def test_a_lone_short_word_has_not_moved():
    kinds = [edit.kind for edit in edits(["the", "cats", "sat"], ["cats", "sat", "the"])]
    assert kinds == ["delete", "keep", "insert"]


@given(st.lists(st.tuples(WORDS, WORDS), max_size=5))
def test_every_word_lies_in_one_edit_whatever_is_aligned_beside_it(pairs):
    columns = (pl.Series([pair[i] for pair in pairs], dtype=pl.List(pl.String)) for i in (0, 1))
    table = edit_table(*columns)
    for number, (before, after) in enumerate(pairs):
        found = [Edit(*row) for row in table.filter(pair=number).drop("pair").rows()]
        assert found == edits(before, after)
        assert [i for e in found for i in range(*e[1:3])] == list(range(len(before)))
        assert sorted(i for e in found for i in range(*e[3:5])) == list(range(len(after)))
        for kind, a, b, c, d in found:
            if kind in ("keep", "move"):
                assert " ".join(before[a:b]).lower() == " ".join(after[c:d]).lower()
