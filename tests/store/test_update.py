"""A site that is changed in place, or through a clone, is the site that a first ingest gives."""

import os
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logosdb
from logosdb.store.graph.packed_bytes import plain_values
from tests.faults.scene import size
from tests.support import ROOT, neo4j_session, page, write_files

NAMES = ["index", "a", "b", "c"]
HREFS = [*(f"{name}.html{part}" for name in NAMES for part in ("", "#x")), "https://example.net/"]
SITE = {
    "index.html": page("a.html#x", "b.html", "https://example.net/", body="<img src=i.png>"),
    "a.html": page("index.html", "b.html", body="<p id=x>Ash"),
    "b.html": page("a.html#x", "gone.html", body="<p>Birch"),
}
_GRAPH = (
    "MATCH (s:Site) RETURN s.root, s.kernel",
    "MATCH (n:Page) RETURN n",
    "MATCH (n:Url) RETURN n",
    "MATCH (p:Page)-[r:LINKS_TO|LOADS|PARENT_OF]->(t) RETURN p.path, type(r), r, t.url",
    "MATCH (p:Page)-[:HAS_ANCHOR]->(a) OPTIONAL MATCH (a)-[:POINTS_TO]->(t)"
    " RETURN p.path, a, t.url, t.fragment",
)


def graph(db):
    def text(value):
        if isinstance(value, dict):
            return str([sorted(value.get("labels", ())), sorted(value["properties"].items())])
        return str(value)

    rows = [sorted([*map(text, row.values())] for row in db.query(query)) for query in _GRAPH]
    return rows, [db.site().served(row["path"]) for row in db.site().pages()], size(db)


def copy_id(db):
    return db._context.run("MATCH (s:LogosSite) RETURN s.id AS id")


def as_if_new(folder, **options):
    path = folder.parent / "new.db"
    path.unlink(missing_ok=True)
    with logosdb.open(path) as db:
        db.ingest(folder, dom="none", **options)
        return graph(db)


@pytest.mark.parametrize("kernel", ["logical", "bfs"])
def test_an_edit_is_made_in_place(db, make_site, kernel):
    db.ingest(make_site(files := SITE), dom="none", kernel=kernel)
    first = copy_id(db)
    for edit in (
        {"b.html": page("c.html#y", "https://example.org/", title="B"), "c.html": "<p id=y>"},
        {"a.html": page("c.html", body="<p>No anchor"), "i.png": "now here"},
        {"index.html": page("b.html", body="<script src=new.js></script>")},
        {"c.html": page("index.html", "late.pdf", body="<p id=y>")},  # the kernel stays
        {"late.pdf": "%PDF"},  # only a link's type changes
    ):
        folder = make_site(files := files | edit)
        assert db.ingest(folder).summary["sites"][0]["replaced"]
        assert (copy_id(db), graph(db)) == (first, as_if_new(folder, kernel=kernel))


_PAGE = st.builds(
    lambda hrefs, body: page(*hrefs, body=body),
    st.lists(st.sampled_from(HREFS), max_size=5),
    st.sampled_from(["", "<p id=x>", "<img src=i.png>", "<nav><a href=a.html>A</a></nav>"]),
)
_EDITS = st.dictionaries(st.sampled_from([f"{name}.html" for name in NAMES]), _PAGE, max_size=2)


@settings(max_examples=25)
@given(st.lists(_EDITS, min_size=2, max_size=3))
def test_any_edits_give_the_graph_of_a_first_ingest(tmp_path_factory, edits):
    top, files = tmp_path_factory.mktemp("edits"), SITE
    with logosdb.open(top / "a.db") as db:
        for edit in edits:
            db.ingest(write_files(top / "site", files := files | edit), dom="none", replace=True)
        assert graph(db) == as_if_new(top / "site")


def test_what_a_query_changed_of_ours_is_computed_anew(db, make_site):
    db.ingest(folder := make_site(SITE), dom="none")
    db.query("MATCH (:Page)-[l:LINKS_TO]->() SET l.text = 'mine'", write=True)
    db.ingest(folder)
    assert graph(db) == as_if_new(folder)


