"""People's reviews of aligned pairs, as labelled documents.

A review settles only the links of the pairs that were shown. The rest of each document keeps the
links that the aligner gave it: without those, a fit would never see a sentence with no partner.
"""

from itertools import product

import polars as pl

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.schemas import SIDES
from corpusforge.dataset.shards import DATA, REJECTED
from corpusforge.metrics.gold import GoldDocument, Link

_VERDICT = "human_parallel"
_DOCUMENTS = [f"{side}_{part}" for side in SIDES for part in ("source", "doc")]
_POSITIONS = [f"{side}_positions" for side in SIDES]


def read_reviews(reviews: Dataset) -> list[GoldDocument]:
    reviews.require("pairs")
    tables = [reviews.read(table) for table in (DATA, REJECTED)]
    columns = [*_DOCUMENTS, *_POSITIONS, _VERDICT]
    judged = [
        table.select(columns).drop_nulls() for table in tables if {*columns} <= {*table.columns}
    ]
    if not sum(map(len, judged)):
        raise ForgeError(
            f"{reviews} holds no reviewed pair from `forge align`. Give the folder that "
            "`forge annotate import` wrote from a review, or a file of gold links."
        )
    aligned = _alignment_behind(reviews)
    verdicts = pl.concat(judged)
    proposed = (
        aligned.scan().select(*_DOCUMENTS, *_POSITIONS).join(verdicts.lazy(), _DOCUMENTS, "semi")
    )
    proposals = proposed.collect().partition_by(_DOCUMENTS, as_dict=True)
    complex_, simple = (
        _sentences(dataset, verdicts.select(source=f"{side}_source", doc_id=f"{side}_doc"))
        for side, dataset in zip(SIDES, aligned.upstream, strict=True)
    )
    documents = []
    for key, rows in verdicts.partition_by(_DOCUMENTS, as_dict=True).items():
        if key[:2] not in complex_ or key[2:] not in simple:
            continue  # from another corpus that was reviewed with this one
        sides = complex_[key[:2]], simple[key[2:]]
        settled = _links(rows, *sides)
        unreviewed = _links(proposals.get(key, rows), *sides) - settled
        documents.append(
            GoldDocument(
                str(key[1]),
                sides[0]["language"][0],
                sides[0]["text"].to_list(),
                sides[1]["text"].to_list(),
                links=_links(rows.filter(_VERDICT), *sides) | unreviewed,
                judged=settled,
            )
        )
    return documents


def _alignment_behind(reviews: Dataset) -> Dataset:
    waiting = [reviews]
    for dataset in waiting:
        sources = dataset.upstream
        step = dataset.manifest.lineage[-1]
        if step.step == "align" and step.options["pair_by"] != "none" and len(sources) == 2:
            return dataset
        waiting += sources
    raise ForgeError(
        f"The paired documents behind {reviews} cannot be found. Fitting needs the folder that "
        "`forge align` wrote and its two inputs, in place and unchanged; mined pairs have none."
    )


def _sentences(dataset: Dataset, wanted: pl.DataFrame) -> dict[tuple[object, ...], pl.DataFrame]:
    rows = dataset.scan().join(wanted.lazy(), wanted.columns, "semi").sort("position").collect()
    return rows.partition_by(wanted.columns, as_dict=True)


def _links(pairs: pl.DataFrame, complex_: pl.DataFrame, simple: pl.DataFrame) -> frozenset[Link]:
    """By index among a document's sentences, which a filter may have left with gaps."""
    ones, others = ({at: n for n, at in enumerate(side["position"])} for side in (complex_, simple))
    return frozenset(
        (ones[one], others[other])
        for positions in pairs.select(_POSITIONS).rows()
        for one, other in product(*positions)
    )
