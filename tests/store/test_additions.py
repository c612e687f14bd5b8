"""What users add follows its counterpart, or waits for it."""

import shutil
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logosdb import LogosWarning
from logosdb.store.additions.fingerprints import Member, fingerprints
from logosdb_schema.graph import NODES, RELATIONSHIPS
from tests.support import ROOT, page

pytestmark = pytest.mark.filterwarnings("ignore:Fewer than 5 pages", "ignore:No .* stored yet")

EXAMPLES = ROOT / "examples"


def links(*pairs, body=""):
    return page(body="".join(f'<a href="{href}">{text}</a>' for href, text in pairs) + body)


def write(db, cypher):
    return db.query(cypher, write=True)


def values(db, cypher):
    return [tuple(row.values()) for row in db.query(cypher)]


@pytest.fixture
def hotels(tmp_path):
    return shutil.copytree(EXAMPLES / "hotels", tmp_path / "hotels")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def analyse(db, folder):
    site = db.ingest(folder, kernel="logical")
    db.train("kinds", EXAMPLES / "hotels-labels.csv")
    site.classify("kinds")
    site.extract(site.learn("prices", EXAMPLES / "hotels.jsonl"), store=True)
    site.metrics(store=True)
    db.regions(store=True)
    db.grammar(store=True)
    return site


def described(db):
    """Every public node and relationship, with all that a query shows of it."""
    shown = " OR ".join(f"n:{node.__name__}" for node in NODES if node.public)
    rows = db.query(f"MATCH (n) WHERE {shown} OPTIONAL MATCH (n)-[r]->(m) RETURN n, r, m.mark AS m")
    for row in rows:
        row["n"]["properties"].pop("ingested_at", None)
    return sorted(map(repr, rows))


def test_additions_to_every_kind_outlast_every_command_that_replaces_it(db, hotels):
    site = analyse(db, hotels)
    write(db, "CREATE (:Topic {mark: -1})")
    kinds = [node.__name__ for node in NODES if node.public and node.__name__ != "Detached"]
    for kind in kinds:
        (row,) = write(
            db,
            f"MATCH (t:Topic) MATCH (n:{kind}) WITH t, n LIMIT 40 SET n.mark = n.id, n:Coded"
            " CREATE (n)-[:ABOUT {sure: true}]->(t) CREATE (t)-[:COVERS]->(n) RETURN count(n) AS n",
        )
        assert row["n"], kind
    for kind in RELATIONSHIPS:
        write(db, f"MATCH (n)-[r:{kind.name}]->(m) WITH n, r, m LIMIT 40 SET r.mark = m.id")
    before = described(db)
    for command in (
        lambda: db.ingest(hotels, kernel="logical"),
        site.derive,
        lambda: site.classify("kinds"),
        lambda: site.extract("prices", store=True),
        lambda: db.grammar(store=True),
        lambda: db.train("kinds", EXAMPLES / "hotels-labels.csv"),
    ):
        command()
        assert described(db) == before
    assert db.detached() == []


CODED = "MATCH (p:Page)-[l:LINKS_TO]->() WHERE l.code IS NOT NULL RETURN p.path, l.order, l.code"
A, B, C = ("a.html", "A"), ("b.html", "B"), ("https://example.net/", "C")


@pytest.mark.parametrize(
    ("old", "coded", "new", "expected"),
    [
        ([A, B], 1, [C, C, A, B], 3),
        ([A, B, A, C], 2, [A, C, A, B, A, C], 4),
        ([A, B], 0, [A, A, B], 1),
        ([A, B], 1, [B, A], 0),
        ([A, B], 1, [A, ("b.html", "Reworded")], 1),
        ([A, B], 1, [A, ("./b.html", "B")], 1),
        ([A, B], 1, [A, ("c.html", "B")], None),
        ([B, A, C, A], 1, [B, C, A], None),
        ([A, ("a.html", "Other")], 1, [A], None),
    ],
)
def test_a_link_keeps_its_code_and_no_other_link_gets_it(db, make_site, old, coded, new, expected):
    files = {"a.html": "<p>a", "b.html": "<p>b"}
    db.ingest(make_site({"index.html": links(*old), **files}))
    write(db, f"MATCH ()-[l:LINKS_TO {{order: {coded}}}]->() SET l.code = 'x'")
    write(db, f"MATCH (a:Anchor {{order: {coded}}}) SET a.code = 'y'")
    db.ingest(make_site({"index.html": links(*new), **files}))
    anchors = "MATCH (a:Anchor) WHERE a.code = 'y' RETURN a.order"
    if expected is not None:
        assert values(db, CODED) == [("index.html", expected, "x")]
        assert values(db, anchors) == [(expected,)]
        return
    assert values(db, CODED) == values(db, anchors) == []
    kept = "MATCH (d:Detached) RETURN d.detached_from, d.path, d.code ORDER BY d.code"
    assert values(db, kept) == [("LINKS_TO", "index.html", "x"), ("Anchor", "index.html", "y")]
    db.ingest(make_site({"index.html": links(*old), **files}))
    assert (values(db, CODED), values(db, kept)) == ([("index.html", coded, "x")], [])


