"""Names, semantic versions, and finding the earlier versions of a corpus."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST

_NAME = re.compile(r"[A-Za-z0-9]([\w.-]{0,94}\w)?", re.ASCII)
_NUMBER = "(0|[1-9][0-9]*)"
_LABELS = r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*"
_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-({_LABELS}))?(?:\+{_LABELS})?")


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name) or "--" in name or ".." in name:
        raise ForgeError(
            f"--name {name!r} cannot name a folder and a Hub repository. Use up to 96 Latin "
            "letters and digits, with single - _ or . between them. A --card can give "
            "any title."
        )


def precedence(version: str) -> tuple[object, ...]:
    """What versions sort by: 1.0.0-rc.1, then 1.0.0, then 1.2.0, then 1.10.0."""
    if not (match := _VERSION.fullmatch(version)):
        raise ForgeError(
            f"--version {version!r} is not a semantic version. Write MAJOR.MINOR.PATCH, such as "
            "1.0.0, or 1.0.0-rc.1 for a trial."
        )
    *numbers, labels = match.groups()
    parts = labels.split(".") if labels else []
    trial = [(0, int(part), "") if part.isdigit() else (1, 0, part) for part in parts]
    return (*map(int, numbers), not trial, trial)


def facts_of(release: Dataset) -> dict[str, Any]:
    """The `release` part of a manifest."""
    if not release.manifest.release:
        raise ForgeError(f"{release} is not a release. `forge release` makes one from pairs.")
    return release.manifest.release


def label_of(release: Dataset) -> str:
    return "{name} {version}".format_map(facts_of(release))


def find_earlier(home: Path, previous: Sequence[Path], inputs: Sequence[Dataset]) -> list[Dataset]:
    """Oldest first: the versions in `home`, those named, and any among the inputs.

    Naming one version names the others in its folder too, if that is the corpus's own.
    """
    found = _versions_in(home)
    releases = [dataset for dataset in inputs if dataset.manifest.release]
    named = [release for release in releases if facts_of(release)["name"] == home.name]
    for path in previous:
        if (path / MANIFEST).is_file():
            named.append(Dataset(path))
        elif within := _versions_in(path) or _versions_in(path / home.name):
            found += within
        else:
            raise ForgeError(
                f"--previous {shown(path)} holds no release. Name a version's folder, such as "
                f"releases/{home.name}/1.0.0, or the folder above it."
            )
    for release in named:
        folder = release.path.parent
        beside = _versions_in(folder) if folder.name == facts_of(release)["name"] else []
        found += [release, *beside]
    distinct = {facts_of(release)["seal"]: release for release in found}
    return sorted(distinct.values(), key=lambda release: precedence(facts_of(release)["version"]))


def _versions_in(folder: Path) -> list[Dataset]:
    # One that has lost its manifest is listed too: passing over it would free its test set.
    paths = [path for path in sorted(folder.glob("*/")) if _VERSION.fullmatch(path.name)]
    return [Dataset(path) for path in paths if any(path.iterdir())]
