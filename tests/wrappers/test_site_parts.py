"""Pages of another kind with the same markup give no records, and other categories do."""

import json
from html import escape

import pytest

from logosdb.errors import LogosWarning
from tests.support import write_files
from tests.wrappers.scenario import AUTHORS, PRICES, TITLES, extracted, learned, stored

JOBS = ["Clerk", "Buyer", "Manager", "Driver"]
DATES = [f"2026-01-{day}" for day in range(10, 14)]
PLAIN = '<div class="item"><h2>{}</h2><span class="more">{}</span></div>'


def page(body, menu=()):
    links = "".join(f'<a href="/{path}">{path}</a> ' for path in ["index.html", *menu])
    return f"<!doctype html><title>Shop</title><nav>{links}</nav><main>{body}</main>"


def site_of(sections, markup=None, menu=()):
    """A section is {index page: (pattern of paths, rows)}, with a page for each row."""
    pages, menu = {}, [*sections, *menu]
    for index, (pattern, rows) in sections.items():
        paths = [pattern.format(name.lower().replace(" ", "-")) for name, _ in rows]
        form = (markup or {}).get(index, PLAIN)
        pages |= {p: page(form.format(*row), menu) for p, row in zip(paths, rows, strict=True)}
        pages[index] = page("".join(f'<p><a href="/{p}">{escape(p)}</a>' for p in paths), menu)
    return {"index.html": page("Welcome", menu), **pages}


def books(start=0, more=PRICES):
    return list(zip(TITLES, more, strict=False))[start : start + 4]


def staff(more=JOBS):
    return list(zip(AUTHORS[8:], more, strict=False))


def names(pages, examples, **options):
    return {record["name"] for record in extracted(pages, examples, **options)}


def emma(path="books/emma.html", more=PRICES[0]):
    return [{"page": path, "name": "Emma", "more": more}]


@pytest.mark.parametrize("more", [JOBS, DATES, [f"p{n}@example.org" for n in range(4)]])
@pytest.mark.parametrize(
    "paths",
    [
        ("books/{}.html", "poems/{}.html", "staff/{}.html"),
        ("books/{}/index.html", "poems/{}/index.html", "staff/{}/index.html"),
        ("shop/books/{}.html", "shop/poems/{}.html", "shop/staff/{}.html"),
        ("{}.html",) * 3,
    ],
)
def test_a_part_with_other_values_is_left_out_and_a_category_is_not(paths, more):
    rows = books(), books(4), staff(more)
    sections = zip(("a.html", "b.html", "c.html"), zip(paths, rows, strict=True), strict=True)
    assert names(site_of(dict(sections)), emma(paths[0].format("emma"))) == {*TITLES[:8]}


def test_a_part_with_other_labels_is_left_out():
    form = PLAIN.replace("<span", "<b>%s:</b><span")
    sections = {
        "a.html": ("books/{}.html", books(more=AUTHORS)),
        "b.html": ("poems/{}.html", books(4, AUTHORS)),
        "c.html": ("staff/{}.html", staff()),
    }
    markup = {"a.html": form % "Author", "b.html": form % "Authors", "c.html": form % "Job"}
    assert names(site_of(sections, markup), emma(more=AUTHORS[0])) == {*TITLES[:8]}


def test_a_part_that_declares_another_type_is_left_out():
    def typed(name):
        return PLAIN + '<script type="application/ld+json">{{"@type": "' + name + '"}}</script>'

    sections = {"a.html": ("a/{}.html", books(more=AUTHORS)), "c.html": ("c/{}.html", staff())}
    pages = site_of(sections, {"a.html": typed("Book"), "c.html": typed("Person")})
    assert names(pages, emma("a/emma.html", AUTHORS[0])) == {*TITLES[:4]}


def test_a_page_of_the_menu_is_none_of_those_that_a_list_leads_to(db, tmp_path):
    pages = site_of({"a.html": ("{}.html", books(more=AUTHORS))}, menu=["about.html"])
    pages["about.html"] = page(PLAIN.format("About us", "Since long"), ["a.html", "about.html"])
    site = db.ingest(write_files(tmp_path / "shop", pages))
    rows = site.extract(site.learn("w", emma("emma.html", AUTHORS[0])))
    assert {row["name"] for row in rows} == {*TITLES[:4]}


