"""The small Transformer of the Russian paper, untrained: 3 + 3 layers, 8 heads, GeLU.

BART's architecture is that one, down to learned positions; the paper's did not converge with
sinusoidal ones.
"""

from pathlib import Path
from typing import Any

import tokenizers
import transformers

from .loading_torch import DEVICE, MOST_TOKENS, load_tokenizer

_LAYERS, _HEADS, _WIDTH, _INNER_WIDTH = 3, 8, 512, 2048
_VOCABULARY = 8000


def new_model(texts: list[str], tokenizer_folder: Path | None) -> tuple[Any, Any]:
    """With a pretrained tokenizer, such as ruBERT's, or else one that is learned from `texts`."""
    tokenizer = load_tokenizer(tokenizer_folder) if tokenizer_folder else _learn_tokenizer(texts)
    end = tokenizer.sep_token_id if tokenizer.eos_token_id is None else tokenizer.eos_token_id
    config = transformers.BartConfig(
        vocab_size=len(tokenizer),
        d_model=_WIDTH,
        encoder_layers=_LAYERS,
        decoder_layers=_LAYERS,
        encoder_attention_heads=_HEADS,
        decoder_attention_heads=_HEADS,
        encoder_ffn_dim=_INNER_WIDTH,
        decoder_ffn_dim=_INNER_WIDTH,
        activation_function="gelu",
        max_position_embeddings=MOST_TOKENS,
        pad_token_id=tokenizer.pad_token_id,
        bos_token_id=end,
        eos_token_id=end,
        decoder_start_token_id=end,
        forced_eos_token_id=end,
    )
    return transformers.BartForConditionalGeneration(config).to(DEVICE), tokenizer


def _learn_tokenizer(texts: list[str]) -> Any:
    """Byte-level, so that no character of any script is unknown."""
    learned = tokenizers.ByteLevelBPETokenizer()
    learned.train_from_iterator(
        texts, _VOCABULARY, special_tokens=["<pad>", "</s>"], show_progress=False
    )
    learned.post_processor = tokenizers.processors.TemplateProcessing(
        single="$A </s>", special_tokens=[("</s>", learned.token_to_id("</s>"))]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(learned.to_str()),
        pad_token="<pad>",
        eos_token="</s>",
    )
