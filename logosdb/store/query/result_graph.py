"""The graph that a query's rows hold."""

from typing import Any, Literal, TypedDict

from logosdb.store.engine import Row

Kind = Literal["node", "relationship", "path"]


class Entity(dict[str, Any]):
    """A node or a relationship in a row. The engine's ids stay out of what is printed."""

    id = ""
    ends: tuple[str, str] | None = None


class Path(dict[str, Any]):
    """A path in a row, which a map with the same keys is not."""


class ResultGraph(TypedDict):
    nodes: list[Row]
    relationships: list[Row]
    """Each also has `start` and `end`, which are places in `nodes`."""


def entity(shown: Row, engine_id: str, ends: tuple[str, str] | None = None) -> Entity:
    made = Entity(shown)
    made.id, made.ends = engine_id, ends
    return made


def kind_of(value: Any) -> Kind | None:
    if isinstance(value, Entity):
        return "relationship" if value.ends else "node"
    return "path" if isinstance(value, Path) else None


def entities_in(rows: list[Row]) -> tuple[dict[str, Entity], list[tuple[Entity, str, str]]]:
    """The distinct nodes by their ids, and the distinct relationships with those of their ends."""
    nodes: dict[str, Entity] = {}
    relationships: dict[str, tuple[Entity, str, str]] = {}
    pending: list[Any] = [rows]
    while pending:
        value = pending.pop()
        if isinstance(value, Entity) and value.ends:
            relationships[value.id] = (value, *value.ends)
        elif isinstance(value, Entity):
            nodes[value.id] = value
        elif isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
    return nodes, list(relationships.values())


def graph_in(rows: list[Row]) -> ResultGraph:
    nodes, relationships = entities_in(rows)
    place = {node_id: number for number, node_id in enumerate(nodes)}
    return ResultGraph(
        nodes=list(map(dict, nodes.values())),
        relationships=[
            {**relationship, "start": place[start], "end": place[end]}
            for relationship, start, end in relationships
            if start in place and end in place
        ],
    )
