import json

import polars as pl
import pytest

import corpusforge
from tests.steps.align.articles import BEES, LIGHTHOUSE, made_up, side

UNTITLED = {"title": pl.lit(None, pl.String)}


@pytest.fixture
def paired(sentences, tmp_path):
    """Align, and give each pair of document ids with the way that they were paired."""

    def run(complex_, simple, columns=None, **options):
        sides = [
            sentences(given, name, **columns or {}) if isinstance(given, dict) else given
            for name, given in (("hard", complex_), ("easy", simple))
        ]
        run.pairs = corpusforge.align(
            *sides, encoder="none", output=tmp_path / "pairs", overwrite=True, **options
        )
        documents = run.pairs.read("documents").drop_nulls("paired_by")
        return set(documents.select("complex_doc", "simple_doc", "paired_by").rows())

    return run


def named(level, *names):
    return dict(zip(names, (LIGHTHOUSE[level], BEES[level]), strict=False))


def test_titles_pair_whatever_their_case_or_underscores(paired):
    found = paired(named(0, "Skerry Point", "Bee"), named(1, "skerry_point", "Wasp"))
    assert found == {("Skerry Point", "skerry_point", "title")}
    record = paired.pairs.manifest.lineage[-1]
    assert record.details["documents_not_paired"] == {"complex": 1, "simple": 1}
    assert record.accounts[0].dropped["document_not_paired"] == len(BEES[0])


def test_an_exact_title_outranks_one_that_differs_in_case(paired):
    assert paired(named(0, "RED", "Red"), {"Red": BEES[1]}) == {("Red", "Red", "title")}


def test_a_redirect_pairs_its_title_with_its_target(paired, tmp_path):
    def wiki(name, pages):
        xml = "".join(
            f"<page><title>{title}</title><ns>0</ns><id>{name}{number}</id>{redirect}"
            f"<revision><id>1</id><text>{text}</text></revision></page>"
            for number, (title, redirect, text) in enumerate(pages)
        )
        path = tmp_path / f"{name}.xml"
        path.write_text(f'<mediawiki xml:lang="en">{xml}</mediawiki>', "utf-8")
        return corpusforge.ingest(path, output=tmp_path / str(name), overwrite=True)

    redirects = [
        (title, '<redirect title="Apis" />', "#REDIRECT [[Apis]]")
        for title in ("Drone", "Honeybee")
    ]
    hard = wiki(1, [("Apis", "", " ".join(BEES[0])), *redirects])
    easy = wiki(2, [("Honeybee", "", " ".join(BEES[1]))])
    assert paired(hard, easy, pair_by="title") == {("10", "20", "redirect")}
    easy = wiki(2, [("Honeybee", "", " ".join(BEES[1])), ("Drone", "", LIGHTHOUSE[1][0])])
    assert paired(easy, hard, pair_by="title") == {("20", "10", "redirect")}


@pytest.mark.parametrize(
    ("hard", "easy"),
    [
        ("{}-adv.txt", "{}-ele.txt"),
        ("Adv/{}-adv", "Ele/{}-ele"),
        ("full_{}", "easy_{}"),
        ("{}", "{}.simple"),
    ],
)
def test_file_names_pair_without_the_mark_of_their_level(paired, hard, easy):
    names = [
        [pattern.format(name) for name in ("Skerry Point", "Bees")] for pattern in (hard, easy)
    ]
    found = paired(named(0, *names[0]), named(1, *names[1]))
    assert found == {(one, other, "file_name") for one, other in zip(*names, strict=True)}


def test_ids_pair_by_default_only_where_the_texts_agree(paired):
    hard = named(0, "1", "2")
    assert paired(hard, named(1, "1", "2"), UNTITLED) == {("1", "1", "id"), ("2", "2", "id")}
    crossed = named(1, "2", "1")
    assert paired(hard, crossed, UNTITLED) == {("1", "2", "content"), ("2", "1", "content")}
    assert paired(hard, crossed, UNTITLED, pair_by="id") == {("1", "1", "id"), ("2", "2", "id")}


