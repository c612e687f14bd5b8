"""Fixtures for all tests.

A test that takes `location`, `db` or `cli` runs once on each engine. For Neo4j, start a server that
holds nothing of value, since the tests empty it, and name it:

    export NEO4J_PASSWORD=for-tests-only
    export LOGOSDB_TEST_NEO4J=$(scripts/neo4j_server.py start --port 0 --home /tmp/neo4j-tests)

`-m neo4j` or `-m "not neo4j"` chooses one engine.
"""

import os
import re
import shutil
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import logosdb
from tests.support import ROOT, Cli, empty_neo4j, missing, write_files

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker runs all tests that empty the Neo4j. Others stay with their file's fixtures."""
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        engines = [parameters.get(fixture) for fixture in ("location", "server")]
        if uses_neo4j := "neo4j" in engines or "neo4j_url" in item.fixturenames:
            item.add_marker("neo4j")
        group = "server" if uses_neo4j else f"{item.path.parent.name}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes may hold the time, and all workers must give a test one name."""
    return argname if isinstance(val, bytes) and not val.isascii() else None


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("LOGOSDB_RETRY_WAIT", "0.01")
    monkeypatch.delenv("LOGOSDB_DB", raising=False)
    for name in list(os.environ):
        if name.lower() in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name)
    look_up = socket.getaddrinfo

    def on_loopback_only(host, *arguments, **keywords):
        """Sample pages name other hosts, which a crawl with --warc would ask."""
        if re.search(r"\.[a-z]+\.?$", str(host)):
            raise socket.gaierror(socket.EAI_NONAME, "not known")
        return look_up(host, *arguments, **keywords)

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback_only)


@pytest.fixture
def neo4j_url(request):
    """An empty Neo4j."""
    assert request.node.get_closest_marker("neo4j"), "other workers may be using the server"
    url = os.environ.get("LOGOSDB_TEST_NEO4J") or missing("LOGOSDB_TEST_NEO4J names no Neo4j")
    empty_neo4j(url)
    return url


@pytest.fixture(params=["embedded", "neo4j"])
def location(request, tmp_path):
    """Where a new database can be made."""
    if request.param == "neo4j":
        return request.getfixturevalue("neo4j_url")
    return str(tmp_path / "test.db")


@pytest.fixture
def db(location):
    with logosdb.open(location) as opened:
        yield opened


@pytest.fixture
def cli(location):
    """The command line, on the same database as `db`."""
    return Cli(location)


@pytest.fixture
def make_site(tmp_path):
    """Writes {path: text or bytes} into a folder that holds nothing else, and returns it."""
    return lambda files, name="site": write_files(tmp_path / name, files)


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data beside the project, with `data/` and `tools/`."""
    folder = Path(os.environ.get("LOGOSDB_TEST_SHARED") or ROOT.parent / "shared")
    return folder if (folder / "data").is_dir() else missing(f"no public test data in {folder}")


@pytest.fixture(scope="session")
def manuals():
    """The folders of the `python` and `postgresql` manuals, from scripts/fetch_manuals.sh."""
    top = Path(os.environ.get("LOGOSDB_TEST_MANUALS") or ROOT / ".cache/manuals") / "usr/share/doc"
    folders = {"python": top / "python3.11/html", "postgresql": top / "postgresql-doc-15/html"}
    if not all(folder.is_dir() for folder in folders.values()):
        missing("the manuals are not here; scripts/fetch_manuals.sh fetches them")
    return folders


@pytest.fixture(scope="module")
def browser_page():
    """A tab of Chromium with scripting off and no network."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or missing("no Chromium")
    with sync_playwright() as playwright:
        quiet = ["--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=program, args=quiet)
        yield browser.new_context(java_script_enabled=False, offline=True).new_page()
        browser.close()
