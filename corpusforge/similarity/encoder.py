"""Sentence vectors from any sentence-transformers model, on the fastest path this machine has."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.package import cache_folder
from corpusforge.dataset.workers import all_cores
from corpusforge.similarity.encoder_cache import VectorCache
from corpusforge.similarity.encoder_int8 import Floats, Int8Model, unit
from corpusforge.similarity.encoder_store import source_folder, stored_model
from corpusforge.similarity.hub import local_model, model_revision
from corpusforge.similarity.torch_process import TorchProcess, has_cuda

DEFAULT_ENCODER = "sentence-transformers/LaBSE"

# Sentences between writes to the cache, and so the most that a killed run loses.
_CHUNK = {"cpu": 4096, "cuda": 131_072}
# Far past any model's longest input. Tokenizers read a whole text before they cut it.
_MOST_CHARACTERS = 100_000


def encoder_identity(name: str) -> dict[str, str]:
    """What decides a model's vectors, for fingerprints. It holds no local path."""
    return Encoder(name).identity


class Encoder:
    """A model by its name on the Hugging Face Hub, or by its folder.

    A text's vector is the same to the last bit whatever is embedded beside it, on however many
    `workers` (threads; all cores by default), and whether or not it was cached. The weights are
    loaded only when a text is missing from the cache.
    """

    def __init__(self, name: str = DEFAULT_ENCODER, workers: int | None = None) -> None:
        local = local_model(name)
        # As in sentence-transformers, a bare name is one of that library's own models.
        self.name = str(local or (name if "/" in name else f"sentence-transformers/{name}"))
        self._workers = workers
        _, record = stored_model(self.name)
        self.dimension = record.dimension
        self._device = "cuda" if has_cuda() else "cpu"
        self.chunk = _CHUNK[self._device]
        on_cpu = "int8" if record.converted else "float32"
        precision = "float16" if self._device == "cuda" else on_cpu
        # torch reads the download, which another tool may have updated since the conversion.
        settled = local or precision == "int8"
        revision = record.revision if settled else model_revision(source_folder(self.name))
        model = local.name if local else self.name
        self.identity = {"model": model, "revision": revision, "precision": precision}
        self._cache = VectorCache(cache_folder("embeddings") / f"{revision}-{precision}.sqlite")

    def __reduce__(self) -> tuple[Any, ...]:
        """Sent to a cluster's worker, it becomes that worker's own, which is loaded only once."""
        return _of_this_worker, (self.name, self.identity["revision"], self.identity["precision"])

    def embed(self, texts: Sequence[str]) -> Floats:
        """A row of length 1 for each text. Each distinct text is embedded once, ever."""
        numbers: dict[str, int] = {}
        rows = [numbers.setdefault(text, len(numbers)) for text in texts]
        distinct = list(numbers)
        # Fresh vectors pass through half precision too, so that they equal cached ones.
        vectors = np.empty((len(distinct), self.dimension), np.float16)
        missing = np.flatnonzero(~self._cache.read(distinct, vectors))
        # Texts of like length share a chunk, which fills its batches.
        missing = missing[np.argsort([len(distinct[row]) for row in missing], kind="stable")]
        for start in range(0, len(missing), self.chunk):
            chunk = missing[start : start + self.chunk]
            fresh = [distinct[row] for row in chunk]
            raw = self._encode([text[:_MOST_CHARACTERS] for text in fresh])
            vectors[chunk] = unit(np.nan_to_num(raw, posinf=0, neginf=0))
            self._cache.write(fresh, vectors[chunk])
        return unit(vectors[rows])

    @cached_property
    def _encode(self) -> Callable[[Sequence[str]], Floats]:
        threads = self._workers or all_cores()
        if self.identity["precision"] == "int8":
            return Int8Model(stored_model(self.name, verify=True)[0], threads).encode
        function = "corpusforge.similarity.encoder_torch:encode"
        return partial(
            TorchProcess().call, function, source_folder(self.name), self._device, threads
        )


@cache
def _of_this_worker(name: str, revision: str, precision: str) -> Encoder:
    encoder = Encoder(name, workers=1)
    if (encoder.identity["revision"], encoder.identity["precision"]) != (revision, precision):
        raise ForgeError(
            f"A worker would run {name} in another revision or precision than this machine. Give "
            "all the same $FORGE_CACHE, and run `forge` on the workers' kind of device."
        )
    return encoder
