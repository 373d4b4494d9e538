"""Loading a model with its tokenizer, and telling a multilingual one which languages to use."""

from pathlib import Path
from typing import Any

import torch
import transformers

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.text.languages import Language

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MOST_TOKENS = 512

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_tokenizer(folder: Path) -> Any:
    return _load(transformers.AutoTokenizer, folder)


def load_model(folder: Path, *, for_training: bool = False) -> Any:
    config = _load(transformers.AutoConfig, folder)
    kind = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
    dtype = "auto" if DEVICE == "cuda" and not for_training else torch.float32
    return _load(getattr(transformers, kind), folder, dtype=dtype).to(DEVICE)


def _load(kind: Any, folder: Path, **options: Any) -> Any:
    try:
        return kind.from_pretrained(folder, **options)
    except (OSError, ValueError, ImportError) as error:
        cause = " ".join(str(error).split())[:300]
        missing = 'Run: pip install ".[translate]"' if isinstance(error, ImportError) else ""
        raise ForgeError(
            f"transformers cannot load {shown(folder)} to generate text: {cause} "
            + (missing or "Check that it is the right model.")
        ) from None


def require_encoder_decoder(model: Any, folder: Path) -> None:
    if not model.config.is_encoder_decoder:
        raise ForgeError(
            f"{shown(folder)} is not an encoder-decoder model. Prompt it with --with llm instead."
        )


def set_languages(tokenizer: Any, source: Language, target: Language) -> dict[str, int]:
    """Point mBART, M2M-100 or NLLB at two languages. Gives the options that generation needs."""
    if not hasattr(tokenizer, "src_lang"):
        return {}
    tokens: dict[str, str] = {token.strip("_"): token for token in tokenizer.get_added_vocab()}

    def own_code(language: Language) -> str:
        base, code = language.code.partition("-")[0], language.code.replace("-", "_")
        found = [own for own in tokens if own == code] or [
            own for own in tokens if own.partition("_")[0] == base
        ]
        if not found:
            raise ForgeError(f"The model has no code for {language.name}. Choose another model.")
        return found[0]

    tokenizer.src_lang, tokenizer.tgt_lang = own_code(source), own_code(target)
    return {"forced_bos_token_id": tokenizer.convert_tokens_to_ids(tokens[own_code(target)])}


def instruction(model: Any, source: Language, target: Language) -> str:
    """What goes before the text: T5 is told its task in words, and other models are not."""
    if "t5" not in model.config.model_type:
        return ""
    return "simplify: " if source == target else f"translate {source.name} to {target.name}: "


def token_limit(model: Any) -> int:
    return int(getattr(model.config, "max_position_embeddings", None) or MOST_TOKENS)
