"""GraphML, GEXF and CSV, written as the links are read.

NetworkX's writers hold the graph and its XML tree in memory, which a million links outgrow.
"""

import shutil
import tempfile
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, BinaryIO

from logosdb.dom.xml_text import in_attribute, without_forbidden
from logosdb.formats.flat import Columns, FlatGraph, label_of
from logosdb.row_text import csv_lines
from logosdb.store.engine import Row

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_GRAPHML_TYPES = {str: "string", list: "string", int: "int", float: "double", bool: "boolean"}
_GEXF_TYPES = _GRAPHML_TYPES | {int: "integer"}


@lru_cache(maxsize=50_000)
def _escaped(text: str) -> str:
    return without_forbidden(in_attribute(text))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return _escaped(value)
    return _escaped("|".join(value)) if isinstance(value, list) else str(value).lower()


def _write(stream: BinaryIO, *parts: str | Iterable[str]) -> None:
    for part in parts:
        stream.writelines([part.encode()] if isinstance(part, str) else map(str.encode, part))


def _write_graph(
    stream: BinaryIO, head: str, nodes: Iterable[str], middle: str, edges: Iterable[str], end: str
) -> None:
    """The edges decide which nodes there are, and yet follow them."""
    with tempfile.TemporaryFile() as spool:
        _write(spool, edges)
        _write(stream, _DECLARATION, head, nodes, middle)
        spool.seek(0)
        shutil.copyfileobj(spool, stream)
    _write(stream, end)


def write_graphml(graph: FlatGraph, stream: BinaryIO) -> None:
    def keys(owner: str, columns: Columns) -> str:
        return "".join(
            f'<key id="{name}" for="{owner}" attr.name="{name}"'
            f' attr.type="{_GRAPHML_TYPES[kind]}"/>\n'
            for name, kind in columns.items()
        )

    def data(row: Row) -> str:
        return "".join(
            f'<data key="{k}">{_text(v)}</data>' for k, v in row.items() if v is not None
        )

    head = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    head += keys("node", {"label": str, **graph.node_columns}) + keys("edge", graph.edge_columns)
    nodes = (
        f'<node id="{_text(own)}">{data({"label": label_of(row), **row})}</node>\n'
        for own, row in graph.nodes()
    )
    edges = (
        f'<edge id="e{number}" source="{_text(start)}" target="{_text(end)}">{data(row)}</edge>\n'
        for number, (start, end, row) in enumerate(graph.edges())
    )
    head += '<graph edgedefault="directed">\n'
    _write_graph(stream, head, nodes, "", edges, "</graph>\n</graphml>\n")


def write_gexf(graph: FlatGraph, stream: BinaryIO) -> None:
    """Version 1.2, which is the newest that every reader takes."""

    def declared(owner: str, columns: Columns) -> str:
        each = "".join(
            f'<attribute id="{owner}_{name}" title="{name}" type="{_GEXF_TYPES[kind]}"/>\n'
            for name, kind in columns.items()
            if name != "weight"
        )
        return f'<attributes class="{owner}" mode="static">\n{each}</attributes>\n'

    def values(owner: str, row: Row) -> str:
        each = "".join(
            f'<attvalue for="{owner}_{name}" value="{_text(value)}"/>'
            for name, value in row.items()
            if value is not None and name != "weight"
        )
        return f"<attvalues>{each}</attvalues>"

    head = '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    head += '<graph mode="static" defaultedgetype="directed">\n'
    head += declared("node", graph.node_columns) + declared("edge", graph.edge_columns)
    nodes = (
        f'<node id="{_text(own)}" label="{_text(label_of(row))}">{values("node", row)}</node>\n'
        for own, row in graph.nodes()
    )
    edges = (
        f'<edge id="e{number}" source="{_text(start)}" target="{_text(end)}"'
        + (f' weight="{row["weight"]}"' if "weight" in row else "")
        + f">{values('edge', row)}</edge>\n"
        for number, (start, end, row) in enumerate(graph.edges())
    )
    end = "</edges>\n</graph>\n</gexf>\n"
    _write_graph(stream, head + "<nodes>\n", nodes, "</nodes>\n<edges>\n", edges, end)


def write_page_table(graph: FlatGraph, stream: BinaryIO) -> None:
    columns = ["id", *(name for name in graph.node_columns if name != "kind")]
    rows = (dict.fromkeys(columns) | row | {"id": own} for own, row in graph.pages.items())
    _write(stream, (line + "\n" for line in csv_lines(rows, columns)))


def write_link_table(graph: FlatGraph, stream: BinaryIO) -> None:
    def row_of(source: str, target: str, link: Row) -> Row:
        sites = {
            "site": graph.pages[source]["site"],
            "target_site": graph.pages.get(target, {}).get("site"),
        }
        return {"source": source, "target": target, "link_type": link["type"], **link, **sites}

    # Gephi takes a column `type` for the direction, and drops its values.
    names = ("link_type" if name == "type" else name for name in graph.edge_columns)
    columns = ["source", "target", *names, "site", "target_site"]
    rows = (row_of(*edge) for edge in graph.edges())
    _write(stream, (line + "\n" for line in csv_lines(rows, columns)))
