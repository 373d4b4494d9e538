import json

import pytest

import corpusforge

RECIPE = """
[variables]
least = 3

[[step]]
run = "ingest"
paths = ["texts/*.jsonl"]
language = "en"
output = "work/all"

[[step]]
run = "filter"
dataset = "work/all"
min_words = "${least}"
output = "work/long"
"""


@pytest.fixture
def recipe(tmp_path):
    folder = tmp_path / "project [draft]"
    (folder / "texts").mkdir(parents=True)
    document = {"id": "1", "title": "T", "text": "It rains. It rains all day. It rains here."}
    (folder / "texts/a.jsonl").write_text(json.dumps(document))
    (folder / "recipe.toml").write_text(RECIPE)
    return folder / "recipe.toml"


def rows(recipe):
    return corpusforge.Dataset(recipe.parent / "work/long").rows


def test_a_rerun_does_only_what_a_change_affects(recipe, forge):
    forge("run", recipe)
    assert rows(recipe) == 2
    assert forge("run", recipe).stderr.count("is up to date") == 2
    said = forge("run", recipe, "--set", "least=4").stderr
    assert "work/all is up to date" in said
    assert "work/long is up to date" not in said
    assert rows(recipe) == 1


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("min_words", "min_wrods", "step 2 .*Did you mean 'min_words'"),
        ('"${least}"', '"many"', "step 2 .*whole number"),
        ("${least}", "${lest}", "Unknown variable 'lest'"),
        ('run = "filter"', 'run = "filtre"', "Did you mean 'filter'"),
        ('dataset = "work/all"', 'dataset = "work/al"', "work/al does not exist"),
        ('output = "work/long"', 'output = "work/all"', "earlier step writes"),
        ('output = "work/long"', "", "--output is missing"),
        ("[[step]]", "[[steps]]", "Did you mean 'step'"),
        ("least = 3", 'least = ""', "--set least="),
        ("least = 3", "least = ", "not valid TOML.*line 3"),
    ],
)
def test_a_mistake_anywhere_stops_the_recipe_before_any_work(recipe, right, wrong, message):
    recipe.write_text(RECIPE.replace(right, wrong))
    with pytest.raises(corpusforge.ForgeError, match=message):
        corpusforge.run(recipe)
    assert not (recipe.parent / "work").exists()


def test_a_recipe_replaces_only_its_own_folders(recipe):
    corpusforge.run(recipe)
    other = recipe.with_name("other.toml")
    other.write_text(RECIPE.replace("least = 3", "least = 4"))
    with pytest.raises(corpusforge.ForgeError, match="--overwrite"):
        corpusforge.run(other)
    assert rows(recipe) == 2
    corpusforge.run(other, overwrite=True)
    assert rows(recipe) == 1


def test_a_recipe_reached_through_a_link_goes_up_from_where_it_lies(recipe, tmp_path):
    (inner := recipe.parent / "recipes").mkdir()
    (inner / "up.toml").write_text(
        RECIPE.replace('"texts', '"../texts').replace('"work', '"../work')
    )
    (tmp_path / "link").symlink_to(inner)
    corpusforge.run(tmp_path / "link/up.toml")
    assert rows(recipe) == 2
