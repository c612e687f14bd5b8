"""Teaching wrappers by clicking, and using them from the command line."""

import json

from playwright.sync_api import expect

import logosdb
from tests.support import ROOT


def pick(tab, text, name, *, reading=None):
    tab.frame_locator("iframe").get_by_text(text, exact=True).click()
    form = tab.get_by_role("dialog", name="Name this value")
    if reading:
        form.get_by_role("button", name=reading).click()
    form.get_by_label("Name").fill(name)
    tab.keyboard.press("Enter")


def save(tab, name):
    tab.get_by_label("The wrapper's name").fill(name)
    tab.keyboard.press("Enter")
    expect(tab.locator(".saving")).to_contain_text("Saved.")


def downloaded(tab, button):
    with tab.expect_download() as download:
        tab.get_by_role("button", name=button).click()
    return download.value.path()


def record(tab, text):
    return tab.locator(".trial[aria-busy=false] tr", has_text=text)


def test_detail_pages(server, tab):
    tab.goto(f"{server.url}/teach?site=hotels&page=highmoor/heather-inn.html")
    pick(tab, "Heather Inn", "name")
    pick(tab, "68 EUR", "price")
    expect(record(tab, "net-loft").get_by_role("button")).to_have_text(["The Net Loft", "74 EUR"])
    tab.reload()
    expect(tab.locator(".trial")).to_contain_text("6 records from 6 of 11 pages")
    assert "stays" not in server.cli("wrappers").stdout

    save(tab, "stays")
    rows = server.cli.json("extract", "stays", "--site", "hotels")
    assert len(rows) == 6
    assert {row["name"]: row["price"] for row in rows}["The Net Loft"] == "74 EUR"
    printed = server.cli("extract", "stays", "--site", "hotels", "--format", "csv").stdout
    assert downloaded(tab, "Records as CSV").read_text("utf-8") == printed
    assert "xsl:stylesheet" in downloaded(tab, "As XSLT").read_text("utf-8")
    server.cli("wrappers", "copy", "--load", downloaded(tab, "Download wrapper"))
    assert server.cli.json("extract", "copy", "--site", "hotels") == rows

    tab.goto(f"{server.url}/teach?site=hotels")
    tab.get_by_role("button", name="stays").click()
    expect(tab.get_by_label("price", exact=True)).to_have_value("68 EUR")
    expect(tab.frame_locator("iframe").locator("[data-label=price]")).to_have_text("68 EUR")


def test_lists(server, tab):
    tab.goto(f"{server.url}/teach?site=shop")
    tab.get_by_role("button", name="A list of records").click()
    # Column by column: each value must find its own record.
    pick(tab, "Copper kettle", "name")
    tab.frame_locator("iframe").get_by_text("Enamel mug").click()
    expect(tab.get_by_role("dialog").get_by_label("Name")).to_have_value("name")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("button", name="One record")).to_be_disabled()
    pick(tab, "34.00 EUR", "price")
    pick(tab, "6.50 EUR", "price")
    pick(tab, "Copper kettle", "url", reading="Link")
    record(tab, "Linen apron").get_by_role("button", name="missing").click()
    tab.get_by_role("button", name="There is none").click()
    expect(tab.get_by_label("name", exact=True)).to_have_value("Linen apron")
    save(tab, "goods")
    rows = server.cli.json("extract", "goods", "--site", "shop")
    goods = {row["name"]: (row["price"], row["url"]) for row in rows}
    assert len(goods) == 7
    assert goods["Egg timer"] == ("4.20 EUR", "http://shop.localhost/products/timer.html")
    assert goods["Linen apron"][0] is None


def test_correcting_one_record_mends_its_kind(server, tab, make_site):
    def book(number):
        price = (
            "<table><tr><td>Sale<td>{}.50</table>" if number % 3 == 0 else "<p><span>{}.99</span>"
        )
        return f"<main><h1>Book {number}</h1>{price.format(number)}<hr><p>In stock</main>"

    server.cli("ingest", make_site({f"{n}.html": book(n) for n in range(1, 10)}, "books"))
    tab.goto(f"{server.url}/teach?site=books&page=1.html")
    pick(tab, "Book 1", "title")
    pick(tab, "1.99", "price")
    expect(record(tab, "2.html")).to_contain_text("2.99")
    expect(record(tab, "6.html")).not_to_contain_text("6.50")
    record(tab, "3.html").get_by_title("Correct this price").click()
    expect(tab.locator(".stored")).to_contain_text("Click the right price")
    tab.frame_locator("iframe").get_by_text("3.50").click()
    tab.keyboard.press("Enter")
    expect(record(tab, "6.html")).to_contain_text("6.50")
    save(tab, "books")
    prices = [row["price"] for row in server.cli.json("extract", "books", "--site", "books")]
    assert prices == [f"{n}.{'99' if n % 3 else '50'}" for n in range(1, 10)]


