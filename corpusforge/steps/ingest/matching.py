"""`--matching`: which titles of a large collection match a document that is already ingested.

A document is known by its title, by the redirects to it, and by the titles that a table of pairs
sets beside those. An article matches if it has such a name, or if a redirect of such a name leads
to it. That redirect may stand after its article or in another part, so finding it takes a first
pass over all the inputs.
"""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.steps.ingest.reader import Redirect
from corpusforge.text.keys import title_key
from corpusforge.text.titles import read_document_pairs

_MOST_HOPS = 4
_BATCH = 50_000


@dataclass(frozen=True, eq=False)
class WantedTitles:
    """A set of titles at eight bytes each, since it travels to workers with every shard."""

    hashes: NDArray[np.uint64]

    def __call__(self, titles: Sequence[str]) -> list[bool]:
        asked = _hashes(_keys(titles))
        nearest = np.searchsorted(self.hashes, asked).clip(max=len(self.hashes) - 1)
        return list(map(bool, self.hashes[nearest] == asked))


def wanted_titles(
    matching: Path, document_pairs: Path | None, redirects: Callable[[], Iterable[Redirect]]
) -> WantedTitles:
    """The titles to read, given a dataset to match and the `redirects` of what is being read."""
    dataset = Dataset(matching)
    dataset.require("sentences")
    names = _keys(dataset.scan().select("title").drop_nulls().unique().collect().to_series())
    if names.is_empty():
        raise ForgeError(
            f"--matching goes by titles, and {dataset} has none. Leave the option out, and let "
            "`forge align --pair-by content` find the pairs."
        )
    own = dataset.scan("redirects")
    if own.collect_schema():
        backwards = own.select(start=title_key(pl.col("target")), end=title_key(pl.col("title")))
        names = _follow(names, backwards)
    if document_pairs:
        names = pl.concat([names, _partners(names, read_document_pairs(document_pairs))])
    # The English Wikipedia has over ten million redirects, so they wait on disk.
    with tempfile.TemporaryDirectory() as folder:
        if files := _spill(redirects(), Path(folder)):
            names = _follow(names, pl.scan_parquet(files, glob=False))
    return WantedTitles(np.unique(_hashes(names)))


def _partners(names: pl.Series, pairs: pl.DataFrame) -> pl.Series:
    """The titles that `pairs` sets beside `names`, on whichever side more of `names` stand."""
    simple, complex_ = _keys(pairs["simple"]), _keys(pairs["complex"])
    known = names.implode()
    return max(complex_.filter(simple.is_in(known)), simple.filter(complex_.is_in(known)), key=len)


def _follow(names: pl.Series, links: pl.LazyFrame) -> pl.Series:
    """`names`, and all that chains of links from `start` to `end` lead to."""
    reached = names
    for _ in range(_MOST_HOPS):
        ends = links.filter(pl.col("start").is_in(reached.implode())).select("end").unique()
        reached = ends.collect(engine="streaming").to_series()
        reached = reached.filter(~reached.is_in(names.implode()))
        if reached.is_empty():
            break
        names = pl.concat([names, reached])
    return names


def _spill(redirects: Iterable[Redirect], folder: Path) -> list[Path]:
    files, remaining, numbers = [], iter(redirects), count()
    while batch := list(islice(remaining, _BATCH)):
        _, titles, targets = zip(*batch, strict=True)
        files.append(folder / f"{next(numbers)}.parquet")
        pl.DataFrame({"start": _keys(titles), "end": _keys(targets)}).write_parquet(files[-1])
    return files


def _keys(titles: Sequence[str] | pl.Series) -> pl.Series:
    frame = pl.DataFrame({"title": titles}, {"title": pl.String})
    return frame.select(title_key(pl.col("title").fill_null(""))).to_series()


def _hashes(keys: pl.Series) -> NDArray[np.uint64]:
    return np.array([xxh3_64_intdigest(key.encode()) for key in keys.to_list()], np.uint64)
