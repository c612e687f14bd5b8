"""What changed between two versions of a site."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logosdb
from tests.audit.sites import PRODUCTS, edited, layout, shop, with_link
from tests.sources.crawl import server
from tests.support import Cli, page

OLD, NEW = "http://old.localhost/", "http://new.localhost/"
REDESIGN = {"menu": ("About", "Home", "Kettle"), "footer": "Now at 9 High Street", "name": "Teas"}


def brief(changes):
    return [(row["change"], row["path"], row["old"], row["new"]) for row in changes]


@pytest.fixture
def diff(db, make_site):
    def run(old, new):
        return brief(db.ingest(make_site(old, "old")).diff(db.ingest(make_site(new, "new"))))

    return run


@pytest.fixture
def changed(tmp_path, make_site):
    """The changed pages, with the old and new words. The engine has no part in these."""

    def run(old, new):
        with logosdb.open(tmp_path / "logos.db") as db:
            changes = db.ingest(make_site(old, "old")).diff(db.ingest(make_site(new, "new")))
        return [row[1:] for row in brief(changes) if row[0] == "changed"]

    return run


def test_each_kind_of_change(diff):
    old = with_link(shop(), "about.html", "whisk.html")
    new = shop({"kettle": 35, "teapot": 18, "strainer": 4, "tray": 25, "mug": 6})
    new = with_link(new, "about.html", "whisk.html") | {"caddy.html": old["caddy.html"]}
    new = with_link(new, "mug.html", "caddy.html")
    assert diff(old, new) == [
        ("added", "mug.html", None, f"{NEW}mug.html"),
        ("removed", "whisk.html", f"{OLD}whisk.html", None),
        ("changed", "index.html", "The caddy The whisk", "The mug"),
        ("changed", "kettle.html", "30 EUR", "35 EUR"),
        ("moved", "caddy.html", "index.html", "mug.html"),
        ("broken", "about.html", f"{OLD}whisk.html", f"{NEW}whisk.html"),
    ]


def test_only_newly_broken_links_are_listed(diff):
    menu = ("Home", "About", "Jobs")
    old, new = (
        with_link(shop(products, menu=menu), "about.html", "tray.html#size")
        for products in (PRODUCTS, PRODUCTS | {"mug": 6})
    )
    old = edited(old, "tray.html", "<h1>", '<h1 id="size">')
    assert [row for row in diff(old, with_link(new, "mug.html", "x.html")) if "broken" in row] == [
        ("broken", "about.html", f"{OLD}tray.html#size", f"{NEW}tray.html#size"),
        ("broken", "mug.html", None, f"{NEW}x.html"),
    ]


@pytest.mark.parametrize("products", [PRODUCTS, {"kettle": 30}, {}])
def test_a_new_menu_footer_and_site_name_change_no_page(changed, products):
    assert changed(shop(products), shop(products, **REDESIGN)) == []


@pytest.mark.parametrize("stamp", ["Last updated {} May 2025", "2025-03-{:02} 10:15", "May {}th"])
def test_a_date_of_its_own_in_each_footer_changes_no_page(changed, stamp):
    def stamped(first):
        files = enumerate(shop(footer="@").items(), first)
        return {path: text.replace("@", stamp.format(day)) for day, (path, text) in files}

    assert changed(stamped(4), stamped(9)) == []


def test_a_new_date_is_the_footers_where_one_page_words_it_otherwise(changed):
    def version(built, sale):
        files = {path: f"{text}<p>Built {built}" for path, text in shop(footer="").items()}
        files["tray.html"] = files["tray.html"].replace("<p>Built", "<p>Trays by Ann. Made")
        files["whisk.html"] = files["whisk.html"].replace("<p>Built", f"<p>Until {sale}<p>Built")
        return files

    old = version("3 May 2024", "1 July")
    assert changed(old, version("17 June 2025", "1 July")) == []
    assert [row[0] for row in changed(old, version("17 June 2025", "9 July"))] == ["whisk.html"]


def test_a_footer_is_known_by_its_tag_where_nothing_repeats(changed):
    old = {"index.html": "<article>Tea<footer>By Ann</footer></article><footer>Build 41</footer>"}
    assert changed(old, edited(old, "index.html", "41", "42")) == []
    assert changed(old, edited(old, "index.html", "Ann", "Bo")) == [
        ("index.html", "By Ann", "By Bo")
    ]


def test_markup_white_space_and_scripts_change_no_page(changed):
    new = edited(shop(), "tray.html", "will last", "<b>wi</b>ll\n  last<script>go(1)</script>")
    assert changed(shop(), edited(new, "about.html", "<p>", '<!-- x --><p class="new">')) == []


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("25 EUR", "24 EUR", ("25 EUR", "24 EUR")),
        ("25 EUR", "30 EUR", ("25 EUR", "30 EUR")),
        ("<p>25 EUR</p>", "", ("25 EUR", None)),
        ("<h1>Tray", "<h1>Kettle", ("Tray", "Kettle")),
        ("<title>Tray", "<title>Salver", ("Tray", "Salver")),
        ("</h1>", '</h1><img src="tray.jpg">', (None, "/tray.jpg")),
        ("</h1>", '</h1><p><a href="/kettle.html">Kettle</a></p>', (None, "Kettle")),
    ],
)
def test_one_edit_changes_one_page_even_in_a_redesign(changed, old, new, shown):
    after = edited(shop(**REDESIGN), "tray.html", old, new)
    assert changed(shop(), after) == [("tray.html", *shown)]


def test_every_price_may_change_at_once(changed):
    dearer = shop({name: price + 1 for name, price in PRODUCTS.items()})
    assert [path for path, *_ in changed(shop(), dearer)] == sorted(f"{n}.html" for n in PRODUCTS)


def test_a_price_that_many_pages_share_is_their_own(changed):
    old = shop({f"cup{number}": 10 + number % 2 for number in range(20)})
    old = {p: t.replace(" EUR", ' EUR <a href="/about.html">Order now</a>') for p, t in old.items()}
    new = edited(old, "cup0.html", "10 EUR", "11 EUR")
    assert changed(old, new) == [("cup0.html", "10 EUR", "11 EUR")]


def test_a_new_last_page_changes_no_other(changed):
    def book(length):
        def chapter(n):
            onward = f'<a href="{n + 1}.html">Next</a>' if n < length else "Next"
            return layout(
                f"Chapter {n}", f"<p>Tale {n}.</p>", footer=f'<a href="/">Up</a> {onward}'
            )

        return {f"{n}.html": chapter(n) for n in range(1, length + 1)} | shop({})

    assert changed(book(8), book(9)) == []


def test_a_deeply_nested_page(changed):
    old, new = ({"index.html": "<div>" * 4_000 + word} for word in ("Tea", "Coffee"))
    assert changed(old, new) == [("index.html", "Tea", "Coffee")]


def test_a_new_order_is_a_change(changed):
    old, new = (shop() | {"top.html": layout("Top", c)} for c in ("<p>A<p>B", "<p>B<p>A"))
    assert changed(old, new) == [("top.html", "A", "B")]


def test_a_long_text_is_shown_where_it_differs(changed):
    old, new = (
        {"index.html": page(body=f"{'Before it. ' * 30}{word} {'After it. ' * 30}")}
        for word in ("Monday", "Friday")
    )
    ((_, before, after),) = changed(old, new)
    assert before.startswith("…") and before.endswith("…") and len(before) < 90
    assert "it. Monday After" in before and "it. Friday After" in after


@settings(max_examples=10)
@given(st.sets(st.sampled_from(list(PRODUCTS))), st.booleans())
def test_exactly_the_edited_pages_change(tmp_path_factory, names, is_redesigned):
    new = shop(**REDESIGN if is_redesigned else {})
    for name in names:
        new = edited(new, f"{name}.html", "years", "decades")
    with logosdb.open(tmp_path_factory.mktemp("db") / "logos.db") as db:
        sites = []
        for files in (shop(), new):
            folder = tmp_path_factory.mktemp("site")
            for path, text in files.items():
                (folder / path).write_text(text)
            sites.append(db.ingest(folder))
        changes = sites[0].diff(sites[1])
    expected = [("changed", f"{name}.html") for name in sorted(names)]
    expected += [("template", "index.html")] * is_redesigned
    assert [row[:2] for row in brief(changes)] == expected


def test_a_folder_equals_its_crawl(db, make_site):
    files = with_link(shop(), "about.html", "my page.html") | {"my page.html": page("/")}
    folder = make_site(files)
    web = server.Server({})
    web.fallback = server.files_in(folder)
    try:
        assert db.ingest(folder).diff(db.ingest(web.url, delay=0)) == []
    finally:
        web.stop()


def test_a_page_that_was_not_captured_may_still_exist(db, make_site):
    files = shop()
    old = db.ingest(make_site(files, "old"))
    del files["tray.html"]
    with pytest.warns(logosdb.LogosWarning, match="'tray.html'. They were not captured"):
        changes = old.diff(db.ingest(make_site(files, "new"), partial=True))
    assert brief(changes) == [("removed", "tray.html", f"{OLD}tray.html", None)]


def test_the_old_site_may_be_in_another_database(cli, make_site, tmp_path):
    Cli(earlier := tmp_path / "earlier.db")("ingest", make_site(shop()))
    cli("ingest", make_site(shop(PRODUCTS | {"tray": 20})))
    row = {"site": "site", "change": "changed", "path": "tray.html"}
    expected = [row | {"old": "25 EUR", "new": "20 EUR"}]
    assert cli.json("diff", "site", "site", "--old-db", earlier) == expected
    assert cli.json("diff", "site", "--old-db", earlier) == expected
    assert cli("diff", "site", "site").stderr == "No changes.\n"
    cli("diff", "site", code=2)
    assert "no site named 'sit'" in cli("diff", "sit", "site", code=1).stderr
    assert "none.db" in cli("diff", "site", "--old-db", tmp_path / "none.db", code=1).stderr
