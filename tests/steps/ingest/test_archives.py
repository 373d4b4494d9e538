"""Folders, globs and archives give the same rows, and are held to the stated limits."""

import gzip
import random

import pytest

from corpusforge.dataset.errors import ForgeError
from tests.steps.ingest.raw_files import read, rows, tarred, zipped

STORIES = {"2/ข่าว.txt": "One. Two.", "10/b.txt.gz": gzip.compress(b"Three.")}
LITTER = {
    "__MACOSX/2/._a.txt": b"\0\5\x16\7",
    ".DS_Store": b"\0\0\0\1Bud1",
    "README.md": "Not a story.",
    "photo.png": b"\x89PNG\0\0\0\0",
}
EXPECTED = [("news", "2/ข่าว", "One."), ("news", "2/ข่าว", "Two."), ("news", "10/b", "Three.")]


@pytest.mark.parametrize(
    "files",
    [
        {"news.zip": zipped(STORIES | LITTER)},
        {"news.zip.gz": gzip.compress(zipped(STORIES))},
        {"news.tar": tarred({f"./{name}": content for name, content in STORIES.items()})},
        {"news.tgz": tarred(LITTER | STORIES, "gz")},
        {"news.tar.xz": tarred(STORIES, "xz")},
    ],
    ids=lambda files: next(iter(files)),
)
def test_archives(tmp_path, files):
    assert rows(read(tmp_path, files), "source", "doc_id", "text") == EXPECTED


def test_folders_and_globs(tmp_path):
    files = {f"news/{name}": content for name, content in (STORIES | LITTER).items()}
    assert rows(read(tmp_path, files, "news"), "source", "doc_id", "text") == EXPECTED
    assert rows(read(tmp_path, {}, "news/**/*.txt*"), "text") == ["One.", "Two.", "Three."]


def test_archives_nest_up_to_a_limit(tmp_path):
    nested = zipped({"b.tar": tarred({"c.zip": zipped({"d.txt": "Deep."})})})
    assert rows(read(tmp_path, {"a.zip": nested}), "doc_id") == ["b/c/d"]
    with pytest.raises(ForgeError, match="limit of 3 archives"):
        read(tmp_path, {"outer.zip": zipped({"a.zip": nested})})


def test_expansion_counts_across_members_and_layers(tmp_path):
    packed = gzip.compress((b" " * 4095 + b"\n") * 64)
    members = {f"{number}.txt.gz": packed for number in range(200)}
    for name, archive in {
        "a.tgz": tarred(members, "gz"),
        "a.zip": zipped({"x": b" " * 2**26}),
    }.items():
        with pytest.raises(ForgeError, match=f"{name} unpacks to over 250 times"):
            read(tmp_path, {name: archive})


NOISE = {f"{n}.txt": random.Random(n).randbytes(600).hex() for n in range(4)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in-a-member.tar", tarred(NOISE)[:3000]),
        ("between-members.tar", tarred(NOISE)[:2048]),
        ("in-a-header.tar", tarred(NOISE)[:2100]),
        ("cut.tar.gz", tarred(NOISE, "gz")[:-200]),
        ("cut.zip", zipped(NOISE)[:-200]),
        ("flipped.zip", zipped(NOISE)[:100] + b"xx" + zipped(NOISE)[102:]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_archive_never_looks_whole(tmp_path, name, content):
    with pytest.raises(ForgeError, match=f"{name}.*cut short"):
        read(tmp_path, {name: content})
