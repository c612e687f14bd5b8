"""The images, stylesheets and fonts of stored pages, from each kind of source."""

import functools
import http.server
import subprocess
import threading
from pathlib import Path

import pytest

import logosdb
from logosdb.errors import NotFoundError
from tests.support import page

PNG, CSS = b"\x89PNG\r\n\x1a\n" + b"\0" * 20, b"h1 { background: url(back.png) }"
FILES = {
    "index.html": page("a/b.html", body="<link rel=stylesheet href='css/s.css?v=1'>"),
    "a/b.html": page("../index.html", body="<img src='../é 1.png'><script src=../app.js></script>"),
    "css/s.css": CSS,
    "css/back.png": PNG + b"back",
    "é 1.png": PNG,
    "app.js": "run()",
    "unused.png": PNG,
}
LOADED = {
    "css/s.css?v=1": ("text/css", CSS),
    "css/back.png": ("image/png", PNG + b"back"),
    "%C3%A9%201.png": ("image/png", PNG),
}


def files_of(site, top):
    found = {}
    for name in (*LOADED, "app.js", "unused.png", "index.html"):
        try:
            found[name] = site.file(top + name)
        except NotFoundError as error:
            assert "has no image, stylesheet or font" in str(error)
    return found


@pytest.fixture
def served(make_site):
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Quiet, directory=make_site(FILES))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_folder_gives_what_its_pages_load_and_nothing_else(db, make_site, tmp_path):
    names = ["out.png", "env.png", "notes.png", ".git/a.png", "../secret.png", "%2e%2e/secret.png"]
    lure = page(body="".join(f"<img src='{name}'>" for name in [*names, "notes.txt", "%00.png"]))
    hidden = {".env": "key", "notes.txt": "mine", ".git/a.png": PNG}
    folder = make_site(FILES | hidden | {"lure.html": lure} | dict.fromkeys(names[:3], PNG))
    (tmp_path / "secret.png").write_bytes(PNG)
    site = db.ingest(folder)
    assert files_of(site, "http://site.localhost/") == LOADED
    for link, target in zip(names, ("../secret.png", ".env", "notes.txt"), strict=False):
        assert site.file(f"http://site.localhost/{link}").body == PNG
        (folder / link).unlink()
        (folder / link).symlink_to(target)
    for name in [*names, "secret.png", "notes.txt", "%00.png"]:
        with pytest.raises(NotFoundError):
            site.file(f"http://site.localhost/{name}")


def test_a_gxl_file_cannot_claim_a_folder(make_site, tmp_path):
    logosdb.open(tmp_path / "a.db").ingest(make_site(FILES)).export(tmp_path / "site.gxl", dom=True)
    site = logosdb.open(tmp_path / "b.db").ingest(tmp_path / "site.gxl")
    assert files_of(site, "http://site.localhost/") == {}


def test_a_crawl_keeps_its_styles_and_when_asked_its_images(served, tmp_path):
    db = logosdb.open(tmp_path / "test.db")
    assert files_of(db.ingest(served, delay=0), served).keys() == {"css/s.css?v=1"}
    site = db.ingest(served, keep_files=True)
    assert files_of(site, served) == LOADED
    assert site.origin() == {"kind": "crawl", "sources": [served], "options": {}}
    db.drop(site.name)
    assert not (tmp_path / "test.db.files").exists()


def test_archives_give_their_files(db, served, tmp_path):
    archives = [str(tmp_path / f"{number}.warc.gz") for number in range(4)]
    logosdb.open(tmp_path / "crawl.db").ingest(served, delay=0, warc=archives[0])
    for copy in archives[1:]:
        Path(copy).write_bytes(Path(archives[0]).read_bytes())
    site = db.ingest(*archives, site="kept")
    assert files_of(site, served) == LOADED
    assert site.origin() == {"kind": "archive", "sources": archives, "options": {"site": "kept"}}


def test_a_mirror_gives_the_files_that_its_tool_renamed(served, tmp_path):
    wget = ["wget", "-q", "-m", "-k", "-E", "-p", "--restrict-file-names=nocontrol", served]
    subprocess.run([*wget, "-P", tmp_path / "mirror"], check=False)
    db = logosdb.open(tmp_path / "test.db")
    site = db.ingest(tmp_path / "mirror")
    rows = db.query("MATCH ()-[l:LOADS]->(u) WHERE l.tag <> 'script' RETURN u.url AS url")
    assert sorted(site.file(row["url"]).media_type for row in rows) == sorted(
        media_type for media_type, _ in LOADED.values()
    )
