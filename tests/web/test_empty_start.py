"""A server that starts before its database, and ends before its page."""

from playwright.sync_api import expect

from tests.support import ROOT
from tests.web.server import serving


def test_the_page_waits_for_a_first_site_and_misses_its_server(location, db, tab):
    with serving(location) as server:
        tab.goto(f"{server.url}/map")
        expect(tab.locator("main")).to_contain_text("No site yet")
        assert not db.exists()
        server.cli("ingest", ROOT / "examples/hotels")
        expect(tab.locator(".panel")).to_contain_text("11 pages on 3 levels; 1 not reached")
        assert db.exists()
    expect(tab.get_by_role("alert")).to_contain_text("The server does not answer")
