"""Mining: pairs from sentences that no pairing of documents brings together.

`catalog` lists the distinct sentences of each language. `corpus` turns them into numbers, and
`postings` and FAISS propose neighbours. `evidence` measures those and `verdict` scores them, in
the order that `stages` gives. `pairs` checks the likely ones against their text.
"""

from corpusforge.steps.align.mining.command import DEFAULT_MIN_SCORE, mine

__all__ = ["DEFAULT_MIN_SCORE", "mine"]