def test_a_correction_opens_at_the_value_and_none_keeps_the_record(server, tab, make_site):
    def film(number):
        note = "Sold out" if number == 3 else f"<i>{number}</i> euros"
        return "<p>Menu</p>" * 80 + f"<main><h1>Film {number}</h1><p class=note>{note}</main>"

    server.cli("ingest", make_site({f"{n}.html": film(n) for n in range(1, 5)}, "films"))
    tab.goto(f"{server.url}/teach?site=films&page=1.html")
    stored = tab.frame_locator("iframe")
    pick(tab, "Film 1", "title")
    pick(tab, "1", "price", reading="Wider")
    record(tab, "2.html").get_by_role("button", name="2 euros").click()
    expect(stored.locator("[data-pointed]")).to_have_text("2 euros")
    expect(stored.locator("[data-pointed]")).to_be_in_viewport()

    record(tab, "3.html").get_by_title("Correct this price").click()
    expect(stored.get_by_text("Film 3")).to_be_in_viewport()
    tab.get_by_role("button", name="There is none").click()
    save(tab, "films")
    rows = server.cli.json("extract", "films", "--site", "films")
    assert [row["title"] for row in rows] == [f"Film {n}" for n in range(1, 5)]
    assert [row["price"] for row in rows] == ["1 euros", "2 euros", None, "4 euros"]


def test_a_covered_value_and_one_that_the_browser_found_can_be_picked(server, tab, make_site):
    cover = "<a href=x style='position: fixed; inset: 0'></a>"
    server.cli("ingest", make_site({"index.html": f"<h1>Lamp</h1><p>9 EUR</p>{cover}"}, "covered"))
    tab.goto(f"{server.url}/teach?site=covered")
    tab.locator("iframe.focused").wait_for()
    tab.frame_locator("iframe").get_by_text("Lamp").click(force=True)
    expect(tab.get_by_label("Value", exact=True)).to_have_value("Lamp")
    tab.keyboard.press("Escape")
    assert tab.frames[1].evaluate("find('EUR')")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Value", exact=True)).to_have_value("9 EUR")


def test_keys_alone_teach_and_mistakes_are_told(server, tab):
    tab.goto(f"{server.url}/teach?site=hotels&page=highmoor/heather-inn.html")
    tab.locator("iframe.focused").wait_for()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        tab.keyboard.press(key)
    tab.keyboard.type("page\n")
    assert "another name" in tab.evaluate("document.activeElement.validationMessage")
    tab.keyboard.type("_title\n")
    expect(record(tab, "net-loft")).to_contain_text("The Net Loft")
    tab.get_by_label("page_title", exact=True).fill("Heather Inns")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("The nearest text there is 'Heather Inn'")


def test_a_part_of_a_text_and_a_field_with_many_values(server, tab):
    kettle = json.loads((ROOT / "examples/shop-detail.jsonl").read_text().splitlines()[0])
    tab.goto(f"{server.url}/teach?site=shop&page={kettle['page']}")
    pick(tab, kettle["uses"][0], "uses")
    tab.frame_locator("iframe").get_by_text(kettle["uses"][1], exact=True).click()
    tab.keyboard.type("uses")
    expect(tab.get_by_role("dialog").get_by_role("button", name="Replace")).to_be_visible()
    tab.get_by_label(f"Keep “{kettle['uses'][0]}” too").check()
    tab.get_by_role("button", name="Add", exact=True).click()
    expect(record(tab, "pan.html")).to_contain_text("stove | camping | oven")

    tab.goto(f"{server.url}/teach?site=hotels&page=highmoor/heather-inn.html")
    tab.frame_locator("iframe").get_by_text("68 EUR").dblclick(position={"x": 5, "y": 5})
    expect(tab.get_by_label("Value", exact=True)).to_have_value("68")
    tab.keyboard.type("euros\n")
    expect(record(tab, "net-loft").get_by_role("button")).to_have_text("74")


def test_trying_a_wrapper_writes_nothing(server, make_site):
    files = {f"{n}.html": f"<h1>Name {n}</h1>" for n in range(5)}
    with logosdb.open(server.cli.location) as db:
        site = db.ingest(make_site(files, "tried"), dom="none", root="0.html")
        examples = [{"page": "0.html", "name": "Name 0"}]
        wrapper = site.learn("tried", examples, store=False, survey=0)
        assert wrapper.report["pages"] == 1
        assert [row["name"] for row in site.extract(wrapper)] == [f"Name {n}" for n in range(5)]
        assert "tried" not in [row["wrapper"] for row in db.wrappers()]
        assert site.expand() == 5


