"""Searching from the page."""

from playwright.sync_api import expect

from tests.support import page


def test_a_hit_comes_as_you_type_and_opens_at_its_section(server, tab, make_site):
    long = "<p>Filler</p>" * 80
    files = {
        "index.html": page("birds/", "pans.html", title="Home"),
        "pans.html": page(title="Pans", body="<p>One kettle."),
        "birds/index.html": page("hawks.html", title="Birds"),
        "birds/hawks.html": page(
            title="Hawks", body=f"{long}<h2 id=é>Flocks</h2><p>🦅 They fly in kettles.{long}"
        ),
    }
    server.cli("ingest", make_site(files, "nature"))
    server.cli("classify", "--site", "nature")
    server.cli("query", "--write", "MATCH (p:Page {path: 'pans.html'}) SET p.categories = ['pot']")
    tab.goto(f"{server.url}/site?site=hotels")
    tab.locator(".findings").wait_for()
    tab.keyboard.press("/")
    hits = tab.locator(".hits[aria-busy=false] li")
    tab.get_by_role("searchbox").press_sequentially("kett")
    expect(hits.filter(has_text="Copper kettle").first).to_contain_text("shop")
    tab.get_by_label("In the site").select_option("nature")
    expect(hits).to_have_count(2)
    tab.get_by_label("Category").select_option("pot")
    expect(hits.locator("b")).to_have_text(["Pans"])
    tab.get_by_label("Category").select_option("")
    tab.get_by_label("Under the page").select_option("birds/index.html")
    expect(hits.locator(".trail")).to_have_text(["nature › Birds"])
    expect(hits.locator("mark")).to_have_text("kettles")

    tab.get_by_role("searchbox").press("Enter")
    stored = tab.frame_locator("iframe")
    expect(stored.locator("mark")).to_have_text("kettles")
    expect(stored.get_by_text("Flocks")).to_be_in_viewport()
    tab.go_back()
    expect(hits.locator("b")).to_have_text(["Hawks › Flocks"])


def test_a_hit_far_below_its_heading_is_in_sight_also_on_a_route(server, tab, make_site):
    long = "<p>Filler</p>" * 80
    body = f"<p>An osprey{long}<h2 id=b>Nests</h2>{long}<p>Ospreys, ospreys{long}"
    server.cli("ingest", make_site({"index.html": page(title="Raptors", body=body)}, "raptors"))

    def as_on_a_route(route):
        answer = route.fetch().json()
        answer["hits"][0]["url"] = "http://raptors.localhost/#/birds#b"
        route.fulfill(json=answer)

    tab.route("**/private/search*", as_on_a_route)
    tab.goto(f"{server.url}/search?q=osprey")
    tab.locator(".hits li a").click()
    pointed = tab.frame_locator("iframe").locator("[data-pointed]")
    expect(pointed).to_have_text("Ospreys")
    expect(pointed).to_be_in_viewport()


def test_a_slip_is_mended_and_an_address_opens_on_the_map(server, tab):
    tab.goto(f"{server.url}/search?q=haether")
    tab.get_by_role("button", name="Did you mean “heather”?").click()
    printed = [row["path"] for row in server.cli.json("search", "heather")]
    assert [
        hit["path"] for hit in server.ask("/api/private/search?q=heather").json["hits"]
    ] == printed
    expect(tab.locator(".hits li")).to_have_count(len(printed))
    tab.goto(f"{server.url}/map?site=hotels")
    tab.get_by_role("link", name="Search").click()
    tab.get_by_role("searchbox").fill("http://shop.localhost/delivery.html")
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(f"{server.url}/map?site=shop&page=delivery.html")
