"""The encoder on a small real model: its vectors, its caches and its errors."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.package import cache_folder
from corpusforge.similarity.encoder import Encoder, encoder_identity
from corpusforge.similarity.encoder_int8 import Int8Model

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = [
    "The harbour was deepened so that larger vessels could berth there.",
    "Big ships can now stop at the port.",
    "Owls hunt at night.",
    "Bees make sweet honey.",
    "",
    "தமிழ் ஒரு பழைய மொழி.",
    "It rained, and then it rained again. " * 60,
]


@pytest.fixture
def embeddings(tmp_path, monkeypatch):
    """An empty cache of vectors, beside the models that are already converted."""
    (tmp_path / "models").symlink_to(cache_folder("models"))
    monkeypatch.setenv("FORGE_CACHE", str(tmp_path))
    return cache_folder("embeddings")


@pytest.fixture
def embedded(monkeypatch):
    """Every text that reaches the model."""
    seen, encode = [], Int8Model.encode
    monkeypatch.setattr(
        Int8Model, "encode", lambda me, texts: seen.extend(texts) or encode(me, texts)
    )
    return seen


def python(code, **environment):
    command = [sys.executable, "-c", f"from corpusforge.similarity.encoder import *\n{code}"]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


def test_vectors_are_those_of_sentence_transformers(embeddings):
    from sentence_transformers import SentenceTransformer

    from corpusforge.similarity.hub import fetch_model

    ours = Encoder(MODEL).embed(TEXTS)
    theirs = SentenceTransformer(str(fetch_model(MODEL)), device="cpu").encode(TEXTS)
    assert ours.dtype == np.float32
    assert np.allclose(np.linalg.norm(ours, axis=1), 1, atol=1e-5)
    assert (ours * theirs).sum(axis=1).mean() >= 0.99


def test_a_vector_depends_on_neither_batch_nor_workers_nor_cache(embeddings):
    together = Encoder(MODEL, workers=2).embed(TEXTS)
    cached = Encoder(MODEL).embed(TEXTS)
    next(embeddings.glob("*.sqlite")).unlink()
    encoder = Encoder(MODEL, workers=1)
    alone = np.vstack([encoder.embed([text]) for text in TEXTS])
    assert np.array_equal(together, cached)
    assert np.array_equal(together, alone)


def test_each_distinct_text_is_embedded_once(embeddings, embedded):
    vectors = Encoder(MODEL).embed(TEXTS[:3] * 2)
    Encoder("all-MiniLM-L6-v2").embed(TEXTS[1:4])
    assert sorted(embedded) == sorted(TEXTS[:4])
    assert np.array_equal(vectors[:3], vectors[3:])
    assert Encoder(MODEL).embed([]).shape == (0, 384)


def test_a_corrupt_entry_alone_is_rebuilt(embeddings, embedded):
    before = Encoder(MODEL).embed(TEXTS)
    with closing(sqlite3.connect(next(embeddings.glob("*.sqlite")))) as database, database:
        database.execute("UPDATE vectors SET value = zeroblob(length(value)) WHERE rowid = 2")
    for _ in range(2):
        assert np.array_equal(Encoder(MODEL).embed(TEXTS), before)
    assert len(embedded) == len(TEXTS) + 1


@pytest.mark.parametrize("spoil", [lambda held: held[:20_000], lambda held: held[::-1]])
def test_a_corrupt_cache_file_is_rebuilt(embeddings, spoil):
    before = Encoder(MODEL).embed(TEXTS)
    (file,) = embeddings.glob("*.sqlite")
    file.write_bytes(spoil(file.read_bytes()))
    assert np.array_equal(Encoder(MODEL).embed(TEXTS), before)


def test_processes_share_the_cache_and_need_neither_torch_nor_the_download(embeddings, embedded):
    encoder = Encoder(MODEL)
    code = (
        f"import sys; encoder = Encoder({MODEL!r}, 1)\n"
        "for number in range(20): encoder.embed([f'Gate {number} is open.'])\n"
        "print({'torch', 'huggingface_hub'} & set(sys.modules))"
    )
    runs = [python(code, HF_HOME=str(embeddings / "empty"), HF_HUB_OFFLINE="1") for _ in range(2)]
    assert [run.communicate()[0] for run in runs] == ["set()\n"] * 2
    encoder.embed([f"Gate {number} is open." for number in range(20)])
    assert not embedded


def test_a_model_that_cannot_be_fetched_names_the_ways_out(forge, sentences, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    corpus = sentences(["Owls hunt at night."])
    message = forge("align", corpus.path, "--encoder", "absent/model", "-o", "out", status=1).stderr
    for part in ("absent/model", "HF_HUB_OFFLINE", "folder", "--encoder none"):
        assert part in " ".join(message.split())


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(ForgeError, match="not a model's folder"):
        encoder_identity(str(tmp_path))
    with pytest.raises(ForgeError, match="name is empty"):
        encoder_identity("")
