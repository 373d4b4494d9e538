"""Other kinds of model, as tiny folders with random weights, and the GPU's code on the CPU."""

from pkgutil import resolve_name

import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import (
    Dense,
    Normalize,
    Pooling,
    StaticEmbedding,
    Transformer,
)

from corpusforge.dataset.errors import ForgeError
from corpusforge.similarity.encoder import Encoder
from corpusforge.similarity.encoder_convert import convert
from corpusforge.similarity.encoder_int8 import Int8Model, unit
from corpusforge.similarity.encoder_store import stored_model
from corpusforge.similarity.encoder_torch import TorchModel
from corpusforge.similarity.hub import model_revision
from corpusforge.similarity.search import nearest
from corpusforge.similarity.search_torch import TorchIndex
from corpusforge.similarity.torch_process import TorchProcess

LETTERS = "abcdefghijklmnopqrstuvwxyz.,:"
TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{c}" for c in LETTERS)]
TEXTS = ["Owls hunt.", "Bees work.", "A ferry, then a bus.", "No", "the long wet road " * 9]
WIDTH = 32


def tokenizer():
    return transformers.BertTokenizer(vocab={token: at for at, token in enumerate(TOKENS)})


def saved(folder, architecture="Bert", pooling="mean", layers=(), prompt=None, with_prompt=True):
    torch.manual_seed(0)
    config = getattr(transformers, f"{architecture}Config")(
        vocab_size=len(TOKENS),
        hidden_size=WIDTH,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=WIDTH,
        initializer_range=0.2,
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder / "bare")
    tokenizer().save_pretrained(folder / "bare")
    modules = [
        Transformer(str(folder / "bare"), max_seq_length=30),
        Pooling(WIDTH, pooling, include_prompt=with_prompt),
        *layers,
    ]
    prompts = {"prompts": {"given": prompt}, "default_prompt_name": "given"} if prompt else {}
    model = SentenceTransformer(modules=modules, device="cpu", **prompts)
    model.save(str(folder / "model"), create_model_card=False)
    return folder / "model", unit(model.encode(TEXTS))


def assert_close(vectors, reference, least):
    """Random weights make all vectors alike, so compare how they differ from their mean."""
    centre = reference.mean(axis=0)
    assert (unit(unit(vectors) - centre) * unit(reference - centre)).sum(axis=1).min() > least


@pytest.mark.parametrize(
    "options",
    [
        {"pooling": "cls", "layers": [Dense(WIDTH, 16), Normalize(), Dense(16, 8, bias=False)]},
        {"pooling": ("max", "mean_sqrt_len_tokens", "lasttoken")},
        {"prompt": "query: "},
        {"prompt": "query: ", "with_prompt": False},
    ],
)
def test_conversion_keeps_pooling_layers_prompt_and_length(tmp_path, options):
    folder, reference = saved(tmp_path, **options)
    assert convert(folder, tmp_path / "int8") == {
        "dimension": reference.shape[1],
        "converted": True,
    }
    assert_close(Int8Model(tmp_path / "int8", 1).encode(TEXTS), reference, 0.97)


def test_a_model_that_cannot_be_converted_runs_under_sentence_transformers(tmp_path):
    folder, reference = saved(tmp_path, "MPNet")
    encoder = Encoder(str(folder))
    revision = model_revision(folder)
    assert encoder.identity == {"model": "model", "revision": revision, "precision": "float32"}
    assert_close(encoder.embed(TEXTS), reference, 0.999)
    (folder / "sentence_bert_config.json").write_text("{}")
    assert model_revision(folder) != revision


def test_a_corrupt_conversion_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("FORGE_CACHE", str(tmp_path))
    # This process has torch already, and a child would take seconds to import it.
    monkeypatch.setattr(TorchProcess, "call", lambda _, name, *paths: resolve_name(name)(*paths))
    folder, _ = saved(tmp_path)
    converted, _ = stored_model(str(folder))
    whole = (converted / "model.bin").read_bytes()
    (converted / "model.bin").write_bytes(whole[:-4] + b"junk")
    stored_model(str(folder), verify=True)
    assert (converted / "model.bin").read_bytes() == whole


def test_a_broken_model_gets_one_message(tmp_path):
    folder, _ = saved(tmp_path)
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ForgeError, match=r"cannot load the model.*--encoder none"):
        convert(folder, tmp_path / "int8")


@pytest.mark.parametrize("half", [False, True])
def test_batches_by_token_count_leave_each_vector_as_it_is_alone(tmp_path, half):
    folder, reference = saved(tmp_path, prompt="query: ", with_prompt=False)
    model = TorchModel(folder, "cpu", half, threads=2)
    many = model.encode(TEXTS * 60)
    alone = np.vstack([model.encode([text]) for text in TEXTS])
    assert np.array_equal(many, np.tile(alone, (60, 1)))
    assert_close(alone, reference, 0.999)
    assert np.allclose(unit(alone), reference, atol=1e-5) != half


def test_a_model_without_a_transformer_is_run_as_it_is(tmp_path):
    model = SentenceTransformer(modules=[StaticEmbedding(tokenizer(), embedding_dim=8)])
    model.save(str(tmp_path / "static"), create_model_card=False)
    assert not convert(tmp_path / "static", tmp_path / "int8")["converted"]
    vectors = TorchModel(tmp_path / "static", "cpu", False, 1).encode(TEXTS)
    assert np.allclose(vectors, model.encode(TEXTS))


def test_search_in_torch_finds_what_faiss_finds():
    base = unit(np.random.default_rng(0).normal(size=(203, 16)))
    similarities, rows = TorchIndex(base, "cpu", block_rows=50).search(base[::7], 5)
    expected, _ = nearest(base[::7], base, 5)
    assert np.allclose(similarities, expected, atol=2e-3)
    assert np.allclose(np.einsum("qd,qkd->qk", base[::7], base[rows]), expected, atol=2e-3)
