"""Measures of a site's link graph.

Compactness, stratum, prestige, the relative centralities, and index and reference pages are from
Botafogo, Rivlin and Shneiderman, "Structural Analysis of Hypertexts", ACM TOIS 10(2), 1992.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from logosdb.hierarchy.distances import Counts, Distances, sum_distances
from logosdb.progress import Progress
from logosdb_schema.measures import PageMeasures, SiteMeasures

_DAMPING = 0.85
# The error shrinks by the damping factor in each round, to below 1e-14.
_PAGERANK_ROUNDS = 200
_UNUSUAL_DEVIATIONS = 3


def link_graph(page_ids: Sequence[int], targets: Iterable[Iterable[int]]) -> csr_array:
    """The adjacency matrix, in the order of `page_ids`, without loops and repeated links."""
    place = {page_id: number for number, page_id in enumerate(page_ids)}
    rows = [
        sorted({place[target] for target in found} - {number})
        for number, found in enumerate(targets)
    ]
    # SciPy's searches take these types as they are, and would convert others at each call.
    columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(rows)))


def measure(graph: csr_array, progress: Progress) -> tuple[SiteMeasures, list[PageMeasures]]:
    size = graph.shape[0]
    distances = sum_distances(graph, progress)
    # A converted distance counts a page that cannot be reached as `size` clicks away.
    converted_out = distances.status + size * (size - 1 - distances.reaches)
    converted_in = distances.contrastatus + size * (size - 1 - distances.reached_by)
    converted = int(converted_out.sum())
    out_degrees = np.diff(graph.indptr).astype(np.int64)
    in_degrees = np.bincount(graph.indices, minlength=size)
    is_index, is_reference = _unusually_high(out_degrees), _unusually_high(in_degrees)
    weak, strong = _components(graph, "weak"), _components(graph, "strong")
    ranks = _pagerank(graph, out_degrees)
    pages = [
        PageMeasures(
            in_degree=int(in_degrees[page]),
            out_degree=int(out_degrees[page]),
            pagerank=float(ranks[page]),
            in_centrality=_ratio(converted, int(converted_in[page])),
            out_centrality=_ratio(converted, int(converted_out[page])),
            prestige=int(distances.status[page] - distances.contrastatus[page]),
            is_index=bool(is_index[page]),
            is_reference=bool(is_reference[page]),
            weak_component=int(weak[page]),
            strong_component=int(strong[page]),
        )
        for page in range(size)
    ]
    site = SiteMeasures(
        pages=size,
        edges=int(graph.nnz),
        compactness=_compactness(converted, size),
        stratum=_stratum(distances, size),
        mean_distance=_ratio(int(distances.status.sum()), int(distances.reaches.sum())),
        diameter=distances.longest or None,
        weak_components=int(weak.max(initial=0)),
        strong_components=int(strong.max(initial=0)),
        largest_strong_component=int((strong == 1).sum()),
        index_pages=int(is_index.sum()),
        reference_pages=int(is_reference.sum()),
    )
    return site, pages


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _compactness(converted: int, size: int) -> float | None:
    least, most = size * (size - 1), size * (size - 1) * size
    return _ratio(most - converted, most - least)


def _stratum(distances: Distances, size: int) -> float | None:
    of_a_chain = (size**3 - size * (size % 2)) // 4
    return _ratio(int(np.abs(distances.status - distances.contrastatus).sum()), of_a_chain)


def _unusually_high(degrees: Counts) -> NDArray[np.bool_]:
    """In whole numbers, so that rounding does not decide a degree that is on the threshold."""
    size, total = len(degrees), int(degrees.sum())
    spread = _UNUSUAL_DEVIATIONS**2 * (size * int((degrees**2).sum()) - total**2)
    excesses = (size * degree - total for degree in degrees.tolist())
    return np.array([excess > 0 and excess**2 > spread for excess in excesses], dtype=np.bool_)


def _components(graph: csr_array, connection: str) -> Counts:
    """Numbered from 1, the largest first, and then by their first pages."""
    _, labels = connected_components(graph, connection=connection)
    _, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    numbers: Counts = np.argsort(np.lexsort((firsts, -sizes)))[labels] + 1
    return numbers


def _pagerank(graph: csr_array, out_degrees: Counts) -> NDArray[np.float64]:
    """On the sparse matrix itself: NetworkX would first make a dict of every edge."""
    size = max(len(out_degrees), 1)
    incoming = graph.T.tocsr()
    ranks = np.full(len(out_degrees), 1 / size)
    for _ in range(_PAGERANK_ROUNDS):
        ranks = _DAMPING * (incoming @ (ranks / np.maximum(out_degrees, 1)))
        ranks += (1 - ranks.sum()) / size  # the jumps, and all that dead ends hold
    return ranks
