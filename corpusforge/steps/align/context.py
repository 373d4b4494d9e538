"""What the other links of a document say about a link: rivals, neighbours, order and coverage."""

import numpy as np

from corpusforge.similarity.overlap import Floats, row_sums
from corpusforge.similarity.scorer import sigmoid
from corpusforge.steps.align.candidates import Candidates
from corpusforge.steps.align.wording import Columns, Evidence

# Steps (complex, simple) to the links that a document in order would, or would not, also have.
_NEAR = [(1, 1), (0, 1), (1, 0), (0, 2), (1, 2), (2, 1), (2, 2), (-1, 1)]


def context(evidence: Evidence, log_odds: Floats) -> Columns:
    """Features of each link, given the last pass's belief in all of them."""
    links, belief = evidence.links, sigmoid(log_odds)
    features = {"log_odds": log_odds.clip(-8, 8), "belief": belief}
    for side, sentence in links.sides.items():
        best = links.best(belief, sentence)
        features[f"{side}_rival"] = links.rival(belief, sentence)
        features[f"{side}_others"] = np.minimum(links.total(belief, sentence)[sentence] - belief, 3)
        features[f"{side}_lead"] = (
            log_odds + 10 - links.rival(np.maximum(log_odds + 10, 0), sentence)
        ).clip(-8, 8)
        sizes = getattr(links.layout, f"{side}_sizes")
        linked = np.bincount(links.layout.document, best, len(sizes))[links.document]
        features[f"{side}_linked"] = (linked - best[sentence] + 0.5) / sizes[links.document]
        # Where nearly every other sentence has a link, this one's best is likely, however weak.
        odds = np.exp(log_odds.clip(-8, 8))
        share = odds / links.total(odds, sentence)[sentence]
        features[f"{side}_share"] = share
        features[f"{side}_due"] = share * features[f"{side}_linked"] ** 4
    for across, down in _NEAR:
        features[f"after_{across}_{down}"] = links.beside(belief, across, down)
        features[f"before_{across}_{down}"] = links.beside(belief, -across, -down)
    return features | _order(links, belief, features) | _coverage(evidence, belief)


def _order(links: Candidates, belief: Floats, near: Columns) -> Columns:
    """Whether the link continues the path through its document, and how orderly that path is."""
    layout, document = links.layout, links.document
    before, after = (
        np.minimum(near[f"{way}_1_1"] + near[f"{way}_0_1"] + near[f"{way}_1_0"], 1)
        for way in ("before", "after")
    )
    before[
        (links.complex == layout.bounds[document]) & (links.simple == layout.middles[document])
    ] = 1
    after[
        (links.complex + 1 == layout.middles[document])
        & (links.simple + 1 == layout.bounds[document + 1])
    ] = 1
    orderly = np.bincount(document, belief * before) / (np.bincount(document, belief) + 1)
    on_path = before * after
    return {
        "orderly": orderly[document],
        "path_before": before,
        "path_after": after,
        "on_path": on_path,
        "on_orderly_path": on_path * orderly[document],
        "rival_on_path": links.rival(on_path, links.simple),
    }


def _coverage(evidence: Evidence, belief: Floats) -> Columns:
    """How much of each sentence this link explains that no other link does.

    The second half of a split adds words that the first left over; a mere look-alike adds none.
    """
    links, stems = evidence.links, evidence.stems
    shared = stems[links.complex].multiply(stems[links.simple]).tocoo()
    mass = row_sums(stems.power(2)) + 1e-3
    missed = np.log1p(-0.99 * belief[shared.row])
    features = {}
    for side, sentence in links.sides.items():
        _, term = np.unique(sentence[shared.row] * stems.shape[1] + shared.col, return_inverse=True)
        unexplained = np.exp(np.bincount(term, missed)[term] - missed)
        added = np.bincount(shared.row, shared.data * unexplained, len(links)) / mass[sentence]
        explained = belief * np.bincount(shared.row, shared.data, len(links)) / mass[sentence]
        features[f"{side}_added"] = np.sqrt(added)
        features[f"{side}_explained"] = np.minimum(
            links.total(explained, sentence)[sentence] - explained, 1
        )
    return features
