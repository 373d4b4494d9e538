"""What `align` and `train aligner` share: the encoder option, and repeatable arithmetic."""

from contextlib import AbstractContextManager
from typing import Annotated

from corpusforge.dataset.options import Option
from corpusforge.similarity.encoder import Encoder


def load_encoder(given: str, workers: int | None = None) -> Encoder | None:
    return None if given.lower() == "none" else Encoder(given, workers)


def one_thread() -> AbstractContextManager[object]:
    """The scorers' matrices are small: threads would gain nothing, and could reorder a sum."""
    from threadpoolctl import threadpool_limits

    limits: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limits


EncoderName = Annotated[
    str,
    Option(
        "A sentence-transformers model, by name or folder; `none` needs no model or download.",
        metavar="NAME|none",
        or_path=True,
        identify=lambda given: model.identity if (model := load_encoder(given)) else "none",
    ),
]
