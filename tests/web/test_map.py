"""The map, judged by what it paints."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support import page

# Notes the labels of the latest frame.
SPY = """
const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  clearRect(...area) { window.labels = []; clearRect.apply(this, area); },
  fillText(text, x, y) {
    if (text) labels.push({ text, x, y, width: this.measureText(text).width });
    fillText.call(this, text, x, y);
  },
});
"""
PAINTED_TYPES = """() => {
  const canvas = document.querySelector('canvas');
  if (!canvas?.width) return null;
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return ['up', 'down', 'across'].filter((type) => {
    const hex = getComputedStyle(canvas).getPropertyValue(`--${type}`);
    const colour = hex.match(/\\w\\w/g).map((pair) => parseInt(pair, 16));
    let pixels = 0;
    for (let at = 0; at < data.length; at += 4) {
      pixels += colour.every((part, index) => Math.abs(data[at + index] - part) < 4);
    }
    return pixels > 150;
  }).join();
}"""


@pytest.fixture
def tab(tab):
    tab.add_init_script(SPY)
    return tab


def open_map(tab, url):
    tab.goto(url)
    tab.wait_for_function("() => window.labels?.length")


def label(tab, text):
    found = tab.wait_for_function("text => labels.find(each => each.text === text)", arg=text)
    return found.json_value()


def expect_painted(tab, types):
    tab.wait_for_function(f"types => ({PAINTED_TYPES})() === types", arg=types)


def test_selecting_a_page_draws_its_links_in_their_colours(server, tab):
    open_map(tab, f"{server.url}/map?site=hotels")
    titles = {row["title"] for row in server.cli.json("pages", "--site", "hotels")}
    assert {each["text"] for each in tab.evaluate("labels")} == titles | {"Not reached"}
    expect_painted(tab, "")
    inn = label(tab, "Heather Inn, Highmoor")
    tab.locator("canvas").click(position={"x": inn["x"] + 20, "y": inn["y"]})
    expect(tab).to_have_url(re.compile("page=highmoor/heather-inn.html"))
    expect_painted(tab, "up,across")
    tab.get_by_role("button", name="across").click()
    expect_painted(tab, "up")
    expect(tab).to_have_url(re.compile("hide=across"))
    tab.reload()
    expect_painted(tab, "up")
    tab.locator(".panel").get_by_role("link", name="Coast and Moor Hotels").first.click()
    expect_painted(tab, "up,down")


def test_keys_walk_the_tree_and_find_pages(server, tab):
    open_map(tab, f"{server.url}/map?site=hotels")
    for key, title in (
        ("ArrowRight", "Coast and Moor Hotels"),
        ("ArrowRight", "About this guide"),
        ("ArrowDown", "Hotels in Port Sable"),
        ("ArrowRight", "Harbour Lights, Port Sable"),
        ("ArrowLeft", "Hotels in Port Sable"),
    ):
        tab.keyboard.press(key)
        expect(tab.locator("h1")).to_have_text(title)
    for words, title in (
        ("loft NET", "The Net Loft, Port Sable"),
        ("http://hotels.localhost/highmoor/", "Hotels in Highmoor"),
    ):
        tab.keyboard.press("/")
        tab.keyboard.type("zzzz")
        expect(tab.get_by_text("No page has that")).to_be_visible()
        tab.get_by_role("searchbox").fill(words)
        tab.keyboard.press("Enter")
        expect(tab.locator("h1")).to_have_text(title)
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(f"{server.url}/page?site=hotels&page=highmoor/index.html")


@pytest.mark.long
def test_ten_thousand_pages_stay_readable(server, tab):
    """The kernel's rows are made here, as ingesting so many pages would take the tests' time."""
    rows = [["index.html", "http://shop.localhost/", "Top", None]]
    rows += [[f"{n}.html", f"http://shop.localhost/{n}.html", f"Item {n}", 0] for n in range(7000)]
    rows += [[f"c{n}", f"http://shop.localhost/c{n}", f"Link {n}", 7000 + n] for n in range(3000)]
    tab.route("**/private/kernel*", lambda route: route.fulfill(json=rows))
    open_map(tab, f"{server.url}/map?site=shop")

    def assert_apart():
        labels = tab.evaluate("labels")
        assert 20 < len(labels) < 150
        for one, other in combinations(sorted(labels, key=lambda each: each["x"]), 2):
            assert abs(one["y"] - other["y"]) > 15 or one["x"] + one["width"] <= other["x"]

    assert_apart()
    open_map(tab, f"{server.url}/map?site=shop&page=4321.html")
    for near in ("Top", "Item 4320", "Item 4321", "Item 4322"):
        assert 0 < label(tab, near)["y"] < 750
    assert_apart()

    y = label(tab, "Item 4322")["y"]
    tab.mouse.move(500, 400)
    tab.mouse.wheel(0, -200)
    tab.wait_for_function("y => labels.find(each => each.text === 'Item 4322').y !== y", arg=y)
    y = label(tab, "Item 4322")["y"]
    tab.wait_for_function("() => location.search.match(/at=.*_(\\d+)/)?.[1] > 400")
    tab.reload()
    tab.wait_for_function("() => window.labels?.length")
    assert abs(label(tab, "Item 4322")["y"] - y) < 2

    open_map(tab, f"{server.url}/map?site=shop&page=c2999")
    assert 0 < label(tab, "Link 2999")["x"] < 900


def test_pages_with_one_title_are_told_apart(server, tab, make_site):
    names = ["index.html", "dates.html", "venue.html"]
    server.cli("ingest", make_site(dict.fromkeys(names, page(*names, title="Same")), "same"))
    open_map(tab, f"{server.url}/map?site=same")
    assert [each["text"] for each in tab.evaluate("labels")] == names


def test_a_shortened_title_keeps_what_tells_it_apart(server, tab):
    titles = ["Chapter 34. The client library and all that it can do for you, at length"]
    titles += [f"A long beginning that two of these pages have in common, part {n}" for n in (1, 2)]
    titles.insert(2, "Record " + "1234567890" * 9)
    rows = [["index.html", "http://shop.localhost/", "Top", None]]
    rows += [[f"{n}", f"http://shop.localhost/{n}", title, 0] for n, title in enumerate(titles)]
    rows += [[f"c{n}", f"http://shop.localhost/c{n}", f"Leaf {n}", n + 1] for n in range(4)]
    tab.route("**/private/kernel*", lambda route: route.fulfill(json=rows))
    open_map(tab, f"{server.url}/map?site=shop")
    chapter, one, record, two = [each["text"] for each in tab.evaluate("labels")][1:5]
    assert re.fullmatch(r"Chapter 34\. The.*…", chapter)
    assert re.fullmatch("A long.*….*part 1", one) and re.fullmatch("A long.*….*part 2", two)
    assert record == "Record…"


def test_titles_stay_text(server, tab, make_site):
    title = "<img src=x onerror=document.title=1>"
    server.cli("ingest", make_site({"index.html": page(title=title)}, "marked-up"))
    open_map(tab, f"{server.url}/map?site=marked-up&page=index.html")
    expect(tab.locator("h1")).to_have_text(title)
    assert tab.locator("main img").count() == 0


def test_a_selected_page_is_in_sight_wherever_the_address_was_made(server, tab):
    tab.set_viewport_size({"width": 880, "height": 300})
    address = f"{server.url}/map?site=hotels&page=highmoor/heather-inn.html"
    for view in ("0_0_4", "99_0_4"):
        open_map(tab, f"{address}&at={view}")
        [found] = [each for each in tab.evaluate("labels") if each["text"].startswith("Heather")]
        assert 0 < found["x"] < 420 and 0 < found["y"] < 250
