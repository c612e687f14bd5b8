"""Spectral clustering of a matrix of distances, with nothing left to chance.

The embedding is that of Ng, Jordan and Weiss, "On Spectral Clustering" (2001). Ward's method takes
the place of their k-means, as it needs no random start.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import silhouette_score

from logosdb.content.regions.compression import Floats

Labels = NDArray[np.int64]

MOST_GROUPS = 100
"""The most that are chosen where no number is given."""
_ALIKE = 0.3
"""Differences between distances below this are no reason to part pages."""
_CLEAR_SILHOUETTE = 0.25
_FAINT_EIGENVALUE = 0.03


def cluster(distances: Floats, groups: int | None) -> Labels:
    """A label for each row: `groups` different ones, or as many as the distances suggest."""
    size = len(distances)
    if size < 2 or groups == 1:
        return np.zeros(size, dtype=np.int64)
    affinities = _affinities(distances)
    values, vectors = _spectrum(affinities)
    if groups is not None:
        return _cut(vectors, groups)
    floored = np.maximum(distances, _ALIKE)
    np.fill_diagonal(floored, 0)
    most = min(size - 1, MOST_GROUPS, int((values > _FAINT_EIGENVALUE).sum()) + 1)
    cuts = [_cut(vectors, count) for count in range(2, most + 1)]
    scores = [silhouette_score(floored, labels, metric="precomputed") for labels in cuts]
    if scores and max(scores) >= _CLEAR_SILHOUETTE:
        return cuts[int(np.argmax(scores))]
    # Texts seldom stand clearly apart, and the best silhouette then only sets a few odd ones aside.
    np.fill_diagonal(affinities, 0)
    return max([_cut(vectors, 1), *cuts], key=lambda labels: _modularity(affinities, labels))


def _modularity(affinities: Floats, labels: Labels) -> float:
    """Newman's: the share of all affinity that lies within groups, less what chance puts there."""
    members = np.equal.outer(labels, np.unique(labels)).astype(np.float64)
    between = members.T @ affinities @ members / affinities.sum()
    return float(between.trace() - (between.sum(axis=1) ** 2).sum())


def _affinities(distances: Floats) -> Floats:
    affinities = (1 - distances) ** 2 + 1e-6
    np.fill_diagonal(affinities, 0)
    # With a usual affinity to itself, a page that is like no other can be a group.
    np.fill_diagonal(affinities, np.median(affinities.max(axis=1)))
    return affinities


def _spectrum(affinities: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues of the normalised affinities, falling, and their vectors as columns."""
    scale = affinities.sum(axis=1) ** -0.5
    values, vectors = np.linalg.eigh(affinities * np.outer(scale, scale))
    return values[::-1], vectors[:, ::-1]


def _cut(vectors: Floats, groups: int) -> Labels:
    if groups >= len(vectors):
        return np.arange(len(vectors))
    points = vectors[:, :groups] / np.linalg.norm(vectors[:, :groups], axis=1, keepdims=True)
    merges = linkage(points, "ward")
    merges[:, 2] = np.arange(len(merges))  # equal heights would give fewer groups than asked for
    labels: Labels = fcluster(merges, groups, "maxclust").astype(np.int64)
    return labels
