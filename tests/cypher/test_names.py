"""Properties whose names kglite reserves, and the names that are private to us."""

import shutil

import pytest

import logosdb
from logosdb.store.store import Store
from tests.support import ROOT

MINE = {"type": "Genre", "label": "Genre", "name": "a", "title": "a", "id": "x", "start": 1}


@pytest.fixture
def db(db, make_site):
    db.ingest(make_site({"index.html": "<title>Home</title><p>Text</p>"}))
    return db


def test_a_users_properties_round_trip(db):
    db.query("CREATE (g:Genre)-[r:Genre]->(:Genre) SET g += $m, r += $m", {"m": MINE}, write=True)
    (row,) = db.query("MATCH (g:Genre)-[r]->(bare) RETURN g, r, bare, properties(g) AS map")
    assert row["g"]["properties"] == row["r"]["properties"] == row["map"] == MINE
    assert row["bare"]["properties"] == {}


def test_they_round_trip_through_our_own_statements(db, location):
    store = Store(location)
    with store.writing():
        store.run(
            "UNWIND $rows AS r CREATE (a:Genre {id: r.id})-[k:SEE]->(b:Genre)"
            " SET b += r.properties, k += r.properties",
            rows=[{"id": 7, "properties": MINE}],
        )
    (row,) = store.run("MATCH (a:Genre)-[k]->(b) RETURN a, k, b, properties(b) AS map")
    found = [store.engine.plain(row[name]).properties for name in "akb"]
    assert [*found, row["map"]] == [{"id": 7}, MINE, MINE, MINE]
    store.engine.close()


def test_nothing_private_is_listed(db):
    (row,) = db.query(
        "MATCH (p:Page)-[r:HAS_DOM]->() RETURN p, labels(p)[0], keys( p ), properties(p),"
        " p {.*} AS all, keys(r), properties(r)"
    )
    public = row["p"]["properties"]
    assert row["labels(p)[0]"] == "Page"
    assert sorted(row["keys( p )"]) == list(public)
    assert row["properties(p)"] == row["all"] == public
    assert (row["keys(r)"], row["properties(r)"], "id" in public) == ([], {}, False)


@pytest.mark.parametrize("pattern", ["(n:Segment)", "(n:Record)", "(n:Compound)", "(n:Rule)"])
def test_nodes_that_were_not_computed_are_named(db, pattern):
    with pytest.warns(logosdb.LogosWarning, match=f"No {pattern[3:-1]} nodes are stored yet"):
        assert db.query(f"MATCH {pattern} RETURN n") == []


def test_nodes_that_were_computed_are_not(db):
    db.site().segments()
    assert db.query("MATCH (:Page)-[:HAS_SEGMENT]->(s:Segment) RETURN s")


def test_a_file_of_format_1_has_no_invented_values(tmp_path):
    shutil.copy(ROOT / "tests/store/formats/1.logosdb", tmp_path / "old.db")
    query = "MATCH (t:Topic) MATCH (s:Site) RETURN DISTINCT t, s.title, s.name IS NULL AS unnamed"
    topic = {"labels": ["Topic"], "properties": {"name": "prices"}}
    for write in (False, True, False):
        with logosdb.open(tmp_path / "old.db") as db:
            assert db.query(query, write=write) == [{"t": topic, "s.title": None, "unnamed": False}]
