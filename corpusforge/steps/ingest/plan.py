"""A first look at every file, so that a mistake is refused before any work is done."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.progress import log
from corpusforge.dataset.schemas import Kind
from corpusforge.dataset.userfiles import UserFile
from corpusforge.steps.ingest.inputs import Inputs
from corpusforge.steps.ingest.reader import Fit, Found, Origin, Source

# What lies beside data in a folder or an archive: notes, code, checksums, the parts of a saved
# page, a dump's index, and the word lists of a Leipzig corpus.
_NOT_DATA = re.compile(
    r"(^|/)(read_?me|licen[cs]e|copying|citation|changelog|notice|(md5|sha\d+)sums)(\.\w+)?$"
    r"|\.(css|js|py|sh|sql|svg|bib|cff|ya?ml|toml|ipynb|log|md5|cdx)$"
    r"|multistream-index[^/]*$"
    r"|_\d+[KM]?-(words|sources|meta|co_[ns]|inv_w|inv_so)\.txt$",
    re.IGNORECASE,
)
_DATA_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".xml", ".parquet", ".warc")


@dataclass(frozen=True)
class Plan:
    """`files` are in the order that `Inputs` yields them.

    `failure` is a file too damaged to look at. The plan stops there, and what comes before it is
    still read, to be kept for the next run.
    """

    files: list[Found]
    kind: Kind
    failure: ForgeError | None

    @property
    def read(self) -> list[Found]:
        return [found for found in self.files if found.source]

    @property
    def is_multilingual(self) -> bool:
        return len({code for found in self.read for code in found.outline.languages}) > 1

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for found in self.read for name in found.outline.columns))


def make_plan(inputs: Inputs, sources: Mapping[str, Source], forced: str | None) -> Plan:
    files: list[Found] = []
    failure = None
    try:
        for file, origin in inputs:
            files.append(_look_at(file, origin, sources, forced))
    except ForgeError as error:
        failure = error
    try:
        for name in [forced] if forced else sorted(sources, reverse=True):
            sources[name].claim(files, forced=bool(forced))
        return Plan(files, _kind(files), failure)
    except ForgeError as error:
        raise failure or error from None


def _look_at(
    file: UserFile, origin: Origin, sources: Mapping[str, Source], forced: str | None
) -> Found:
    found = Found(file.name, origin, file.path)
    if _NOT_DATA.search(origin.member):
        return found
    if forced:
        found.fit, found.source = Fit.CERTAIN, forced
    for name, source in () if forced else sources.items():
        if found.fit < Fit.CERTAIN and (fit := source.recognise(file)) > found.fit:
            found.fit, found.source = fit, name
    if found.source is None:
        if not origin.member or file.suffix in _DATA_SUFFIXES:
            raise ForgeError(
                f"{file.name} is in no format that is recognised. If it is text, save it as UTF-8 "
                f"or give its --encoding; else name its --format: {', '.join(sources)}."
            )
    elif file.head.strip():
        try:
            found.outline = sources[found.source].outline(file, origin)
        except ForgeError as error:
            found.failure = error  # It stands unless a source claims the file.
    return found


def _kind(files: list[Found]) -> Kind:
    passed_over = [found.name for found in files if not found.source and found.fit < Fit.CERTAIN]
    if passed_over:
        more = f" and {len(passed_over) - 5:,} more" if len(passed_over) > 5 else ""
        log.info(f"ingest: passing over {', '.join(passed_over[:5])}{more}")
    examples: dict[Kind, str] = {}
    for found in files:
        if found.source and found.failure:
            raise found.failure
        if found.source and found.outline.kind:
            examples.setdefault(found.outline.kind, found.name)
    if len(examples) > 1:
        raise ForgeError(
            f"{examples['pairs']} holds pairs, but {examples['sentences']} holds documents. "
            "A dataset is of one kind: ingest them apart."
        )
    if not examples:
        place = files[0].name if len(files) == 1 else "The input"
        raise ForgeError(f"{place} is empty, or holds nothing in a known format. Check the path.")
    return next(iter(examples))
