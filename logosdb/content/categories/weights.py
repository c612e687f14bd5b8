"""Learning the categories of segments from labels of whole pages.

This is multiple-instance logistic regression: a page's log odds are a soft maximum of those of its
segments. Weights start from the untrained model's, so that a few examples already do no harm.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from logosdb.content.categories.cues import CUE_WEIGHTS, cues_of
from logosdb.content.categories.descriptions import Matcher, Vector
from logosdb.content.categories.model import SOFTNESS, SegmentModel
from logosdb.content.categories.page_words import PageWords
from logosdb.content.categories.validation import FOLDS, Marks, groups_of, held_out
from logosdb.content.categories.vocabulary import Vocabulary
from logosdb.progress import Progress

_POSITIVE_WEIGHT = 3.0
_ITERATIONS = 80


class _Prior(NamedTuple):
    trust: float
    """The part of the untrained model's weights to start from."""
    # How far each kind of weight may stray from there, as standard deviations.
    shared: float
    own: float
    words: float
    lenience: float
    """Added to each score, since new pages fit less well than those that were learned from."""


_DESCRIBED = _Prior(trust=1.0, shared=1.0, own=1.3, words=5.5, lenience=0.6)
_ONLY_NAMED = _Prior(trust=0.5, shared=1.0, own=0.7, words=10.0, lenience=1.2)


@dataclass(frozen=True)
class _Bags:
    """The segments of pages, of which each has at least one."""

    cues: Vector
    """By category, segment and cue."""
    words: Any
    page_words: Any
    sizes: Any
    """How many segments each page has."""

    def of_pages(self, chosen: Marks) -> "_Bags":
        rows = np.repeat(chosen, self.sizes)
        cues = np.ascontiguousarray(self.cues[:, rows])
        return _Bags(cues, self.words[rows], self.page_words[chosen], self.sizes[chosen])

    def pooled(self, cue_weights: Vector, word_weights: Vector) -> tuple[Vector, Vector]:
        """The pages' scores, and each segment's part in its page's."""
        scores = (self.cues @ cue_weights[:, :, None])[:, :, 0].T + self.words @ word_weights
        starts = np.cumsum(self.sizes) - self.sizes
        best = np.maximum.reduceat(scores, starts)
        odds = np.exp((scores - np.repeat(best, self.sizes, axis=0)) / SOFTNESS)
        sums = np.add.reduceat(odds, starts)
        pages = best + SOFTNESS * np.log(sums) + self.page_words @ word_weights
        return pages, odds / np.repeat(sums, self.sizes, axis=0)


def train_default(
    pages_words: Sequence[PageWords],
    sites: Sequence[str],
    descriptions: Mapping[str, str],
    truth: Marks,
    progress: Progress,
) -> tuple[SegmentModel, Marks | None]:
    """The model, and each page's categories under cross-validation."""
    has_text = np.array([bool(page_words.bodies) for page_words in pages_words])
    read = [page_words for page_words in pages_words if page_words.bodies]
    matcher = Matcher(descriptions)
    vocabulary = Vocabulary.of(pages_words, groups_of(sites).tolist())
    words, page_words = vocabulary.matrices(read)
    bags = _Bags(
        np.concatenate([cues_of(page_words, matcher) for page_words in read]).transpose(1, 0, 2),
        words,
        page_words,
        np.array([len(page_words.bodies) for page_words in read]),
    )
    is_described = sum(map(bool, descriptions.values())) * 2 > len(descriptions)
    prior = _DESCRIBED if is_described else _ONLY_NAMED
    rounds = iter(range(FOLDS + 1))

    def fit(known: Marks) -> tuple[Vector, Vector]:
        progress("Training", next(rounds), FOLDS + 1)
        return _fit(bags.of_pages(known[has_text]), truth[known & has_text], prior)

    def decide(known: Marks) -> Marks:
        found = np.zeros_like(truth)
        found[has_text] = bags.pooled(*fit(known))[0] > 0
        return found[~known]

    cue_weights, word_weights = fit(np.ones(len(pages_words), dtype=bool))
    model = SegmentModel(dict(descriptions), cue_weights, vocabulary, word_weights)
    return model, held_out(sites, truth, decide)


def _fit(bags: _Bags, truth: Marks, prior: _Prior) -> tuple[Vector, Vector]:
    categories, _, cues = bags.cues.shape
    untrained = np.array([*CUE_WEIGHTS.values()]) * prior.trust
    importance = np.where(truth, _POSITIVE_WEIGHT, 1.0)
    by_word, by_page_word = bags.words.T.tocsr(), bags.page_words.T.tocsr()

    def weights(steps: Vector) -> tuple[Vector, Vector]:
        shared, own, words = np.split(steps, [cues, cues * (1 + categories)])
        cue_weights = untrained + shared * prior.shared + own.reshape(-1, cues) * prior.own
        return cue_weights, words.reshape(-1, categories) * prior.words

    def loss_and_slope(steps: Vector) -> tuple[float, Vector]:
        scores, parts = bags.pooled(*weights(steps))
        loss = (importance * (np.logaddexp(0, scores) - truth * scores)).sum()
        page_errors = importance * (expit(scores) - truth)
        errors = np.repeat(page_errors, bags.sizes, axis=0) * parts
        by_cue = (errors.T[:, None, :] @ bags.cues)[:, 0]
        slopes = (
            by_cue.sum(axis=0) * prior.shared,
            by_cue.ravel() * prior.own,
            (by_word @ errors + by_page_word @ page_errors).ravel() * prior.words,
        )
        return loss + steps @ steps / 2, np.concatenate(slopes) + steps

    start = np.zeros(cues * (1 + categories) + by_word.shape[0] * categories)
    if not len(truth):
        return weights(start)
    options = {"maxiter": _ITERATIONS, "maxcor": 6}
    with threadpool_limits(1):  # threads only get in each other's way on such small arrays
        best = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=options)
    cue_weights, word_weights = weights(best.x)
    cue_weights[:, list(CUE_WEIGHTS).index("always")] += prior.lenience
    return cue_weights, word_weights
