"""Bringing a database of an earlier format up to date. Readers take it as it is."""

from logosdb.store.engine import Engine
from logosdb_schema.base import Node
from logosdb_schema.graph import FORMAT_VERSION, NEW_PROPERTIES


def migrate(engine: Engine) -> None:
    """A user's property whose name logosdb has since taken gets a `_`."""
    with engine.transaction() as run:
        # Setting waits for another writer's migration. Without `+ 0`, Neo4j reads before it waits.
        (row,) = run(
            "MATCH (m:LogosMeta {id: 0}) SET m.format = m.format + 0 RETURN m.format AS old"
        )
        for version in range(row["old"] + 1, FORMAT_VERSION + 1):
            for kind, names in NEW_PROPERTIES[version].items():
                found = (
                    f"(x:{kind.private_label()})"
                    if issubclass(kind, Node)
                    else f"(:{kind.starts[0].private_label()})-[x:{kind.name}]->()"
                )
                for name in names:
                    run(
                        f"MATCH {found} WHERE x.{name} IS NOT NULL"
                        f" SET x.{name}_ = x.{name} REMOVE x.{name}"
                    )
        run("MATCH (m:LogosMeta {id: 0}) SET m.format = $format", format=FORMAT_VERSION)
