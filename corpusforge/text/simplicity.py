"""Which of two texts that say the same thing is the simpler, in any language."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpusforge.text.languages import Language


def simpler(
    texts: pl.Series, than: pl.Series, language: Language, corpus: pl.Series | None = None
) -> NDArray[np.float32]:
    """Row by row, the probability that `texts` is the simpler. Swapping them gives one minus it."""
    lengths = [side.str.len_chars().to_numpy() + 1.0 for side in (texts, than)]
    return (1 / (1 + (lengths[0] / lengths[1]) ** 4)).astype(np.float32)