@given(st.lists(st.integers(0, 3), max_size=12))
def test_each_of_an_unchanged_group_finds_itself_first(contents):
    found = fingerprints([Member(key, None, content) for key, content in enumerate(contents)])
    assert len({each[0] for each in found}) == len(contents)
    assert all(each[0] is not None for each in found)


def test_a_renamed_page_keeps_its_own_and_those_of_links_to_it(db, make_site):
    body = "<h1>Fees</h1><p>Pay by May.</p>"
    old = {"index.html": links(A), "a.html": links(("index.html", "Up"), body=body)}
    db.ingest(make_site(old)).segments()
    write(db, "MATCH (p:Page {path: 'a.html'}) SET p.code = 1, p:Starred")
    write(db, "MATCH ()-[l:LINKS_TO]->() SET l.code = l.text")
    write(db, "MATCH (s:Segment {heading: 'Fees'}) SET s.code = 2")
    moved = links(("../index.html", "Up"), body=body)
    db.ingest(make_site({"index.html": links(B, ("x/y.html", "A")), "x/y.html": moved}))
    assert values(db, "MATCH (p:Starred) RETURN p.path, p.code") == [("x/y.html", 1)]
    assert sorted(values(db, CODED)) == [("index.html", 1, "A"), ("x/y.html", 0, "Up")]
    assert values(db, "MATCH (p)-->(s:Segment) WHERE s.code = 2 RETURN p.path") == [("x/y.html",)]


def test_a_twin_that_was_always_there_is_no_counterpart(db, make_site):
    files = {"index.html": links(A, B), "a.html": "<p>same", "b.html": "<p>same"}
    db.ingest(make_site(files))
    write(db, "MATCH (p:Page {path: 'a.html'}) SET p.code = 1")
    db.ingest(make_site({name: files[name] for name in ("index.html", "b.html")}))
    assert values(db, "MATCH (p:Page) WHERE p.code = 1 RETURN p.path") == []


def test_a_label_alone_is_an_addition(db, make_site):
    db.ingest(folder := make_site({"index.html": links(A)}))
    write(db, "MATCH (s:Site), (p:Page), (u:Url) SET s:Mine, p:Mine, u:Mine")
    db.ingest(folder)
    assert values(db, "MATCH (n:Mine) RETURN count(n)") == [(3,)]


@pytest.mark.parametrize("back", ["b.html", "renamed.html"])
def test_what_has_no_counterpart_is_kept_listed_and_returns(db, cli, make_site, back):
    files = {"index.html": links(A, B), "a.html": "<p>a"}
    db.ingest(make_site({**files, "b.html": links(A, body="<p>b")}))
    write(
        db,
        "MATCH (b:Page {path: 'b.html'})-[l:LINKS_TO]->(a) SET b:Starred,"
        " b.seen = date('2024-05-01'), l.path = 'mine', l.id = 7"
        " CREATE (b)-[:ABOUT {w: 2}]->(:Topic) CREATE (a)-[:LIKE]->(b) CREATE (b)-[:LIKE]->(b)",
    )
    for _ in range(2):
        db.ingest(make_site(files))
    found = "MATCH (n:Starred)-[r:ABOUT]->(:Topic) RETURN n.path, n.seen, r.w, n:Page"
    assert values(db, found) == [("b.html", date(2024, 5, 1), 2, False)]
    assert [
        (row["detached_from"], row["labels"], row["properties"], row["relationships"])
        for row in cli.json("detached")
    ] == [
        ("Page", ["Starred"], {"seen": "2024-05-01"}, 3),
        ("LINKS_TO", [], {"id": 7, "path": "mine"}, 0),
    ]
    db.ingest(make_site({**files, back: links(A, body="<p>b")}))
    assert values(db, found) == [(back, date(2024, 5, 1), 2, True)]
    likes = values(db, "MATCH (a)-[:LIKE]->(b) RETURN a.path, b.path ORDER BY a.path")
    assert likes == [("a.html", back), (back, back)]
    assert values(db, "MATCH (p)-[l:LINKS_TO]->() WHERE l.id = 7 RETURN p.path, l.path") == [
        (back, "mine")
    ]
    assert db.detached() == []


@pytest.mark.parametrize("command", [["drop", "site"], ["detached", "--drop"]])
def test_only_an_explicit_command_removes_what_is_detached(db, cli, make_site, command):
    for name in ("site", "other"):
        db.ingest(make_site({"index.html": links(A), "a.html": ""}, name))
    write(db, "MATCH (p:Page {path: 'a.html'}) SET p.code = 1")
    for name in ("site", "other"):
        db.ingest(make_site({"index.html": links(A)}, name))
    cli(*command, *["--site", "site"] * ("--drop" in command))
    assert [row["site"] for row in db.detached()] == ["other"]


