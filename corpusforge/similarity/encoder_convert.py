"""Converts a sentence-transformers model to int8 for CTranslate2. Runs in a child process.

sentence-transformers loads the model and so says what it means. A conversion is kept only if its
vectors agree with that library's own.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.converters import TransformersConverter

from corpusforge.similarity.encoder_int8 import ACTIVATIONS, POOLINGS, Int8Model
from corpusforge.similarity.encoder_torch import PROBES, agrees, bare_tokenizer, load, prompt_of

_LEAST_COSINE = 0.98


def convert(source: Path, target: Path) -> dict[str, Any]:
    """Write the int8 model as `target`, which stays empty if the model has no such form.

    Returns the model's `dimension`, and whether it was `converted`.
    """
    model = load(source)
    reference = model.encode(PROBES, batch_size=1)
    try:
        _write(model, source, target)
        converted = agrees(Int8Model(target, 1).encode(PROBES), reference, _LEAST_COSINE)
    except (AttributeError, KeyError, NotImplementedError, RuntimeError, TypeError, ValueError):
        converted = False
    if not converted:
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
    return {"dimension": reference.shape[1], "converted": converted}


def _write(model: Any, source: Path, target: Path) -> None:
    transformer, pooling, *layers = model
    prompt, prompt_length = prompt_of(model)
    modes = pooling.pooling_mode
    head: dict[str, Any] = {
        "prompt": prompt,
        "skip": 0 if pooling.include_prompt else prompt_length,
        "pooling": [modes] if isinstance(modes, str) else list(modes),
        "layers": [_layer_name(layer) for layer in layers],
    }
    if not set(head["pooling"]) <= set(POOLINGS):
        raise NotImplementedError(modes)
    weights = {}
    for number, layer in enumerate(layers):
        if hasattr(layer, "linear"):
            weights[f"weight{number}"] = layer.linear.weight.detach().numpy()
            bias = layer.linear.bias
            weights[f"bias{number}"] = np.float32(0) if bias is None else bias.detach().numpy()

    converter = TransformersConverter(transformer.config.name_or_path or str(source))
    converter.load_model = lambda *_, **__: transformer.auto_model
    converter.load_tokenizer = lambda *_, **__: model.tokenizer
    converter.convert(str(target), quantization="int8", force=True)
    bare_tokenizer(model).save(str(target / "tokenizer.json"), pretty=False)
    np.savez(target / "head.npz", **weights)
    (target / "head.json").write_text(json.dumps(head), encoding="utf-8")


def _layer_name(layer: Any) -> str:
    """`Normalize`, or the activation of a dense layer."""
    kind = type(layer).__name__
    if kind == "Normalize":
        return kind
    if kind == "Dense" and not layer.use_residual:
        activation = type(layer.activation_function).__name__
        if activation in ACTIVATIONS:
            return activation
    raise NotImplementedError(kind)
