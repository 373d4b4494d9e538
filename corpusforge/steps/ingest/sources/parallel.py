"""Line-parallel files: line N of each reference file simplifies line N of the complex file.

Files find each other by name (`asset.test.orig` with `asset.test.simp.0`, `train.src` with
`train.dst`). Under `--format parallel`, any others are one set, with the complex file first.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.progress import log
from corpusforge.dataset.userfiles import UserFile
from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.reader import (
    Chunk,
    Fit,
    Found,
    Item,
    Origin,
    Outline,
    Ready,
    RecordSource,
    chunks,
)

_ROLE = (
    r"(?:(?P<complex>orig(?:inal)?|src|source|comp(?:lex)?|norm(?:al)?)"
    r"|(?:simp(?:le|lified)?|dst|tgt|trg|target|ref(?:erence)?|turk)(?:[._-]?(?P<number>\d+))?)"
)
_LAST_SUFFIX = re.compile(
    rf"(?:^|[./]){_ROLE}(?=(\.[a-z]{{2}}|\.train|\.valid|\.dev|\.test)*$)", re.I
)
_ANY_WORD = re.compile(rf"(?<![^\W_]){_ROLE}(?![^\W_])(?!.*/)", re.I)


class Parallel(RecordSource):
    name = "parallel"

    def recognise(self, file: UserFile) -> Fit:
        return Fit.NO  # One file alone is never parallel.

    def claim(self, plan: Sequence[Found], forced: bool) -> None:
        plain = {
            index: found
            for index, found in enumerate(plan)
            if found.source and (forced or found.fit <= Fit.LIKELY)
        }
        groups = _given_groups(plain) if forced else _by_name(plain, _LAST_SUFFIX)
        for group in groups:
            code = names.language_in(plan[group[0]].origin)
            for found in (plain.pop(index) for index in group):
                found.source, found.group, found.failure = self.name, group, None
                found.outline = Outline("pairs", frozenset(filter(None, [code])))
        # Corpora ship with notes and systems' outputs beside them.
        for found in plain.values() if groups else ():
            if found.origin.member and not _LAST_SUFFIX.search(names.stem(found.name)):
                found.source = None
            else:
                raise ForgeError(
                    f"{found.name} is not part of a set with one complex file and its references. "
                    "Add what is missing, or name the files in order with --format parallel."
                )

    def records(self, file: UserFile, origin: Origin) -> Iterator[Ready]:
        return _items([file], origin)

    def cut_group(self, files: Sequence[UserFile], origin: Origin) -> Iterator[Chunk]:
        return chunks(_items(files, origin))


def _given_groups(files: Mapping[int, Found]) -> list[list[int]]:
    """Under `--format parallel`: several sets if the names show them, else the order given."""
    by_name = max((_by_name(files, role) for role in (_LAST_SUFFIX, _ANY_WORD)), key=_covered)
    in_folder = any(found.origin.member for found in files.values())
    if by_name and (in_folder or (len(by_name) > 1 and _covered(by_name) == len(files))):
        return by_name
    if len(files) < 2 or in_folder:
        raise ForgeError(
            "--format parallel needs a complex file and then one or more reference files. "
            "Name them in that order."
        )
    if by_name and _covered(by_name) == len(files) and by_name[0][0] != next(iter(files)):
        log.warning(f"{files[by_name[0][0]].name} is named as complex, but was not given first.")
    return [list(files)]


def _covered(groups: list[list[int]]) -> int:
    return sum(map(len, groups))


def _by_name(files: Mapping[int, Found], role: re.Pattern[str]) -> list[list[int]]:
    """Files whose names differ only in their role, complex first and then by reference number."""
    sets: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index, file in files.items():
        name = names.stem(file.name.replace("\\", "/"))
        if found := list(role.finditer(name)):
            last = found[-1]
            rank = -1 if last["complex"] else int(last["number"] or 0)
            sets[f"{name[: last.start()]}*{name[last.end() :]}"].append((rank, index))
    ranked = [sorted(members) for members in sets.values() if len(members) > 1]
    return [[index for _, index in one] for one in ranked if one[0][0] < 0 <= one[1][0]]


def _items(files: Sequence[UserFile], origin: Origin) -> Iterator[Item | str]:
    code, split = names.language_in(origin), names.split_in(origin)
    # Blank lines at the end of a file are not rows, so a count stops at its last line of text.
    counts, totals = [0] * len(files), [0] * len(files)
    for number, row in enumerate(zip_longest(*(file.lines() for file in files)), 1):
        for index, line in enumerate(row):
            if line is not None:
                totals[index] = number
                counts[index] = number if line.strip() else counts[index]
        if number not in counts:
            yield "empty"
        elif None not in row:
            yield Item(
                names.item_id(origin, str(number)), f"line {number}", row[0], row[1:], code, split
            )
    if max(counts) > min(totals):
        lengths = [c if c > min(totals) else t for c, t in zip(counts, totals, strict=True)]
        other = next(index for index, length in enumerate(lengths) if length != lengths[0])
        raise ForgeError(
            f"{files[0].name} has {lengths[0]} lines but {files[other].name} has {lengths[other]}. "
            "Line-parallel files must have the same number: look for a lost or a broken line."
        )
