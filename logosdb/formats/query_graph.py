"""The nodes and relationships of a query's result, as a plain graph."""

from collections import Counter
from collections.abc import Iterator

from logosdb.errors import LogosError, warn
from logosdb.formats.attributes import AddedColumns, Columns
from logosdb.store.engine import Row
from logosdb.store.query.result_graph import entities_in


class QueryGraph:
    """A node's id is its URL, where it has one of its own."""

    def __init__(self, rows: list[Row]) -> None:
        self._nodes, self._relationships = entities_in(rows)
        if rows and not (self._nodes or self._relationships):
            raise LogosError(
                "The query returned values, and no node or relationship. For a graph, return them"
                " whole, as in MATCH (a)-[r]->(b) RETURN a, r, b."
            )
        ends = dict.fromkeys(end for _, *both in self._relationships for end in both)
        if lacking := [end for end in ends if end not in self._nodes]:
            warn(
                f"{len(lacking):,} node(s) are written bare, as the query returned their"
                " relationships and not them. Return both ends too."
            )
        urls = {key: node["properties"].get("url") for key, node in self._nodes.items()}
        uses = Counter(url for url in urls.values() if isinstance(url, str) and "://" in url)
        self._ids = {
            key: url if isinstance(url := urls.get(key), str) and uses[url] == 1 else f"n{number}"
            for number, key in enumerate([*self._nodes, *lacking])
        }
        of_nodes = (node["properties"] for node in self._nodes.values())
        self._of_nodes = AddedColumns(of_nodes, ("id", "label", "labels"))
        of_edges = (each["properties"] for each, _, _ in self._relationships)
        self._of_edges = AddedColumns(of_edges, ("id", "label", "relationship"))
        self.node_columns: Columns = {"labels": list, **self._of_nodes.columns}
        self.edge_columns: Columns = {"relationship": str, **self._of_edges.columns}

    def edges(self) -> Iterator[tuple[str, str, Row]]:
        for each, start, end in self._relationships:
            row = {"relationship": each["type"], **self._of_edges.of(each["properties"])}
            yield self._ids[start], self._ids[end], row

    def nodes(self) -> Iterator[tuple[str, Row]]:
        for key, own in self._ids.items():
            node = self._nodes.get(key)
            yield (
                own,
                {"labels": node["labels"], **self._of_nodes.of(node["properties"])} if node else {},
            )
