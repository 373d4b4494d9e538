"""The systems that run on transformers, each with a small real model."""

import subprocess
import sys
import time

import pytest
from safetensors.numpy import load_file

import corpusforge
from corpusforge.similarity.hub import fetch_model
from tests.steps.baselines.made_up import toy_pairs

T5, FLAN = "google-t5/t5-small", "google/flan-t5-small"


def test_a_local_language_model_answers_each_prompt(pairs, simplify):
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    lines = simplify(pairs(toy_pairs()[:2]), "llm", model=model, shots=1, split="test")
    assert len(lines) == 1
    assert "boat" in lines[0]


def test_back_translation_returns_to_the_language_it_left(sentences, simplify):
    source = sentences(["The house is very big.", "My car is black."])
    house, car = simplify(source, "backtranslate", model=T5, back_model=FLAN)
    assert "house is" in house
    assert "is black" in car


def test_fine_tuning_can_leave_the_encoder_as_it_was(toy, sentences, simplify, tmp_path):
    options = {"max_steps": 4, "batch_size": 4, "learning_rate": 1e-3, "freeze_encoder": True}
    figures = corpusforge.train_seq2seq(toy, model=T5, output=tmp_path / "model", **options)
    assert figures["validation_loss"] < figures["validation_loss_before"]
    folders = (fetch_model(T5), tmp_path / "model")
    before, after = (load_file(folder / "model.safetensors") for folder in folders)
    changed = {name.split(".")[0] for name in after if (before[name] != after[name]).any()}
    assert changed == {"decoder"}
    source = sentences(["The baker purchased a boat."])
    assert "boat" in simplify(source, "seq2seq", model=tmp_path / "model")[0]


def test_training_from_scratch_resumes_to_the_same_weights(toy, pairs, tmp_path):
    data = [toy, pairs([("Another corpus entirely.", "More.")], "more")]
    options = {"from_scratch": True, "max_steps": 4, "batch_size": 2, "workers": 1}
    figures = corpusforge.train_seq2seq(data, output=tmp_path / "unbroken", **options)
    assert figures["pairs"] == 97
    assert figures["validation_loss"] < figures["validation_loss_before"]

    flags = "--from-scratch --max-steps 4 --batch-size 2 --workers 1 --checkpoint-minutes 0"
    command = [sys.executable, "-m", "corpusforge", "train", "seq2seq", *data, *flags.split()]
    with subprocess.Popen([*command, "-o", "resumed"], cwd=tmp_path) as process:
        while process.poll() is None and not list(tmp_path.glob(".resumed.partial/**/*.pt")):
            time.sleep(0.02)
        process.kill()
    assert not (tmp_path / "resumed").exists()
    corpusforge.train_seq2seq(data, output=tmp_path / "resumed", **options)
    first, second = (tmp_path / name / "model.safetensors" for name in ("unbroken", "resumed"))
    assert first.read_bytes() == second.read_bytes()


def test_training_needs_one_starting_point(toy, tmp_path):
    with pytest.raises(corpusforge.ForgeError, match="either --model"):
        corpusforge.train_seq2seq(toy, output=tmp_path / "model")
