"""Moving the properties of a file of format 1 to the names that they are stored under now."""

from typing import Any, cast

import kglite

from logosdb.store.cypher.privacy import PRIVATE_OF_LABEL
from logosdb.store.cypher.text import quoted
from logosdb.store.embedded.names import RESERVED, stored, stored_value
from logosdb.store.engine import Row

PREFIXED_NAMES = 1
"""The number that kglite keeps with a graph for its owner."""
_DEMANDS = {"UNIQUENESS": "UNIQUE", "NODE_KEY": "NODE KEY", "NODE_PROPERTY_EXISTENCE": "NOT NULL"}


def migrate(graph: kglite.KnowledgeGraph) -> None:
    """Changes the graph in memory. The file follows at its next save."""

    def run(cypher: str, **parameters: Any) -> list[Row]:
        result = graph.cypher(cypher, params=parameters, timeout_ms=0, hide_structural_keys=True)
        return cast("kglite.ResultView", result).to_list()

    if graph.schema_version >= PREFIXED_NAMES:
        return
    for label in graph.node_types:
        match = f"MATCH (n:{quoted(label)}) WHERE"
        if label in PRIVATE_OF_LABEL:
            tests = (f"n.{quoted(name)} <> $label" for name in RESERVED if name != "id")
            match += f" ({' OR '.join(tests)}) AND"
        rows = run(f"{match} labels(n)[0] = $label RETURN n", label=label)
        if moved := {str(row["n"]["id"]): _written(row["n"], label) for row in rows}:
            run(
                f"{match} $moved[elementId(n)] IS NOT NULL SET n += $moved[elementId(n)]"
                " REMOVE n.type, n.label, n.node_type",
                label=label,
                moved={key: stored_value(properties) for key, properties in moved.items()},
            )
    for row in run("CALL db.schema.relTypeProperties()"):
        if (name := row["propertyName"]) in RESERVED:
            old, new = quoted(name), quoted(stored(name))
            # The old value stays, unseen: removing it would take as long again.
            run(
                f"MATCH ()-[r{row['relType']}]->() WHERE $name IN keys(r) SET r.{new} = r.{old}",
                name=name,
            )
    for row in run("SHOW CONSTRAINTS"):
        for statement in _moved_constraint(row):
            run(statement)
    graph.set_schema_version(PREFIXED_NAMES)


def _moved_constraint(constraint: Row) -> list[str]:
    """The statements that make a user's constraint on nodes follow its properties."""
    label, names = constraint["labelsOrTypes"][0], constraint["properties"]
    demand = _DEMANDS.get(constraint["type"])
    if not demand or label in PRIVATE_OF_LABEL or not set(names) & set(RESERVED):
        return []
    name = quoted(constraint["name"])
    properties = ", ".join(f"n.{quoted(stored(each))}" for each in names)
    return [
        f"DROP CONSTRAINT {name}",
        f"CREATE CONSTRAINT {name} FOR (n:{quoted(label)}) REQUIRE ({properties}) IS {demand}",
    ]


def _written(node: Row, label: str) -> Row:
    """Those of a node's properties with reserved names that kglite did not invent."""
    properties = node["properties"]
    stand_in = f"{label}_{properties.get('id')}"
    invented: dict[str, list[Any]] = {
        "id": [properties.get("id") if label in PRIVATE_OF_LABEL else node["id"]],
        "title": [stand_in, properties.get("name")],
        "name": [stand_in],
    }
    return {
        name: value
        for name, value in properties.items()
        if name in RESERVED and value is not None and value not in invented.get(name, [label])
    }
