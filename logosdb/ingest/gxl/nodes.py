"""Which nodes of a graph are pages, and at which URLs, where a file leaves that open."""

from logosdb.ingest.gxl.graphs import URL_STATES, WrittenGraph, WrittenNode
from logosdb.ingest.gxl.parsing import GxlError
from logosdb.urls import host_of, is_web, resolve, without_credentials, without_fragment


def settle_uri(node: WrittenNode, base_url: str) -> None:
    if node.state:  # such a URL may be an `href` that cannot be parsed
        return
    url = resolve(node.uri, base_url)
    if url is None or (node.kind == "page" and not is_web(url)):
        raise GxlError(
            f"the URI of the node {node.id[:60]!r} must be an http or https URL: {node.uri[:200]!r}"
        )
    node.uri = without_credentials(without_fragment(url))
    if not is_web(url):
        node.kind = "url"


def settle_kinds(graph: WrittenGraph, root_id: str) -> None:
    """Tell pages from other targets by their links, where the nodes have no types."""
    if all(node.kind == "page" or node.state for node in graph.nodes):
        return
    sources: set[int | None] = set()
    types: dict[int | None, str] = {}
    for link in graph.tables.links():
        sources.add(link.source)
        if link.type and types.get(link.target) in (None, *URL_STATES):
            types[link.target] = link.type
    web = [(number, node) for number, node in enumerate(graph.nodes) if is_web(node.uri)]
    hosts = {host_of(node.uri) for number, node in web if number in sources or node.id == root_id}
    for number, node in web:
        stated = types.get(number)
        if node.kind == "page" or node.state:
            continue
        if not node.kind and (number in sources or node.id == root_id):
            node.kind = "page"
        elif stated in URL_STATES:
            node.kind, node.state = "url", stated
        elif not node.kind:
            is_foreign = hosts and not stated and host_of(node.uri) not in hosts
            node.kind = "url" if is_foreign else "page"
