import datetime
import http.server
import signal
import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb import LogosError, LogosWarning
from tests.support import ROOT, Cli, neo4j_session, page


@pytest.fixture
def db(db, make_site):
    files = {f"{n}.html": page(f"{n + 1}.html", title=f"Page {n}") for n in range(15)}
    db.ingest(make_site(files), base_url="https://example.org/", dom="none")
    return db


def test_nodes_relationships_and_paths_read_alike(db):
    (row,) = db.query(
        "MATCH path = (p:Page {path: '14.html'})-[l:LINKS_TO]->(u) RETURN p, l, [{u: u}] AS u, path"
    )
    address = {"in_sitemap": False, "site": "site"}
    first, missing = "https://example.org/14.html", "https://example.org/15.html"
    node = {"depth": 14, "level": 14, "has_dom": False, "path": "14.html", "title": "Page 14"}
    assert row["p"] == {
        "labels": ["Page"],
        "properties": address | node | {"url": first, "key": first, "word_count": 1},
    }
    url = {"state": "broken", "reason": "no such file", "url": missing, "key": missing}
    assert row["u"] == [{"u": {"labels": ["Url"], "properties": address | url}}]
    link = {"first": True, "order": 0, "tag": "a", "text": "link", "type": "broken"}
    link |= {"nofollow": False, "region": "content"}
    assert row["l"] == {"type": "LINKS_TO", "properties": link}
    assert row["path"] == {"nodes": [row["p"], row["u"][0]["u"]], "relationships": [row["l"]]}


def test_dates_and_durations_read_alike(db):
    assert db.query("RETURN date('2020-01-02') AS day, duration({days: 2}) AS span") == [
        {"day": datetime.date(2020, 1, 2), "span": {"months": 0, "days": 2, "seconds": 0}}
    ]


def test_an_empty_result_still_has_its_columns(db):
    result = db.query("MATCH (p:Page) WHERE p.depth > 99 RETURN p.path, p.title AS t")
    assert (result, result.columns) == ([], ["p.path", "t"])


@pytest.mark.parametrize(
    ("pattern", "count"),
    [(":PARENT_OF*", 14), ("r:PARENT_OF * 2.. ", 13), (":`PARENT_OF`*..", 14), (":PARENT_OF*3", 1)],
)
def test_variable_length_patterns_are_never_cut_off(db, pattern, count):
    query = f"MATCH (:Page {{path: '0.html'}})-[{pattern}]->(p) RETURN count(p) AS n, '-[*]' AS s"
    assert db.query(query) == [{"n": count, "s": "-[*]"}]


@pytest.mark.parametrize(
    "match",
    [
        "(p:Page)-[l:LINKS_TO]->() MATCH (p)-[:HAS_ANCHOR]->(:Anchor {order: l.order})",
        "(p:Page)-[:LINKS_TO]->(:Page|Url {site: p.site})",
    ],
)
def test_a_value_in_a_pattern_is_never_silently_null(db, match):
    assert db.query(f"MATCH {match} RETURN count(*) AS n") == [{"n": 15}]


def test_values_that_a_pattern_can_take(db):
    db.query(
        "MATCH (p:Page {path: '0.html'})-[l:LINKS_TO]->(q) MATCH (t:Page {depth: q.depth})"
        " CREATE (p)-[:COPY {text: l.text}]->(t)",
        write=True,
    )
    assert db.query("MATCH ()-[c:COPY]->(t) RETURN c.text, t {.path}") == [
        {"c.text": "link", "t": {"path": "1.html"}}
    ]


def test_an_open_range_inside_an_expression_is_whole_too(db):
    test = "EXISTS { (a)-[:PARENT_OF*]->(:Page {path: '14.html'}) }"
    assert db.query(f"MATCH (a:Page {{path: '0.html'}}) RETURN {test}") == [{test: True}]


@pytest.mark.parametrize(
    "change",
    [
        "MATCH (p:Page) DETACH DELETE p",
        "MATCH (p:Page) SET p.title = 'x'",
        "DROP CONSTRAINT logos_page_id",
    ],
)
def test_a_query_is_read_only_unless_asked(db, change):
    with pytest.raises(LogosError, match="--write"):
        db.query(change)
    assert db.site().pages()[0]["title"] == "Page 0"


def test_a_writing_query_lasts_and_a_failed_one_changes_nothing(db, cli):
    result = db.query("MATCH (p:Page {path: '0.html'}) SET p.note = $n", {"n": 1}, write=True)
    assert result.changes == {"properties_set": 1}
    with pytest.raises(LogosError):
        db.query("MATCH (p:Page) SET p.note = 2 DELETE p", write=True)
    assert cli.json("query", "MATCH (p:Page) RETURN sum(p.note) AS n") == [{"n": 1}]


def test_setting_a_name_never_costs_a_page_its_title(db, cli):
    cli("query", "MATCH (p:Page) SET p.name = 'x'", "--write")
    assert db.site().pages()[0]["title"] == "Page 0"