def test_a_code_on_the_kernel_waits_for_its_parent_to_be_the_parent_again(db, make_site):
    site = db.ingest(make_site({"index.html": links(A), "a.html": links(("index.html", "Up"))}))
    write(db, "MATCH ()-[k:PARENT_OF]->() SET k.code = 1")
    coded = "MATCH (a)-[k:PARENT_OF]->() WHERE k.code = 1 RETURN a.path"
    site.derive(root="a.html")
    assert (values(db, coded), len(db.detached())) == ([], 1)
    site.derive(root="index.html")
    assert (values(db, coded), db.detached()) == ([("index.html",)], [])


def test_an_element_keeps_its_code_below_an_insertion_and_without_a_subgraph(db, make_site):
    db.ingest(make_site({"index.html": "<p>one<p>two<p>three"}))
    write(db, "MATCH (e:Element)-[:HAS_CHILD]->(t:Text {text: 'two'}) SET e.code = 1, t.code = 2")
    changed = make_site({"index.html": "<h1>New</h1><p>zero<p>one<p>two<p>three"})
    coded = "MATCH (e:Element)-[:HAS_CHILD]->(t) WHERE e.code = 1 RETURN t.text, t.code"
    db.ingest(changed)
    assert values(db, coded) == [("two", 2)]
    site = db.ingest(changed, dom="none")
    assert len(db.detached()) == 2
    site.expand()
    assert values(db, coded) == [("two", 2)]


def test_a_record_keeps_its_code_when_its_price_and_its_page_change(db, tmp_path):
    shop = shutil.copytree(EXAMPLES / "shop", tmp_path / "shop")
    site = db.ingest(shop)
    site.extract(site.learn("list", EXAMPLES / "shop-list.jsonl", many=True), store=True)
    write(db, "MATCH (r:Record) SET r.code = r.name")
    first, second = (shop / name for name in ("index.html", "page-2.html"))
    texts = first.read_text(), second.read_text()
    first.write_text(texts[1].replace(".50", ".55").replace(".00", ".05"))
    second.write_text(texts[0])
    db.ingest(shop)
    stored = values(db, "MATCH (r:Record) RETURN r.name, r.code, r.price")
    assert sorted((name, price) for name, _, price in stored) == sorted(
        (row["name"], row["price"]) for row in site.extract("list")
    )
    assert [name for name, _, _ in stored] == [code for _, code, _ in stored] != []


def test_a_wrapper_that_is_learned_again_gives_its_records_their_codes_back(db, hotels):
    site = db.ingest(hotels)
    site.extract(site.learn("prices", EXAMPLES / "hotels.jsonl"), store=True)
    write(db, "MATCH (r:Record) SET r.code = r.price")
    with pytest.warns(LogosWarning, match="6 record"):
        site.learn("prices", EXAMPLES / "hotels.jsonl")
    assert {tuple(row["properties"]) for row in db.detached()} == {("code",)}
    site.extract("prices", store=True)
    assert values(db, "MATCH (r:Record) WHERE r.code = r.price RETURN count(r)") == [(6,)]


def test_what_was_stored_is_there_again_and_current(db, hotels):
    site = analyse(db, hotels)
    edit(hotels / "highmoor/heather-inn.html", "68 EUR", "69 EUR")
    shutil.copy(hotels / "highmoor/heather-inn.html", hotels / "highmoor/new.html")
    edit(hotels / "highmoor/index.html", "</main>", '<a href="new.html">New</a></main>')
    notes = db.ingest(hotels, kernel="logical").summary["sites"][0]["notes"]
    assert "classify, extract prices, metrics" in " ".join(notes)
    repeated = described(db)
    assert values(db, "MATCH (r:Record {price: '69 EUR'}) RETURN count(r)") == [(2,)]
    site.classify("kinds")
    site.extract("prices", store=True)
    site.metrics(store=True)
    db.regions(store=True)
    db.grammar(store=True)
    assert described(db) == repeated


def test_an_analysis_is_repeated_with_its_options(db, hotels):
    site = db.ingest(hotels)
    site.classify(categories={"beds": "rooms night price"})
    site.metrics(types="kernel", store=True)
    wrapper = site.learn("prices", EXAMPLES / "hotels.jsonl", store=False)
    site.extract(wrapper, "highmoor/heather-inn.html", store=True)
    db.regions(on="markup", groups=2, store=True)
    before = described(db)
    db.ingest(hotels)
    assert described(db) == before


def test_categories_of_a_model_that_was_dropped_stay(db, hotels):
    site = db.ingest(hotels)
    db.train("kinds", EXAMPLES / "hotels-labels.csv")
    site.classify("kinds")
    before = site.segments()
    db.drop_model("kinds")
    assert "classify` again" in " ".join(db.ingest(hotels).summary["sites"][0]["notes"])
    assert site.segments() == before
