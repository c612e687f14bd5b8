"""The distance of two texts by their weighted words.

Compression needs shared phrases. Between pages of prose it is near 1 whatever their subject, so
only near copies stand out, and all other pages fall into one group.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from logosdb.content.regions.compression import Floats


class Terms:
    """Like `Texts`, for texts that are terms with spaces between them."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        self._vectors = TfidfVectorizer(analyzer=str.split, sublinear_tf=True).fit_transform(texts)
        self.sizes = np.array(list(map(len, texts)), dtype=np.float64)

    def distances(self, one: int, others: Sequence[int]) -> Floats:
        """One less the root of the cosine, so that the clustering's affinity is the cosine."""
        cosines = (self._vectors @ self._vectors[one].toarray()[0])[list(others)]
        found: Floats = (1 - np.sqrt(cosines)).clip(0, 1)
        found[np.equal(others, one)] = 0
        return found

    def novelty(self, known: Sequence[int], others: Sequence[int]) -> Floats:
        """The share of the weight of each of `others` that is on terms which `known` lack."""
        is_new = self._vectors[list(known)].getnnz(axis=0) == 0
        shares: Floats = self._vectors[list(others)].power(2) @ is_new
        return shares
