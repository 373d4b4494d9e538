import json

import pytest

from corpusforge import ForgeError


def test_a_line_for_each_item_is_what_evaluate_reads(forge, pairs, tmp_path):
    rows = [("One two three four five", "One."), ("Six.", "6."), ("One two three four five", "1.")]
    forge("simplify", pairs(rows), "--with", "truncate", "-o", "cut.txt")
    assert (tmp_path / "cut.txt").read_text().splitlines() == ["One two three four.", "."]
    scores = forge("evaluate", "pairs", "--system", "cut.txt", "--json").stdout
    assert json.loads(scores)["sari"] > 0


def test_a_system_can_follow_another(sentences, simplify, tmp_path):
    (tmp_path / "words.tsv").write_text("complex\tsimple\npurchased\tbought\n")
    (tmp_path / "first.txt").write_text("She purchased it.\n")
    source = sentences(["Yesterday she purchased it."])
    assert simplify(source, "identity") == ["Yesterday she purchased it."]
    options = {"model": tmp_path / "words.tsv", "after": tmp_path / "first.txt"}
    assert simplify(source, "lexicon", **options) == ["She bought it."]


@pytest.mark.parametrize(
    ("system", "options", "message"),
    [
        ("frase", {}, "Did you mean 'phrase'"),
        ("phrase", {}, "needs --model"),
        ("phrase", {"model": "absent"}, "not a phrase model"),
        ("llm", {"model": "m", "sweep": True, "temperature": 1}, "--sweep chooses"),
        ("identity", {"shots": 1}, "no use of --shots"),
        ("llm", {"model": "m", "endpoint": "http://me:key@127.0.0.1/v1"}, "FORGE_API_KEY"),
    ],
)
def test_a_mistake_is_refused_with_its_fix(toy, simplify, system, options, message):
    with pytest.raises(ForgeError, match=message):
        simplify(toy, system, **options)
