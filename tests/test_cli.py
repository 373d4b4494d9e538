import subprocess
import sys

import pytest

from corpusforge.api import COMMANDS, find_command
from docs.generate import generated

HEAVY = {"torch", "faiss", "sklearn", "datasketch", "great_expectations", "pandas", "scipy"}


def test_help_lists_every_command_and_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "corpusforge", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "polars" in imported
    assert not imported & HEAVY
    assert all(name.split()[0] in done.stdout for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_described(name):
    command = find_command(name)
    assert command.name == name
    assert command.help.splitlines()[0].endswith(".")
    assert all(parameter.option.help.endswith(".") for parameter in command.parameters)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("filter sentences -o out --min-wrds 3", 2, "--min-words"),
        ("filter sentences -o out --min-words few", 1, "--min-words takes a whole number"),
        ("filter absent -o out", 1, "absent does not exist"),
        ("classify sentences -o out", 1, "holds sentences"),
        ("run dem", 1, "Did you mean 'demo'"),
    ],
)
def test_a_mistake_gets_one_message(forge, sentences, tmp_path, words, status, message):
    sentences(["It rains."])
    done = forge(*words.split(), status=status)
    assert message in done.stderr
    assert not done.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["sentences"]


def test_the_schemas_and_the_reference_are_current():
    for path, content in generated().items():
        assert path.read_text(encoding="utf-8") == content, "run `make reference`"
