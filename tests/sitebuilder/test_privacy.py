"""Nothing private and nothing that runs is published."""

import pytest

from logosdb.dom.tree import Source
from logosdb.sitebuilder.active_xml import without_scripts
from logosdb.store.graph.pages import pack_content
from tests.support import Cli, page

SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
    ' xmlns:h="http://www.w3.org/1999/xhtml">{}<circle r="7"/></svg>'
)


def published(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


def test_private_pages_that_are_stored_stay_in(db, cli, make_site, tmp_path):
    secret = page("deep.html", "https://secret.example/", title="Secret", body="<p>secret words")
    files = {"index.html": page("a.html", "b.html"), "deep.html": page(title="Deep")}
    db.ingest(make_site(files | dict.fromkeys(["a.html", "b.html", "c.html"], secret)), dom="none")
    code = pack_content(Source(f"{secret}<?php $key = 'secret'; ?>".encode(), "utf-8"))
    for statement in (
        "MATCH (p:Page {path: 'a.html'}) SET p.path = '.draft.html'",
        "MATCH (p:Page {path: 'c.html'}) SET p.path = '.git/secret.html'",
        "MATCH (:Page {path: 'b.html'})--(s:LogosSource) SET s.data = $code",
    ):
        db.query(statement, {"code": code}, write=True)
    assert "3 page(s) are hidden" in cli("build", "site", "-o", tmp_path / "out").stderr
    built = published(tmp_path / "out")
    assert {name for name in built if name.endswith(".html")} == {"index.html", "deep.html"}
    cli("export", "--dom", "-o", file := tmp_path / "site.gxl")
    assert "secret" not in "".join([*built.values(), file.read_text()]).lower()
    (again := Cli(tmp_path / "again.db"))("ingest", file)
    assert {row["path"]: row["level"] for row in again.json("pages")}["deep.html"] == 2


def test_copied_files_are_public_and_inert(make_site, tmp_path):
    files = {
        "plain.svg": SVG.format(""),
        ".well-known/a.txt": "public",
        "active.svg": SVG.format("<script>evil()</script>"),
        "broken.svg": "<svg><script>evil()",
        "feed.xml": '<a><script xmlns="http://www.w3.org/1999/xhtml">evil()</script></a>',
        "db.inc": "<?php evil(); ?>",
        "old.php~": "evil",
        "run.pl": "#!/usr/bin/perl\nevil",
        ".private/a.txt": "evil",
    }
    (cli := Cli(tmp_path / "a.db"))("ingest", make_site(files | {"index.html": page(*files)}))
    cli("build", "site", "-o", tmp_path / "out")
    built = published(tmp_path / "out")
    assert built.keys() & files.keys() == {"plain.svg", ".well-known/a.txt", "active.svg"}
    assert built["plain.svg"] == built["active.svg"] == files["plain.svg"]
    assert "evil" not in "".join(built.values())


@pytest.mark.parametrize(
    "svg",
    [
        SVG.format('<g onLoad="evil()"/>'),
        SVG.format('<a x:href=" java&#9;script:evil()"/>'),
        SVG.format('<a><set attributeName="x:href" to="javascript:evil()"/></a>'),
        SVG.format('<foreignObject><h:iframe srcdoc="evil"/><h:p onclick="evil"/></foreignObject>'),
        SVG.format('<use href="data:image/svg+xml,evil"/>'),
        '<?xml-stylesheet type="text/xsl" href="evil"?>' + SVG.format(""),
        '<!DOCTYPE svg [<!ATTLIST svg onload CDATA "evil()">]>' + SVG.format(""),
        '<!DOCTYPE svg [<!ENTITY e "<script>evil()</script>">]>' + SVG.format("&e;"),
    ],
)
def test_a_drawing_loses_its_scripts_and_keeps_its_shapes(svg):
    safe = without_scripts(svg.encode())
    assert b"evil" not in safe
    assert b'<circle r="7"/>' in safe
