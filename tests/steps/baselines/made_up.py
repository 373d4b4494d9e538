"""A model-written toy corpus, whose simplifications follow a few rules that can be learned."""

from itertools import product

PEOPLE = ["The farmer", "The teacher", "A sailor", "The doctor", "A student", "The painter"]
VERBS = {"purchased": "bought", "constructed": "built", "repaired": "fixed", "observed": "saw"}
THINGS = ["a boat", "the fence", "a small house", "the old bridge", "a cart"]


def toy_pairs():
    """Every tenth item is for validation, and the one after it for testing."""
    splits = ["validation", "test", *["train"] * 8]
    return [
        {
            "complex": f"{who} {verb} {thing} (number {number}) last year.",
            "simple": f"{who} {VERBS[verb]} {thing} last year.",
            "split": splits[number % 10],
        }
        for number, (thing, verb, who) in enumerate(product(THINGS, VERBS, PEOPLE))
    ]
