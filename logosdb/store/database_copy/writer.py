"""Writing another database's nodes and relationships, under the same ids."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from logosdb.store.batches import ROWS, batches
from logosdb.store.cypher.text import quoted
from logosdb.store.database_copy.reader import Kind, ReadNode, ReadRelationship
from logosdb.store.database_copy.values import Converter
from logosdb.store.engine import Engine, Run
from logosdb.store.unfinished_copy import WAITING
from logosdb_schema.base import Node
from logosdb_schema.hypertext import Element, Text

# kglite takes these as a node's identity, so they are created, where others can be set.
_IDENTITY = ("id", "name", "title")
# kglite scans for an element id, so all of a batch are found in one pass.
_USERS_NODES = (
    "MATCH (n) WHERE elementId(n) IN $keys WITH n ORDER BY elementId(n) WITH collect(n) AS found "
)

Labels = tuple[str, ...]


class Writer:
    """Where writes show at once, the labels that queries start from wait for `reveal`."""

    def __init__(self, engine: Engine, convert: Converter) -> None:
        self._engine = engine
        self._convert = convert
        self._new_keys: dict[int | str, str] = {}
        """For users' nodes, the element id here of each element id there."""
        self._withheld: dict[tuple[Kind, Labels], list[int | str]] = defaultdict(list)

    def add_nodes(self, kind: Kind, nodes: list[ReadNode]) -> None:
        own = kind.private_label() if kind else None
        declared = _declared(kind)
        groups: dict[tuple[Labels, Labels], list[list[Any]]] = defaultdict(list)
        for key, labels, properties in nodes:
            rest = self._convert(properties)
            names = (*declared, *(n for n in _IDENTITY if n in rest and n not in declared))
            values = [rest.pop(name, None) for name in names]
            groups[tuple(label for label in labels if label != own), names].append(
                [key, rest, *values]
            )
        for (others, names), rows in groups.items():
            self._create(kind, others, names, rows)

    def _create(self, kind: Kind, labels: Labels, names: Labels, rows: list[list[Any]]) -> None:
        is_withheld = not self._engine.commits_at_end and not _is_detail(kind)
        first = (kind.private_label(),) if kind else (WAITING,) if is_withheld else ()
        pairs = ", ".join(f"{name}: r[{place}]" for place, name in enumerate(names, 2))
        shown = _labelled(first if is_withheld else first + labels)
        statement = f"UNWIND $rows AS r CREATE (n{shown} {f'{{{pairs}}}' if pairs else ''})"
        statement += " SET n += r[1]" * any(row[1] for row in rows)
        if kind:
            self._engine.run(statement, rows=rows)
        else:
            made = self._engine.run(
                f"{statement} RETURN r[0] AS old, elementId(n) AS new", rows=rows
            )
            self._new_keys |= {row["old"]: row["new"] for row in made}
        if is_withheld:
            self._withheld[kind, labels] += (
                row[0] if kind else self._new_keys[row[0]] for row in rows
            )

    def use_node(self, key: str) -> None:
        """Let relationships name a user's node that is here already, by its element id."""
        self._new_keys[key] = key

    def add_relationships(self, kind: Kind, relationships: Iterable[ReadRelationship]) -> None:
        groups: dict[tuple[str, Kind], list[list[Any]]] = defaultdict(list)
        for start, name, properties, end_kind, end in relationships:
            groups[name, end_kind].append([start, end, self._convert(properties)])
        for (name, end_kind), rows in groups.items():
            self._join(kind, name, end_kind, rows)

    def _join(self, start: Kind, name: str, end: Kind, rows: list[list[Any]]) -> None:
        sides = list(enumerate(zip("ab", (start, end), strict=True)))
        foreign = [(place, side) for place, (side, kind) in sides if kind is None]
        statement, ends = "UNWIND $rows AS r", []
        if foreign:
            # One that is missing was made during the copy, which the final count finds.
            rows = [row for row in rows if all(row[n] in self._new_keys for n, _ in foreign)]
            ends = sorted({self._new_keys[row[place]] for row in rows for place, _ in foreign})
            numbers = {key: number for number, key in enumerate(ends)}
            for row in rows:
                for place, _ in foreign:
                    row[place] = numbers[self._new_keys[row[place]]]
            found = "".join(f", found[r[{place}]] AS {side}" for place, side in foreign)
            statement = f"{_USERS_NODES}{statement} WITH r{found}"
        for place, (side, kind) in sides:
            if kind:
                statement += f" MATCH ({side}:{kind.private_label()} {{id: r[{place}]}})"
        statement += f" CREATE (a)-[k:{quoted(name)}]->(b)"
        statement += " SET k += r[2]" * any(row[2] for row in rows)
        self._engine.run(statement, rows=rows, keys=ends)

    def reveal(self, run: Run) -> None:
        for (kind, labels), keys in self._withheld.items():
            change = f" SET n{_labelled(labels)}" if labels else ""
            if kind is None:
                statement = f"MATCH (n) WHERE elementId(n) IN $keys REMOVE n:{WAITING}{change}"
            elif labels:
                statement = (
                    f"UNWIND $keys AS id MATCH (n:{kind.private_label()} {{id: id}}){change}"
                )
            else:
                continue
            for batch in batches(keys, ROWS * 4):
                run(statement, keys=batch)


def _declared(kind: type[Node] | None) -> Labels:
    """What every `CREATE` of a kind names, null or not."""
    if kind is None:
        return ()
    names = [name for name in kind.model_fields if name not in kind.computed_properties()]
    return (*names, *(() if {"name", "title"} & set(names) else ("title",)))


def _is_detail(kind: Kind) -> bool:
    """Whether it is a part of a page or site. Those are too many to label in one transaction."""
    return kind is not None and (kind.hangs_by is not None or kind in (Element, Text))


def _labelled(labels: Labels) -> str:
    return "".join(f":{quoted(label)}" for label in labels)
