"""A language model, prompted as in OasisSimp: local, or behind an OpenAI-compatible endpoint."""

from functools import partial

import polars as pl

from corpusforge.metrics.overlap import overlap_measures
from corpusforge.steps.baselines.neural import Models
from corpusforge.steps.baselines.prompting.endpoint import Endpoint
from corpusforge.steps.baselines.prompting.prompts import Prompts, answer_in, validation_items
from corpusforge.text.languages import Language

from . import Run, Simplifier, System, apply

SWEEP = [step / 10 for step in range(1, 10)]
_SWEEP_ITEMS = 100


def _load(run: Run) -> Simplifier:
    options, seed = run.options, run.options["seed"] or 0
    temperatures = options["temperature"] or (SWEEP if options["sweep"] else [0.0])
    shots = options["shots"] or 0
    pool = None
    if shots or len(temperatures) > 1:
        dataset = options["dataset"]
        pool = validation_items(options["examples_from"] or dataset, run.items, dataset)
    prompts = Prompts.read(options["prompt"], pool, seed)
    model, address = options["model"], options["endpoint"]
    server = Endpoint(address, model, run.job.workers) if address else Models(run.job)

    def ask(shots: int, temperature: float, texts: pl.Series, language: Language) -> list[str]:
        written = [prompts.write(text, language, shots) for text in texts]
        if isinstance(server, Endpoint):
            replies = server.complete(written, temperature, seed)
        else:
            replies = server.chat(model, written, texts.to_list(), temperature, seed)
        return list(map(answer_in, replies))

    best = temperatures[0]
    if pool is not None and len(temperatures) > 1:
        # As in the paper the sweep shows no examples, and its choice serves any number of them.
        sample = pool.sample(min(_SWEEP_ITEMS, len(pool)), seed=seed)
        outputs = [
            apply(run.job, f"sweep at {value:g}", SYSTEM, partial(ask, 0, value), sample)
            for value in temperatures
        ]
        saris = [sari for sari, _ in overlap_measures(sample, outputs)[:-1]]
        scores = [float(sari.score(sari.statistics.sum(0, keepdims=True))[0, 0]) for sari in saris]
        best = temperatures[scores.index(max(scores))]
        run.figures["validation_sari"] = dict(zip(map(str, temperatures), scores, strict=True))
    run.figures["temperature"] = best
    return partial(ask, shots, best)


SYSTEM = System(
    _load,
    needs=("model",),
    takes=("endpoint", "shots", "examples_from", "prompt", "temperature", "sweep", "seed"),
    hub_models=lambda options: [] if options["endpoint"] else [options["model"]],
    local=True,
    batch=16,
)
