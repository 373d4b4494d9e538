from importlib.util import find_spec

import pytest

from corpusforge import ForgeError
from corpusforge.similarity.torch_process import TorchProcess

ENGLISH = {
    "In 1902, the bridge opened to traffic.": "The bridge opened to traffic in 1902.",
    "They signed it during the war.": "During the war, they signed it.",
    "They destroyed the bridge.": "The bridge, they destroyed.",
    "The bridge is old.": None,
    "It lies in France.": None,
    "Did they destroy the bridge?": None,
    "They did not destroy the bridge.": None,
}


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="spaCy's English pipeline is absent")
def test_the_topic_moves_only_where_that_is_grammatical(sentences, simplify):
    expected = [fronted or text for text, fronted in ENGLISH.items()]
    assert simplify(sentences(list(ENGLISH)), "topic-front") == expected


def front_spanish():
    """On a model-written parse, in the labels that spaCy's Spanish pipelines use."""
    import spacy
    from spacy.tokens import Doc

    from corpusforge.steps.baselines.topics.fronting import front

    words = ["El", "ejército", "destruyó", "las", "murallas", "durante", "la", "guerra", "."]
    document = Doc(
        spacy.blank("es").vocab,
        words,
        spaces=[True] * 7 + [False] * 2,
        pos=["DET", "NOUN", "VERB", "DET", "NOUN", "ADP", "DET", "NOUN", "PUNCT"],
        heads=[1, 2, 2, 4, 2, 7, 7, 2, 2],
        deps=["det", "nsubj", "ROOT", "det", "obj", "case", "det", "obl", "punct"],
        morphs=["", "", "VerbForm=Fin", "Gender=Fem|Number=Plur", *[""] * 5],
    )
    return [front(document, "es", {topic: 1.0}) for topic in ("murallas", "guerra")]


def test_spanish_repeats_a_fronted_object_with_a_pronoun():
    with TorchProcess() as child:  # spaCy imports torch, and other tests here use FAISS
        assert child.call("tests.steps.baselines.test_topic_front:front_spanish") == [
            "Las murallas, el ejército las destruyó durante la guerra.",
            "Durante la guerra, el ejército destruyó las murallas.",
        ]


def test_other_languages_are_refused(sentences, simplify):
    with pytest.raises(ForgeError, match="English and Spanish, not Tamil"):
        simplify(sentences(["வணக்கம்."], language="ta"), "topic-front")
