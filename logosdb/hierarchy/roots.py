"""Choosing a root for a site that names none."""

from collections.abc import Mapping

from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run

_PAIRS = (
    "UNWIND $ids AS id MATCH (a:LogosPage {id: id}) MATCH (a)-[l:LINKS_TO]->(b:LogosPage)"
    " WHERE l.first RETURN id, collect(b.id) AS targets"
)


def widest_reaching(run: Run, paths: Mapping[int, str]) -> int:
    """The id of the page that reaches most pages; of equals, the shortest path, then the first."""
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(paths)
    for ids in batches(paths, PAGES * 10):
        for row in run(_PAIRS, ids=ids):
            graph.add_edges_from((row["id"], target) for target in row["targets"])
    components = nx.condensation(graph)
    # Sets of pages as bits: a search from every page would take quadratic time.
    below: dict[int, int] = {}
    counts: dict[int, int] = {}
    numbered = 0
    for component in reversed(list(nx.topological_sort(components))):
        members = components.nodes[component]["members"]
        reached = 0
        for successor in components.successors(component):
            reached |= below[successor]
        counts |= dict.fromkeys(members, reached.bit_count() + len(members))
        if components.in_degree(component):
            below[component] = reached | ((1 << len(members)) - 1) << numbered
            numbered += len(members)
    return min(paths, key=lambda page: (-counts[page], len(paths[page]), paths[page]))