def test_content_is_used_only_when_most_names_fail(paired):
    records = made_up(6)
    hard, easy = side(records, "complex"), [record["simple"] for record in records]
    for renamed, by_content in ((2, 0), (4, 4)):
        names = [*"uvwx"[:renamed], *list(hard)[renamed:]]
        found = paired(hard, dict(zip(names, easy, strict=True)))
        assert [way for *_, way in found].count("content") == by_content
        assert {pair[:2] for pair in found} <= set(zip(hard, names, strict=True))


def test_documents_with_one_title_are_told_apart_by_content(paired):
    found = paired(named(0, "a", "b"), named(1, "d", "c"), {"title": "Editorial"}, pair_by="title")
    assert found == {("a", "d", "title"), ("b", "c", "title")}


def test_one_title_in_two_languages_is_two_titles(paired):
    columns = {"title": "Berlin", "language": pl.col("doc_id").str.head(2)}
    found = paired({"en1": BEES[0], "de1": BEES[0]}, {"de2": BEES[1], "en2": BEES[1]}, columns)
    assert found == {("en1", "en2", "title"), ("de1", "de2", "title")}
    assert set(paired.pairs.read()["language"]) == {"en", "de"}


@pytest.mark.parametrize("others", [0, 5])
@pytest.mark.parametrize("columns", [{}, UNTITLED])
def test_look_alike_stubs_about_different_things_do_not_pair(paired, others, columns):
    def stubs(*names):
        template = "{} is a commune in the Ain department in eastern France."
        return {name: [template.format(name), "It lies on the river Suran."] for name in names}

    hard = stubs("Saint Amour", *(f"Mont{n}ey" for n in "abcde"[:others]))
    easy = stubs("Saint Julien", *(f"Val{n}ac" for n in "abcde"[:others]))
    assert paired(hard, easy, columns) == set()
    assert "No documents were paired" in paired.pairs.summary
    found = paired(hard, easy | {"x": hard["Saint Amour"]}, columns, pair_by="content")
    assert found == {("Saint Amour", "x", "content")}


def test_a_list_outranks_titles_and_reports_rows_that_name_nothing(paired, tmp_path):
    (listed := tmp_path / "list.csv").write_text("complex;simple\nlight;Bee\nMoon;Luna\n")
    found = paired(named(0, "Light", "Bee"), named(1, "Bee", "Other"), document_pairs=listed)
    assert found == {("Light", "Bee", "list")}
    assert "1 of the 2 rows of list.csv" in paired.pairs.summary
    assert "Moon" not in json.dumps(paired.pairs.manifest.lineage[-1].notes)


@pytest.mark.parametrize("turn", [0, 1])
def test_serial_numbers_pair_as_titles_only_where_the_texts_agree(paired, turn):
    records = made_up(8)
    names = [f"Story {number}" for number in range(8)]
    others = names[turn:] + names[:turn]
    hard, easy = (
        dict(zip(titles, side(records, name).values(), strict=True))
        for titles, name in ((names, "complex"), (others, "simple"))
    )
    way = "content" if turn else "title"
    assert paired(hard, easy) == {(*pair, way) for pair in zip(names, others, strict=True)}
    assert ("serial numbers" in paired.pairs.summary) == bool(turn)
    assert paired(hard, easy, pair_by="title") == {(name, name, "title") for name in names}


def test_a_document_without_its_partner_takes_no_merely_related_one(paired):
    wasps = [
        "Paper wasps live in small colonies around a queen.",
        "Workers hunt caterpillars, sip nectar from flowers and carry food to the nest.",
        "In winter the colony dies, and only young queens survive until summer.",
    ]
    records = made_up(6)
    hard = {"Bee": BEES[0], **side(records[:3], "complex")}
    easy = {"Wasp": wasps, **side(records[3:], "simple")}
    assert paired(hard, easy) == set()


def test_content_pairs_documents_whose_words_differ_in_their_endings(paired):
    def inflected(texts, ending):
        return [" ".join(f"{word:o<6}{ending}" for word in text[:-1].split()) for text in texts]

    records = made_up(3)
    hard = {f"hard {one['id']}": inflected(one["complex"], "il") for one in records}
    easy = {one["id"]: inflected(one["simple"], "ukku") for one in records}
    assert {pair[:2] for pair in paired(hard, easy, pair_by="content")} == set(
        zip(hard, easy, strict=True)
    )


def test_a_side_without_words_pairs_with_nothing(paired):
    assert paired({"Stars": ["* * *"]}, named(1, "Light", "Bee")) == set()
