"""Existing corpora as pairs: tables, line-parallel files and our own releases."""

import json

import pytest

import corpusforge
from corpusforge.dataset.errors import ForgeError
from tests.steps.ingest.raw_files import account, read, rows, tarred, zipped


def test_pretty_printed_lists_of_references_in_a_mac_zip(tmp_path):
    def items(*records):
        return "\n".join(json.dumps(record, indent=2) for record in records)

    archive = {
        "C/C-EN_valid.jsonl": items(
            {"id": "a", "complex": "Hard.", "simple": ["Easy.", "Easy.", ""]},
            {"id": "b", "complex": "Hard.", "simple": ["Plain."]},
        ),
        "C/C-PS_test.jsonl": items(
            {"id": "a", "complex": " سخت ", "simple": ["اسان"]},
            {"id": "b", "complex": "يوازې", "simple": []},
        ),
        "__MACOSX/C/._C-EN_valid.jsonl": b"\0\5\x16\7\0\2\0\0Mac OS X",
    }
    dataset = read(tmp_path, {"C.zip": zipped(archive)}, language=None)
    assert rows(dataset, "simple", "language", "split", "origin") == [
        ("Easy.", "en", "validation", "imported"),
        ("Easy.", "en", "validation", "imported"),
        ("Plain.", "en", "validation", "imported"),
        ("اسان", "ps", "test", "imported"),
    ]
    assert dataset.read()["complex_id"].rle_id().to_list() == [0, 0, 1, 2]
    assert dataset.read()["complex_doc"].n_unique() == 3
    assert len(set(rows(dataset, "id"))) == 4
    assert account(dataset) == (4, 3, {"no_reference": 1})
    assert dataset.rejected()["complex"].to_list() == ["يوازې"]


def test_rows_with_one_complex_text_are_one_item(tmp_path):
    table = ",INPUT:source,OUTPUT:output\n3,Hard.,Easy.\n4,Tough.,Soft.\n5,Hard.,Plain.\n"
    dataset = read(tmp_path, {"dev_sents.csv": table})
    first, second, third = rows(dataset, "complex_id")
    assert first == third != second
    assert set(rows(dataset, "split")) == {"validation"}


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("Original,Simple 1,Simple 2,Simple 3\nHard.,Easy.,,Plain.\n", {}),
        ("complex,references\nHard.,\"['Easy.', 'Plain.']\"\n", {}),
        ("a,b,c\nHard.,Easy.,Plain.\n", {"column": {"complex": "A", "simple": "b,c"}}),
        ("9\tHard.\tEasy.\tPlain.\n", {"column": {"complex": "2", "simple": "3,4"}}),
    ],
)
def test_several_references_in_a_row(tmp_path, table, options):
    dataset = read(tmp_path, {"pairs.csv": table}, **options)
    assert rows(dataset, "complex", "simple") == [("Hard.", "Easy."), ("Hard.", "Plain.")]


def test_a_tsv_field_that_starts_with_an_unclosed_quote(tmp_path):
    table = 'complex\tsimple\n"We left, he said.\tWe left.\nIt rained.\tRain fell."\n'
    assert rows(read(tmp_path, {"a.tsv": table}), "complex", "simple") == [
        ('"We left, he said.', "We left."),
        ("It rained.", 'Rain fell."'),
    ]


def test_equal_pairs_in_different_shards_get_different_ids(tmp_path):
    table = "complex,simple\n" + f"{'word ' * 1000},Easy.\n" * 250
    dataset = read(tmp_path, {"in/a.csv": table, "in/b.csv": table}, "in")
    assert len(dataset.shards()) == 2
    assert len(set(rows(dataset, "id"))) == 500


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("corpus.de.train.csv", ("de", "train")),
        ("Sinhala/dev/pairs.csv", ("si", "validation")),
        ("pusim_PNB_Test.csv", ("pnb", "test")),
        ("test_runs/my_latest_ori_pairs.csv", None),
    ],
)
def test_language_and_split_in_names(tmp_path, name, expected):
    files = {f"in/{name}": "complex,simple\nA.,B.\n"}
    if expected:
        assert rows(read(tmp_path, files, "in", language=None), "language", "split") == [expected]
    else:
        with pytest.raises(ForgeError, match="--language"):
            read(tmp_path, files, "in", language=None)
        assert rows(read(tmp_path, files, "in"), "split") == [None]


