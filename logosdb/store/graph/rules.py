"""Reading and writing a site's part in a grammar: the rules that it uses, and its typicality."""

from collections.abc import Sequence

from logosdb.store.batches import batches
from logosdb.store.engine import Row, Run
from logosdb.store.store import Store
from logosdb_schema.grammar import RULE_PROPERTIES, Rule
from logosdb_schema.graph import properties

_SITE = "MATCH (s:LogosSite {id: $site})"
_RULES = f"{_SITE}-[:USES_RULE]->(n:LogosRule)"
_CREATE = (
    f"UNWIND $rows AS r {_SITE} CREATE (s)-[:USES_RULE]->(:LogosRule:Rule {properties(Rule, 'r')})"
)


def read_rules(run: Run, site_id: int) -> list[Row]:
    """In order, each with its `RULE_PROPERTIES`."""
    columns = ", ".join(f"n.{name} AS {name}" for name in RULE_PROPERTIES)
    rows = run(f"{_RULES} RETURN n.order AS place, {columns} ORDER BY place", site=site_id)
    return [{name: row[name] for name in RULE_PROPERTIES} for row in rows]


def write_rules(store: Store, run: Run, site_id: int, name: str, rules: Sequence[Row]) -> None:
    """Put these in the place of the site's rules."""
    run(f"{_RULES} DETACH DELETE n", site=site_id)
    numbered = enumerate(zip(store.new_ids(len(rules)), rules, strict=True))
    rows = (rule | {"id": key, "site": name, "order": order} for order, (key, rule) in numbered)
    for batch in batches(rows):
        run(_CREATE, rows=batch, site=site_id)


def write_typicality(run: Run, site_id: int, typicality: float | None, lacks: list[str]) -> None:
    run(
        f"{_SITE} SET s.typicality = $typicality, s.lacks = $lacks",
        site=site_id,
        typicality=typicality,
        lacks=lacks,
    )
