"""The command as a whole: options, accounting, ids, shards and resuming."""

import gzip
import json

import pytest

from corpusforge.dataset.errors import ForgeError
from tests.steps.ingest.raw_files import account, as_bytes, read, rows, write

CAT = {"id": 7, "title": "Cat", "text": "Cats purr. They hunt.\nKittens play."}


def large(name, count=300):
    """Enough text for a shard of its own, in few sentences."""
    return [
        {"id": f"{name}{n}", "sentences": [f"{name} {n} " + "word " * 800]} for n in range(count)
    ]


def test_from_the_command_line(forge, tmp_path):
    write(tmp_path, {"pets.jsonl": [CAT]})
    refused = forge("ingest", "pets.jsonl", "-o", "out", status=1)
    assert "pets.jsonl" in refused.stderr and "--language" in refused.stderr
    assert not (tmp_path / "out").exists()
    done = forge("ingest", "pets.jsonl", "-o", "out", "--language", "en", "--column", "title=id")
    assert "3 sentences" in done.stderr


def test_documents_become_numbered_sentences(tmp_path):
    dataset = read(
        tmp_path, {"pets.jsonl": [CAT]}, language="EN", license="CC0-1.0", restricted=True
    )
    assert rows(dataset, "paragraph", "position", "text") == [
        (0, 0, "Cats purr."),
        (0, 1, "They hunt."),
        (1, 2, "Kittens play."),
    ]
    shared = rows(dataset, "source", "doc_id", "title", "language", "license", "redistributable")
    assert set(shared) == {("pets", "7", "Cat", "en", "CC0-1.0", False)}


def test_a_list_of_sentences_keeps_its_indexes_and_is_not_split(tmp_path):
    dataset = read(tmp_path, {"a.jsonl": [{"id": "x", "sentences": ["One. Two.", " ", "Three."]}]})
    assert rows(dataset, "position", "text") == [(0, "One. Two."), (2, "Three.")]


def test_every_record_is_accounted_for(tmp_path):
    bad = b'{"id": 2, "text": oops}\n[1]\n{"id": 3}\n{"text": {"a": 1}}\n{"text": "caf\xe9"}\n'
    deep = b'{"text": ' + b"[" * 100_000 + b"]" * 100_000 + b"}\n"
    accented = '{"text": "Café."}\n{"text": "Thé.", "title": "half \\ud83d", "url": "\\ud83d"}\n'
    content = as_bytes([CAT, {"id": 1, "text": " "}]) + accented.encode() + bad + deep
    dataset = read(tmp_path, {"a.jsonl": content})
    assert account(dataset) == (10, 3, {"bad_record": 6, "no_text": 1})
    assert dataset.manifest.rejected == {"bad_record": 6}
    assert dataset.rejected()["detail"][0].startswith("a.jsonl, line 5: it is not JSON")


def test_one_bad_object_among_pretty_printed_ones(tmp_path):
    good = json.dumps(CAT, indent=2)
    dataset = read(tmp_path, {"a.jsonl": f'{good}\n{{\n  "text": nope\n}}\n{good}\n'})
    assert account(dataset) == (3, 2, {"bad_record": 1})
    assert dataset.rejected()["place"].to_list() == ["line 6"]


def test_ids_depend_on_neither_path_nor_neighbours(tmp_path):
    here = read(tmp_path, {"a/pets.jsonl": [CAT]})
    there = read(tmp_path, {"b/pets.jsonl.gz": gzip.compress(as_bytes([{"text": "Hi."}, CAT]))})
    assert rows(here, "id") == rows(there, "id")[1:]


def test_records_that_share_an_id_stay_apart_within_and_across_shards(tmp_path):
    taken = CAT | {"id": "7#2"}
    files = {"in/a.jsonl": [CAT, CAT, *large("a")], "in/b.jsonl": [CAT, taken, *large("b")]}
    frame = read(tmp_path, files, "in").read()
    cats = frame.filter(title="Cat", position=0)["doc_id"].to_list()
    assert cats == ["7", "7#2", "7#3", "7#2#2"]
    assert frame["id"].is_unique().all()
    assert frame.select("source", "doc_id", "position").is_unique().all()


def test_files_pooled_under_one_source_name_their_lines_apart(tmp_path):
    dataset = read(tmp_path, {"a.txt": "One.\n", "b.txt": "One.\n"}, source="all", format="lines")
    assert rows(dataset, "source", "doc_id") == [("all", "a:1"), ("all", "b:1")]


