import json

import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.metrics.gold import read_gold
from corpusforge.metrics.links import score_alignment

GOLD = {
    "id": "7",
    "complex": ["Owls hunt at night and sleep by day.", "They have large eyes.", "Many migrate."],
    "simple": [
        "Owls hunt at night.",
        "They sleep by day.",
        "They have large eyes.",
        "Some fly south.",
    ],
    "links": [[0, 0], [0, 1], [1, 2], [2, 3]],
}
COMPLEX, SIMPLE = GOLD["complex"], GOLD["simple"]


@pytest.fixture
def gold(tmp_path):
    def write(**changes):
        (path := tmp_path / "gold.jsonl").write_text(json.dumps(GOLD | changes) + "\n")
        return path

    return write


def wiki_manual(path, header=""):
    rows = [
        f"{'partialAligned' if [i, j] in GOLD['links'] else 'notAligned'}\t"
        f"3_7-0-{j * 5}-0\t3_7-1-0-{i}\t{SIMPLE[j]}\t{COMPLEX[i]}\t0.1\n"
        for j in reversed(range(4))
        for i in range(3)
    ]
    path.write_text(header + "".join(rows))
    return path


def test_links_leave_out_copies_and_groups_count_them(pairs, gold):
    rows = [
        {"complex": COMPLEX[0], "simple": SIMPLE[0], "score": 0.95},
        {"complex": COMPLEX[1], "simple": SIMPLE[2], "score": 0.99},
        {"complex": COMPLEX[2], "simple": SIMPLE[1], "score": 0.5},
    ]
    figures = score_alignment(pairs(rows), gold())
    assert (figures["link_precision"], figures["link_recall"]) == (1 / 2, 1 / 3)
    assert figures["link_f1"] == 0.4
    assert (figures["group_f1"], figures["reworded_group_f1"]) == (1 / 3, 0)
    assert (figures["confident_precision"], figures["confident_recall"]) == (1, 1 / 3)


@pytest.mark.parametrize("header", ["", "label\tsimple id\tcomplex id\tsimple\tcomplex\tgleu\n"])
def test_tokenised_output_scores_alike_against_either_form(pairs, gold, tmp_path, header):
    split = ("owls hunt at night and sleep by day .", "owls hunt at night . they sleep by day .")
    found = pairs([split, (COMPLEX[2], SIMPLE[3])])
    figures = score_alignment(found, gold())
    assert figures["link_f1"] == 1
    assert score_alignment(found, wiki_manual(tmp_path / "gold.tsv", header)) == figures


def test_positions_tell_equal_sentences_apart(pairs, gold):
    path = gold(complex=["It rains.", "It rains."], simple=["Rain falls."], links=[[1, 0]])
    for position, expected in ((0, 0), (1, 1)):
        found = pairs(
            [{"complex": "It rains.", "simple": "Rain falls.", "complex_positions": [position]}]
        )
        assert score_alignment(found, path)["link_f1"] == expected


def test_unscored_sentences_and_other_documents_are_left_out(pairs, gold):
    found = pairs([(COMPLEX[2], SIMPLE[0]), (COMPLEX[0], SIMPLE[0]), ("Elsewhere.", "Not here.")])
    figures = score_alignment(found, gold(unscored=[2]))
    assert (figures["link_precision"], figures["true_links"], figures["pairs_outside"]) == (1, 2, 1)


def test_a_partner_from_elsewhere_is_a_wrong_link(pairs, gold):
    figures = score_alignment(pairs([(COMPLEX[0], "Cats purr.")]), gold())
    assert (figures["link_precision"], figures["strays"]) == (0, 1)


def test_pairs_of_other_documents_alone_are_refused(pairs, gold):
    with pytest.raises(ForgeError, match="No pair of"):
        score_alignment(pairs([("Elsewhere.", "Not here.")]), gold())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"links": [[3, 0]]}, "line 1.*complex sentence 3, and there are 3"),
        ({"links": [[0, -1]]}, "simple sentence -1"),
        ({"links": [0, 1]}, "`links` must be a list"),
        ({"simple": "One text."}, "`simple` must be a list of sentences"),
    ],
)
def test_a_mistake_in_the_gold_file_is_named(gold, changes, message):
    with pytest.raises(ForgeError, match=message):
        read_gold(gold(**changes))


def test_an_unknown_label_is_named(tmp_path):
    path = wiki_manual(tmp_path / "gold.tsv", "maybe\t1-0-0-0\t1-1-0-0\tA.\tB.\t0\n")
    with pytest.raises(ForgeError, match=r"line 1.*partialAligned"):
        read_gold(path)


def test_a_missing_text_is_refused_and_shifts_no_column(tmp_path):
    path = wiki_manual(tmp_path / "gold.tsv", "aligned\t1-0-0-0\t1-1-0-0\t\tB.\t0\n")
    with pytest.raises(ForgeError, match=r"line 1.*two sentences"):
        read_gold(path)
