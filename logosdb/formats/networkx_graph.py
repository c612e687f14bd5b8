"""Sites as a NetworkX graph."""

from __future__ import annotations

import networkx as nx

from logosdb.formats.flat import FlatGraph, LinkChoice
from logosdb.progress import no_progress
from logosdb.store.engine import Run
from logosdb.store.graph.sites import StoredSite


def to_networkx(run: Run, sites: list[StoredSite], choice: LinkChoice) -> nx.DiGraph[str]:
    graph: nx.DiGraph[str] = nx.DiGraph() if choice.merge else nx.MultiDiGraph()
    flat = FlatGraph(run, sites, choice, no_progress)
    if len(sites) == 1:
        graph.graph.update(name=sites[0].name, root=sites[0].root)
    graph.add_nodes_from(flat.pages)
    for source, target, row in flat.edges():
        graph.add_edge(source, target, **row)
    graph.add_nodes_from(flat.nodes())
    return graph
