"""Exports carry what users have added, and GXL brings it back."""

import csv
import io
from datetime import date

import networkx as nx
import openpyxl
import pytest
from lxml import etree

import logosdb
from tests.formats.comparison import exported
from tests.support import Cli, page

HOME, CALL = "http://site.localhost/index.html", "http://site.localhost/call.html"
FILES = {
    "index.html": page("call.html", "call.html", "https://b.example/", "#top", title="Home"),
    "call.html": page("index.html", title="Call", body="<h2>Dates</h2><p>Papers are due in May."),
}
WORK = (
    "MATCH (p:Page {path: 'call.html'}) SET p:Coded, p.code = '=cfp\\u0001', p.`my <score>` = 0.5,"
    " p.kind = 'mine', p.seen = date('2026-01-15'), p.tags = ['a', 'b'], p.big = 5000000000",
    "MATCH (u:Url) SET u.trusted = false",
    "MATCH (s:Site) SET s.field = 'graphics'",
    "MATCH (:Page {path: 'index.html'})-[l:LINKS_TO]->()"
    " WHERE l.order IN [1, 3] SET l.code = l.order",
    "MATCH ()-[k:PARENT_OF]->() SET k.checked = true",
    "MATCH (s:Segment {heading: 'Dates'}) SET s.coder = 'A'",
    "MATCH (p:Page {path: 'call.html'}), (h:Page {path: 'index.html'})"
    " CREATE (p)-[:ABOUT {weight: 2}]->(t:Topic {name: 'Graphs', id: 7})"
    "-[:UNDER]->({title: 'All'}),"
    " (p)-[:CITES]->(h), (p)-[:CITES]->(h)",
    "MATCH (t:Topic), (s:Segment {heading: 'Dates'}) CREATE (t)-[:SEEN_IN]->(s)",
)


@pytest.fixture
def coded(db, make_site):
    db.ingest(make_site(FILES)).segments()
    for statement in WORK:
        db.query(statement, write=True)
    return db


def test_networkx_has_users_properties_labels_and_relationships(coded):
    graph = coded.to_networkx()
    call = graph.nodes[CALL]
    assert (call["labels"], call["kind"], call["kind_"]) == (["Coded"], "page", "mine")
    assert (call["seen"], call["tags"]) == (date(2026, 1, 15), ["a", "b"])
    assert graph.nodes["https://b.example/"]["trusted"] is False
    assert [edge.get("code") for edge in graph[HOME][CALL].values()] == [None, 1]
    assert [edge["type"] for edge in graph[CALL][HOME].values()] == ["up", "CITES", "CITES"]
    (topic,) = (node for node, name in graph.nodes(data="name") if name == "Graphs")
    assert graph[CALL][topic][0] == {"type": "ABOUT", "weight": 2}
    ends = {graph.nodes[end]["kind"]: graph.nodes[end] for end in graph[topic]}
    assert (ends["own"]["title_"], ends["segment"]["coder"]) == ("All", "A")
    assert ends["segment"]["parent"] == CALL
    tree = coded.to_networkx(types="kernel")
    assert (len(tree), len(tree.edges), tree.nodes[CALL]["labels"]) == (2, 1, ["Coded"])
    assert coded.to_networkx(merge=True)[HOME][CALL] == {"type": "kernel", "weight": 2, "code": 1}
    assert coded.to_networkx(by="site").nodes["site"]["field"] == "graphics"


def test_files_have_them_too(coded, tmp_path):
    expected = coded.to_networkx()
    for format, read in (("graphml", nx.read_graphml), ("gexf", nx.read_gexf)):
        graph = read(io.BytesIO(exported(coded, format=format)))
        call = graph.nodes[CALL]
        assert (call["my <score>"], call["seen"], call["big"]) == (0.5, "2026-01-15", 5 * 10**9)
        assert sorted(graph.edges(data="type")) == sorted(expected.edges(data="type"))
        assert {code for *_, code in graph.edges(data="code")} == {None, 1, 3}
    coded.export(tmp_path / "tables", format="csv")
    nodes, edges = (
        list(csv.DictReader(io.StringIO((tmp_path / f"tables/{name}.csv").read_text())))
        for name in ("pages", "links")
    )
    assert {row["id"] for row in nodes} == set(expected) and len(edges) == len(expected.edges)
    assert [row["code"] for row in nodes if row["id"] == CALL] == ["'=cfp\x01"]
    coded.export(tmp_path / "graph.xlsx")
    sheets = openpyxl.load_workbook(tmp_path / "graph.xlsx")
    assert [sheet.max_row - 1 for sheet in sheets] == [len(nodes), len(edges)]


