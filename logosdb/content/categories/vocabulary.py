"""The terms that a model has weights for, and segments as TF-IDF vectors of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from logosdb.content.categories.page_words import PageWords
from logosdb.content.categories.words import stem, with_pairs

# Each kind of term is scaled by itself, so that a long text does not drown its heading.
_KINDS = {
    "body": 1.0,
    "heading": 0.7,
    "names": 0.6,
    "page_text": 0.6,
    "page_headings": 0.4,
    "markup": 0.5,
}
_OF_SEGMENTS = ("body", "heading")
_MOST_TERMS = 15_000
_LONE = 0.25
"""With very few pages, a term of one alone is kept, and counts for this much."""


class Vocabulary:
    def __init__(self, rarities: dict[str, dict[str, float]]) -> None:
        self.rarities = rarities
        """For each kind, the inverse document frequency of each term."""
        self._vectorizers = {
            kind: DictVectorizer(sort=False).fit([terms]) for kind, terms in rarities.items()
        }
        self._rarity = {kind: np.array([*terms.values()]) for kind, terms in rarities.items()}

    @classmethod
    def of(cls, pages_words: Sequence[PageWords], groups: Sequence[int]) -> "Vocabulary":
        """A term that few groups of pages use is a name or an accident, and is left out."""
        least = 1 if len(pages_words) < 30 else 2 if len(pages_words) < 150 else 3
        rarities = {}
        for kind in _KINDS:
            bags: Counter[str] = Counter()
            users = defaultdict(set)
            total = 0
            for page_words, group in zip(pages_words, groups, strict=True):
                for bag in _bags(page_words, kind):
                    total += 1
                    bags.update(bag.keys())
                    for term in bag:
                        users[term].add(group)
            common = sorted(users, key=lambda term: (-len(users[term]), term))[:_MOST_TERMS]
            rarities[kind] = {
                term: round(_rarity(bags[term], total) * (1 if len(users[term]) > 1 else _LONE), 3)
                for term in common
                if len(users[term]) >= (min(2, least) if kind in ("heading", "names") else least)
            }
        return cls({kind: terms for kind, terms in rarities.items() if terms})

    def matrices(self, pages_words: Sequence[PageWords]) -> tuple[Any, Any]:
        """Both sparse, with a column for each term: a row for each segment, and for each page."""
        heights = sum(len(page_words.bodies) for page_words in pages_words), len(pages_words)
        segments, pages = ([sparse.csr_matrix((height, 0))] for height in heights)
        for kind, vectorizer in self._vectorizers.items():
            counts = vectorizer.transform(
                [bag for each in pages_words for bag in _bags(each, kind)]
            )
            counts.data = (1 + np.log(counts.data)) * self._rarity[kind][counts.indices]
            own, other = (segments, pages) if kind in _OF_SEGMENTS else (pages, segments)
            own.append(normalize(counts) * _KINDS[kind])
            other.append(sparse.csr_matrix((other[0].shape[0], counts.shape[1])))
        return sparse.hstack(segments, format="csr"), sparse.hstack(pages, format="csr")


def _rarity(uses: int, total: int) -> float:
    return float(np.log((1 + total) / (1 + uses))) + 1


def _bags(page_words: PageWords, kind: str) -> list[Counter[str]]:
    """One for each segment, or one for the page."""
    match kind:
        case "body":
            return [
                Counter(chain.from_iterable(map(with_pairs, body))) for body in page_words.bodies
            ]
        case "heading":
            return [Counter({*it, *with_pairs(list(map(stem, it)))}) for it in page_words.headings]
        case "names":
            above = (f"^{stem(word)}" for name in page_words.parent_names for word in name)
            return [Counter({*map(stem, chain.from_iterable(page_words.names)), *above})]
        case "page_text":
            return [Counter(term for body in page_words.bodies for line in body for term in line)]
        case "page_headings":
            return [Counter(set(map(stem, chain.from_iterable(page_words.headings))))]
        case _:
            return [Counter({name for cut in page_words.evidence.cuts for name in cut.markup})]