def test_a_record_that_the_menu_leads_to_as_well_stays():
    pages = site_of({"a.html": ("{}.html", books(more=AUTHORS))}, menu=["kim.html"])
    assert names(pages, emma("emma.html", AUTHORS[0])) == {*TITLES[:4]}


def test_a_folder_with_sentences_in_the_place_of_names_is_left_out():
    posts = staff([f"On the {n} things that we learned while we moved the shop" for n in range(4)])
    sections = {"a.html": ("books/{}.html", books(more=AUTHORS)), "c.html": ("blog/{}.html", posts)}
    assert names(site_of(sections), emma(more=AUTHORS[0])) == {*TITLES[:4]}


def test_a_category_that_is_sold_out_stays():
    sections = {
        "a.html": ("books/{}.html", books()),
        "b.html": ("old/{}.html", books(4, ["Sold out"] * 8)),
    }
    assert names(site_of(sections), emma()) == {*TITLES[:8]}


def test_where_nothing_tells_a_part_stays_and_one_row_of_nulls_settles_it():
    sections = {
        "a.html": ("books/{}.html", books(more=AUTHORS)),
        "c.html": ("staff/{}.html", staff()),
    }
    pages, examples = site_of(sections), emma(more=AUTHORS[0])
    assert len(names(pages, examples)) == 8
    doubt = learned(pages, examples).report["label_next"][0]
    assert doubt["page"].startswith("staff/") and "row of nulls" in doubt["reason"]
    assert names(pages, [*examples, {"page": doubt["page"], "name": None}]) == {*TITLES[:4]}
    with stored(pages) as site:
        rows = site.extract(site.learn("w", examples), under="a.html")
        assert {row["name"] for row in rows} == {*TITLES[:4]}


def test_a_row_of_nulls_for_an_odd_page_spares_its_neighbours():
    sections = {
        "a.html": ("books/{}.html", books()),
        "b.html": ("poems/{}.html", [*books(4), ("Help", "Ask us")]),
    }
    examples = [*emma(), {"page": "poems/help.html", "name": None, "more": None}]
    assert names(site_of(sections), examples) == {*TITLES[:8]}


def test_records_of_the_examples_kind_stay_within_a_part_that_is_left_out():
    rows = staff()
    pages = site_of({"a.html": ("b1.html", books()[:1]), "c.html": ("{}.html", rows)})
    pages["c.html"] = pages["c.html"].replace("<main>", '<main><a href="b2.html">Kim</a>')
    pages["b2.html"] = pages["b1.html"].replace("Emma", "Kim")
    assert names(pages, emma("b1.html")) == {"Emma", "Kim"}


@pytest.mark.parametrize("pattern", ["{}.html", "{}/index.html", "{}/all.html"])
def test_a_list_of_another_kind_is_left_out(pattern):
    lists = {"books": books(), "poems": books(4), "staff": staff()}
    menu = [pattern.format(name) for name in lists]
    pages = {"index.html": page("Welcome", menu)} | {
        path: page("".join(PLAIN.format(*row) for row in rows), menu)
        for path, rows in zip(menu, lists.values(), strict=True)
    }
    assert names(pages, emma(menu[0]), many=True) == {*TITLES[:8]}


def test_what_is_left_out_is_said_kept_and_held_to_its_site(db, tmp_path):
    sections = {"a.html": ("books/{}.html", books()), "c.html": ("staff/{}.html", staff())}
    site = db.ingest(write_files(tmp_path / "one", site_of(sections)))
    site.learn("w", emma(), types={"more": "number"})
    wrapper = db.wrapper("w")
    assert "but not on staff/*" in str(wrapper)
    assert json.loads(wrapper.to_json())["left_out"] == [{"kind": "folder", "path": "staff/"}]
    assert "staff/*" in wrapper.to_xpath()["gaps"][0]
    with pytest.warns(LogosWarning) as told:
        wrapper.to_xslt()
    assert "staff/*" in str(told[0].message)
    report = site.extract("w").report()
    assert (report["records"], report["drift"], report["unconverted"]) == (4, [], {})
    other = site_of({"c.html": ("staff/{}.html", books(4))})
    assert len(list(db.ingest(write_files(tmp_path / "two", other)).extract("w"))) == 4
