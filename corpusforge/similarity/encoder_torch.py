"""Models under sentence-transformers: on a GPU, or where CTranslate2 cannot convert them.

Only a child process imports this module, since torch and FAISS can crash side by side.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from transformers.utils import logging

from corpusforge.dataset.errors import ForgeError
from corpusforge.similarity.encoder_int8 import Floats, batches_by_width, unit
from corpusforge.similarity.hub import first_line

# Texts on which a faster route must agree with `SentenceTransformer.encode` before it is used.
PROBES = [
    "The river floods the Lower Valley in most springs, although a dam was built in 1962.",
    "  Cats sleep a lot. ",
    "Die Brücke über den Fluss wurde später abgerissen.",
    "Поезд отправляется утром.",
    "The committee met again, and nothing was decided. " * 70,
]
_BATCH_TOKENS = {"cuda": 16_384, "cpu": 256}
_BATCHES_AHEAD = 32
_WIDTH_STEP = 8  # tensor cores want multiples of eight

Batch = tuple[np.ndarray, dict[str, Any]]


def load(folder: Path, device: str = "cpu") -> Any:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return SentenceTransformer(str(folder), device=device, local_files_only=True).float().eval()
    except Exception as error:  # every library under it has errors of its own
        raise ForgeError(
            f"sentence-transformers cannot load the model in {folder}: {first_line(error)}. Name "
            "a whole model that needs no code of its own, or use --encoder none."
        ) from None


def prompt_of(model: Any) -> tuple[str, int]:
    """The model's default prompt, and its length in tokens as pooling counts it."""
    prompt = model.prompts.get(model.default_prompt_name) or ""
    features = model.preprocess(["a"], prompt=prompt) if prompt else {}
    return prompt, int(features.get("prompt_length", 0))


def bare_tokenizer(model: Any) -> Any:
    """The model's tokenizer without its Python wrapper, truncating as the model does."""
    tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(model.max_seq_length, direction=model.tokenizer.truncation_side)
    return tokenizer


def agrees(vectors: Floats, reference: Floats, cosine: float) -> bool:
    return bool((unit(vectors) * unit(reference)).sum(axis=1).mean() >= cosine)


class TorchModel:
    """Batches by token count, tokenised by a second thread while the device is busy.

    The shape of a batch follows from the length of any one sentence in it, since kernels round
    differently for different shapes. The last batch of each width is filled up with repeats.
    """

    def __init__(self, folder: Path, device: str, half: bool, threads: int) -> None:
        torch.set_num_threads(1)  # a sum shared among threads depends on their number
        self._model, self._device = load(folder, device), device
        self._threads = threads if device == "cpu" else 1
        self._tokens = _BATCH_TOKENS[device]
        reference = self._model.encode(PROBES)
        self._prompt, self._prompt_length = prompt_of(self._model)
        try:
            self._tokenizer = bare_tokenizer(self._model)
            self._batched = agrees(self._encode_batched(PROBES), reference, 0.9999)
        except (AttributeError, KeyError, TypeError):  # no Transformer: static embeddings, say
            self._batched = False
        if half:
            self._model.half()
            if not agrees(self.encode(PROBES), reference, 0.99):  # some models overflow
                self._model = load(folder, device)

    def encode(self, texts: Sequence[str]) -> Floats:
        if self._batched:
            return self._encode_batched(texts)
        return np.asarray(self._model.encode(list(texts), batch_size=1), np.float32)

    def _encode_batched(self, texts: Sequence[str]) -> Floats:
        step = self._tokens * _BATCHES_AHEAD // 32  # a sentence has about 32 tokens
        rows: list[np.ndarray] = []
        results: list[Any] = []
        with ThreadPoolExecutor(1) as reader, ThreadPoolExecutor(self._threads) as runners:
            starts = range(0, len(texts), step)
            for batches in reader.map(
                lambda at: list(self._batches(texts[at : at + step], at)), starts
            ):
                rows += [numbers for numbers, _ in batches]
                results += runners.map(self._run, batches)
        # One copy at the end: each copy to the host would wait for the device.
        vectors: Floats = torch.cat(results).float().cpu().numpy()
        return vectors[np.argsort(np.concatenate(rows))]

    def _batches(self, texts: Sequence[str], first_row: int) -> Iterator[Batch]:
        encodings = self._tokenizer.encode_batch_fast([self._prompt + text for text in texts])
        tokens = [encoding.ids for encoding in encodings]
        lengths = np.array([len(ids) for ids in tokens])
        widths = np.minimum(-(-lengths // _WIDTH_STEP) * _WIDTH_STEP, self._model.max_seq_length)
        for rows in batches_by_width(widths.tolist(), self._tokens):
            width = widths[rows[0]]
            filled = np.resize(rows, max(1, self._tokens // width))
            mask = np.arange(width) < lengths[filled, None]
            ids = np.full(mask.shape, self._model.tokenizer.pad_token_id or 0, np.int64)
            ids[mask] = [token for row in filled for token in tokens[row]]
            yield rows + first_row, {"input_ids": ids, "attention_mask": mask.astype(np.int64)}

    def _run(self, batch: Batch) -> Any:
        rows, arrays = batch
        features = {
            name: torch.from_numpy(array).to(self._device, non_blocking=True)
            for name, array in arrays.items()
        }
        if self._prompt_length:
            features["prompt_length"] = self._prompt_length
        with torch.inference_mode():
            return self._model(features)["sentence_embedding"][: len(rows)].clone()


_held = cache(TorchModel)


def encode(folder: Path, device: str, threads: int, texts: Sequence[str]) -> Floats:
    """Encode with a model that stays loaded in this process, in half precision on a GPU."""
    return _held(folder, device, device == "cuda", threads).encode(texts)