@pytest.mark.parametrize(
    "query",
    [
        "LOAD CSV FROM $source AS row RETURN row",
        "load /* a */ csv from $source AS row RETURN row",
        "RETURN 1 AS row UNION LOAD CSV FROM $source AS row RETURN row",
        "WITH 1 AS one L\\u004fAD CSV FROM $source AS row RETURN row",
        "CALL `apoc`.load.json($source)",
    ],
)
def test_a_read_only_query_reads_no_file_or_url(db, tmp_path, query):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)

    (tmp_path / "secret.csv").write_text("secret\n")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for source in (f"http://127.0.0.1:{server.server_port}/", f"file://{tmp_path}/secret.csv"):
            with pytest.raises(LogosError, match=r"reads no files or URLs|syntax"):
                db.query(query, {"source": source})
        server.shutdown()
    assert asked == []


def test_those_words_in_a_string_are_only_text(db):
    assert db.query("RETURN 'LOAD CSV; CALL a.b()' AS s; // LOAD CSV") == [
        {"s": "LOAD CSV; CALL a.b()"}
    ]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("MATCH (p:Page RETURN p", r"RETURN"),
        ("RETURN nothing", r"(?i)variable .nothing"),
        ("RETURN $nope", r"(?i)parameter.*nope"),
        ("RETURN 1; RETURN 2", r"more than one statement"),
        (" // nothing", r"empty"),
    ],
)
def test_bad_cypher_gets_its_cause(db, query, message):
    with pytest.raises(LogosError, match=message):
        db.query(query)


def test_a_runaway_query_is_stopped(db):
    endless = " ".join(f"MATCH (n{i}:Page)" for i in range(9))
    total = " + ".join(f"n{i}.depth" for i in range(9))
    with pytest.raises(LogosError, match=r"stopped after 0\.5 s"):
        db.query(f"{endless} WHERE {total} < 0 RETURN count(*)", timeout=0.5)


def test_a_slip_in_a_label_is_warned_of_but_an_unused_name_of_ours_is_not(db):
    with pytest.warns(LogosWarning, match="Pgae"):
        db.query("MATCH (p:Pgae) RETURN p")
    assert db.query("MATCH (u:Url)-[:REDIRECTS_TO]->() RETURN u.http_status") == []


def test_a_query_about_the_dom_is_warned_while_pages_lack_it(db):
    count = "MATCH (e:Element {tag: 'a'}) RETURN count(e) AS n"
    db.site().expand("0.html")
    with pytest.warns(LogosWarning, match=r"14 page.*logosdb expand"):
        assert db.query(count) == [{"n": 1}]
    assert db.site().expand() == 14
    assert db.query(count) == [{"n": 15}]


@settings(max_examples=25)
@given(st.text())
def test_a_parameter_stays_text(db, text):
    assert db.query("RETURN $text AS text", {"text": text}) == [{"text": text}]


@pytest.mark.parametrize("change", ["SET p = {mine: 1}", "SET p.id = 'A'", "REMOVE p.path"])
def test_a_write_cannot_take_from_a_page_what_it_is_found_by(db, change):
    before = db.site().pages()
    with pytest.raises(LogosError, match=r"belong to logosdb|immutable"):
        db.query(f"MATCH (p:Page {{path: '3.html'}}) {change}", write=True)
    assert db.site().pages() == before


def test_a_deleted_root_is_named_with_the_cure(db, cli):
    db.query("MATCH (p:Page {path: '0.html'}) DETACH DELETE p", write=True)
    for command in ("tree", "export", "derive"):
        assert "derive --root" in cli(command, code=1).stderr
    cli("derive", "--root", "1.html")
    assert "</gxl>" in cli("export").stdout


def test_an_interrupted_write_ends_and_changes_nothing(neo4j_url):
    cli = Cli(neo4j_url)
    cli("ingest", ROOT / "examples/hotels")
    slow = "UNWIND range(1, 999999) AS a UNWIND range(1, 999999) AS b WITH sum(a % b) AS s"
    process = cli.process("query", f"{slow} CREATE (:Late)", "--write", "--timeout", 600)
    running = "SHOW TRANSACTIONS YIELD currentQuery AS q WHERE q STARTS WITH 'UNWIND' RETURN q"
    with neo4j_session(neo4j_url) as session:
        while not session.run(running).values():
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == ("Interrupted.\n", 130)
        deadline = time.monotonic() + 60
        while session.run(running).values():
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert session.run("MATCH (n:Late) RETURN n").values() == []


def test_a_query_may_delete_everything_and_an_ingest_starts_anew(db, make_site):
    folder = make_site({"index.html": "<title>Home</title>"})
    db.ingest(folder, replace=True)
    assert db.query("MATCH (n) DETACH DELETE n", write=True).changes["nodes_deleted"] >= 3
    db.ingest(folder)
    assert db.query("MATCH (p:Page) RETURN p.title AS title") == [{"title": "Home"}]


def test_a_node_without_a_name_gets_none_beside_one_that_has(db, make_site):
    db.ingest(make_site({"index.html": ""}), replace=True)
    db.query("CREATE (:Memo {name: 'B', k: 1}), (:Memo {k: 2})", write=True)
    nodes = [row["m"] for row in db.query("MATCH (m:Memo) RETURN m ORDER BY m.k")]
    assert [node["properties"].get("name") for node in nodes] == ["B", None]
