import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import logosdb
from tests.support import ROOT, empty_neo4j, missing
from tests.web.server import TOKEN, serving

PATIENCE_MS = 60_000


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def server(request, tmp_path_factory):
    """Serves the example sites, with a token, to a module whose tests may add their own."""
    location = str(tmp_path_factory.mktemp("served") / "test.db")
    if request.param == "neo4j":
        location = os.environ.get("LOGOSDB_TEST_NEO4J") or missing("no LOGOSDB_TEST_NEO4J")
        empty_neo4j(location)
    with logosdb.open(location) as db:
        db.ingest(ROOT / "examples/hotels", ROOT / "examples/shop")
    folder = tmp_path_factory.mktemp("start")
    with serving(location, "--max-rows", 150, token=TOKEN, folder=folder) as started:
        yield started


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or missing("no Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        quiet = ["--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=program, args=quiet)
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium, request):
    """A tab whose test fails if a script of ours does."""
    context = chromium.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    if "server" in request.fixturenames:
        context.request.get(f"{request.getfixturevalue('server').url}/?token={TOKEN}")
    errors = []
    context.on("weberror", lambda error: errors.append(error.error.stack))
    yield context.new_page()
    context.close()
    assert errors == []
