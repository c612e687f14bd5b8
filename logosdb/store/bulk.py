"""Creating nodes or relationships from columns, by Cypher. An adapter may know a faster way."""

from collections.abc import Sequence
from typing import Any

from logosdb.store.batches import ROWS, batches
from logosdb.store.engine import Columns, Run


def as_columns(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> dict[str, tuple[Any, ...]]:
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return dict(zip(names, columns, strict=True))


def create_nodes(run: Run, labels: Sequence[str], columns: Columns) -> None:
    _each(run, f"CREATE (:{':'.join(labels)} {cypher_map(list(columns))})", columns)


def create_relationships(run: Run, start: str, name: str, end: str, columns: Columns) -> None:
    names = list(columns)
    properties = cypher_map(names, names[2:]) if names[2:] else ""
    _each(
        run,
        f"MATCH (a:{start} {{id: r[0]}}) MATCH (b:{end} {{id: r[1]}})"
        f" CREATE (a)-[:{name} {properties}]->(b)",
        columns,
    )


def cypher_map(fields: Sequence[str], names: Sequence[str] | None = None) -> str:
    """Takes `names`, or all, from the row `r`. Both engines take lists much faster than maps."""
    return "{" + ", ".join(f"{name}: r[{fields.index(name)}]" for name in names or fields) + "}"


def _each(run: Run, statement: str, columns: Columns) -> None:
    for rows in batches(zip(*columns.values(), strict=True), ROWS):
        run(f"UNWIND $rows AS r {statement}", rows=rows)
