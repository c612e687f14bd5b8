"""The experiment of Mehler, Dehmer and Gleim (section 5): an RBF SVM for each category of page."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC

from logosdb.content.categories.descriptions import Vector
from logosdb.content.categories.validation import FOLDS, Marks, held_out
from logosdb.dom.tree import Source, Text
from logosdb.progress import Progress

GRID = list(product((2.0**g for g in range(-4, 21, 4)), (2.0**s for s in range(-16, 9, 4))))
"""Each C with each gamma."""
MAX_PAGES = 5_000
_WITHOUT_SEARCH = (16.0, 1.0)
_MOST_ITERATIONS = 100_000
_TOKEN = re.compile(r"\w+")

Places = NDArray[np.intp]


def tokens_and_tags(source: Source) -> dict[str, int]:
    """Of the whole page, head and template included."""
    counts: Counter[str] = Counter()
    for node in source.tree().walk():
        if not isinstance(node, Text):
            counts[f"<{node.tag}>"] += 1
        elif node.parent and node.parent.tag not in ("script", "style"):
            counts.update(_TOKEN.findall(node.text.lower()))
    return dict(counts)


@dataclass(frozen=True)
class Machine:
    """One category's SVM. Its support vectors are places in the list of training pages."""

    c: float
    gamma: float
    support: list[int]
    weights: list[float]
    bias: float


class PaperModel:
    def __init__(self, pages: list[dict[str, int]], machines: dict[str, Machine]) -> None:
        self._pages, self._machines = pages, machines
        self._vectorizer = _vectorizer()
        self._vectors = self._vectorizer.fit_transform(pages)

    def scores_of(self, source: Source) -> dict[str, float]:
        vector = self._vectorizer.transform([tokens_and_tags(source)])
        distances = euclidean_distances(vector, self._vectors, squared=True)
        return {name: float(_margins(it, distances)[0]) for name, it in self._machines.items()}

    def to_data(self) -> dict[str, Any]:
        machines = {name: vars(machine) for name, machine in self._machines.items()}
        return {"pages": self._pages, "machines": machines}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "PaperModel":
        return cls(data["pages"], {name: Machine(**it) for name, it in data["machines"].items()})


def train_paper(
    pages: list[dict[str, int]],
    sites: Sequence[str],
    categories: Sequence[str],
    truth: Marks,
    progress: Progress,
) -> tuple[PaperModel, Marks | None]:
    """The model, and each page's categories under cross-validation with the same C and gamma."""
    distances = euclidean_distances(_vectorizer().fit_transform(pages), squared=True)
    machines: dict[str, Machine] = {}

    def decide(known: Marks) -> Marks:
        again = (
            _fit(distances, balanced_sample(truth, column, known), truth[:, column], it.c, it.gamma)
            for column, it in enumerate(machines.values())
        )
        return np.array([_accepts(machine, distances[~known]) for machine in again]).T

    # Checking the arguments would take longer than the thousands of small fits.
    quick = config_context(assume_finite=True, skip_parameter_validation=True)
    with warnings.catch_warnings(), quick:
        warnings.simplefilter("ignore", ConvergenceWarning)
        for column, name in enumerate(categories):
            progress("Searching C and gamma", column, len(categories))
            sample = balanced_sample(truth, column, np.ones(len(pages), dtype=bool))
            best = _search(distances, sample, truth[:, column])
            machines[name] = _fit(distances, sample, truth[:, column], *best)
        return PaperModel(pages, machines), held_out(sites, truth, decide)


def balanced_sample(truth: Marks, column: int, known: Marks) -> Places:
    """All positives, and as many negatives, drawn evenly from each other category and none."""
    positives = np.flatnonzero(truth[:, column] & known)
    random = np.random.default_rng(column)
    is_negative = ~truth[:, column] & known
    kinds = random.permutation([*truth.T, ~truth.any(axis=1)])
    pools = [random.permutation(np.flatnonzero(kind & is_negative)) for kind in kinds]
    in_turn = dict.fromkeys(at for turn in zip_longest(*pools) for at in turn if at is not None)
    return np.array([*positives, *list(in_turn)[: len(positives)]], dtype=np.intp)


def _search(distances: Vector, sample: Places, wanted: Marks) -> tuple[float, float]:
    """The first C and gamma of the grid with the least error under cross-validation."""
    folds = min(FOLDS, int(wanted[sample].sum()), int((~wanted[sample]).sum()))
    if folds < 2:
        return _WITHOUT_SEARCH
    splits = list(
        StratifiedKFold(folds, shuffle=True, random_state=0).split(sample, wanted[sample])
    )

    def errors(parameters: tuple[float, float]) -> int:
        count = 0
        for train, test in splits:
            machine = _fit(distances, sample[train], wanted, *parameters)
            count += (_accepts(machine, distances[sample[test]]) != wanted[sample[test]]).sum()
        return count

    return min(GRID, key=errors)


def _fit(distances: Vector, sample: Places, wanted: Marks, c: float, gamma: float) -> Machine:
    answers = wanted[sample]
    if answers.all() or not answers.any():
        return Machine(c, gamma, [], [], 1.0 if answers.any() else -1.0)
    kernel = np.exp(-gamma * distances[np.ix_(sample, sample)])
    svm = SVC(C=c, kernel="precomputed", max_iter=_MOST_ITERATIONS).fit(kernel, answers)
    support = sample[svm.support_].tolist()
    return Machine(c, gamma, support, svm.dual_coef_[0].tolist(), float(svm.intercept_[0]))


def _accepts(machine: Machine, distances: Vector) -> Marks:
    return _margins(machine, distances) > 0


def _margins(machine: Machine, distances: Vector) -> Vector:
    """`distances` are squared, with a row for each page and a column for each training page."""
    kernel = np.exp(-machine.gamma * distances[:, machine.support])
    return np.asarray(kernel @ np.array(machine.weights) + machine.bias)


def _vectorizer() -> Pipeline:
    """The paper names no scaling. Without one, distances would measure little but length."""
    return make_pipeline(DictVectorizer(), TfidfTransformer(sublinear_tf=True))
