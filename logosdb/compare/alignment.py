"""Aligning sequences of nodes, and the distances that follow.

After Dehmer, Emmert-Streib, Mehler and Kilian, "Measuring the Structural Similarity of Web-based
Documents" (2006): each level of a tree is a sequence, and is aligned with that level of another.
A pair of nodes gains by how alike their degrees are, and a gap gains nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from logosdb.compare.profiles import DEGREES, Floats, Level, Profile
from logosdb.errors import LogosError
from logosdb.progress import Progress
from logosdb_schema.comparison import AlignmentRow

Gains = NDArray[np.int64]
Likeness = Callable[[Floats, Floats], Floats]

MOST_PAIRS = 2_000_000_000
"""Of the nodes of one level, for `align`, which keeps two bits for each."""
_WHOLE = 2**20
"""The gain of two equal nodes. Whole numbers keep a distance symmetric, and 0 for a copy."""
_WEIGHTS = np.array([*DEGREES.values()])


def structure_distances(profiles: Sequence[Profile], progress: Progress) -> Floats:
    """The share of two trees' nodes that is left when each aligned pair has taken its likeness."""
    gains = np.zeros((len(profiles), len(profiles)))
    sizes = np.array([profile.size for profile in profiles])
    done, total = 0, int(sizes.sum())

    def count(nodes: int) -> None:
        nonlocal done
        done += nodes
        progress("Aligning", done, total)

    for depth in range(max(len(profile.levels) for profile in profiles)):
        deep = [place for place, profile in enumerate(profiles) if depth < len(profile.levels)]
        sequences = [_points(profiles[place].levels[depth]) for place in deep]
        gains[np.ix_(deep, deep)] += _best_gains(sequences, _likeness, count)
    return _left_over(gains, sizes)


def function_distances(profiles: Sequence[Profile]) -> Floats:
    """Half by which functions two have, and half by their order."""
    names = sorted({it.category for profile in profiles for it in profile.functions})
    numbers = [[names.index(it.category) for it in profile.functions] for profile in profiles]
    has = np.zeros((len(profiles), len(names)))
    for row, columns in enumerate(numbers):
        has[row, columns] = 1
    sequences = [np.array(each, dtype=np.float64).reshape(-1, 1) for each in numbers]
    in_order = _best_gains(sequences, lambda one, others: (others == one)[:, 0] * 1.0)
    return _left_over((has @ has.T + in_order) / 2, has.sum(axis=1))


def _left_over(gains: Floats, sizes: Floats) -> Floats:
    both = sizes[:, None] + sizes
    distances: Floats = (both - 2 * gains) / np.maximum(both, 1)
    np.fill_diagonal(distances, 0)
    return distances


def _points(level: Level) -> Floats:
    """On a logarithmic scale, as 1 and 2 links differ more than 101 and 102."""
    points: Floats = np.log1p(level.degrees) * _WEIGHTS
    return points


def _likeness(point: Floats, points: Floats) -> Floats:
    likeness: Floats = np.exp(-cdist(point[None], points, "cityblock")[0])
    return likeness


def _next_row(row: Gains, gains: Gains) -> Gains:
    """One row of Needleman and Wunsch's table. `gains` lacks its first column."""
    row = row.copy()
    np.maximum(row[1:], row[:-1] + gains, out=row[1:])
    return np.maximum.accumulate(row)


def _best_gains(
    sequences: Sequence[Floats], likeness: Likeness, count: Callable[[int], None] = lambda _: None
) -> Floats:
    """For all pairs. One sequence meets all later ones at once, their tables side by side."""
    widths = np.array([len(sequence) + 1 for sequence in sequences])
    ends = np.cumsum(widths)
    points = np.vstack([np.pad(sequence, ((1, 0), (0, 0))) for sequence in sequences])
    # Each table starts above all that the one to its left can reach, so nothing crosses over.
    floors = np.repeat((ends - widths) * _WHOLE, widths)
    best = np.zeros((len(sequences), len(sequences)))
    for place, sequence in enumerate(sequences[:-1]):
        start = ends[place]
        row = floors[start:]
        for point in sequence:
            row = _next_row(row, _whole(likeness(point, points[start + 1 :])))
            count(1)
        best[place, place + 1 :] = (row - floors[start:])[ends[place + 1 :] - start - 1] / _WHOLE
    count(len(sequences[-1]))
    return best + best.T


def _whole(likeness: Floats) -> Gains:
    return np.rint(likeness * _WHOLE).astype(np.int64)


def align_structure(a: Profile, b: Profile) -> Iterator[AlignmentRow]:
    """From the top down. Children of aligned parents are preferred, as many leaves are alike."""
    partners = {0: 0}
    for depth, (one, other) in enumerate(zip_longest(a.levels, b.levels)):
        if one and other:
            pairs = _pairs(one, other, partners)
        else:
            places = range(len((one or other).nodes))
            pairs = [(place, None, 0.0) if one else (None, place, 0.0) for place in places]
        partners = {i: j for i, j, _ in pairs if i is not None and j is not None}
        for i, j, likeness in pairs:
            yield AlignmentRow(
                level=depth,
                category=None,
                a=None if i is None else one.nodes[i].name,
                b=None if j is None else other.nodes[j].name,
                distance=None if i is None or j is None else 1 - likeness,
            )


def _pairs(
    one: Level, other: Level, partners: dict[int, int]
) -> list[tuple[int | None, int | None, float]]:
    if len(one.nodes) * len(other.nodes) > MOST_PAIRS:
        raise LogosError(
            f"Levels of {len(one.nodes):,} and {len(other.nodes):,} pages are too large to list"
            " their alignment. Align subtrees, with --under."
        )
    mine, theirs = _points(one), _points(other)
    parents = np.array([node.parent for node in other.nodes])
    row = np.zeros(len(theirs) + 1, dtype=np.int64)
    rises = []  # for each cell, whether it is more than the one above, and than that to its left
    for node, point in zip(one.nodes, mine, strict=True):
        gains = _likeness(point, theirs) + (parents == partners.get(node.parent, -1))
        above, row = row, _next_row(row, _whole(gains))
        rises.append(np.packbits([row[1:] > above[1:], row[1:] > row[:-1]], axis=1))
    pairs: list[tuple[int | None, int | None, float]] = []
    i, j = len(mine) - 1, len(theirs) - 1
    while i >= 0 or j >= 0:
        needs_i, needs_j = (
            rises[i][:, j // 8] & (128 >> j % 8) if min(i, j) >= 0 else (j + 1, i + 1)
        )
        if j >= 0 and not needs_j:
            pairs.append((None, j, 0.0))
            j -= 1
        elif not needs_i:
            pairs.append((i, None, 0.0))
            i -= 1
        else:
            pairs.append((i, j, float(_likeness(mine[i], theirs[j : j + 1])[0])))
            i, j = i - 1, j - 1
    return pairs[::-1]


def align_functions(a: Profile, b: Profile) -> Iterator[AlignmentRow]:
    mine, theirs = dict(a.functions), dict(b.functions)
    for category in mine | theirs:
        yield AlignmentRow(
            level=None,
            category=category,
            a=mine.get(category),
            b=theirs.get(category),
            distance=0.0 if category in mine and category in theirs else None,
        )
