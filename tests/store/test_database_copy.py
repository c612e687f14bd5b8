import datetime
import json
import signal
import subprocess
import sys
from contextlib import closing

import pytest

import logosdb
from logosdb.store.database_copy import reader as reading
from logosdb.store.store import Store
from logosdb_schema.graph import NODES
from tests.formats.comparison import archive_with_redirects, exported, whole_graph
from tests.sources.crawl.server import Server
from tests.support import ROOT, Cli, empty_neo4j, neo4j_session, page, write_files

HOTELS = ROOT / "examples/hotels"
ADDITIONS = (
    "MATCH (p:Page {path: 'about.html'}) SET p:`Read ``me`, p.score = 0.5, p.tags = ['a', 'b']",
    "MATCH (:Page)-[l:LINKS_TO {type: 'broken'}]->() SET l.seen = date('2020-01-02')",
    "MATCH (e:Element {tag: 'h1'}) SET e.note = 'checked'",
    "CREATE (:Note:Old {id: 'n', name: 'A', title: 'B', type: 'memo'})"
    "-[:CITES {n: 1}]->(:Topic {id: 7, name: 'C'})",
    "MATCH (t:Topic) CREATE (:Topic {id: 8, name: 'far'})-[:BELOW]->(t)",
    "MATCH (n:Note) MATCH (p:Page {path: 'about.html'})"
    " CREATE (n)-[:ABOUT]->(p) CREATE (n)-[:ABOUT]->(p) CREATE (p)-[:LINKS_TO]->(n)",
)


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    """A database with every kind of node."""
    folder = tmp_path_factory.mktemp("rich")
    with logosdb.open(folder / "rich.db") as db:
        db.ingest(archive_with_redirects(folder))
        db.ingest(write_files(folder / "shrunk", {"index.html": page("gone.html")}))
        db.query("MATCH (:Page {site: 'shrunk'})-[l:LINKS_TO]->() SET l.code = 1", write=True)
        db.ingest(write_files(folder / "shrunk", {"index.html": page()}), replace=True)
        other = Server({})
        try:
            linking = write_files(folder / "linking", {"index.html": page(other.url)})
            db.ingest(linking, base_url="http://localhost/").audit(outside=True)
        finally:
            other.stop()
        site = db.ingest(HOTELS, kernel="logical")
        list(site.extract(site.learn("hotels", ROOT / "examples/hotels.jsonl"), store=True))
        rows = (f"hotels,{row['path']},level{min(row['level'] or 0, 2)}" for row in site.pages())
        (folder / "labels.csv").write_text("\n".join(["site,path,labels", *rows]))
        with pytest.warns(logosdb.LogosWarning, match="Fewer than 5 pages"):
            db.train("levels", folder / "labels.csv")
        site.classify(categories={"hotel": "hotel rooms price night", "about": "about us contact"})
        site.metrics(store=True)
        db.grammar(["hotels"], store=True)
        for statement in ADDITIONS:
            db.query(statement, write=True)
    return folder / "rich.db"


@pytest.mark.parametrize("at_once", [4, 11])
def test_each_id_is_read_once_where_there_are_too_many_for_one_answer(db, location, at_once):
    db.ingest(HOTELS, dom="none")
    with closing(Store(location).engine) as engine:
        engine.connect()
        ids = [row["id"] for row in engine.run("MATCH (p:LogosPage) RETURN p.id AS id")]
        answers = list(reading.sorted_ids(engine, "LogosPage", at_once))
    assert [each for answer in answers for each in answer] == sorted(ids)
    assert max(map(len, answers)) == at_once


@pytest.mark.filterwarnings("ignore::logosdb.LogosWarning")
def test_nothing_is_lost_there_and_back(rich, db, location, tmp_path):
    with logosdb.open(rich) as source:
        summary = source.copy(location)
        assert exported(db, dom=True) == exported(source, dom=True)
    declared = {node.__name__ for node in NODES if node not in reading.BOOKKEEPING}
    assert summary["nodes"].keys() == declared | {"other"}
    db.copy(tmp_path / "back.db")
    assert whole_graph(rich) == whole_graph(location) == whole_graph(tmp_path / "back.db")

    for place in (location, tmp_path / "back.db"):
        with logosdb.open(place) as copy:
            site = copy.ingest(HOTELS)
            assert len(list(site.extract("hotels", store=True))) >= 2
            assert len(site.classify("levels")) == 11
            assert (
                copy.query("MATCH (:Note)-[:ABOUT]->(p:Page) RETURN p.score AS s")
                == [{"s": 0.5}] * 2
            )


def test_a_database_is_not_overwritten(rich, db, cli, location, make_site, tmp_path):
    db.ingest(make_site({"index.html": page()}))
    before = whole_graph(location)
    for source in (rich, location):
        assert "already holds" in cli("copy", source, location, code=1).stderr
    (other := tmp_path / "notes.txt").write_text("mine")
    assert "left as it is" in cli("copy", location, other, code=1).stderr
    assert "no database at" in cli("copy", tmp_path / "no.db", tmp_path / "new.db", code=1).stderr
    assert (whole_graph(location), other.read_text()) == (before, "mine")
    assert not (tmp_path / "new.db").exists()
    db.drop("site")
    assert cli.json("copy", rich, location)["nodes"]["Site"] == 4


