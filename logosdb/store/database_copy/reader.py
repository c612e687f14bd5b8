"""Reading every node and relationship of a database, in batches."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from logosdb.store.batches import PAGES, ROWS, batches
from logosdb.store.engine import Engine, Row
from logosdb.store.unfinished_copy import BOOKKEEPING
from logosdb_schema.base import Node
from logosdb_schema.graph import NODES
from logosdb_schema.hypertext import Page, Site, Source

Kind = type[Node] | None
"""None for the nodes that users made."""

KINDS: tuple[Kind, ...] = (*(node for node in NODES if node not in BOOKKEEPING), None)

_IDS_AT_ONCE = 500_000
# These are large, or have many relationships.
_FEW_AT_ONCE = (Site, Page, Source)
_KIND_OF_END = " ".join(
    f"WHEN b:{node.private_label()} THEN {KINDS.index(node) if node in KINDS else -1}"
    for node in NODES
)


class ReadNode(NamedTuple):
    key: int | str
    """Our `id`; for a user's node, its element id."""
    labels: list[str]
    properties: Row


class ReadRelationship(NamedTuple):
    start: int | str
    type: str
    properties: Row
    end_kind: Kind
    end: int | str


def count_all(engine: Engine) -> tuple[int, int]:
    """Nodes, without those of bookkeeping, and relationships."""

    def count(pattern: str) -> int:
        return int(engine.run(f"MATCH {pattern} RETURN count(x) AS count")[0]["count"])

    own = sum(count(f"(x:{node.private_label()})") for node in BOOKKEEPING)
    return count("(x)") - own, count("()-[x]->()")


def read_nodes(engine: Engine, kind: Kind, users: list[str]) -> Iterator[list[ReadNode]]:
    """`users` are the element ids of the nodes that users made."""
    for keys in _keys(engine, kind, users):
        rows = engine.run(f"{_match(kind)} RETURN key, n", keys=keys)
        nodes = ((row["key"], engine.plain(row["n"])) for row in rows)
        yield [ReadNode(key, node.labels, node.properties) for key, node in nodes]


def read_relationships(engine: Engine, kind: Kind, users: list[str]) -> Iterator[ReadRelationship]:
    """Those that start at nodes of `kind`."""
    statement = (
        f"{_match(kind)} MATCH (n)-[r]->(b)"
        f" WITH key, r, b, CASE {_KIND_OF_END} ELSE {KINDS.index(None)} END AS kind"
        " RETURN collect([key, type(r), properties(r), kind,"
        f" CASE WHEN kind = {KINDS.index(None)} THEN elementId(b) ELSE b.id END]) AS found"
    )
    for keys in _keys(engine, kind, users):
        for row in engine.run(statement, keys=keys):
            for start, name, properties, end_kind, end in row["found"]:
                if end_kind >= 0:
                    real = {
                        key: value
                        for key, value in properties.items()
                        if value is not None and (key, value) != ("type", name)
                    }
                    yield ReadRelationship(start, name, real, KINDS[end_kind], end)


def _match(kind: Kind) -> str:
    if kind is None:
        return "MATCH (n) WHERE elementId(n) IN $keys WITH n, elementId(n) AS key"
    return f"UNWIND $keys AS key MATCH (n:{kind.private_label()} {{id: key}})"


def _keys(engine: Engine, kind: Kind, users: list[str]) -> Iterator[list[Any]]:
    if kind is None:
        yield from batches(users, ROWS * 4)
        return
    for ids in sorted_ids(engine, kind.private_label()):
        yield from batches(ids, PAGES if kind in _FEW_AT_ONCE else ROWS)


def sorted_ids(engine: Engine, label: str, at_once: int = _IDS_AT_ONCE) -> Iterator[list[int]]:
    after = -1
    while True:
        (row,) = engine.run(
            f"MATCH (n:{label}) WHERE n.id > $after"
            f" WITH n.id AS id ORDER BY id LIMIT {at_once} RETURN collect(id) AS ids",
            after=after,
        )
        yield (ids := sorted(row["ids"]))
        if len(ids) < at_once:
            return
        after = ids[-1]
