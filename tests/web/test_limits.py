"""Limits on a query's time, memory and rows, and its result as a graph."""

import asyncio
from functools import partial

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import logosdb
from logosdb.store.query.row_limit import with_limit
from logosdb.web import console
from logosdb.web.workers import Limits, Workers
from tests.support import ROOT, page

ALL_PATHS = "MATCH way = (:Page)-[:LINKS_TO*]->(:Page) RETURN way ORDER BY length(way) DESC"


def run_limited(location, limits, *queries):
    """For each query its rows, or its error."""

    async def never():
        return False

    async def run(workers, query):
        try:
            job = partial(console.run, query, {}, "json", limits)
            return (await workers.run_limited(job, limits, never)).value["rows"]
        except logosdb.LogosError as error:
            return str(error)

    async def run_all():
        workers = Workers(location)
        try:
            return [await run(workers, query) for query in queries]
        finally:
            workers.close()

    return asyncio.run(run_all())


@pytest.fixture
def clique(make_site):
    names = [f"{number}.html" for number in range(9)]
    return make_site(dict.fromkeys(names, page(*names)))


def test_a_query_is_stopped_in_time(location, db, clique):
    db.ingest(clique, root="0.html")
    countless = "MATCH way = (:Page)-[:LINKS_TO*]->(:Page) RETURN max(length(way))"
    (stopped,) = run_limited(location, Limits(seconds=0.3), countless)
    assert "stopped after 0.3 s" in stopped


def test_a_query_that_fills_the_memory_is_stopped(tmp_path, clique):
    location = str(tmp_path / "embedded.db")
    logosdb.open(location).ingest(clique, root="0.html")
    stopped, after = run_limited(location, Limits(mebibytes=64), ALL_PATHS, "RETURN 1 AS n")
    assert "stopped when it took 64 MiB" in stopped
    assert after == [{"n": 1}]


def test_a_limit_keeps_the_first_rows_of_any_query(db):
    db.ingest(ROOT / "examples/hotels")
    starts = [
        "UNWIND range(1, 9) AS n",
        "UNWIND range(1, 9) AS n WITH n LIMIT 7",
        "MATCH (p:Page) WHERE EXISTS { MATCH (p)-[:PARENT_OF]->() } WITH p.path AS n",
        "RETURN 0 AS n UNION ALL UNWIND [1, 2, 3] AS n",
    ]
    ends = ["n", "DISTINCT n", "n ORDER BY n DESC", "n SKIP 1", "n LIMIT 5", "n LIMIT 2 + 2"]
    ends += ["n, ') LIMIT 1' AS `limit`", "{limit: n} AS n", "count(n) AS n"]

    @settings(max_examples=40)
    @example(starts[1], ends[2], "", 1)
    @given(*map(st.sampled_from, (starts, ends, ["", ";", " // LIMIT 1"])), st.integers(0, 8))
    def check(start, end, tail, limit):
        query = f"{start} RETURN {'n' if 'UNION' in start else end}{tail}"
        assert db.query(query, limit=limit) == db.query(query)[:limit]

    check()
    with pytest.raises(logosdb.LogosError, match="negative"):
        db.query("RETURN 1", limit=-1)


def test_the_engine_is_told_of_a_limit():
    assert with_limit("MATCH (n) RETURN n; // all", 5) == "MATCH (n) RETURN n\nLIMIT 5"
    assert with_limit("MATCH (n) RETURN n LIMIT 99", 5) == "MATCH (n) RETURN n LIMIT 5"


def test_a_results_graph_keeps_directions(db):
    db.ingest(ROOT / "examples/hotels")
    graph = db.query(
        "MATCH way = (p:Page {level: 1})<-[k:PARENT_OF]-() MATCH (p)-[l:LINKS_TO]->(:Url)"
        " RETURN [p] AS pages, k, way, l"
    ).graph()
    paths = [node["properties"]["path"] for node in graph["nodes"]]
    assert paths == ["about.html", "index.html"]
    assert [(r["type"], r["start"], r["end"]) for r in graph["relationships"]] == [
        ("PARENT_OF", 1, 0)
    ]
