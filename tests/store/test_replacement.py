import subprocess
import sys
import threading

import pytest

import logosdb
from logosdb import LogosError
from tests.support import ROOT, page

SMALL = {"index.html": page("a.html", "b.html", "https://example.net/"), "a.html": "", "b.html": ""}


def node_count(db):
    return db.query("MATCH (n) WHERE NOT n:LogosSwitch AND NOT n:LogosMeta RETURN count(n) AS n")[
        0
    ]["n"]


def test_ingesting_again_leaves_nothing_of_the_old_copy(db, make_site):
    db.ingest(make_site({"index.html": "<p>other"}, "other"))
    alone = node_count(db)
    db.ingest(make_site(SMALL))
    once = node_count(db)
    assert db.ingest(make_site(SMALL)).summary["sites"][0]["replaced"]
    assert node_count(db) == once > alone
    db.drop("site")
    assert node_count(db) == alone
    assert [row["site"] for row in db.sites()] == ["other"]


def test_a_site_from_another_source_is_replaced_only_on_request(db, make_site):
    db.ingest(make_site(SMALL, "one"), site="s")
    other = make_site({"index.html": ""}, "two")
    with pytest.raises(LogosError, match=r"came from .*one.*--replace"):
        db.ingest(other, site="s")
    assert db.stats()["pages"] == 3
    assert db.ingest(other, site="s", replace=True).stats()["pages"] == 1


def test_what_users_added_moves_to_the_page_with_the_same_path(db, make_site):
    db.ingest(make_site(SMALL), make_site({"index.html": ""}, "other"))
    db.query(
        """
        MATCH (s:Site {name: 'site'}) MATCH (u:Url) MATCH (far:Page {site: 'other'})
        MATCH (top:Page {site: 'site', path: 'index.html'})
        MATCH (a:Page {path: 'a.html'}) MATCH (b:Page {path: 'b.html'})
        SET s.owner = 'web team', u.checked = true, b.status = 'gone soon'
        SET a.status = 'reviewed', a.tags = ['x', 'y'], a.type = 'article', a:`Odd `` Label`
        CREATE (t:Topic {name: 'fees'})
        CREATE (a)-[:ABOUT {weight: 2}]->(t) CREATE (t)-[:`SHOWN ON`]->(a)
        CREATE (a)-[:LIKE]->(top) CREATE (a)-[:LIKE]->(a) CREATE (a)-[:LINKS_TO]->(far)
        CREATE (a)-[:CITES]->(u) CREATE (b)-[:ABOUT]->(t)
        """,
        write=True,
    )
    changed = {"index.html": page("a.html", "https://example.net/"), "a.html": page(title="New")}
    notes = db.ingest(make_site(changed)).summary["sites"][0]["notes"]
    assert "1 thing(s) that are gone" in " ".join(notes)
    site = db.ingest(make_site(changed), base_url="https://moved.example/")
    ((node,),) = [row.values() for row in db.query("MATCH (p:Page {path: 'a.html'}) RETURN p")]
    assert node["labels"] == ["Odd ` Label", "Page"]
    kept = {"status": "reviewed", "tags": ["x", "y"], "type": "article", "title": "New"}
    assert node["properties"].items() >= kept.items()
    bonds = db.query(
        "MATCH (a)-[r]->(b) WHERE type(r) IN ['ABOUT', 'SHOWN ON', 'LIKE', 'CITES']"
        " OR (type(r) = 'LINKS_TO' AND r.order IS NULL)"
        " RETURN coalesce(a.url, a.name) AS a, type(r) AS r, coalesce(b.url, b.name) AS b, r.weight"
    )
    a = "https://moved.example/a.html"
    assert sorted((tuple(row.values()) for row in bonds), key=str) == [
        ("fees", "SHOWN ON", a, None),
        (a, "ABOUT", "fees", 2),
        (a, "CITES", "https://example.net/", None),
        (a, "LIKE", a, None),
        (a, "LIKE", "https://moved.example/index.html", None),
        (a, "LINKS_TO", "http://other.localhost/index.html", None),
        (None, "ABOUT", "fees", None),
    ]
    assert db.query("MATCH (s:Site {name: 'site'}) MATCH (u:Url) RETURN s.owner, u.checked") == [
        {"s.owner": "web team", "u.checked": True}
    ]
    assert sum(site.stats()["links"].values()) == len(list(site.links())) == 2


