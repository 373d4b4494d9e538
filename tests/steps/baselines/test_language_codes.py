"""Each family's real tokenizer class, with a tiny vocabulary, is pointed at the right languages."""

import pytest

from corpusforge import ForgeError
from corpusforge.similarity.torch_process import TorchProcess


def pointed(family, source, target, folder):
    """The source's code, and the options for generation with their tokens spelt out."""
    import sentencepiece
    import transformers

    from corpusforge.steps.baselines.neural.loading_torch import set_languages
    from corpusforge.text.languages import language

    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["a b"]), model_prefix=folder / "s", model_type="char", minloglevel=2
    )
    (folder / "vocabulary.json").write_text('{"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3}')
    pieces, vocabulary = str(folder / "s.model"), str(folder / "vocabulary.json")
    files = {
        "M2M100": (vocabulary, pieces),
        "Marian": (pieces, pieces, vocabulary, None, "ru", "en"),
    }
    tokenizer = getattr(transformers, f"{family}Tokenizer")(*files.get(family, ()))
    options = set_languages(tokenizer, language(source), language(target))
    spelt = {name: tokenizer.convert_ids_to_tokens(token) for name, token in options.items()}
    return getattr(tokenizer, "src_lang", None), spelt


@pytest.fixture(scope="module")
def point(tmp_path_factory):
    where, folder = f"{__name__}:pointed", tmp_path_factory.mktemp("tokenizer")
    with TorchProcess() as child:
        yield lambda *arguments: child.call(where, *arguments, folder)


@pytest.mark.parametrize(
    ("family", "source", "target", "expected"),
    [
        ("Nllb", "ps", "en", ("pbt_Arab", {"forced_bos_token_id": "eng_Latn"})),
        ("Nllb", "fr", "zh-Hant", ("fra_Latn", {"forced_bos_token_id": "zho_Hant"})),
        ("M2M100", "si", "en-GB", ("si", {"forced_bos_token_id": "__en__"})),
        ("MBart50", "th", "en", ("th_TH", {"forced_bos_token_id": "en_XX"})),
        ("MBart", "ru", "ru", ("ru_RU", {"decoder_start_token_id": "ru_RU"})),
        ("Marian", "ru", "en", (None, {})),
    ],
)
def test_a_model_is_given_its_own_codes(point, family, source, target, expected):
    assert point(family, source, target) == expected


@pytest.mark.parametrize(
    ("family", "target", "message"), [("Marian", "ru", "--back-model"), ("MBart", "th", "no code")]
)
def test_a_direction_that_a_model_lacks_is_refused(point, family, target, message):
    with pytest.raises(ForgeError, match=message):
        point(family, "en", target)
