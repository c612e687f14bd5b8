"""Sums over the shortest paths between all pairs of pages, without their matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from logosdb.progress import Progress

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Distances:
    """Each array has an entry for each page. A page does not count as reaching itself."""

    reaches: Counts
    reached_by: Counts
    status: Counts
    """The sum of the distances to the pages that it reaches."""
    contrastatus: Counts
    """The sum of the distances from the pages that reach it."""
    longest: int


def sum_distances(graph: csr_array, progress: Progress) -> Distances:
    """One breadth-first search from each page."""
    size = graph.shape[0]
    reaches, reached_by, status, contrastatus = np.zeros((4, size), dtype=np.int64)
    longest = 0
    for start in range(size):
        order, parents = breadth_first_order(graph, start)
        depths = _depths(order, parents)
        reaches[start] = len(order) - 1
        reached_by[order[1:]] += 1
        status[start] = depths.sum()
        contrastatus[order] += depths
        longest = max(longest, int(depths[-1]))
        progress("Measuring distances", start + 1, size)
    return Distances(reaches, reached_by, status, contrastatus, longest)


def _depths(order: Counts, parents: Counts) -> Counts:
    """The depths of the pages of a search, in its order.

    Each round doubles how far `above` points, so a chain of 10,000 pages takes 14 rounds.
    """
    place = np.empty(len(parents), dtype=np.int64)
    place[order] = np.arange(len(order))
    above = np.concatenate([[0], place[parents[order[1:]]]])
    depths = np.minimum(np.arange(len(order)), 1)
    while above[-1]:
        depths += depths[above]
        above = above[above]
    return depths
