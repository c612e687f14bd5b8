"""A site as a NetworkX graph."""

from __future__ import annotations

import networkx as nx

from logosdb.store.engine import Run
from logosdb.store.links import read_links, read_urls
from logosdb.store.pages import read_pages
from logosdb.store.sites import StoredSite


def to_networkx(run: Run, site: StoredSite) -> nx.MultiDiGraph[str]:
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(name=site.name, root=site.root)
    pages = read_pages(run, site.id)
    others = {url.id: url for url in read_urls(run, site.id)}
    page_urls = {page.id: page.url for page in pages}
    for page in pages:
        graph.add_node(
            page.url,
            kind="page",
            path=page.path,
            title=page.title,
            depth=page.depth,
            level=page.level,
        )
    for page, links in read_links(run, pages):
        for link in links:
            if other := others.get(link.target_id):
                graph.add_node(other.url, kind=other.state)
            target = other.url if other else page_urls[link.target_id]
            graph.add_edge(
                page.url, target, type=link.type, order=link.order, tag=link.tag, text=link.text
            )
    return graph
