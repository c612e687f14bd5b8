"""A plain graph as two tables, of nodes and of edges."""

from collections import deque

from logosdb.formats.attributes import PlainGraph
from logosdb.formats.flat import FlatGraph
from logosdb.row_text import Rows
from logosdb.store.engine import Row

Table = tuple[Rows, list[str]]


def node_table(graph: PlainGraph) -> Table:
    deque(graph.edges(), maxlen=0)  # they decide which nodes there are
    columns = ["id", *graph.node_columns]
    if isinstance(graph, FlatGraph):  # the columns of pages come first
        columns.append(columns.pop(columns.index("kind")))
    empty = dict.fromkeys(columns)
    return (empty | row | {"id": own} for own, row in graph.nodes()), columns


def edge_table(graph: PlainGraph) -> Table:
    # Gephi takes a column `type` for the direction, and drops its values.
    columns = ["source", "target", *("link_type" if n == "type" else n for n in graph.edge_columns)]
    columns += ["site", "target_site"] * isinstance(graph, FlatGraph)
    empty = dict.fromkeys(columns)

    def row_of(source: str, target: str, edge: Row) -> Row:
        row = empty | edge | {"source": source, "target": target, "link_type": edge.get("type")}
        if isinstance(graph, FlatGraph):
            row |= {"site": graph.site_of(source), "target_site": graph.site_of(target)}
        return row

    return (row_of(*edge) for edge in graph.edges()), columns
