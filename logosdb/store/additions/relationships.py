"""Telling our relationships from users', and moving theirs from one node to another."""

from collections.abc import Collection, Iterable

from logosdb.store.batches import batches
from logosdb.store.cypher.text import quoted
from logosdb.store.engine import Row, Run
from logosdb_schema.base import Node, Relationship
from logosdb_schema.content import HasPart
from logosdb_schema.graph import RELATIONSHIPS
from logosdb_schema.hypertext import LinksTo, Loads, ParentOf, PointsTo, RedirectsTo

Kinds = Collection[type[Node] | type[Relationship]]
BY_NAME = {kind.name: kind for kind in RELATIONSHIPS}
# A relationship is known by its end, which has no other of its type; but these by their start,
_BY_START = (LinksTo, PointsTo, RedirectsTo, ParentOf, HasPart)
# and these also by the page at their other end.
BY_BOTH = (ParentOf, HasPart, Loads)
# A user's relationship of these types lacks this property.
_MARKS: dict[type[Relationship], str] = {LinksTo: "first", Loads: "order", ParentOf: "order"}


def relationships_among(kinds: Kinds) -> list[type[Relationship]]:
    return [kind for kind in RELATIONSHIPS if kind in kinds or {*holders(kind)} & {*kinds}]


def holders(kind: type[Relationship]) -> tuple[type[Node], ...]:
    return kind.starts if kind in _BY_START else kind.ends


def is_ours(kind: type[Node], *, outgoing: bool) -> str:
    """A test of the relationship `r` between a node of `kind` and `other`."""
    tests = ["false"]
    for each in RELATIONSHIPS:
        near, far = (each.starts, each.ends) if outgoing else (each.ends, each.starts)
        if kind in near:
            labels = " OR ".join(f"other:{node.private_label()}" for node in far)
            mark = f" AND r.{_MARKS[each]} IS NOT NULL" if each in _MARKS else ""
            tests.append(f"(type(r) = '{each.name}' AND ({labels}){mark})")
    return f"({' OR '.join(tests)})"


def would_be_ours(name: str, start: str | None, end: str | None, properties: Row) -> bool:
    """`is_ours` for a relationship that is yet to be made, between nodes with those labels."""
    kind = BY_NAME.get(name)
    return (
        kind is not None
        and start in [node.__name__ for node in kind.starts]
        and end in [node.__name__ for node in kind.ends]
        and (kind not in _MARKS or _MARKS[kind] in properties)
    )


def pattern(name: str = "", *, outgoing: bool, start: str = "n", variable: str = "r") -> str:
    relationship = f"[{variable}{f':{quoted(name)}' if name else ''}]"
    return (
        f"({start})-{relationship}->(other)" if outgoing else f"({start})<-{relationship}-(other)"
    )


def own_relationship(kind: type[Relationship], holder: type[Node]) -> str:
    outgoing = kind in _BY_START
    return (
        f"MATCH {pattern(kind.name, outgoing=outgoing)} WHERE {is_ours(holder, outgoing=outgoing)}"
    )


def move_relationships(
    run: Run, types: Iterable[str], old: type[Node], new: type[Node], pairs: list[tuple[int, int]]
) -> None:
    """Users' relationships, one end at a time, so that the other end can be any node."""
    for name in sorted(types):
        for outgoing in (True, False):
            for batch in batches(pairs):
                run(
                    f"UNWIND $pairs AS pair MATCH (n:{old.private_label()} {{id: pair[0]}})"
                    f" MATCH {pattern(name, outgoing=outgoing)}"
                    f" WHERE NOT {is_ours(old, outgoing=outgoing)}"
                    f" MATCH (m:{new.private_label()} {{id: pair[1]}})"
                    f" CREATE {pattern(name, outgoing=outgoing, start='m', variable='moved')}"
                    " SET moved += properties(r) DELETE r",
                    pairs=batch,
                )
