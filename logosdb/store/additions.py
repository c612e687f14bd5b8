"""What users have added to a site's nodes, and moving it to the site's next copy."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from logosdb.store.batches import batches
from logosdb.store.cypher_text import quoted
from logosdb.store.engine import Engine, Row, Run
from logosdb.urls import without_index_file
from logosdb_schema.base import Node
from logosdb_schema.graph import NODES, RELATIONSHIPS
from logosdb_schema.hypertext import LinksTo, Page, Site, Url

# The nodes that have a successor in the next copy: how to reach them, and what names them.
_LASTING: dict[type[Node], tuple[str, str]] = {
    Site: ("MATCH (n:LogosSite {id: $site})", "name"),
    Page: ("MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(n:LogosPage)", "path"),
    Url: ("MATCH (:LogosSite {id: $site})-[:HAS_URL]->(n:LogosUrl)", "url"),
}
_FLEETING = " OR ".join(
    f"other:{label}"
    for label in ("LogosElement", "LogosText", *(n.private_label() for n in NODES if n.hangs_by))
)
# Ours have one of our types and join our nodes. A user's lack our properties, or start elsewhere.
_USERS_RELATIONSHIPS = f"""
    MATCH (n)-[r]-(other)
    WHERE NOT type(r) IN $own_types OR (type(r) = 'LINKS_TO' AND r.first IS NULL)
       OR (type(r) = 'PARENT_OF' AND r.order IS NULL)
       OR (type(r) = 'REDIRECTS_TO' AND 'LogosPage' IN labels(startNode(r)))
       OR NOT ({" OR ".join(f"other:{node.private_label()}" for node in NODES)})
    RETURN r, elementId(r) AS id, elementId(startNode(r)) AS start, elementId(endNode(r)) AS end,
           ({_FLEETING}) AS fleeting
"""
_MARKED_LINKS = (
    "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage) MATCH (p)-[l:LINKS_TO]->()"
    " WHERE l.first IS NOT NULL AND any(name IN keys(l) WHERE NOT name IN $own)"
    " RETURN count(l) AS count"
)


class Place(NamedTuple):
    kind: type[Node]
    name: str


class Bond(NamedTuple):
    """A user's relationship. An end outside the site is given by its element id."""

    type: str
    properties: Row
    start: Place | str
    end: Place | str


@dataclass
class Additions:
    labels: dict[Place, list[str]] = field(default_factory=dict)
    properties: dict[Place, Row] = field(default_factory=dict)
    bonds: list[Bond] = field(default_factory=list)
    lost: set[str] = field(default_factory=set)
    """The names of the nodes that lose some of what was added to them."""
    marked_links: int = 0
    """Links with added properties. A link has no identity that outlasts an ingest."""
    keys: dict[Place, str] = field(default_factory=dict)

    def places(self) -> set[Place]:
        ends = (end for bond in self.bonds for end in (bond.start, bond.end))
        return {*self.labels, *self.properties, *(end for end in ends if isinstance(end, Place))}


def take_additions(engine: Engine, run: Run, site_id: int) -> Additions:
    """Read the additions, and delete the relationships among them from the old copy."""
    additions = Additions()
    places: dict[str, Place] = {}
    for kind, (match, key) in _LASTING.items():
        for row in run(f"{match} RETURN n, elementId(n) AS id", site=site_id):
            node = engine.plain(row["n"])
            places[row["id"]] = place = Place(kind, node.properties.get(key, ""))
            if kind is Page and "key" in node.properties:
                additions.keys[place] = without_index_file(node.properties["key"])
            if labels := set(node.labels) - {kind.__name__, kind.private_label()}:
                additions.labels[place] = sorted(labels)
            if added := {k: v for k, v in node.properties.items() if k not in kind.model_fields}:
                additions.properties[place] = added
    (marked,) = run(_MARKED_LINKS, site=site_id, own=list(LinksTo.model_fields))
    additions.marked_links = marked["count"]
    for row in _take_relationships(run, site_id):
        relationship = engine.plain(row["r"])
        ends: list[str] = [row["start"], row["end"]]
        start, end = (places.get(element_id, element_id) for element_id in ends)
        if row["fleeting"]:
            additions.lost.update(side.name for side in (start, end) if isinstance(side, Place))
        else:
            additions.bonds.append(Bond(relationship.type, relationship.properties, start, end))
    return additions


def _take_relationships(run: Run, site_id: int) -> Iterator[Row]:
    own_types = [relationship.name for relationship in RELATIONSHIPS]
    for match, _ in _LASTING.values():
        rows = run(match + _USERS_RELATIONSHIPS, site=site_id, own_types=own_types)
        found = {row["id"]: row for row in rows}
        if found:
            run(
                f"{match} MATCH (n)-[r]-() WHERE elementId(r) IN $ids WITH DISTINCT r DELETE r",
                site=site_id,
                ids=list(found),
            )
        yield from found.values()


def give_additions(run: Run, site_id: int, additions: Additions) -> None:
    """Put the additions on the new copy, and note in `additions.lost` what has no place there."""
    wanted = additions.places()
    ids = {
        Place(kind, row["name"]): row["id"]
        for kind, (match, key) in _LASTING.items()
        if any(place.kind is kind for place in wanted)
        for row in run(f"{match} RETURN n.{key} AS name, n.id AS id", site=site_id)
    }
    if moved := [place for place in wanted - ids.keys() if place in additions.keys]:
        # The same page under another path: with a new session id, or without its index file's name.
        rows = run(f"{_LASTING[Page][0]} RETURN n.key AS key, n.id AS id", site=site_id)
        by_key = {without_index_file(row["key"]): row["id"] for row in rows}
        ids |= {p: by_key[additions.keys[p]] for p in moved if additions.keys[p] in by_key}
    additions.lost.update(place.name for place in wanted - ids.keys())
    statements: dict[str, list[Row]] = defaultdict(list)
    for place in sorted(wanted & ids.keys(), key=ids.__getitem__):
        labels = "".join(f", a:{quoted(label)}" for label in additions.labels.get(place, []))
        row = {"a": ids[place], "properties": additions.properties.get(place, {})}
        statements[f"{_match('a', place)} SET a += r.properties{labels}"].append(row)
    for statement, rows in statements.items():
        for batch in batches(rows):
            run(f"UNWIND $rows AS r {statement}", rows=batch)
    _give_bonds(run, additions.bonds, ids)


def _give_bonds(run: Run, bonds: list[Bond], ids: dict[Place, int]) -> None:
    statements: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for bond in bonds:
        ends = {"a": bond.start, "b": bond.end}
        places = {name: end for name, end in ends.items() if isinstance(end, Place)}
        if not ids.keys() >= set(places.values()):
            continue
        # kglite scans for an element id, so all foreign ends are found in one pass.
        statement, foreign = "UNWIND $rows.own AS r", "own"
        for name, end in ends.items():
            if isinstance(end, str):
                foreign = end
                statement = (
                    f"MATCH ({name}) WHERE elementId({name}) IN $foreign"
                    f" UNWIND $rows[elementId({name})] AS r"
                )
        statement += "".join(f" {_match(name, place)}" for name, place in places.items())
        statement += f" CREATE (a)-[k:{quoted(bond.type)}]->(b) SET k += r.properties"
        row = {name: ids[place] for name, place in places.items()}
        statements[statement][foreign].append({**row, "properties": bond.properties})
    for statement, rows in statements.items():
        run(statement, rows=dict(rows), foreign=list(rows))


def _match(variable: str, place: Place) -> str:
    return f"MATCH ({variable}:{place.kind.private_label()} {{id: r.{variable}}})"
