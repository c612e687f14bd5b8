import resource
import signal
import socket
import threading

import kglite
import pytest

import logosdb
from tests.support import ROOT, Cli, neo4j_session, page

HOTELS = ROOT / "examples/hotels"


def failure(cli, *arguments):
    result = cli(*arguments, code=1)
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    return line


def test_only_ingest_creates_a_database(cli, tmp_path):
    for command in (["sites"], ["query", "CREATE (:A)", "--write"], ["drop", "a"], ["expand"]):
        assert "Create it with `logosdb ingest" in failure(cli, *command)
    assert "no folder or file" in failure(cli, "ingest", tmp_path / "missing")
    assert list(tmp_path.iterdir()) == []


def test_a_newer_format_is_refused(cli):
    cli("ingest", HOTELS)
    cli("query", "MATCH (m:LogosMeta) SET m.format = m.format + 1", "--write")
    for command in (["sites"], ["ingest", HOTELS], ["drop", "hotels"]):
        assert "Upgrade logosdb" in failure(cli, *command)


@pytest.mark.parametrize("kind", ["text", "cut off", "another graph"])
def test_a_file_that_is_no_database_is_left_alone(tmp_path, kind):
    file = tmp_path / "other.db"
    if kind == "text":
        file.write_text("my notes")
    elif kind == "cut off":
        Cli(file)("ingest", HOTELS)
        file.write_bytes(file.read_bytes()[:-500])
    else:
        graph = kglite.KnowledgeGraph()
        graph.cypher("CREATE (:Person {name: 'x'})")
        graph.save(str(file))
    before = file.read_bytes()
    for command in (["sites"], ["ingest", HOTELS]):
        assert "not a logosdb database" in failure(Cli(file), *command)
    assert file.read_bytes() == before


def test_output_never_overwrites_a_database(tmp_path):
    cli = Cli(tmp_path / "logos.db")
    cli("ingest", HOTELS)
    assert "overwrite" in cli("export", "-o", cli.location, code=2).stderr
    other = Cli(tmp_path / "other.db")
    other("ingest", HOTELS)
    assert "is a database" in failure(other, "export", "-o", cli.location)
    assert cli.json("stats")["pages"] == 11


def test_places_where_no_database_can_be(tmp_path):
    assert "is not a file" in failure(Cli(tmp_path), "ingest", HOTELS)
    assert "folder does not exist" in failure(Cli(tmp_path / "a/b.db"), "ingest", HOTELS)
    assert "bolt://" in failure(Cli("http://127.0.0.1:7474"), "sites")


@pytest.mark.parametrize(("room", "message"), [(40_000, "Cannot save"), (500, "TMPDIR")])
def test_a_full_disk_loses_nothing(tmp_path, make_site, room, message):
    cli = Cli(tmp_path / "db" / "full.db")
    (tmp_path / "db").mkdir()
    cli("ingest", make_site({f"{n}.html": page(*range(n, n + 20)) for n in range(40)}))
    before = {file.name: file.read_bytes() for file in (tmp_path / "db").glob("[!.]*")}

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    process = cli.process("ingest", HOTELS, preexec_fn=limit_files)
    (line,) = process.communicate()[1].splitlines()
    assert (process.returncode, message in line) == (1, True), line
    assert {file.name: file.read_bytes() for file in (tmp_path / "db").glob("[!.]*")} == before


def test_a_second_writer_is_told_and_readers_go_on(cli, location):
    cli("ingest", HOTELS)
    messages = []

    def meanwhile(stage, done, total):
        if stage == "Typing links":
            messages.append(cli.process("ingest", HOTELS).communicate()[1])
            messages.append(cli.json("stats")["pages"])

    with logosdb.open(location, progress=meanwhile) as db:
        db.ingest(HOTELS)
    assert "Another process is writing" in messages[0]
    assert messages[1:] == [11]


def test_an_open_database_follows_other_writers_and_blocks_none(db, cli, make_site):
    db.ingest(HOTELS)
    cli("ingest", make_site({"index.html": ""}))
    assert len(db.sites()) == 2
    db.drop("hotels")
    assert [row["site"] for row in cli.json("sites")] == ["site"]


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    Cli(tmp_path / "real.db")("ingest", HOTELS)
    (tmp_path / "real.db").chmod(0o600)
    (tmp_path / "link.db").symlink_to("real.db")
    Cli(tmp_path / "link.db")("drop", "hotels")
    assert Cli(tmp_path / "real.db").json("sites") == []
    assert (tmp_path / "real.db").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("kind", ["closed", "silent", "http"])
def test_an_unreachable_neo4j(kind):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if kind != "closed":
            server.listen()
        if kind == "http":
            reply = b"HTTP/1.1 400 Bad Request\r\n\r\n"
            threading.Thread(target=lambda: server.accept()[0].sendall(reply), daemon=True).start()
        line = failure(Cli(f"bolt://neo4j:hunter22@127.0.0.1:{server.getsockname()[1]}"), "sites")
    assert "Cannot reach Neo4j at bolt://127.0.0.1:" in line
    assert "hunter22" not in line


def test_a_wrong_password_or_database(neo4j_url, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "nope")
    assert "nope" in failure(Cli(neo4j_url), "ingest", HOTELS)
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter22")
    line = failure(Cli(neo4j_url), "ingest", HOTELS)
    assert "NEO4J_PASSWORD" in line
    assert "hunter22" not in line


def test_other_data_in_a_neo4j_is_never_touched(neo4j_url):
    theirs = (
        "(:Site {name: 'hotels', id: 1})-[:HAS_PAGE]->(:Page {site: 'hotels', id: 2})"
        "-[:LINKS_TO {type: 'mine'}]->(:Page {id: 2})-[:HAS_DOM]->(:Element {id: 3})"
    )
    cli = Cli(neo4j_url.replace("bolt:", "neo4j:"))
    with neo4j_session(neo4j_url) as session:
        session.run(f"CREATE {theirs}").consume()
        cli("ingest", HOTELS)
        cli("ingest", HOTELS)
        cli("derive")
        assert cli.json("stats")["pages"] == 11
        cli("drop", "hotels")
        assert session.run(f"MATCH {theirs} RETURN count(*)").value() == [1]
        labels = session.run("SHOW CONSTRAINTS YIELD labelsOrTypes").value()
        assert all(label.startswith("Logos") for (label,) in labels)


def test_writers_of_two_sites_work_side_by_side_on_neo4j(neo4j_url, make_site):
    def meanwhile(stage, done, total):
        if stage == "Typing links":
            Cli(neo4j_url)("ingest", make_site({"index.html": page("a.html"), "a.html": ""}))

    with logosdb.open(neo4j_url, progress=meanwhile) as db:
        db.ingest(HOTELS)
        assert [(row["site"], row["pages"]) for row in db.sites()] == [("hotels", 11), ("site", 2)]


def test_the_mark_of_a_killed_writer_does_not_stop_readers(db):
    db.ingest(HOTELS)
    db.query("MATCH (s:LogosSwitch) SET s.since = datetime().epochMillis - 3500", write=True)
    assert db.stats()["pages"] == 11
