"""A child process for whatever needs torch, which must stay out of the one that runs FAISS."""

from concurrent.futures import BrokenExecutor
from functools import cache
from pkgutil import resolve_name
from typing import Any, Self

from corpusforge.dataset.errors import ForgeError


class TorchProcess:
    """Calls functions by name (`"module:function"`), so that only the child imports them."""

    def __init__(self) -> None:
        from loky import ProcessPoolExecutor

        quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}
        self._executor = ProcessPoolExecutor(max_workers=1, env=quiet)

    def call(self, function: str, *arguments: object) -> Any:
        try:
            return self._executor.submit(_call, function, *arguments).result()
        except BrokenExecutor:
            raise ForgeError(
                "The process that holds the model was stopped, most likely for lack of memory. "
                "Close other programs, name a smaller --encoder, or use --encoder none."
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._executor.shutdown(kill_workers=error is not None)


@cache
def has_cuda() -> bool:
    """Whether torch can use a GPU. An empty `CUDA_VISIBLE_DEVICES` hides them all."""
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():  # spares most machines the import of torch
        return False
    with TorchProcess() as child:
        return bool(child.call("torch.cuda:is_available"))


def _call(function: str, *arguments: object) -> Any:
    return resolve_name(function)(*arguments)
