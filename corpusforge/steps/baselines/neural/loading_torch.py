"""Loading a model with its tokenizer, and telling a multilingual one which languages to use."""

import re
from pathlib import Path
from typing import Any

import torch
import transformers

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.text.languages import Language, language

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MOST_TOKENS = 512
_MODEL_CODE = re.compile(r"[a-z]{2,3}(_[A-Za-z]{2,4})?")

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
    direction = getattr(tokenizer, "source_lang", None), getattr(tokenizer, "target_lang", None)
    if source != target and direction == (_base(target.code), _base(source.code)):  # MarianMT
        raise ForgeError(
            f"The model translates {target.name} into {source.name}, and not the other way. "
            "Give --model for the way out and --back-model for the way back."
        )
    if not hasattr(tokenizer, "src_lang"):
        return {}
    ids = getattr(tokenizer, "lang_code_to_id", None) or tokenizer.get_added_vocab()
    codes = [own for own in ids if _MODEL_CODE.fullmatch(own)]

    def own_code(wanted: Language) -> str:
        found = [own for own in codes if _base(own) == _base(wanted.code)]
        if not found:
            raise ForgeError(f"The model has no code for {wanted.name}. Choose another model.")
        subtags = wanted.code.split("-")[1:]
        return str(max(found, key=lambda own: own.partition("_")[2] in subtags))

    tokenizer.src_lang, tokenizer.tgt_lang = own_code(source), own_code(target)
    # The first mBART starts its output with the language; the later models put it second.
    starts = isinstance(tokenizer, transformers.MBartTokenizer)
    return {"decoder_start_token_id" if starts else "forced_bos_token_id": ids[own_code(target)]}


def _base(code: str) -> str:
    """The shortest code of the language alone: `en` for en-GB, en_XX and eng_Latn."""
    from icu4py.locale import Locale

    return str(Locale(language(re.split("[-_]", code)[0]).code).language)


def instruction(model: Any, source: Language, target: Language) -> str:
    """What goes before the text: T5 is told its task in words, and other models are not."""
    if "t5" not in model.config.model_type:
        return ""
    return "simplify: " if source == target else f"translate {source.name} to {target.name}: "


def token_limit(model: Any) -> int:
    return int(getattr(model.config, "max_position_embeddings", None) or MOST_TOKENS)
