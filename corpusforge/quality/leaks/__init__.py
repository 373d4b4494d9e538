"""What ties pairs together, so that they must stay in one split.

Rows are tied by a document, by an item, or by an equal or near-equal sentence on either side.
`forge release` splits by these ties, and `forge validate` checks them.
"""

from corpusforge.quality.leaks.keys import KEYS, TEXTS, Role, index_pairs, index_texts
from corpusforge.quality.leaks.nearness import Nearness
from corpusforge.quality.leaks.ties import NONE, Ties

__all__ = ["KEYS", "NONE", "TEXTS", "Nearness", "Role", "Ties", "index_pairs", "index_texts"]