def test_small_files_share_a_shard_and_workers_change_nothing(tmp_path):
    files = {f"in/{n}.json": json.dumps({"text": f"Item {n}."}) for n in range(300)}
    files["in/z.jsonl"] = large("z")
    alone = read(tmp_path, files, "in")
    assert len(alone.shards()) == 2
    assert rows(alone, "doc_id")[:11] == [str(n) for n in range(11)]
    assert read(tmp_path, {}, "in", workers=2).read().equals(alone.read())


def test_replacing_one_part_repeats_only_that_part(tmp_path):
    options = {"output": tmp_path / "out", "overwrite": True}
    before = read(tmp_path, {"a.jsonl": large("a"), "b.jsonl": large("b")}, **options)
    inodes = [shard.path.stat().st_ino for shard in before.shards()]
    after = read(tmp_path, {"a.jsonl": large("c", 310), "b.jsonl": large("b")}, **options)
    assert after.rows == 610
    assert [shard.path.stat().st_ino in inodes for shard in after.shards()] == [False, True]


def test_a_cut_file_stops_the_step_and_finished_work_is_kept(tmp_path, caplog):
    whole = gzip.compress(as_bytes([CAT]))
    options = {"output": tmp_path / "out"}
    with pytest.raises(ForgeError, match=r"b\.jsonl\.gz, at byte \d+: .*cut short"):
        read(tmp_path, {"a.jsonl": large("a"), "b.jsonl.gz": whole[:-10]}, **options)
    assert not (tmp_path / "out").exists()
    with caplog.at_level("INFO", "corpusforge"):
        assert read(tmp_path, {"a.jsonl": large("a"), "b.jsonl.gz": whole}, **options).rows == 303
    assert "1 of 2 shards already done" in caplog.text


def test_strip_removes_datelines_before_splitting(tmp_path):
    story = {"text": "COLOMBO (News 1st) – ව්‍යාජ ලේඛන හමු විය. ඔහු ආවේ ය."}
    dataset = read(tmp_path, {"a.jsonl": [story]}, language="si", strip=[r"^\w+ \(News 1st\) –"])
    assert rows(dataset, "text") == ["ව්‍යාජ ලේඛන හමු විය.", "ඔහු ආවේ ය."]


def test_language_overrides_one_language_but_only_fills_gaps_among_several(tmp_path):
    wrong = [{"text": "One.", "language": "en"}, {"text": "Two.", "language": "en"}]
    assert rows(read(tmp_path, {"a.jsonl": wrong}, language="ps"), "language") == ["ps", "ps"]
    mixed = [*wrong[:1], {"text": "Zwei.", "language": "de"}, {"text": "Tres."}]
    assert rows(read(tmp_path, {"b.jsonl": mixed}, language="es"), "language") == ["en", "de", "es"]


def test_matching_applies_to_any_source_with_titles(tmp_path, sentences):
    simple = sentences({"cat": ["Cats purr."], "Dog": ["Dogs bark."]})
    documents = [
        CAT,
        {"title": "Canis", "text": "It barks."},
        {"title": "Eel", "text": "It swims."},
    ]
    (titles,) = write(tmp_path, {"titles.csv": "complex,simple\nCanis,Dog\n"})
    dataset = read(tmp_path, {"a.jsonl": documents}, matching=simple, document_pairs=titles)
    assert set(rows(dataset, "title")) == {"Cat", "Canis"}
    assert account(dataset) == (3, 2, {"not_matching": 1})


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"a.jsonl": [CAT]}, {"format": "emile"}, "Did you mean 'emille'"),
        ({"a.jsonl": [CAT]}, {"encoding": "latin-99"}, "Unknown encoding"),
        ({"a.jsonl": [CAT]}, {"strip": ["(a"]}, "not a regular expression"),
        ({"a.jsonl": [CAT]}, {"column": {"txet": "a"}}, "Did you mean 'text'"),
        ({"a.jsonl": [CAT]}, {"column": {"text": "body"}}, "no column 'body'.*id, title, text"),
        ({"a.txt": "Hello."}, {"keep_columns": ["author"]}, "are for tables"),
        ({"a.csv": "x,y\n1,2\n"}, {}, "cannot tell which column.*--column text=NAME"),
        ({"a.jsonl": "nonsense\n"}, {}, "line 1"),
        ({"a.jsonl": [{"text": {"a": 1}}]}, {}, "No record gives a row"),
        ({"a.txt": ""}, {}, "is empty"),
        ({"a.png": b"\x89PNG\0\0\0\0"}, {}, "no format that is recognised"),
        ({"a.jsonl": [CAT], "b.csv": "complex,simple\nA.,B.\n"}, {}, "ingest them apart"),
    ],
)
def test_a_mistake_gets_one_clear_message(tmp_path, files, options, message):
    with pytest.raises(ForgeError, match=message):
        read(tmp_path, files, **options)
