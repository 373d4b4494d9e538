"""The CPU's fast path: a converted model under CTranslate2, with no torch in the process."""

import json
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Each takes (sentences, tokens, width). No batch is padded, so none needs a mask.
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "cls": lambda states: states[:, 0],
    "lasttoken": lambda states: states[:, -1],
    "max": lambda states: states.max(axis=1),
    "mean": lambda states: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=1) / math.sqrt(states.shape[1]),
}
ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "Identity": lambda values: values,
    "ReLU": lambda values: np.maximum(values, 0),
    "Tanh": np.tanh,
}
_BATCH_TOKENS = 512


class Int8Model:
    """A folder written by `encoder_convert`, run on `threads` replicas that share its weights."""

    def __init__(self, folder: Path, threads: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._head = json.loads((folder / "head.json").read_text(encoding="utf-8"))
        self._weights = dict(np.load(folder / "head.npz"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._threads = threads
        self._network = ctranslate2.Encoder(
            str(folder), compute_type="int8", inter_threads=threads, intra_threads=1
        )

    def encode(self, texts: Sequence[str]) -> Floats:
        """A vector for each of one or more texts, not normalised."""
        prompted = [self._head["prompt"] + text for text in texts]
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(prompted)]
        batches = batches_by_width([len(ids) for ids in tokens], _BATCH_TOKENS)
        with ThreadPoolExecutor(self._threads) as pool:
            parts = list(pool.map(lambda rows: self._run([tokens[row] for row in rows]), batches))
        return np.concatenate(parts)[np.argsort(np.concatenate(batches))]

    def _run(self, tokens: list[list[int]]) -> Floats:
        states = np.array(self._network.forward_batch(tokens).last_hidden_state)
        states = states[:, self._head["skip"] :]
        vectors = np.hstack([POOLINGS[mode](states) for mode in self._head["pooling"]])
        for number, layer in enumerate(self._head["layers"]):
            if layer == "Normalize":
                vectors = unit(vectors)
            else:
                # einsum sums each row alone; BLAS would round by the shape of the batch.
                product = np.einsum("bi,oi->bo", vectors, self._weights[f"weight{number}"])
                vectors = ACTIVATIONS[layer](product + self._weights[f"bias{number}"])
        return vectors


def batches_by_width(widths: Sequence[int], tokens: int) -> list[NDArray[np.intp]]:
    """Row numbers in batches of one width and at most `tokens` tokens, the widest first.

    Padding a sentence to its neighbour's length would change the last bits of its vector.
    """
    array = np.asarray(widths)
    batches = []
    for width in np.unique(array)[::-1]:
        rows, size = np.flatnonzero(array == width), max(1, tokens // max(1, width))
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches


def unit(vectors: NDArray[np.floating]) -> Floats:
    """Rows scaled to length 1, in single precision. A row of zeros stays so."""
    single = vectors.astype(np.float32)
    single /= np.maximum(np.sqrt(np.einsum("ij,ij->i", single, single)), 1e-12)[:, None]
    return single