def shop(make_site, name, price="{}.50"):
    def item(n):
        return (
            f"<main><h1>Item {n}</h1><p class=was>{9 if n == 1 else n + 20}.50 EUR</p>"
            f"<p class=now>{price.format(9 if n == 1 else n)} EUR</p>"
            f"<p class=meta>SKU: 0003{n} · Added 2024-05-0{n}</p></main>"
        )

    return make_site({f"{n}.html": item(n) for n in range(1, 5)}, name)


def test_a_place_and_a_type_are_taught_and_a_saved_wrapper_is_kept_safe(server, tab, make_site):
    server.cli("ingest", shop(make_site, "items"))
    tab.goto(f"{server.url}/teach?site=items&page=1.html")
    stored = tab.frame_locator("iframe")
    for place in ("was", "now"):
        stored.locator(f".{place} > *").click()
        tab.get_by_role("dialog").get_by_label("Name").fill(place)
        tab.keyboard.press("Enter")
    tab.get_by_label("Type of now").select_option("number")
    expect(record(tab, "2.html").get_by_role("button")).to_have_text(["22.50 EUR", "2.5"])
    record(tab, "1.html").get_by_title("Correct this now").click()
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.get_by_label("now", exact=True)).to_have_value("9.50 EUR")
    save(tab, "prices")
    server.cli("extract", "prices", "--site", "items", "--store")

    server.cli("ingest", shop(make_site, "items", "{}.25"))
    tab.goto(f"{server.url}/teach?site=items")
    tab.get_by_role("button", name="prices").click()
    expect(tab.locator(".trial")).to_contain_text("1.html has changed since you taught “9.50 EUR”")
    assert ",2.25" in downloaded(tab, "Records as CSV").read_text("utf-8")
    tab.get_by_role("button", name="Take that").click()
    expect(record(tab, "2.html").get_by_role("button")).to_have_text(["22.50 EUR", "2.25"])
    save(tab, "prices")
    query = "MATCH (r:Record {wrapper: 'prices'}) RETURN r.now AS now ORDER BY now"
    assert [row["now"] for row in server.query(query).json["rows"]] == [2.25, 3.25, 4.25, 9.25]

    tab.goto(f"{server.url}/teach?site=hotels&page=highmoor/heather-inn.html")
    pick(tab, "Heather Inn", "name")
    tab.get_by_label("The wrapper's name").fill("-x")
    tab.keyboard.press("Enter")
    expect(tab.locator(".saving")).to_contain_text("'-x' cannot be a wrapper's name")
    tab.get_by_label("The wrapper's name").fill("prices")
    tab.keyboard.press("Enter")
    expect(tab.locator(".saving")).to_contain_text("of items, with was, now and 4 stored records")
    assert len(server.query(query).json["rows"]) == 4
    tab.get_by_role("button", name="Replace it").click()
    expect(tab.locator(".saving")).to_contain_text("Saved.")


def test_a_part_that_corrects_a_whole_line_mends_the_first_example(server, tab, make_site):
    server.cli("ingest", shop(make_site, "lines"))
    tab.goto(f"{server.url}/teach?site=lines&page=1.html")
    pick(tab, "SKU: 00031 · Added 2024-05-01", "sku")
    record(tab, "2.html").get_by_title("Correct this sku").click()
    tab.frame_locator("iframe").get_by_text("00032").dblclick(position={"x": 55, "y": 5})
    expect(tab.get_by_role("dialog")).to_contain_text("to “00031” too")
    tab.keyboard.press("Enter")
    expect(record(tab, "3.html").get_by_role("button")).to_have_text("00033")
    tab.locator(".example summary").click()
    tab.get_by_label("sku on 1.html").fill("")
    tab.get_by_label("Remove the example: This page").click(delay=100)
    expect(tab.locator(".trial")).to_contain_text("No records yet")


def test_a_value_of_a_later_record_begins_an_example_of_its_own(server, tab, make_site):
    def product(n):
        old = f"<s>{n}9 EUR</s>" if n in (5, 7) else ""
        return f"<li><h2>Product {n}</h2><p>{old}<b>{n}0 EUR</b></p></li>"

    files = {"index.html": f"<ul>{''.join(map(product, range(1, 9)))}</ul>"}
    server.cli("ingest", make_site(files, "sale"))
    tab.goto(f"{server.url}/teach?site=sale")
    tab.get_by_role("button", name="A list of records").click()
    for text, name in (("Product 1", "name"), ("Product 2", "name"), ("59 EUR", "old")):
        pick(tab, text, name)
    expect(record(tab, "Product 7").get_by_role("button")).to_have_text(["Product 7", "79 EUR"])
    expect(tab.locator(".example")).to_have_count(3)
    tab.get_by_label("old", exact=True).last.fill("")
    tab.get_by_label("The wrapper's name").fill("sale")
    tab.keyboard.press("Enter")
    expect(tab.locator(".saving")).to_contain_text("No example has a value of old")
