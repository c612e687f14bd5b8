"""The kernel and link types once more, in plain NetworkX, to compare the Cypher with."""

import networkx as nx


def derive(targets_by_page, root):
    """Takes each page's targets in order. Gives {page: (depth, parent)} and {page: [type]}."""
    graph = nx.DiGraph()
    graph.add_node(root)
    for source, targets in targets_by_page.items():
        graph.add_edges_from((source, target) for target in targets)
    kernel = nx.bfs_tree(graph, root)
    depths = nx.shortest_path_length(graph, root)
    ancestors = {page: nx.ancestors(kernel, page) for page in kernel}

    def link_type(source, order, target):
        if source == target:
            return "inside"
        if source not in kernel:
            return "orphan"
        if kernel.has_edge(source, target) and targets_by_page[source].index(target) == order:
            return "kernel"
        if target in ancestors[source]:
            return "up"
        return "down" if source in ancestors[target] else "across"

    places = {
        page: (depths[page], next(kernel.predecessors(page), None))
        if page in kernel
        else (None, None)
        for page in targets_by_page
    }
    types = {
        source: [link_type(source, order, target) for order, target in enumerate(targets)]
        for source, targets in targets_by_page.items()
    }
    return places, types
