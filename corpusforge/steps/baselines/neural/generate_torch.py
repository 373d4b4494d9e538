"""Generating text, in the process that holds the model."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from corpusforge.dataset.errors import ForgeError
from corpusforge.text.languages import Language

from .loading_torch import (
    DEVICE,
    instruction,
    load_model,
    load_tokenizer,
    require_encoder_decoder,
    set_languages,
    token_limit,
)

_BEAMS = 4
_AT_ONCE = 16
_PREAMBLE = 20  # tokens


@lru_cache(maxsize=2)  # there and back
def _loaded(folder: Path) -> tuple[Any, Any]:
    return load_model(folder).eval(), load_tokenizer(folder)


def rewrite(folder: Path, texts: list[str], source: Language, target: Language) -> list[str]:
    model, tokenizer = _loaded(folder)
    require_encoder_decoder(model, folder)
    options = set_languages(tokenizer, source, target)
    inputs = [instruction(model, source, target) + text for text in texts]
    return _generate(folder, inputs, texts, True, num_beams=_BEAMS, do_sample=False, **options)


def chat(
    folder: Path, prompts: list[str], texts: list[str], temperature: float, seed: int
) -> list[str]:
    model, tokenizer = _loaded(folder)
    options: dict[str, Any] = {"do_sample": temperature > 0}
    options |= {"temperature": temperature} if temperature else {}
    if not model.config.is_encoder_decoder:
        tokenizer.padding_side = "left"
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    if tokenizer.chat_template:
        prompts = [
            tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}],
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
            )
            for prompt in prompts
        ]
    torch.manual_seed(seed)
    return _generate(folder, prompts, texts, not tokenizer.chat_template, **options)


def _generate(
    folder: Path, inputs: list[str], texts: list[str], add_special_tokens: bool, **options: Any
) -> list[str]:
    """Inputs of like length go together, so that little of a batch is padding.

    A model that rambles is cut off at about twice the length of the text that it was to rewrite.
    """
    model, tokenizer = _loaded(folder)
    order = sorted(range(len(inputs)), key=lambda at: len(inputs[at]))
    outputs: dict[int, str] = {}
    for first in range(0, len(order), _AT_ONCE):
        places = order[first : first + _AT_ONCE]
        batch = tokenizer(
            [inputs[at] for at in places],
            padding=True,
            add_special_tokens=add_special_tokens,
            return_token_type_ids=False,
            return_tensors="pt",
        ).to(DEVICE)
        length, limit = batch["input_ids"].shape[1], token_limit(model)
        skipped = 0 if model.config.is_encoder_decoder else length
        if length >= limit and hasattr(model.config, "max_position_embeddings"):
            raise ForgeError(
                f"An input has {length} tokens, and the model reads fewer than {limit}. Use "
                "fewer --shots, or drop long items with `forge filter`."
            )
        longest = max(len(tokenizer.encode(texts[at])) for at in places)
        room = min(2 * longest + _PREAMBLE, limit - skipped - 1)
        with torch.inference_mode():
            made = model.generate(**batch, max_new_tokens=room, **options)
        decoded = tokenizer.batch_decode(made[:, skipped:], skip_special_tokens=True)
        outputs.update(zip(places, decoded, strict=True))
    return [outputs[at] for at in range(len(inputs))]
