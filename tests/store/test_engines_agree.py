"""Queries that users write give one answer on both engines, or are refused; never two answers."""

import pytest

import logosdb
from tests.support import ROOT

LINK = "MATCH (p:Page)-[l:LINKS_TO]->(t) "
ENDS = "MATCH (a:Page {path: 'highmoor/heather-inn.html'}) MATCH (b:Page {path: 'about.html'}) "
SHORTEST = ENDS + "MATCH way = shortestPath((a)-[steps:LINKS_TO*..3]->(b)) "
ANSWERED = [
    LINK + "RETURN l.type, l.fragment, t.title, count(*)",
    LINK + "WHERE l.first AND l.order = 0 RETURN p.path, collect({type: l.type, to: t.url})",
    LINK + "WHERE t:Url RETURN t, l, properties(l).text AS text, {w: 0.5, path: p.path} AS m",
    LINK + "MATCH (p)-[:HAS_ANCHOR]->(a) WHERE a.order = l.order RETURN a",
    "MATCH (p:Page {depth: 1.0}) RETURN p {.path, .title}",
    "MATCH (p:Page)\u00a0RETURN\u00a0p.path, 'a\u00a0b' AS s // end\rORDER BY p.path LIMIT 1",
    "MATCH (p:Page) WHERE NOT (p)<-[:LINKS_TO]-() RETURN p.path",
    "MATCH (p:Page) RETURN p.path, COUNT { (p)-[:LINKS_TO]->() }",
    "MATCH (p:Page) RETURN p.path, size([(p)-[:LINKS_TO]->(u:Url) | u.url]) AS n",
    "MATCH (p:Page) CALL (p) { MATCH (p)-[:PARENT_OF]->(c) RETURN count(c) AS n } RETURN p.path, n",
    "MATCH (p:Page) WHERE p.title =~ '(?i).*inn.*' OR NOT p.depth IN [1, 2] RETURN p.path",
    "MATCH (p:Page) RETURN avg(p.depth), max(p.depth), min(p.title), count(DISTINCT p.level)",
    "MATCH (p:Page)-[:LINKS_TO]->(:Page)-[:LINKS_TO]->(p) RETURN count(*)",
    "MATCH (:Page {path: 'index.html'})-[:LINKS_TO*1..3]->(t) RETURN count(*), count(DISTINCT t)",
    "MATCH (e:Element {tag: 'dd'})-[r]->(t:Text) RETURN e, r, t",
    LINK + "RETURN l{.type, .order} AS m",
    SHORTEST + "WHERE a <> b RETURN way",
]
REFUSED_IF_EMBEDDED = [
    SHORTEST + "WHERE length(way) > 1 RETURN length(way)",
    SHORTEST + "WHERE size(steps) > 1 RETURN length(way)",
]


def test_the_engines_agree(neo4j_url, tmp_path):
    with logosdb.open(tmp_path / "a.db") as embedded, logosdb.open(neo4j_url) as server:
        for db in (embedded, server):
            db.ingest(ROOT / "examples/hotels")
        for query in ANSWERED:
            expected = sorted(map(repr, server.query(query)))
            assert expected, query
            assert sorted(map(repr, embedded.query(query))) == expected, query
        for query in REFUSED_IF_EMBEDDED:
            assert server.query(query), query
            with pytest.raises(logosdb.LogosError, match="The embedded engine cannot"):
                embedded.query(query)
