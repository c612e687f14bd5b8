"""GraphML and GEXF, written as the links are read.

NetworkX's writers hold the graph and its XML tree in memory, which a million links outgrow.
"""

import re
import shutil
import tempfile
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, BinaryIO

from logosdb.dom.xml_text import in_attribute, without_forbidden
from logosdb.formats.attributes import Columns, PlainGraph, label_of
from logosdb.row_text import joined_text
from logosdb.store.engine import Row

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_TYPES = {str: "string", list: "string", int: "long", float: "double", bool: "boolean"}
_SPELLINGS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_ID = re.compile(r"\w+", re.ASCII)


@lru_cache(maxsize=50_000)
def _escaped(text: str) -> str:
    return without_forbidden(in_attribute(text))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return _escaped(value)
    if isinstance(value, int | float):
        return _SPELLINGS.get(text := str(value).lower(), text)
    return _escaped(joined_text(value))


def _keys(names: Iterable[str], prefix: str, taken: Collection[str] = ()) -> dict[str, str]:
    """An id for each attribute. A user's name may be none, or be a node's and an edge's."""
    return {
        name: name if _ID.fullmatch(name) and name not in taken else f"{prefix}.{number}"
        for number, name in enumerate(names)
    }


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


def write_graphml(graph: PlainGraph, stream: BinaryIO) -> None:
    node_columns = {"label": str, **graph.node_columns}
    ids = {
        "node": _keys(node_columns, "node"),
        "edge": _keys(graph.edge_columns, "edge", node_columns),
    }

    def keys(owner: str, columns: Columns) -> str:
        return "".join(
            f'<key id="{ids[owner][name]}" for="{owner}" attr.name="{_text(name)}"'
            f' attr.type="{_TYPES[kind]}"/>\n'
            for name, kind in columns.items()
        )

    def data(owner: str, row: Row) -> str:
        key = ids[owner]
        return "".join(
            f'<data key="{key[k]}">{_text(v)}</data>' for k, v in row.items() if v is not None
        )

    head = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    head += keys("node", node_columns) + keys("edge", graph.edge_columns)
    nodes = (
        f'<node id="{_text(own)}">{data("node", {"label": label_of(own, row), **row})}</node>\n'
        for own, row in graph.nodes()
    )
    edges = (
        f'<edge id="e{number}" source="{_text(start)}" target="{_text(end)}">'
        f"{data('edge', row)}</edge>\n"
        for number, (start, end, row) in enumerate(graph.edges())
    )
    head += '<graph edgedefault="directed">\n'
    _write_graph(stream, head, nodes, "", edges, "</graph>\n</graphml>\n")


def write_gexf(graph: PlainGraph, stream: BinaryIO) -> None:
    """Version 1.2, which is the newest that every reader takes."""

    # An edge's weight has a place of its own.
    on_edges = [name for name in graph.edge_columns if name != "weight"]
    ids = {"node": _keys(graph.node_columns, ""), "edge": _keys(on_edges, "")}

    def declared(owner: str, columns: Columns) -> str:
        each = "".join(
            f'<attribute id="{owner}_{key}" title="{_text(name)}"'
            f' type="{_TYPES[columns[name]]}"/>\n'
            for name, key in ids[owner].items()
        )
        return f'<attributes class="{owner}" mode="static">\n{each}</attributes>\n'

    def values(owner: str, row: Row) -> str:
        each = "".join(
            f'<attvalue for="{owner}_{ids[owner][name]}" value="{_text(value)}"/>'
            for name, value in row.items()
            if value is not None and name in ids[owner]
        )
        return f"<attvalues>{each}</attvalues>"

    head = '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    head += '<graph mode="static" defaultedgetype="directed">\n'
    head += declared("node", graph.node_columns) + declared("edge", graph.edge_columns)
    nodes = (
        f'<node id="{_text(own)}" label="{_text(label_of(own, row))}">'
        f"{values('node', row)}</node>\n"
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
