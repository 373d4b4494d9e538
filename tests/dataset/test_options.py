from pathlib import Path
from typing import Annotated, Literal

import pytest

import corpusforge
from corpusforge import ForgeError
from corpusforge.dataset.commands import command
from corpusforge.dataset.options import Option


@command
def echo(
    paths: Annotated[list[Path], Option("Files.")],
    *,
    share: Annotated[float, Option("A share.", min=0, max=1)] = 0.5,
    count: Annotated[int | None, Option("A count.")] = None,
    drop: Annotated[list[Literal["copy", "other"]] | None, Option("Labels.")] = None,
    column: Annotated[dict[str, str] | None, Option("Columns.")] = None,
    with_: Annotated[str, Option("A system.")] = "identity",
):
    return locals()


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("share", "0.25", 0.25),
        ("share", 1, 1.0),
        ("count", "7", 7),
        ("drop", "Copy, other", ["copy", "other"]),
        ("drop", ["copy", "other"], ["copy", "other"]),
        (
            "column",
            ["text=Body, full", "id=a,url=b"],
            {"text": "Body, full", "id": "a", "url": "b"},
        ),
        ("with_", "llm", "llm"),
    ],
)
def test_typed_and_native_values_mean_the_same(name, given, meant):
    assert echo(".", **{name: given})[name] == meant


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shar": 1}, "Did you mean 'share'"),
        ({"share": 1.5}, "--share must be at most 1"),
        ({"share": "nan"}, "--share must be at least 0"),
        ({"count": 2.5}, "--count takes a whole number"),
        ({"count": True}, "--count takes a whole number"),
        ({"drop": "copies"}, "Choose from: copy, other"),
        ({"column": "text"}, "NAME=VALUE"),
        ({"column": "a=1,a=2"}, "twice"),
    ],
)
def test_a_bad_value_names_its_option(options, message):
    with pytest.raises(ForgeError, match=message):
        echo(".", **options)


def test_a_missing_input_is_named(tmp_path):
    with pytest.raises(ForgeError, match=r"absent\.txt does not exist"):
        echo(tmp_path, tmp_path / "absent.txt")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("~$lock.xlsx", "does not exist"),
        ("y" * 300, "too long"),
        ("caf\udce9.txt", "not UTF-8"),
        ("a\0", "takes a path"),
    ],
    ids=["tilde", "long", "latin-1", "nul"],
)
def test_an_odd_path_gets_a_message(name, message):
    with pytest.raises(ForgeError, match=message):
        echo(name)


def test_a_number_that_json_cannot_hold_is_refused(pairs, tmp_path):
    with pytest.raises(ForgeError, match="finite"):
        corpusforge.filter(pairs([("A b.", "A.")]), max_length_ratio="inf", output=tmp_path / "o")
