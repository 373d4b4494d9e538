"""The part of BERTScore that needs torch. It runs in a child process."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.progress import progress_bar
from corpusforge.metrics.ngrams import Floats

_PAIRS_AT_ONCE, _BATCH, _LONGEST = 1024, 32, 512
_MOST_UNKNOWN = 0.2
# The layers that BERTScore's authors chose, where that is not three quarters of the way up.
_TUNED_LAYERS = {("roberta", 12): 10, ("roberta", 24): 17, ("xlm-roberta", 24): 17}


def match(folder: Path, layer: int | None, pairs: Sequence[tuple[str, str]]) -> tuple[Floats, int]:
    """Precision, recall and F1 for each (candidate, reference), and the layer that was read."""
    model = _Model(folder, layer)
    model.require_vocabulary(list(dict.fromkeys(reference for _, reference in pairs[:5000])))
    scores = []
    with progress_bar("BERTScore", len(pairs), "pairs") as bar:
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            block = pairs[start : start + _PAIRS_AT_ONCE]
            vectors = model.embed({text for pair in block for text in pair})
            scores += [_greedy(*vectors[first], *vectors[second]) for first, second in block]
            bar.update(len(block))
    return np.array(scores, dtype=np.float64), model.layer


def _greedy(candidate: Any, its_words: Any, reference: Any, their_words: Any) -> list[float]:
    """A special token can be a word's best match, but is not itself scored."""
    if not (its_words.any() and their_words.any()):
        return [0.0, 0.0, 0.0]
    similarity = candidate @ reference.T
    precision = similarity.max(axis=1)[its_words].mean()
    recall = similarity.max(axis=0)[their_words].mean()
    return [precision, recall, 2 * precision * recall / (precision + recall)]


class _Model:
    def __init__(self, folder: Path, layer: int | None) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.network = transformers.AutoModel.from_pretrained(folder).eval()
            kind, depth = self.network.config.model_type, self.network.config.num_hidden_layers
            spacing = {"add_prefix_space": True} if kind == "roberta" else {}
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **spacing)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ForgeError(
                f"--bertscore-model is not a Transformers encoder ({cause}). Name one like BERT."
            ) from None
        self.layer: int = layer or _TUNED_LAYERS.get((kind, depth), round(0.75 * depth))
        if self.layer > depth:
            raise ForgeError(f"--bertscore-layer is {layer}, but the model has {depth} layers.")
        self.network.to("cuda" if torch.cuda.is_available() else "cpu")

    def require_vocabulary(self, texts: list[str]) -> None:
        """Unknown tokens all look alike, so a model that lacks a script scores anything highly."""
        encoded = self.tokenizer(texts, add_special_tokens=False)["input_ids"]
        tokens = [token for text in encoded for token in text]
        unknown = tokens.count(self.tokenizer.unk_token_id) / max(len(tokens), 1)
        if unknown > _MOST_UNKNOWN:
            raise ForgeError(
                f"--bertscore-model does not know {unknown:.0%} of the references' tokens, so its "
                "scores would mean nothing. Name a model that covers this language."
            )

    def embed(self, texts: set[str]) -> dict[str, tuple[Any, Any]]:
        """For each text, a unit vector a token, and which of the tokens are not special."""
        ordered, found = sorted(texts, key=lambda text: (len(text), text)), {}
        for start in range(0, len(ordered), _BATCH):
            batch = ordered[start : start + _BATCH]
            encoded = self.tokenizer(
                batch,
                padding=True,
                truncation=True,
                max_length=min(self.tokenizer.model_max_length, _LONGEST),
                return_special_tokens_mask=True,
                return_tensors="pt",
            )
            words = encoded.pop("special_tokens_mask").numpy() == 0
            present = encoded["attention_mask"].numpy() == 1
            with torch.inference_mode():
                output = self.network(**encoded.to(self.network.device), output_hidden_states=True)
            states = output.hidden_states[self.layer].float()
            vectors = torch.nn.functional.normalize(states, dim=-1).cpu().numpy()
            for row, text in enumerate(batch):
                found[text] = vectors[row, present[row]], words[row, present[row]]
        return found
