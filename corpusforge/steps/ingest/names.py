"""What the names of files say: a collection, a document, a split, a language."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath

from corpusforge.steps.ingest.reader import Origin

_SUFFIXES = re.compile(
    r"(\.(gz|bz2|xz|zst|zip|tar|tgz|tbz2?|txz|txt|text|[ct]sv|tab|xls[xmb]?|ods|jsonl?|ndjson"
    r"|parquet|xml|sgml?|x?html?|warc|wet|db|sqlite3?))+$",
    re.IGNORECASE,
)
_DUMP_PART = re.compile(r"-(\d{8}|latest)-pages-.*")
_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "devel", "tune"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
# Codes that are also common in names: `my_pairs` is not Burmese, though `pairs.my.src` is.
_ORDINARY_WORDS = re.compile(
    r"a[mns]|be|hi|hr|i[dst]|m[klry]|no|or|s[ort]|tr|cs|uk|ori|mar|ben|cat|fin|may|per|pan|tel|dan"
)


def stem(name: str) -> str:
    """`name` without the suffixes of known formats: `news.v2` for `news.v2.tar.gz`."""
    return _SUFFIXES.sub("", name) or name


def collection(name: str) -> str:
    """The `source` that a file's name gives. A dump's is the same for every date and part."""
    return _DUMP_PART.sub("", stem(name)) or name


def record_id(origin: Origin, number: int) -> str:
    """An id for a file's `number`th record, counted from 1, when the record has none."""
    return f"{file_id(origin)}:{number}" if origin.member or origin.pooled else str(number)


def item_id(origin: Origin, own: str) -> str:
    """An item's own id or number, made distinct from those of the corpus's other files."""
    prefix = file_id(origin) if origin.member or origin.pooled else split_in(origin)
    return f"{prefix}:{own}" if prefix and not own.startswith(PurePosixPath(prefix).name) else own


def file_id(origin: Origin) -> str:
    """An id for a file that is one document."""
    return stem(origin.member) or origin.collection


def split_name(value: str) -> str:
    """A split as releases spell it: `valid` and `dev` are `validation`."""
    return _SPLITS.get(value.lower(), value.lower())


@lru_cache(maxsize=16)
def split_in(origin: Origin) -> str | None:
    """The split that the file's name states, or else that of the nearest folder that does."""
    for depth, name in enumerate(_names(origin)):
        # A folder called `test_runs` says nothing of the files in it.
        words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)[-1 if depth else 0 :]
        if found := [_SPLITS[word.lower()] for word in words if word.lower() in _SPLITS]:
            return found[-1]
    return None


@lru_cache(maxsize=16)
def language_in(origin: Origin) -> str | None:
    """The language that a name states by its code (`OasisSimp-TA_test`) or in English."""
    for name in _names(origin):
        found = set()
        for word in re.findall(r"[^\W_]+", name):
            set_off = len(word) == 2 and (word.isupper() or f".{word}." in f".{name}.")
            if set_off or not _ORDINARY_WORDS.fullmatch(word.lower()):
                found.add(known_language(word))
        if len(found - {None}) == 1:
            return (found - {None}).pop()
    return None


def known_language(word: str) -> str | None:
    """The code for `word`, if it is a code or the English name of a language in `names.toml`."""
    return _languages().get(word.lower())


@cache
def _languages() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))
    return {name: code for code, names in table.items() for name in [code, *names.split()]}


def _names(origin: Origin) -> list[str]:
    return [stem(part) for part in reversed(PurePosixPath(origin.member).parts)] + [
        origin.collection
    ]
