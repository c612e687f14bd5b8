import os
import shutil
import subprocess
import sys

import pytest

from tests.sources.archive.records import SITE, gzipped, page, redirect, response, write
from tests.sources.crawl.server import Server, files_in
from tests.support import MANUAL_FIGURES, figures, missing


def test_links_resolve_across_files_and_what_was_not_captured_is_unvisited(cli, tmp_path):
    paths = write(
        tmp_path,
        [page("/", "old", "http://short.example/a", "never", "gone", "loop", "a.pdf"), page("/a")],
        [
            redirect("/old", "/a"),
            redirect("http://short.example/a", f"{SITE}/old"),
            redirect("/loop", "/loop"),
            response("/gone", status=404),
            response("/a.pdf", b"%PDF-", "Content-Type: application/pdf"),
        ],
    )
    cli("ingest", *paths)
    types = [link["type"] for link in cli.json("links")]
    assert types == ["kernel", "down", "unvisited", "broken", "broken", "resource"]
    (site,) = cli.json("ingest", *reversed(paths))["sites"]
    assert (site["site"], site["replaced"]) == ("example.org", True)


def test_a_cut_file_loads_with_a_warning_but_replaces_no_whole_copy(cli, tmp_path):
    records = [page("/", "a", "b"), page("/a"), page("/b")]
    (path,) = write(tmp_path, gzipped(records)[:-40])
    warning = f"offset {len(gzipped(records[:2]))}: the record is cut off"
    assert warning in " ".join(cli("ingest", path).stderr.split())
    assert len(cli.json("pages")) == 2
    cli("ingest", *write(tmp_path, gzipped(records)))
    assert "incomplete" in cli("ingest", *write(tmp_path, gzipped(records)[:-40]), code=1).stderr
    assert len(cli.json("pages")) == 3


@pytest.mark.long
def test_wgets_warc_of_the_postgresql_manual_has_its_folders_figures(cli, manuals, tmp_path):
    if not shutil.which("wget"):
        missing("wget is not installed")
    server = Server({})
    server.fallback = files_in(manuals["postgresql"])
    try:
        command = ["wget", "--no-config", "-q", "-r", "-l", "inf", "--warc-file=manual", server.url]
        subprocess.run(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, timeout=300)
    finally:
        server.stop()
    (site,) = cli.json("ingest", tmp_path / "manual.warc.gz", "--kernel", "bfs")["sites"]
    assert figures(site) == MANUAL_FIGURES["postgresql"]


def test_a_folder_of_archives_says_to_name_them(cli, make_site):
    folder = make_site({"archive/a.warc": page("/")})
    assert "Name those files" in " ".join(cli("ingest", folder, code=1).stderr.split())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8(db, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.warc")
    path.write_bytes(page("/"))
    db.ingest(path)
    assert db.query("MATCH (s:Site) RETURN s.source AS source") == [
        {"source": f"{tmp_path}/caf%E9.warc"}
    ]
