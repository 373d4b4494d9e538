"""A child process for whatever needs torch, which must stay out of the one that runs FAISS."""

import os
import threading
import weakref
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from functools import cache
from pkgutil import resolve_name
from typing import Any, Self

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.workers import local_pool


class TorchProcess:
    """Calls functions by name (`"module:function"`), so that only the child imports them.

    The child ends with a `with` block, or else when this object or its own parent does.
    """

    def __init__(self) -> None:
        stack = ExitStack()
        self._pool, _ = stack.enter_context(local_pool(1))
        self._close = weakref.finalize(self, stack.close)

    def call(self, function: str, *arguments: object) -> Any:
        try:
            return self._pool.submit(_call, function, *arguments).result()
        except BrokenExecutor:
            raise ForgeError(
                "The process that holds the model was stopped, most likely for lack of memory. "
                "Close other programs, or name a smaller model."
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()


@cache
def has_cuda() -> bool:
    """Whether torch can use a GPU. An empty `CUDA_VISIBLE_DEVICES` hides them all."""
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():  # spares most machines the import of torch
        return False
    with TorchProcess() as child:
        return bool(child.call("torch.cuda:is_available"))


def _call(function: str, *arguments: object) -> Any:
    from tqdm import tqdm

    os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}
    tqdm.set_lock(threading.RLock())  # its own lock is a semaphore, which a killed child leaks
    return resolve_name(function)(*arguments)
