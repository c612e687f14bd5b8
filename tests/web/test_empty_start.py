"""A server that starts before its database, and ends before its page."""

import shlex
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support import ROOT, Cli
from tests.web.server import serving


def test_the_page_waits_for_a_first_site_and_outlasts_its_server(location, db, tab, tmp_path):
    with serving(location) as server:
        tab.goto(f"{server.url}/map")
        expect(tab.locator("main")).to_contain_text("No site yet")
        expect(tab.locator("#database")).to_have_attribute("title", location)
        assert not db.exists()
        _, command, _, *flags = shlex.split(tab.locator("main pre").inner_text())
        Cli(tmp_path / "another.db")(command, ROOT / "examples/hotels", *flags)
        expect(tab.locator(".panel")).to_contain_text("11 pages on 3 levels; 1 not reached")
        assert db.exists()
    expect(tab.get_by_role("alert")).to_contain_text(f"logosdb serve --db {location}")
    tab.keyboard.press("3")
    expect(tab.locator(".stored")).to_contain_text("The stored page did not load")
    with serving(location, "--port", urlsplit(server.url).port):
        expect(tab.frame_locator("iframe").locator("h1")).to_be_visible()
        expect(tab.locator(".segments button").first).to_be_visible()
        expect(tab.locator("main :is(.waiting, .error)")).to_have_count(0)
