"""The views of all sites and of one, and what all views share."""

import pytest
from playwright.sync_api import expect

from tests.support import page

VIEWS = (
    *("/", "/site", "/add", "/add?refresh=shop", "/search?q=inn", "/map", "/page", "/teach"),
    *("/page?as=text&words=hotel", "/cypher?q=MATCH (p:Page) RETURN p, p.url"),
    *("/compare?old=hotels&new=shop", "/compare?of=clusters"),
)


def test_sites_show_their_size_links_and_findings(server, tab):
    tab.goto(server.url)
    card = tab.locator(".site", has_text="hotels.localhost")
    expect(card.locator(".figures p")).to_have_text(["11 pages", "10 reached", "44 links"])
    stats = server.cli.json("stats", "--site", "hotels")
    assert server.ask("/api/stats?site=hotels").json == stats
    assert server.ask("/api/sites").json == server.cli.json("sites")
    shown = card.locator(".legend li").all_inner_texts()
    assert {*shown} == {f"{kind} {count}" for kind, count in stats["links"].items() if count}

    card.get_by_text("Orphans: 1 page").click()
    expect(tab.locator("tbody")).to_contain_text("winter-offers.html")
    tab.get_by_role("link", name="Broken links 1 link to 1 target").click()
    tab.reload()
    expect(tab.locator("tbody")).to_contain_text("prices-2025.html")
    tab.get_by_role("link", name="about.html").click()
    expect(tab.locator("h1")).to_have_text("About this guide")
    tab.goto(f"{server.url}/site?site=hotels&check=redirect-chain")
    expect(tab.locator(".findings")).to_contain_text("No “redirect-chain” findings")
    expect(tab.locator(".checks h3")).to_have_text(["Errors", "Warnings", "Notes"])
    with tab.expect_download() as download:
        tab.get_by_text("Download report").click()
    assert "prices-2025.html" in download.value.path().read_text("utf-8")


def test_the_command_line_ingests_and_drops_while_the_page_is_open(server, tab, make_site):
    name = "<b>a/b?c=d&e#f"
    tab.goto(server.url)
    expect(tab.locator(".site")).to_have_count(2)
    server.cli("ingest", make_site({"index.html": page(title="<i>One</i>")}), "--site", name)
    tab.locator(".site", has_text=name).get_by_text("Open the map").click()
    expect(tab.locator(".panel")).to_contain_text("1 page on 1 level")
    files = {"index.html": page("a.html"), "a.html": page()}
    server.cli("ingest", make_site(files), "--site", name)
    expect(tab.locator(".panel")).to_contain_text("2 pages on 2 levels")
    server.cli("drop", name)
    expect(tab.locator("main")).to_contain_text(f"There is no site named “{name}”")


def test_a_finding_opens_each_of_its_pages_at_the_fault_and_back_returns(server, tab, make_site):
    long, names = "<p>Filler</p>" * 80, [f"{number:02}.html" for number in range(40)]
    menu = "<style>nav { display: none }</style><nav><a href='#lost'>Closed</a></nav>"
    files = {name: page(body=f"{name}{long}<a href='gone#top'>Gone</a>{long}") for name in names}
    files["index.html"] = page(*names, body=f"{menu}{long}<img src='no pic.png' alt=Pic>{long}")
    server.cli("ingest", make_site(files, "faulty"), "--dom", "none")
    marked = tab.frame_locator("iframe").locator("[data-sought]")
    tab.goto(f"{server.url}/site?site=faulty")
    tab.get_by_text("and 39 other pages").click()
    expect(tab.locator("tbody a")).to_have_text(names)
    (last := tab.get_by_role("link", name="39.html")).click()
    expect(marked).to_have_text("Gone")
    expect(marked).to_be_in_viewport()
    tab.go_back()
    expect(last).to_be_in_viewport()
    for heading, text in (("Missing files", ""), ("Missing fragments", "Closed")):
        tab.get_by_role("link", name=heading).click()
        expect(tab.locator(".findings h2")).to_have_text(heading)
        tab.locator("tbody a").click()
        expect(marked).to_have_text(text)
        expect(marked).to_be_in_viewport()
        tab.go_back()
    server.cli("drop", "faulty")


def test_keys_step_through_the_sites_and_leave_the_console(server, tab):
    tab.goto(f"{server.url}/map?site=hotels")
    tab.locator("canvas").wait_for()
    tab.get_by_label("Site", exact=True).focus()
    for key, site in (("ArrowDown", "shop"), ("ArrowUp", "hotels")):
        tab.keyboard.press(key)
        expect(tab.locator("h1")).to_have_text(site)
    tab.goto(f"{server.url}/cypher")
    expect(tab.get_by_label("Query")).to_be_focused()
    tab.keyboard.press("Escape")
    tab.keyboard.press("1")
    expect(tab.locator("h1")).to_have_text("Sites")


def test_wrong_addresses_say_so(server, tab):
    for address, words in (
        ("/nothing", "There is nothing at this address"),
        ("/map?site=nothing", "There is no site named"),
        *((f"/{view}?site=shop&page=x", "“x” is no page of shop") for view in ("map", "page")),
        ("/teach?site=shop&page=x#%7Bcut", "“x” is no page of shop"),
    ):
        tab.goto(server.url + address)
        expect(tab.locator("main")).to_contain_text(words)


def test_digits_lead_from_view_to_view_and_keep_the_page(server, tab):
    tab.goto(f"{server.url}/map?site=shop&page=delivery.html")
    tab.locator("canvas").wait_for()
    for key, view in (("3", "Page"), ("5", "Teach"), ("1", "Sites"), ("2", "Map")):
        tab.keyboard.press(key)
        expect(tab.locator(".top [aria-current]")).to_have_text(view)
    assert tab.url.startswith(f"{server.url}/map?site=shop&page=delivery.html")
    tab.go_back()
    expect(tab.locator("h1")).to_have_text("Sites")


@pytest.mark.long
def test_every_view_fits_a_phone_and_asks_no_other_server(server, tab):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.set_viewport_size({"width": 375, "height": 700})
    for view in VIEWS:
        tab.goto(server.url + view)
        tab.locator("main h1").wait_for(state="attached")
        expect(tab.locator("main .waiting")).to_have_count(0)
        widths = "[...document.querySelectorAll('body, main')].map(each => each.scrollWidth)"
        assert tab.evaluate(widths) == [375, 375], view
    assert [url for url in asked if not url.startswith(f"{server.url}/")] == []
