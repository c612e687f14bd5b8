"""Sites as a NetworkX graph."""

from __future__ import annotations

import networkx as nx

from logosdb.formats.export import plain_graph
from logosdb.formats.flat import FlatGraph, LinkChoice
from logosdb.progress import no_progress
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store


def to_networkx(store: Store, sites: list[StoredSite], choice: LinkChoice) -> nx.DiGraph[str]:
    graph: nx.DiGraph[str] = nx.DiGraph() if choice.merge or choice.by else nx.MultiDiGraph()
    plain = plain_graph(store, sites, choice, no_progress)
    if len(sites) == 1:
        graph.graph.update(name=sites[0].name, root=sites[0].root)
    graph.add_nodes_from(plain.pages if isinstance(plain, FlatGraph) else plain.nodes())
    graph.add_edges_from(plain.edges())
    graph.add_nodes_from(plain.nodes())
    return graph