@pytest.mark.parametrize("stage", ["Storing links", "Typing links", "Storing DOM subgraphs"])
def test_an_interrupted_ingest_leaves_the_old_site_and_the_next_clears_up(
    db, location, make_site, stage
):
    before = db.ingest(make_site(SMALL)).pages()
    nodes = node_count(db)

    def interrupt(now, done, total):
        if now == stage:
            raise KeyboardInterrupt

    with logosdb.open(location, progress=interrupt) as other:
        with pytest.raises(KeyboardInterrupt):
            other.ingest(make_site({"index.html": page("new.html"), "new.html": ""}))
        assert other.site().pages() == db.site().pages() == before
    assert db.query("MATCH (p:Page) RETURN count(p) AS n") == [{"n": 3}]
    db.ingest(make_site(SMALL))
    assert node_count(db) == nodes


def test_a_killed_writer_loses_nothing_and_holds_no_lock(db, location, make_site):
    db.ingest(make_site(SMALL))
    nodes = node_count(db)
    program = (
        "import logosdb, os, sys\n"
        "def die(stage, *_): stage == 'Typing links' and os.kill(os.getpid(), 9)\n"
        "logosdb.open(sys.argv[1], progress=die).ingest(sys.argv[2])"
    )
    folder = make_site({"index.html": ""})
    assert subprocess.run([sys.executable, "-c", program, location, folder]).returncode == -9
    assert db.stats()["pages"] == 3
    db.ingest(make_site(SMALL))
    assert node_count(db) == nodes


def test_readers_never_see_a_mix_of_two_copies(db, location, make_site):
    folders = [
        make_site({f"{n}.html": page(f"{n + 1}.html") for n in range(size)}, f"size{size}")
        for size in (60, 90)
    ]
    db.ingest(folders[0], site="s", dom="none")

    def keep_replacing():
        with logosdb.open(location) as writer:
            for turn in range(1, 11):
                writer.ingest(folders[turn % 2], site="s", replace=True, dom="none")

    writer = threading.Thread(target=keep_replacing)
    writer.start()
    seen = set()
    while writer.is_alive():
        seen.add(db.query("MATCH (:Page)-[l:LINKS_TO]->() RETURN count(l) AS n")[0]["n"])
        seen.add(sum(db.stats()["links"].values()))
    assert seen == {60, 90}


def test_a_stream_that_meets_a_replacement_fails_with_a_message(db, make_site):
    links = db.ingest(make_site(SMALL)).links()
    next(links)
    db.ingest(make_site(SMALL))
    with pytest.raises(LogosError, match="changed while it was being read"):
        list(links)


def test_additions_keep_their_other_end_from_the_first_ingest_on(db):
    db.ingest(ROOT / "examples/hotels")
    db.query(
        "MATCH (p:Page {path: 'about.html'}) CREATE (p)-[:TAGGED]->(:Topic {name: 'x'})", write=True
    )
    db.ingest(ROOT / "examples/hotels")
    assert db.query("MATCH (p:Page)-[:TAGGED]->(t) RETURN p.path, labels(t)") == [
        {"p.path": "about.html", "labels(t)": ["Topic"]}
    ]


def test_users_relationships_of_our_types_last(db, make_site):
    db.ingest(make_site(SMALL))
    db.query(
        "MATCH (:Page)-[l:LINKS_TO]->(a:Page {path: 'a.html'}) MATCH (b:Page {path: 'b.html'})"
        " SET l.checked = true CREATE (a)-[:REDIRECTS_TO]->(b) CREATE (a)-[:PARENT_OF]->(b)",
        write=True,
    )
    db.site().derive()
    site = db.ingest(make_site(SMALL))
    assert db.query("MATCH ()-[l:LINKS_TO]->(p) WHERE l.checked RETURN p.path") == [
        {"p.path": "a.html"}
    ]
    rows = db.query("MATCH (:Page {path: 'a.html'})-[r]->(:Page) RETURN type(r) AS t ORDER BY t")
    assert [row["t"] for row in rows] == ["PARENT_OF", "REDIRECTS_TO"]
    assert [row["level"] for row in site.tree()] == [0, 1, 1]


@pytest.mark.long
def test_additions_follow_in_a_site_that_is_loaded_in_bulk(db, make_site):
    items = "".join(f'<li><a href="{n % 3}.html">Item {n}</a>' for n in range(520))
    folder = make_site({f"{name}.html": f"<h1>{name}</h1>{items}" for name in ("index", 0, 1, 2)})
    db.ingest(folder)
    places = [
        "(n:Element {tag: 'h1'})",
        "(n:Text {text: 'Item 7'})",
        "(n:Anchor {text: 'Item 7'})",
        "()-[n:LINKS_TO {text: 'Item 7'}]->()",
    ]
    for place in places:
        db.query(f"MATCH {place} SET n.note = 1", write=True)
    db.ingest(folder)
    counts = [db.query(f"MATCH {place} RETURN count(n.note) AS notes") for place in places]
    assert counts == [[{"notes": 4}]] * 4