def test_gxl_brings_them_back_once(coded, tmp_path, shared):
    (file := tmp_path / "site.gxl").write_bytes(data := exported(coded))
    etree.DTD(str(shared / "data/gxl/gxl-1.0.dtd")).assertValid(etree.fromstring(data))
    with logosdb.open(tmp_path / "other.db") as other:
        other.ingest(file)
        assert exported(other) == data and other.detached() == []
        assert nx.utils.graphs_equal(other.to_networkx(), coded.to_networkx())
    coded.ingest(file, replace=True)
    assert exported(coded) == data
    coded.query("MATCH (t:Topic)-[:UNDER]->(u) DETACH DELETE t, u", write=True)
    coded.drop("site")
    coded.ingest(file)
    assert exported(coded) == data


def test_what_waits_for_its_page_travels_too(coded, make_site, tmp_path):
    coded.ingest(make_site({"index.html": FILES["index.html"]}), replace=True)
    coded.export(file := tmp_path / "site.gxl")
    with logosdb.open(tmp_path / "other.db") as other:
        other.ingest(file), other.ingest(file)
        assert len(other.detached()) == len(coded.detached()) > 0
        other.ingest(make_site(FILES), replace=True)
        assert other.query("MATCH (p:Coded:Page)-[:ABOUT]->(t) RETURN p.path AS p, t.id AS t") == [
            {"p": "call.html", "t": 7}
        ]


def test_a_relationship_to_a_site_that_is_not_exported_is_announced(coded, make_site):
    coded.ingest(make_site({"index.html": ""}, "second"))
    coded.query("MATCH (a:Coded), (b:Page {site: 'second'}) CREATE (a)-[:LIKE]->(b)", write=True)
    with pytest.warns(logosdb.LogosWarning, match="1 of your relationships"):
        coded.site("site").to_networkx()
    assert coded.to_networkx().has_edge(CALL, "http://second.localhost/index.html")


def test_a_file_cannot_pass_its_own_for_ours(make_site, tmp_path):
    cli = Cli(tmp_path / "test.db")
    cli("ingest", make_site(FILES))
    for statement in (WORK[0], WORK[2], WORK[6]):
        cli("query", statement, "--write")
    text = cli("export").stdout
    for old, new, message in (
        ("<string>Topic<", "<string>LogosPage<", "private labels"),
        (
            "<string>CITES</string></attr>",
            "<string>PARENT_OF</string></attr><attr name='Properties'>"
            "<set><tup><string>order</string><int>0</int></tup></set></attr>",
            "which is logosdb's",
        ),
        ("2026-01-15", "May", "a set of tups"),
        ('to="Page', 'to="Lost', "no node"),
        ('[["Site"', '[["Model"', "attribute Place"),
    ):
        assert old in text
        (file := tmp_path / "bad.gxl").write_text(text.replace(old, new))
        assert message in cli("ingest", file, "--replace", code=1).stderr
    assert cli("export").stdout == text


def test_a_query_writes_the_graph_that_it_returns(coded, cli, tmp_path):
    query = "MATCH (a:Coded)-[r:ABOUT|LINKS_TO]->(b) RETURN a, r, b"
    for format, read in (("graphml", nx.read_graphml), ("gexf", nx.read_gexf)):
        cli("query", query, "-o", file := tmp_path / f"q.{format}")
        graph = read(file)
        assert {label for _, label in graph.nodes(data="label")} == {"Call", "Home", "Graphs"}
        assert (graph.nodes[CALL]["labels"], graph[CALL][HOME]["type"]) == ("Coded|Page", "up")
        assert {name for *_, name in graph.edges(data="relationship")} == {"ABOUT", "LINKS_TO"}
    assert (
        "2 node(s) are written bare"
        in cli("query", "MATCH ()-[r:ABOUT]->() RETURN r", "-o", file).stderr
    )
    assert "no node or relationship" in cli("query", "RETURN 1", "-o", file, code=1).stderr
