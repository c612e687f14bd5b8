"""`sites` and `stats` answer from the end of a database's file, and as its graph would."""

import shutil
import warnings
from contextlib import suppress

import kglite
import pytest

import logosdb
from logosdb import LogosError
from tests.store.test_formats import FORMATS
from tests.support import ROOT


def answers(path, *, loaded=False):
    with logosdb.open(path) as db, warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        if loaded:
            db.query("RETURN 1")
            warned.clear()
        found = db.sites(), db.stats(), [db.site(name).stats() for name in db.site_names()]
        return found, [str(warning.message) for warning in warned]


def without_loading(path):
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(kglite, "load")
        return answers(path)


@pytest.fixture
def path(tmp_path):
    with logosdb.open(path := tmp_path / "a.db") as db:
        db.ingest(ROOT / "examples/hotels")
        db.ingest(ROOT / "examples/shop")
    return path


def write(statement):
    return lambda db: db.query(statement, write=True)


@pytest.mark.parametrize(
    "change",
    [
        lambda db: db.drop("shop"),
        lambda db: db.site("hotels").derive(root="about.html"),
        lambda db: db.ingest(ROOT / "examples/conferences/moss"),
        write("MATCH (p:Page {path: 'about.html'}) DETACH DELETE p"),
        write("MATCH ()-[l:LINKS_TO {type: 'up'}]->() SET l.type = 'down'"),
        write("MATCH (s:Site {name: 'shop'}) SET s.complete = false"),
    ],
)
def test_it_follows_every_write(path, change):
    before = without_loading(path)
    with logosdb.open(path) as reader, logosdb.open(path) as writer:
        assert reader.sites() == before[0][0]
        change(writer)
        after = answers(path, loaded=True)
        assert without_loading(path) == after != before
        assert reader.sites() == after[0][0]
    assert without_loading(shutil.copy(path, path.with_name("copy.db"))) == after


@pytest.mark.parametrize(
    "statement",
    [
        "MATCH (s:Site) SET s.ingested_at = date('2026-01-15')",
        "MATCH (s:Site) SET s.name = 'twins'",
    ],
)
def test_odd_values_of_a_user_are_saved_and_shown(path, statement):
    before = answers(path)
    with logosdb.open(path) as db:
        db.query(statement, write=True)
    assert answers(path) == answers(path, loaded=True) != before


def test_a_write_that_fails_changes_nothing(path):
    before = without_loading(path)
    with logosdb.open(path) as db, suppress(LogosError):
        db.query("MATCH (p:Page) SET p.depth = null, p.path = null", write=True)
    assert without_loading(path) == before


def test_it_does_not_outlast_the_save_of_another_program(path):
    graph = kglite.load(str(path))
    graph.cypher("MATCH (s:LogosSite) SET s.kernel = 'bfs'")
    graph.save(str(path))
    assert [row["kernel"] for row in answers(path)[0][0]] == ["bfs", "bfs"]


def test_a_damaged_one_is_passed_over(path):
    whole, expected = path.read_bytes(), answers(path, loaded=True)
    for damaged in (whole[:-1], whole.replace(b'"pages": 11', b'"pages": 12')):
        assert damaged != whole
        path.write_bytes(damaged)
        assert answers(path) == expected


def test_a_file_of_format_1_gets_one_with_its_first_save(tmp_path):
    path = shutil.copy(FORMATS / "1.logosdb", tmp_path / "old.db")
    before = answers(path)
    with logosdb.open(path) as db:
        db.query("CREATE (:Note)", write=True)
    assert without_loading(path) == before