@pytest.mark.parametrize(
    ("pattern", "change"),
    [
        ("(:Page {path: 'b.html'})-[x:LINKS_TO {order: 0}]->()", "SET x.mine = 1"),
        ("(:Page {path: 'b.html'})-[:HAS_ANCHOR]->(x {order: 0})", "SET x.mine = 1"),
        ("(:Page {path: 'b.html'})-[:HAS_ANCHOR]->({order: 0})-[x]->()", "SET x.mine = 1"),
        ("(:Page)-[x:PARENT_OF]->({path: 'a.html'})", "SET x.mine = 1"),
        ("(x:Url {state: 'broken'}) WHERE x.url CONTAINS 'gone'", "CREATE (x)-[:R]->({mine: 1})"),
    ],
)
def test_additions_outlast_an_edit_of_their_page(db, location, make_site, pattern, change):
    db.ingest(make_site(SITE), dom="none")
    if "://" in location:
        with neo4j_session(location) as session:
            session.run(f"MATCH {pattern} {change}").consume()
    else:
        db.query(f"MATCH {pattern} {change}", write=True)
        db.ingest(make_site(SITE))
    db.ingest(make_site(SITE | {"b.html": page("a.html#x", "index.html", body="<p>Birch")}))
    found = "MATCH ()-[r]->(n) WHERE r.mine = 1 OR n.mine = 1 RETURN count(r) AS count"
    assert db.query(found) == [{"count": 1}]


def test_a_link_that_another_client_deleted_returns(neo4j_url, make_site):
    with logosdb.open(neo4j_url) as db, neo4j_session(neo4j_url) as session:
        db.ingest(folder := make_site(SITE), dom="none")
        session.run("MATCH ()-[l:LINKS_TO {order: 1}]->() DELETE l").consume()
        db.ingest(folder)
        assert graph(db) == as_if_new(folder)


def test_a_change_too_large_for_a_transaction_is_made_on_a_copy(neo4j_url, make_site, monkeypatch):
    monkeypatch.setenv("LOGOSDB_TRANSACTION_SIZE", "5")
    with logosdb.open(neo4j_url) as db:
        db.ingest(make_site(SITE), dom="none")
        first = copy_id(db)
        db.ingest(folder := make_site(SITE | {"b.html": page("index.html")}))
        assert copy_id(db) != first
        assert graph(db) == as_if_new(folder)


def test_derive_on_a_clone_gives_what_it_gives_in_place(neo4j_url, tmp_path, monkeypatch):
    def derived(location):
        with logosdb.open(location) as db:
            site = db.ingest(ROOT / "examples/hotels", kernel="bfs", dom="all")
            site.classify(categories=ROOT / "examples/hotels-categories.csv")
            db.query(
                "MATCH (p:Page {path: 'about.html'})-[l:LINKS_TO {order: 0}]->(t)"
                " SET p:Mine, l.code = 1 CREATE (p)-[:LIKES]->(t)",
                write=True,
            )
            first = copy_id(db)
            site.derive(kernel="logical")
            mine = db.query("MATCH (:Mine)-[:LIKES]->(t:Page) RETURN t.path")
            found = graph(db), mine, site.segments(), site.compounds(), site.xhtml("about.html")
            return found, db.detached(), copy_id(db) != first

    monkeypatch.setenv("LOGOSDB_TRANSACTION_SIZE", "5")
    assert derived(neo4j_url) == (derived(tmp_path / "a.db")[0], [], True)


@pytest.mark.parametrize("stage", ["Copying nodes", "Copying links"])
def test_a_clone_that_was_cut_short_is_cleared_away(neo4j_url, make_site, monkeypatch, stage):
    def interrupt(now, done, total):
        if now == stage and done == 2:
            raise KeyboardInterrupt

    with logosdb.open(neo4j_url, progress=interrupt) as db:
        site = db.ingest(folder := make_site(SITE), dom="none")
        before = graph(db)
        monkeypatch.setenv("LOGOSDB_TRANSACTION_SIZE", "5")
        with pytest.raises(KeyboardInterrupt):
            site.derive(kernel="bfs")
        assert graph(db)[:-1] == before[:-1]
        monkeypatch.delenv("LOGOSDB_TRANSACTION_SIZE")
        db.ingest(folder)
        assert graph(db) == before


def test_a_memo_runs_no_code():
    with pytest.raises(pickle.UnpicklingError, match="no plain value"):
        plain_values(pickle.dumps(os.getcwd))
