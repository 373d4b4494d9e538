"""The training loop. It is checkpointed, and each step is seeded, so a resumed run is the same."""

import copy
import math
import random
import time
from typing import Any
from zipfile import ZipFile, is_zipfile

import polars as pl
import torch

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.progress import progress_bar
from corpusforge.text.languages import language

from .loading_torch import (
    DEVICE,
    instruction,
    load_model,
    load_tokenizer,
    require_encoder_decoder,
    set_languages,
    token_limit,
)
from .scratch_torch import new_model
from .train import Plan

Example = tuple[list[int], list[int]]

_IGNORED = -100  # the label that the loss leaves out
_LENGTH_POOL = 50  # batches that are drawn together, then sorted by length to save padding


def fit(plan: Plan, pairs: pl.DataFrame, tuning: pl.DataFrame) -> dict[str, Any]:
    """Train, and save the model of the epoch with the least validation loss."""
    torch.set_num_threads(plan.threads)
    torch.manual_seed(plan.seed)
    model, tokenizer = _starting_model(plan, pairs)
    learning, validation = (_encode(model, tokenizer, frame) for frame in (pairs, tuning))
    if not learning or not validation:
        raise ForgeError(f"Too few pairs fit in the model's {token_limit(model)} tokens.")
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.Adam(trained, lr=plan.learning_rate)
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, factor=0.5, patience=1)
    parts = {"model": model, "optimiser": optimiser, "schedule": schedule}
    state = _resume(plan, parts) or {
        "step": 0,
        "losses": [_loss(model, tokenizer, validation, plan)],
    }

    per_epoch = math.ceil(len(learning) / plan.batch_size)
    steps = min(plan.epochs * per_epoch, plan.max_steps or plan.epochs * per_epoch)
    saved = time.monotonic()
    with progress_bar("training", steps - state["step"], "steps") as bar:
        while state["step"] < steps:
            epoch, done = divmod(state["step"], per_epoch)
            for batch in _batches(learning, plan, epoch)[done : done + steps - state["step"]]:
                torch.manual_seed(plan.seed + state["step"])
                model.train()(**_tensors(batch, tokenizer)).loss.backward()
                torch.nn.utils.clip_grad_norm_(trained, 1.0)
                optimiser.step()
                optimiser.zero_grad()
                state["step"] += 1
                bar.update()
                if state["step"] % per_epoch == 0 or state["step"] == steps:
                    loss = _loss(model, tokenizer, validation, plan)
                    schedule.step(loss)
                    if loss < min(state["losses"][1:], default=math.inf):
                        state["best"] = copy.deepcopy(model.state_dict())
                    state["losses"].append(loss)
                if time.monotonic() - saved > plan.checkpoint_seconds:
                    _checkpoint(plan, parts, state)
                    saved = time.monotonic()

    if "best" not in state:
        raise ForgeError("Training diverged. Try a lower --learning-rate.")
    model.load_state_dict(state["best"])
    model.save_pretrained(plan.target)
    tokenizer.save_pretrained(plan.target)
    return {
        "pairs": len(learning),
        "too_long": len(pairs) - len(learning),
        "steps": steps,
        "trained_parameters": sum(weight.numel() for weight in trained),
        "validation_loss_before": state["losses"][0],
        "validation_loss": min(state["losses"][1:]),
    }


def _starting_model(plan: Plan, pairs: pl.DataFrame) -> tuple[Any, Any]:
    if not plan.model:
        return new_model([*pairs["complex"].unique().sort(), *pairs["simple"]], plan.tokenizer)
    model = load_model(plan.model, for_training=True)
    require_encoder_decoder(model, plan.model)
    if plan.freeze_encoder:
        model.get_encoder().requires_grad_(False)
        for name, weight in model.named_parameters():
            if "embed_positions" in name or "relative_attention_bias" in name:
                weight.requires_grad_(False)
    return model, load_tokenizer(plan.model)


def _encode(model: Any, tokenizer: Any, pairs: pl.DataFrame) -> list[Example]:
    """The pairs that fit the model. Cutting the others would teach it to stop half-way."""
    examples: list[Example] = []
    for (code,), rows in pairs.group_by("language", maintain_order=True):
        own = language(code)
        set_languages(tokenizer, own, own)
        sources = (instruction(model, own, own) + rows["complex"]).to_list()
        encoded = tokenizer(sources, text_target=rows["simple"].to_list())
        examples += zip(encoded["input_ids"], encoded["labels"], strict=True)
    return [example for example in examples if max(map(len, example)) < token_limit(model)]


def _batches(examples: list[Example], plan: Plan, epoch: int) -> list[list[Example]]:
    chance, size = random.Random(f"{plan.seed} {epoch}"), plan.batch_size
    shuffled, batches = chance.sample(examples, len(examples)), []
    for start in range(0, len(shuffled), size * _LENGTH_POOL):
        pool = sorted(shuffled[start : start + size * _LENGTH_POOL], key=lambda e: len(e[0]))
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return chance.sample(batches, len(batches))


def _tensors(batch: list[Example], tokenizer: Any) -> dict[str, Any]:
    def padded(rows: list[list[int]], filler: int) -> Any:
        tensors = list(map(torch.tensor, rows))
        return torch.nn.utils.rnn.pad_sequence(tensors, True, filler).to(DEVICE)

    sources, targets = [source for source, _ in batch], [target for _, target in batch]
    return {
        "input_ids": padded(sources, tokenizer.pad_token_id),
        "attention_mask": padded([[1] * len(source) for source in sources], 0),
        "labels": padded(targets, _IGNORED),
    }


def _loss(model: Any, tokenizer: Any, examples: list[Example], plan: Plan) -> float:
    """Cross-entropy for each token of the simple side."""
    with torch.no_grad():
        total = sum(
            model.eval()(**_tensors(batch, tokenizer)).loss.item() * sum(len(t) for _, t in batch)
            for batch in _batches(examples, plan, 0)
        )
    return float(total / sum(len(target) for _, target in examples))


def _checkpoint(plan: Plan, parts: dict[str, Any], state: dict[str, Any]) -> None:
    aside = plan.checkpoint.with_suffix(".new")
    with aside.open("wb") as file:
        torch.save(({name: part.state_dict() for name, part in parts.items()}, state), file)
    aside.replace(plan.checkpoint)


def _resume(plan: Plan, parts: dict[str, Any]) -> dict[str, Any] | None:
    if not (is_zipfile(plan.checkpoint) and ZipFile(plan.checkpoint).testzip() is None):
        return None
    stored, state = torch.load(plan.checkpoint, map_location=DEVICE)
    for name, part in parts.items():
        part.load_state_dict(stored[name])
    return dict(state)
