"""`forge train seq2seq`: fine-tune a pretrained model, or train a small one from scratch."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from corpusforge.dataset.commands import Job, product
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, table
from corpusforge.dataset.options import Option
from corpusforge.similarity.hub import fetch_model
from corpusforge.similarity.torch_process import TorchProcess
from corpusforge.steps.baselines.training import (
    Data,
    OneLanguage,
    References,
    Split,
    first_references,
    learning_and_tuning,
)

from . import revision

_VALIDATION_ITEMS = 200


@dataclass(frozen=True)
class Plan:
    model: Path | None
    tokenizer: Path | None
    freeze_encoder: bool
    epochs: int
    max_steps: int | None
    batch_size: int
    learning_rate: float
    seed: int
    threads: int
    checkpoint_seconds: float
    checkpoint: Path
    target: Path


def _one_start(options: Mapping[str, Any]) -> None:
    if bool(options["model"]) == options["from_scratch"]:
        raise ForgeError("Give either --model NAME to fine-tune, or --from-scratch.")
    if options["from_scratch"] and options["freeze_encoder"]:
        raise ForgeError("An untrained encoder cannot be frozen. Leave out --freeze-encoder.")
    if options["model"] and options["tokenizer"]:
        raise ForgeError("A pretrained model brings its own tokenizer. Leave out --tokenizer.")


def _revisions(options: Mapping[str, Any]) -> list[str]:
    return [revision(options[key]) for key in ("model", "tokenizer") if options[key]]


@product
def train_seq2seq(
    job: Job,
    data: Data,
    *,
    model: Annotated[
        str | None,
        Option(
            "A pretrained encoder-decoder, such as mBART or T5: a name or a folder.",
            or_path=True,
            agrees=_one_start,
            pins=_revisions,
        ),
    ] = None,
    freeze_encoder: Annotated[bool, Option("Leave the encoder and positions as they are.")] = False,
    from_scratch: Annotated[bool, Option("Train a Transformer of 3 + 3 layers instead.")] = False,
    tokenizer: Annotated[
        str | None,
        Option("From scratch: use this model's tokenizer instead of learning one.", or_path=True),
    ] = None,
    split: Split = None,
    language: OneLanguage = None,
    references: References = None,
    epochs: Annotated[int, Option("Passes over the pairs.", min=1)] = 3,
    max_steps: Annotated[int | None, Option("Stop after this many batches.", min=1)] = None,
    batch_size: Annotated[int, Option("Pairs in a batch.", min=1)] = 16,
    learning_rate: Annotated[
        float | None, Option("By default 0.0003 from scratch, else 0.0001.", min=1e-9, max=1)
    ] = None,
    seed: Annotated[int, Option("Seed of the weights and of the order.", min=0)] = 0,
    checkpoint_minutes: Annotated[
        float, Option("The most work that an interruption loses.", min=0, fingerprint=False)
    ] = 5.0,
) -> Figures:
    """Train a neural simplifier, for `forge simplify --with seq2seq`."""
    pairs, tuning, _ = learning_and_tuning(data, split, language, references, _VALIDATION_ITEMS)
    plan = Plan(
        model=fetch_model(model) if model else None,
        tokenizer=fetch_model(tokenizer) if tokenizer else None,
        freeze_encoder=freeze_encoder,
        epochs=epochs,
        max_steps=max_steps,
        batch_size=batch_size,
        learning_rate=learning_rate or (3e-4 if from_scratch else 1e-4),
        seed=seed,
        threads=job.workers,
        checkpoint_seconds=60 * checkpoint_minutes,
        checkpoint=job.scratch / "checkpoint.pt",
        target=job.target,
    )
    with TorchProcess() as child:
        figures = child.call(
            f"{__package__}.fit_torch:fit", plan, pairs, first_references(tuning, 1)
        )
    return Figures(figures, table((key.replace("_", " "), value) for key, value in figures.items()))