def test_parallel_rows_stay_in_step(tmp_path):
    files = {
        "z.txt": "One\u2028line.\n\nThree.\nFour.",
        "b.txt": "1\r\n\r\n3\r\n\r\n\r\n".encode("utf-16"),
        "a.txt": "I\n\n\n\n",
    }
    dataset = read(tmp_path, files, format="parallel")
    assert rows(dataset, "complex", "simple") == [
        ("One line.", "1"),
        ("One line.", "I"),
        ("Three.", "3"),
    ]
    assert account(dataset) == (5, 2, {"empty": 2, "no_reference": 1})


@pytest.mark.parametrize(("first", "second"), [(3, 2), (2, 5)])
def test_parallel_files_of_different_lengths_are_refused_with_both_counts(tmp_path, first, second):
    with pytest.raises(ForgeError, match=f"a.txt has {first} lines but .*b.txt has {second}"):
        read(tmp_path, {"a.txt": "A.\n" * first, "b.txt": "B.\n" * second}, format="parallel")


@pytest.mark.parametrize("options", [{}, {"format": "parallel"}])
def test_parallel_files_find_each_other_by_name(tmp_path, options):
    files = {
        "c.test.simp.10": "Ten.\n",
        "c.test.simp.2": "Two.\n",
        "c.valid.dst": "Plain.\n",
        "system.txt": "Output.\n",
        "c.test.orig": "Hard.\n",
        "c.valid.src": "Tough.\n",
    }
    dataset = read(tmp_path, {"c.tgz": tarred(files, "gz")}, **options)
    assert rows(dataset, "complex", "simple", "split") == [
        ("Hard.", "Two.", "test"),
        ("Hard.", "Ten.", "test"),
        ("Tough.", "Plain.", "validation"),
    ]


def test_references_without_their_complex_file_are_not_passed_over(tmp_path):
    files = {"in/a.src": "A.\n", "in/a.dst": "B.\n", "in/b.dst": "C.\n"}
    with pytest.raises(ForgeError, match=r"b\.dst is not part of a set"):
        read(tmp_path, files, "in")


def test_a_release_comes_back_as_it_was(tmp_path):
    table = "complex,simple,split\nFelines repose.,Cats sleep.,train\nCommence.,Go.,test\n"
    pairs = read(tmp_path, {"pairs.csv": table}, license="CC0-1.0")
    corpusforge.release(pairs, name="pets", version="1.0.0", output=tmp_path / "releases")
    folder = tmp_path / "releases" / "pets" / "1.0.0"
    files = {f"r/{p.relative_to(folder)}": p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    columns = pairs.read().columns
    for again in (read(tmp_path, {}, folder), read(tmp_path, {"pets.zip": zipped(files)})):
        assert again.read().select(columns).sort("id").equals(pairs.read().sort("id"))

    next(folder.glob("data/**/*.parquet")).unlink()
    with pytest.raises(ForgeError, match="is missing"):
        read(tmp_path, {}, folder)


def test_a_dataset_of_sentences_is_not_read_twice(tmp_path, sentences):
    with pytest.raises(ForgeError, match="sentences already"):
        read(tmp_path, {}, sentences(["One."]))


def test_ids_that_start_again_in_each_split_are_different_documents(tmp_path):
    table = "id,split,complex,simple\n1,train,Hard.,Easy.\n1,test,Difficult.,Plain.\n"
    assert read(tmp_path, {"a.csv": table}).read()["complex_doc"].n_unique() == 2
