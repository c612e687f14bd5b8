"""A database whose site is replaced again and again, and what must hold after any fault."""

import os
import subprocess
import sys
import time
from pathlib import Path

import logosdb
from tests.support import page

LARGE = 200
"""So many pages are parsed by workers, and their links are written in several batches."""

# Says when it begins to write, so that a fault can be timed from there.
_WRITER = """
import sys
from logosdb.store.store import Store
from logosdb_cli.main import app

def announce(store, *arguments, writing=Store.writing, **options):
    Store.writing = writing
    print("writing", flush=True)
    return writing(store, *arguments, **options)

Store.writing = announce
app(sys.argv[1:])
"""
_PAGES = "MATCH (p:Page) WHERE p.site = $site "
_CONTENT = (
    "MATCH (s:Site) WHERE s.name = $site RETURN s.root",
    _PAGES + "RETURN p.path, p.title, p.depth, p.has_dom",
    _PAGES + "MATCH (p)-[l:LINKS_TO]->(t) RETURN p.path, l.order, l.type, t.url",
    _PAGES + "MATCH (p)-[:HAS_ANCHOR]->(a)-[:POINTS_TO]->() RETURN p.path, count(a)",
    "MATCH (u:Url) WHERE u.site = $site RETURN u.url",
)
_DOM = _PAGES + "MATCH (p)-[:HAS_DOM]->()-[:HAS_CHILD*1..9]->(n) RETURN p.path, count(n)"
_ADD = """
    MATCH (p:Page {site: 's', path: '1.html'}) MATCH (far:Page {site: 'other', path: '1.html'})
    SET p.note = 'mine', p:Starred
    CREATE (p)-[:ABOUT]->(:Topic {name: 'x'}) CREATE (far)-[:CITES]->(p)
"""
_ADDED = """
    MATCH (p:Page:Starred)-[:ABOUT]->(t:Topic) MATCH (far:Page)-[:CITES]->(p)
    RETURN p.path, p.note, t.name, far.site
"""


def steps(pages):
    """How far each of a page's links within the site leads."""
    return range(1, 4 if pages < LARGE else 30)


def write_site(folder, pages):
    folder.mkdir(parents=True)
    for number in range(pages):
        near = (f"{(number * step + 1) % pages}.html#top" for step in steps(pages))
        far = f"https://example.net/{folder.name}"
        text = page(*near, far, title=folder.name, body="<p id=top>x")
        (folder / f"{number or 'index'}.html").write_text(text)
    return folder


def content(db, site):
    has_dom = db.query(_PAGES + "AND p.has_dom RETURN 1", {"site": site})
    return [
        sorted(str(list(row.values())) for row in db.query(query, {"site": site}))
        for query in (*_CONTENT, *[_DOM] * bool(has_dom))
    ]


def size(db):
    """Of the whole graph, hidden copies included."""
    nodes = db.query("MATCH (n) WHERE NOT n:LogosSwitch RETURN count(n) AS n")
    return nodes[0]["n"], db.query("MATCH ()-[r]->() RETURN count(r) AS n")[0]["n"]


class Scene:
    """The site `s` has the versions 0 and 1, a user's additions, and another site beside it.

    `in_place` gives versions that an ingest changes into each other with no second copy.
    """

    def __init__(self, location, folder, pages=12, temporary=None, in_place=False):
        self.location = str(location)
        self.dom, more = ("none", 0) if in_place else ("all", 5)
        self.versions = [write_site(folder / f"v{n}", pages + more * n) for n in (0, 1)]
        self.temporary = temporary or folder / "temporary"
        self.temporary.mkdir(exist_ok=True)
        self.contents, self.sizes = [], []
        with logosdb.open(location) as db:
            db.ingest(write_site(folder / "other", pages), dom=self.dom)
            self.replace(db, 1)
            db.query(_ADD, write=True)
            self.other = content(db, "other")
            for version in (0, 1):
                self.replace(db, version)
                self.contents.append(content(db, "s"))
                self.sizes.append(size(db))
        self.version = 1
        self.files = self._files()

    def replace(self, db, version):
        db.ingest(self.versions[version], site="s", replace=True, dom=self.dom)

    def start_writer(self, **options):
        """A process that puts the other version in place. Returns when it begins to write."""
        program = [sys.executable, "-c", _WRITER]
        command = ["ingest", self.versions[1 - self.version], "--site", "s", "--replace"]
        writer = subprocess.Popen(
            [*program, *command, "--dom", self.dom, "--db", self.location],
            env=os.environ | {"TMPDIR": str(self.temporary)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )
        writer.stdout.readline()
        return writer

    def writing_seconds(self):
        writer, start = self.start_writer(), time.monotonic()
        writer.stdout.readline()
        seconds = time.monotonic() - start
        errors = writer.communicate()[1]
        assert (writer.returncode, self.check()) == (0, "new"), errors
        return seconds

    def check(self):
        """Says whether the site is `old` or `new` since the last check. It must be wholly so."""
        with logosdb.open(self.location) as db:
            found = content(db, "s")
            assert found in self.contents, "the site is neither version"
            assert content(db, "other") == self.other
            added = [list(row.values()) for row in db.query(_ADDED)]
            assert added == [["1.html", "mine", "x", "other"]]
        before, self.version = self.version, self.contents.index(found)
        return "old" if self.version == before else "new"

    def check_next_command(self):
        """It needs no repair, and leaves nothing of what went before."""
        with logosdb.open(self.location) as db:
            self.replace(db, 1 - self.version)
        assert self.check() == "new"
        self.check_no_litter()

    def check_no_litter(self):
        with logosdb.open(self.location) as db:
            assert size(db) == self.sizes[self.version]
        assert self._files() == self.files, self._files() ^ self.files

    def _files(self):
        beside = [] if "://" in self.location else Path(self.location).parent.iterdir()
        return {*beside, *self.temporary.iterdir()}