_KILLED = """
import logosdb, os, signal, sys
def die(stage, done, total):
    if done == total:
        os.kill(os.getpid(), signal.SIGKILL)
logosdb.open(sys.argv[1], progress=die).copy(sys.argv[2])
"""


@pytest.mark.parametrize("then", ["copy", "ingest"])
def test_a_killed_copy_shows_nothing_and_is_cleared_away(rich, cli, location, tmp_path, then):
    killed = subprocess.run([sys.executable, "-c", _KILLED, rich, location], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert "There is no" in cli("wrappers", code=1).stderr
    with closing((store := Store(location)).engine):
        store.exists()
        assert not store.run("MATCH (n) WHERE n:Site OR n:Page OR n:Wrapper OR n:Note RETURN 1")
    if then == "copy":
        cli("copy", rich, location)
        assert whole_graph(location) == whole_graph(rich)
    else:
        for place in (location, tmp_path / "clean.db"):
            Cli(place)("ingest", HOTELS, "--dom", "none")
        assert whole_graph(location).total() == whole_graph(tmp_path / "clean.db").total()


def test_a_source_that_changes_gives_no_copy(neo4j_url, tmp_path):
    def write(*_):
        with neo4j_session(neo4j_url) as session:
            session.run("CREATE (:Note)").consume()

    Cli(neo4j_url)("ingest", HOTELS, "--dom", "none")
    with (
        logosdb.open(neo4j_url, progress=write) as db,
        pytest.raises(logosdb.LogosError, match="changed"),
    ):
        db.copy(tmp_path / "copy.db")
    assert not (tmp_path / "copy.db").exists()


def test_values_that_an_engine_lacks_change_form_with_a_warning(neo4j_url, make_site, tmp_path):
    server, file = Cli(neo4j_url), Cli(tmp_path / "copy.db")
    server("ingest", make_site({"index.html": page(title="Title")}))
    with neo4j_session(neo4j_url) as session:
        session.run(
            "MATCH (p:Page) SET p.name = 'mine', p.raw = $raw, p.at = $at,"
            " p.took = duration({days: 2}), p.place = point({latitude: 1.0, longitude: 2.0})"
            " CREATE (p)-[:HAS]->({text: 'no label'})",
            raw=b"\x01\x02",
            at=datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC),
        ).consume()
    told = server("copy", neo4j_url, file.location).stderr
    assert ("'raw'" in told, told.count("Warning")) == (True, 1)
    file("query", "--write", "MATCH (p:Page) SET p.mixed = [1, 'a']")
    empty_neo4j(neo4j_url)
    assert "'mixed' were copied as JSON" in file("copy", file.location, neo4j_url).stderr
    values = "[p.title, p.name, p.raw, p.at.year, p.took.days, p.place.longitude, p.mixed]"
    assert server.json("query", f"MATCH (p:Page) RETURN {values} AS v") == [
        {"v": ["Title", "mine", [1, 2], 2020, 2, 2.0, '[1, "a"]']}
    ]


def test_a_value_that_cannot_be_copied_is_named(neo4j_url, tmp_path):
    (server := Cli(neo4j_url))("ingest", HOTELS, "--dom", "none")
    server("query", "--write", "MATCH (s:Site) SET s.due = date('+12000-01-01')")
    assert "'due'" in server("copy", neo4j_url, tmp_path / "copy.db", code=1).stderr
    assert not (tmp_path / "copy.db").exists()


def test_the_summary_goes_to_a_file_that_is_not_the_copy(tmp_path):
    source, copy = tmp_path / "logos.db", tmp_path / "copy.db"
    (cli := Cli(source))("ingest", HOTELS)
    cli("copy", source, copy, "-o", copy, code=2)
    assert cli("copy", source, copy, "-o", tmp_path / "summary.json").stdout == ""
    assert json.loads((tmp_path / "summary.json").read_text())["nodes"]["Page"] == 11


def test_only_connected_nodes_leave_a_server(cli, location, make_site, tmp_path):
    cli("ingest", make_site({"index.html": page()}))
    for statement in (
        "MATCH (p:Page) CREATE (p)<-[:ON]-(:Note {n: 1})-[:BY]->(:Person {n: 2})",
        "CREATE (:Person {n: 3})-[:OWES]->(:Invoice {n: 4})",
    ):
        cli("query", "--write", statement)
    told = cli("copy", location, tmp_path / "copy.db").stderr
    rows = Cli(tmp_path / "copy.db").json("query", "MATCH (x) WHERE x.n > 0 RETURN x.n AS n")
    copied = sorted(row["n"] for row in rows)
    if location.endswith(".db"):
        assert (copied, told) == ([1, 2, 3, 4], "")
    else:
        assert (copied, told.count("Warning")) == ([1, 2], 1)
        assert "1 Invoice" in told
        assert "1 Person" in told


@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_the_copy_of_a_private_file_is_private(make_site, tmp_path, mode):
    source, copy = tmp_path / "logos.db", tmp_path / "copy.db"
    (cli := Cli(source))("ingest", make_site({"index.html": page()}))
    source.chmod(mode)
    cli("copy", source, copy)
    assert copy.stat().st_mode & 0o777 == 0o600
