"""What a release is asked to be, with every small file read and checked before any long work."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import polars as pl

from corpusforge.dataset.call import Call
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.quality.validation import load_suites, prepare
from corpusforge.quality.validation.integrity import check_files
from corpusforge.quality.validation.suites import Suite

from .columns import choose_columns
from .lists import Chooser, naming_columns, read_entries, sentence_columns
from .metadata.about import read_about
from .versions import facts_of, find_earlier, precedence
from .withdrawal import entry_keys


@dataclass(frozen=True)
class Request:
    """`inputs` are as the user named them, and `earlier` has the other versions, oldest first."""

    name: str
    version: str
    inputs: list[Dataset]
    earlier: list[Dataset]
    shares: dict[str, float] | None
    generated_in_test: bool
    kept_out: pl.Series
    withdrawals: pl.DataFrame
    keep_columns: list[str]
    about: dict[str, Any]
    suites: list[Suite]

    @classmethod
    def of(cls, call: Call, home: Path) -> Self:
        """From a call of `release`, whose versions lie in `home`."""
        given = call.arguments
        inputs = list({dataset.digest: dataset for dataset in given["datasets"] or []}.values())
        for dataset in inputs:
            dataset.require("pairs")
        earlier = find_earlier(home, given["previous"] or [], inputs)
        for release in earlier:
            _check_earlier(release, given["name"], given["version"])
        before = [
            r for r in earlier if precedence(facts_of(r)["version"]) < precedence(given["version"])
        ]
        amends_last = before and (given["withdraw"] or given["keep_out"] or given["card"])
        if not (inputs or amends_last):
            raise ForgeError(
                "Name the pairs to release. Only a version that changes the last one, by "
                f"--withdraw, --keep-out or --card, needs none; {shown(home)} has "
                f"{len(before)} before {given['version']}."
            )
        inputs = inputs or before[-1:]
        choose_columns(inputs, given["keep_columns"] or [])

        # What the last card said carries over, but for its date.
        about = dict(facts_of(before[-1])["about"]) if before else {}
        about.pop("date", None)
        suites = load_suites("pairs", given["suite"])
        request = cls(
            given["name"],
            given["version"],
            inputs,
            earlier,
            given["splits"],
            given["generated_in_test"],
            pl.Series(_entries(given["keep_out"], sentence_columns), dtype=pl.String),
            entry_keys(_entries(given["withdraw"], naming_columns)),
            given["keep_columns"] or [],
            read_about(given["card"]) if given["card"] else about,
            suites,
        )
        prepare(suites)
        return request


def _entries(paths: list[Path] | None, choose: Chooser) -> list[str]:
    return [entry for path in paths or [] for entry in read_entries(path, choose)]


def _check_earlier(release: Dataset, name: str, version: str) -> None:
    facts = facts_of(release)
    if facts["name"] == name and precedence(facts["version"]) == precedence(version):
        raise ForgeError(
            f"{release} is already version {facts['version']} of {name}, and a version is never "
            "made twice. Give a new --version."
        )
    needed = ("data/", "record/", "manifest.json")
    if faults := [fault for fault in check_files(release).examples if fault.startswith(needed)]:
        raise ForgeError(
            f"{release}: {faults[0]}, so its splits cannot be carried over. Restore that version."
        )
