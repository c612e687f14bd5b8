"""The embedded engine answers as Neo4j does, or refuses."""

import re
import warnings
from pathlib import Path

import pytest

import logosdb
import logosdb.errors
from tests.cypher import generated
from tests.support import ROOT

ROWS = [("about.html", "A"), ("index.html", "A"), ("highmoor/index.html", "B")]
PARAMETERS = {"path": "index.html", "types": ["kernel", "down"], "n": 3, "prop": "title"}
PARAMETERS["rows"] = [{"path": path, "code": code} for path, code in ROWS]
REFUSED = "refused"
# For a part of each everyday statement that is refused, what the message says to write.
REWRITES = {
    "WHERE all(r IN relationships(w) WHERE r.type <> 'across')": lambda text: (
        text.replace("shortestPath((a)-[:LINKS_TO*]->(b))", "(a)-[:LINKS_TO*1..6]->(b)")
        + " ORDER BY n LIMIT 1"
    ),
    "(?!highmoor)": lambda text: text.replace("(?!highmoor)", "").replace(
        " RETURN", " AND NOT p.path =~ 'highmoor.*' RETURN"
    ),
    "SET p.links = n }": lambda text: text.replace("CALL { WITH p", "").replace("}", ""),
}


@pytest.fixture
def engines(neo4j_url, tmp_path):
    with (
        logosdb.open(tmp_path / "a.db") as embedded,
        logosdb.open(neo4j_url) as server,
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", logosdb.LogosWarning)
        for db in (embedded, server):
            db.ingest(ROOT / "examples/hotels")
            db.site().classify()
        yield embedded, server
        # Emptying the server for the next test takes only its nodes.
        server.query("DROP CONSTRAINT tag_name IF EXISTS", write=True)
        server.query("DROP INDEX code_name IF EXISTS", write=True)


def comparable(value):
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(comparable, value))
    if isinstance(value, float):
        return ("float", repr(round(value, 9) + 0.0))
    return (type(value).__name__, str(value))


def answer(db, statement):
    write = bool(re.search(r"\b(SET|CREATE|MERGE|DELETE|REMOVE|DROP)\b", statement))
    try:
        result = db.query(statement, PARAMETERS, write=write)
    except logosdb.errors.QueryError:
        return REFUSED
    rows = list(map(comparable, result))
    last = statement.rpartition("RETURN")[2]
    is_ordered = "ORDER BY" in last and not last.endswith("ORDER BY n DESC LIMIT 2")  # a tie
    return result.columns, rows if is_ordered else sorted(rows, key=repr)


def test_everyday_statements_agree_or_have_a_rewrite_that_does(engines, shared):
    embedded, server = engines
    rewritten = 0
    for statement in (shared / "data/cypher/queries.txt").read_text("utf-8").splitlines():
        expected, found = answer(server, statement), answer(embedded, statement)
        if found == REFUSED != expected:
            (rewrite,) = (change for part, change in REWRITES.items() if part in statement)
            found = answer(embedded, rewrite(statement))
            rewritten += 1
        assert found == expected, statement
    assert rewritten == len(REWRITES)


def test_statements_about_the_corners_of_the_language_agree_or_are_refused(engines):
    embedded, server = engines
    refused = []
    for statement in Path(__file__).with_name("statements.txt").read_text("utf-8").splitlines():
        expected, found = answer(server, statement), answer(embedded, statement)
        if found == REFUSED != expected:
            refused.append(statement)
        else:
            assert found == expected, statement
    assert len(refused) <= 11, refused


def test_generated_queries_agree(engines):
    embedded, server = engines
    for query in map(generated.query, range(100)):
        assert answer(embedded, query) == answer(server, query) != REFUSED, query
