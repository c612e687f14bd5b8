"""From the pages' digests to their groups, with a bounded matrix however many there are."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logosdb.content.regions.compression import Floats, Texts
from logosdb.content.regions.spectral import Labels, cluster
from logosdb.content.regions.terms import Terms
from logosdb.errors import LogosError, warn
from logosdb.progress import Progress
from logosdb_schema.measures import Aspect

MATRIX_PAGES = 1_000
"""The most pages of which all pairs are compared."""
_UNUSUAL_SHARE = 0.2
_EXEMPLAR_SHARE = 0.15


class Membership(NamedTuple):
    group: int
    distance: float
    """From the group's most central page."""


def find_groups(
    digests: Sequence[bytes],
    groups: int | None,
    progress: Progress,
    limit: int = MATRIX_PAGES,
    *,
    on: Aspect = "markup",
) -> list[Membership | None]:
    """Groups are numbered from 1, the largest first. An empty digest is in none."""
    copies = Counter(filter(None, digests))
    # In the order of their hashes: the pages' names play no part, and any start is a fair sample.
    distinct = sorted(copies, key=lambda digest: hashlib.sha256(digest).digest())
    if groups is not None and groups > min(len(distinct), limit):
        raise LogosError(
            f"These pages cannot make {groups:,} groups, but at most {min(len(distinct), limit):,}."
            " Ask for fewer, or leave out --groups."
        )
    if not distinct:
        return [None] * len(digests)
    texts = Terms(distinct) if on == "text" else Texts(distinct)
    sample = _sample(texts, limit)
    matrix = _all_pairs(texts, sample, progress)
    of_sample = cluster(matrix, groups)
    centres = _centres(matrix, of_sample)
    labels = np.zeros(len(distinct), dtype=np.int64)
    labels[sample] = of_sample
    if rest := sorted(set(range(len(distinct))) - set(sample)):
        exemplars = _exemplars(matrix, centres, int(limit * _EXEMPLAR_SHARE))
        labels[rest] = labels[_nearest(texts, [sample[row] for row in exemplars], rest, progress)]
        warn(
            f"Of {len(distinct):,} different pages, {len(sample):,} were clustered. Each of the"
            " others joined the group that it is nearest to."
        )
    members = {sample[row]: np.flatnonzero(labels == of_sample[row]).tolist() for row in centres}
    by_size = sorted(members, key=lambda c: (-sum(copies[distinct[m]] for m in members[c]), c))
    found = {
        distinct[member]: Membership(number, float(distance))
        for number, centre in enumerate(by_size, 1)
        for member, distance in zip(
            members[centre], texts.distances(centre, members[centre]), strict=True
        )
    }
    return [found.get(digest) for digest in digests]


def _sample(texts: Texts | Terms, limit: int) -> list[int]:
    """Mostly a fair sample; then the pages least like it, so that a rare template is seen."""
    total = len(texts.sizes)
    if total <= limit:
        return list(range(total))
    fair = limit - int(limit * _UNUSUAL_SHARE)
    novelty = texts.novelty(range(fair), range(fair, total))
    return [*range(fair), *(fair + np.argsort(-novelty, kind="stable")[: limit - fair]).tolist()]


def _all_pairs(texts: Texts | Terms, sample: list[int], progress: Progress) -> Floats:
    """Each pair is compared once, the larger text first."""
    size = len(sample)
    matrix = np.zeros((size, size))
    rows = np.argsort(-texts.sizes[sample], kind="stable").tolist()
    for done, row in enumerate(rows[:-1], 1):
        later = rows[done:]
        matrix[row, later] = texts.distances(sample[row], [sample[other] for other in later])
        progress("Comparing pages", size**2 - len(later) ** 2, size**2)
    return matrix + matrix.T


def _centres(matrix: Floats, labels: Labels) -> list[int]:
    """For each group, the row that is nearest to its others."""
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return [int(rows[matrix[np.ix_(rows, rows)].sum(axis=1).argmin()]) for rows in groups]


def _exemplars(matrix: Floats, centres: list[int], count: int) -> list[int]:
    """The centres, and then each time the row that most shortens the ways to an exemplar."""
    chosen = list(centres)
    nearest = matrix[chosen].min(axis=0)
    while len(chosen) < count:
        chosen.append(int(np.minimum(matrix, nearest).sum(axis=1).argmin()))
        nearest = np.minimum(nearest, matrix[chosen[-1]])
    return chosen


def _nearest(
    texts: Texts | Terms, exemplars: list[int], rest: list[int], progress: Progress
) -> Labels:
    shortest = np.full(len(rest), np.inf)
    nearest = np.zeros(len(rest), dtype=np.int64)
    for done, exemplar in enumerate(exemplars, 1):
        distances = texts.distances(exemplar, rest)
        nearest[distances < shortest] = exemplar
        shortest = np.minimum(shortest, distances)
        progress("Placing the other pages", done, len(exemplars))
    return nearest
