"""The peer on Neo4j: the finished graph of an embedded database, sent by plain UNWIND batches.

    unwind.py prepare FILE | send URL | count URL | empty URL

`send` prints its seconds, which leave out starting Python, reading the rows and connecting.
"""

import os
import pickle
import sys
import time
from pathlib import Path

import neo4j

from logosdb_schema import hypertext
from logosdb_schema.graph import constraints

BATCH = 5_000
ROWS = Path("rows.pickle")
KINDS = (hypertext.Site, hypertext.Page, hypertext.Url, hypertext.Source)
PLAIN_RELATIONSHIPS = (
    ("LogosSite", "HAS_PAGE", "LogosPage"),
    ("LogosSite", "HAS_URL", "LogosUrl"),
    ("LogosPage", "HAS_SOURCE", "LogosSource"),
    ("LogosPage", "PARENT_OF", "LogosPage"),
)
TARGET_ANCHORS = """
    UNWIND $rows AS r MATCH (p:LogosPage {id: r[0]})
    CREATE (p)-[:HAS_ANCHOR]->(:LogosAnchor:Anchor {id: r[1], role: 'target', fragment: r[2]})
"""
LOADS = """
    UNWIND $rows AS r MATCH (p:LogosPage {id: r[0]}) MATCH (u:LogosUrl {id: r[1]})
    CREATE (p)-[:LOADS {order: r[2], tag: r[3], href: r[4], via: r[5]}]->(u)
"""
# A link and its anchor in one statement, which saves half of the look-ups.
LINKS = """
    UNWIND $rows AS r MATCH (p:LogosPage {id: r[0]}) MATCH (t:%s {id: r[1]}) %s
    CREATE (p)-[:LINKS_TO {order: r[2], type: r[3], tag: r[4], text: r[5], first: r[6],
                           fragment: r[7], via: r[8], region: r[9], nofollow: r[10]}]->(t)
    CREATE (p)-[:HAS_ANCHOR]->(:LogosAnchor:Anchor {id: r[11], role: 'source', order: r[2],
                                                    href: r[12], text: r[5]})-[:POINTS_TO]->(%s)
"""


def prepare(file: str) -> None:
    import kglite

    graph = kglite.load(file)

    def read(pattern: str, values: str) -> list[list]:
        return [found["r"] for found in graph.cypher(f"MATCH {pattern} RETURN [{values}] AS r")]

    work = [*_nodes(read), *_relationships(read), *_links(read)]
    ROWS.write_bytes(pickle.dumps(work))


def _nodes(read):
    for kind in KINDS:
        names = [name for name in kind.model_fields if name not in kind.computed_properties()]
        labels = kind.private_label() + f":{kind.__name__}" * kind.public
        values = ", ".join(f"{name}: r[{place}]" for place, name in enumerate(names))
        rows = read(f"(n:{kind.private_label()})", ", ".join(f"n.{name}" for name in names))
        yield f"UNWIND $rows AS r CREATE (:{labels} {{{values}}})", rows


def _relationships(read):
    for start, name, end in PLAIN_RELATIONSHIPS:
        statement = (
            f"UNWIND $rows AS r MATCH (a:{start} {{id: r[0]}}) MATCH (b:{end} {{id: r[1]}})"
            f" CREATE (a)-[:{name} {{order: r[2]}}]->(b)"
        )
        yield statement, read(f"(a:{start})-[l:{name}]->(b:{end})", "a.id, b.id, l.order")
    loads = "(a:LogosPage)-[l:LOADS]->(b:LogosUrl)"
    yield LOADS, read(loads, "a.id, b.id, l.order, l.tag, l.href, l.via")


def _links(read):
    anchor = "(p:LogosPage)-[:HAS_ANCHOR]->(a:LogosAnchor)"
    yield TARGET_ANCHORS, read(f"{anchor} WHERE a.role = 'target'", "p.id, a.id, a.fragment")
    found = read(f"{anchor}-[:POINTS_TO]->(b)", "p.id, a.order, a.id, a.href, b.id")
    anchors = {(page, order): rest for page, order, *rest in found}
    values = "p.id, t.id, l.order, l.type, l.tag, l.text, l.first, l.fragment, l.via"
    values += ", l.region, l.nofollow"
    for label in ("LogosPage", "LogosUrl"):
        links = read(f"(p:LogosPage)-[l:LINKS_TO]->(t:{label})", values)
        rows = sorted(([*link, *anchors[link[0], link[2]]] for link in links), key=lambda r: r[11])
        yield LINKS % (label, "", "t"), [row for row in rows if row[13] == row[1]]
        to_anchor = LINKS % (label, "MATCH (b:LogosAnchor {id: r[13]})", "b")
        yield to_anchor, [row for row in rows if row[13] != row[1]]


def send(session: neo4j.Session) -> None:
    work = pickle.loads(ROWS.read_bytes())
    for constraint in constraints():
        session.run(constraint).consume()
    began = time.perf_counter()
    for statement, rows in work:
        for start in range(0, len(rows), BATCH):
            session.run(statement, rows=rows[start : start + BATCH]).consume()
    print(time.perf_counter() - began)


def count(session: neo4j.Session) -> None:
    labels = [kind.private_label() for kind in (*KINDS, hypertext.Anchor)]
    for pattern in [*(f"(:{label})" for label in labels), "()-[]->()"]:
        print(session.run(f"MATCH {pattern} RETURN count(*)").value(), end=" ")


def empty(session: neo4j.Session) -> None:
    for pattern in ("()-[x]->()", "(x)"):
        deleting = f"MATCH {pattern} CALL (x) {{ DELETE x }} IN TRANSACTIONS OF 50000 ROWS"
        session.run(deleting).consume()


def main(step: str, place: str) -> None:
    if step == "prepare":
        prepare(place)
        return
    auth = os.environ["NEO4J_USERNAME"], os.environ["NEO4J_PASSWORD"]
    driver = neo4j.GraphDatabase.driver(place, auth=auth, notifications_min_severity="OFF")
    with driver, driver.session() as session:
        {"send": send, "count": count, "empty": empty}[step](session)


if __name__ == "__main__":
    main(*sys.argv[1:])
