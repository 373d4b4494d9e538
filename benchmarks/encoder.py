"""The encoder beside `SentenceTransformer.encode`, on the same model, sentences and cores.

    python -m benchmarks.encoder [--model NAME] [--sentences N]

Where torch has a GPU both use it; give 100,000 sentences there. Loading the model is left out of
both times, and no embedding is cached beforehand.
"""

import argparse
import json
import lzma
import os
import random

from benchmarks.harness import DATA, measured, scratch
from corpusforge.dataset.package import cache_folder
from corpusforge.similarity.encoder import DEFAULT_ENCODER, Encoder
from corpusforge.similarity.hub import fetch_model


def main(name: str, count: int) -> None:
    with lzma.open(DATA / "documents" / "vikidia-complex.jsonl.xz", "rt") as file:
        texts = sorted({text for line in file for text in json.loads(line)["sentences"]})
    warm_up, *texts = random.Random(0).sample(texts, count + 1)
    models = cache_folder("models")
    with scratch() as cache:
        (cache / "models").symlink_to(models)
        os.environ["FORGE_CACHE"] = str(cache)
        encoder = Encoder(name)
        encoder.embed([warm_up])
        with measured() as ours:
            vectors = encoder.embed(texts)
        with measured() as cached:
            encoder.embed(texts)

    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(fetch_model(name)))
    model.encode([warm_up])
    with measured() as theirs:
        reference = model.encode(texts, normalize_embeddings=True)
    cosines = (vectors * reference).sum(axis=1)
    print(f"{name}, {encoder.identity['precision']}, {count:,} Wikipedia sentences, {model.device}")
    for label, cost in (("encode()", theirs), ("corpusforge", ours), ("from the cache", cached)):
        rates = f"{count / cost.wall:>10,.0f} a second{count / cost.cpu:>10,.0f} a CPU-second"
        print(f"  {label:<16}{rates}")
    print(f"  {theirs.wall / ours.wall:.1f} times as fast; {theirs.cpu / ours.cpu:.1f} by CPU time")
    print(f"  cosine to encode()'s vectors: mean {cosines.mean():.4f}, least {cosines.min():.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_ENCODER)
    parser.add_argument("--sentences", type=int, default=500)
    arguments = parser.parse_args()
    main(arguments.model, arguments.sentences)
