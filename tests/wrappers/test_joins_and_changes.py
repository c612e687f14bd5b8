"""`extract --join` and `extract --changes`."""

from datetime import date

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from logosdb.diff.records import record_changes

GOODS = {"kettle": "34.00", "mug": "6.50", "pan": "42.00", "tin": "11.75"}


def shop(goods, *, unlisted=()):
    cards = "".join(
        f"<li class=card><a href='p/{name}.html#top'>The {name}</a> <b class=price>{price}</b></li>"
        for name, price in goods.items()
    )
    return {"index.html": f"<title>Shop</title><ul>{cards}</ul>"} | {
        f"p/{name}.html": f"<title>{name}</title><h1>Fine {name}</h1><p>Code: <i>00{len(name)}</i>"
        for name in goods
        if name not in unlisted
    }


@pytest.fixture
def site(db, make_site):
    site = db.ingest(make_site(shop(GOODS, unlisted=["tin"])))
    url = "http://site.localhost/p/{}.html#top".format
    examples = [
        {"page": "index.html", "name": f"The {name}", "price": GOODS[name], "url": url(name)}
        for name in ("kettle", "mug")
    ]
    site.learn("goods", examples, many=True)
    site.learn("item", [{"page": "p/kettle.html", "name": "Fine kettle", "code": "006"}])
    return site


def test_a_list_is_joined_with_its_detail_pages(cli, site):
    rows = cli.json("extract", "goods", "--join", "item", "--store")
    assert [(row["name"], row["price"], row["item_name"], row["code"]) for row in rows] == [
        ("The kettle", "34.00", "Fine kettle", "006"),
        ("The mug", "6.50", "Fine mug", "003"),
        ("The pan", "42.00", "Fine pan", "003"),
        ("The tin", "11.75", None, None),
    ]
    assert cli.json("query", "MATCH (r:Record) RETURN count(r) AS n") == [{"n": 7}]
    assert "at 1 of 4 URL(s)" in cli("extract", "goods", "--join", "item", "--on", "url").stderr
    assert "names no field" in cli("extract", "goods", "--join", "item", "--on", "x", code=1).stderr
    assert (
        "No field of 'item' holds URLs" in cli("extract", "item", "--join", "goods", code=1).stderr
    )


@pytest.mark.parametrize("head", ["", "<base href=p/>"])
def test_a_join_ends_where_the_lists_links_end(db, make_site, head):
    href = ("{}.html?ref=list" if head else "p/{}.html?ref=list").format
    cards = "".join(f"<li><a href='{href(name)}'>The {name}</a>" for name in GOODS)
    site = db.ingest(make_site(shop(GOODS) | {"index.html": f"{head}<ul>{cards}</ul>"}))
    site.learn("item", [{"page": "p/kettle.html", "title": "Fine kettle"}])
    for url in (href, "http://site.localhost/p/{}.html?ref=list".format):
        examples = [{"page": "index.html", "name": f"The {it}", "url": url(it)} for it in GOODS]
        site.learn("goods", examples[:2], many=True)
        assert [row["title"] for row in site.join("goods", "item")] == [
            f"Fine {name}" for name in GOODS
        ]


def test_changes_are_those_since_the_user_stored_whatever_was_ingested_since(cli, site, make_site):
    def changes(*flags):
        rows = cli.json("extract", "goods", "--key", "name", "--changes", *flags)
        return [(it["change"], it["key"], it["field"], it["old"], it["new"]) for it in rows]

    assert (
        "nothing to compare" in cli("extract", "goods", "--key", "name", "--changes", code=1).stderr
    )
    assert "--key: name, price, url" in cli("extract", "goods", "--changes", code=1).stderr
    assert {change for change, *_ in changes("--store")} == {"added"}
    assert changes() == []
    cli("ingest", make_site(shop(GOODS | {"mug": "7.00"})))
    cli("ingest", make_site(shop({"pot": "9.00", "pan": "42.00", "mug": "8.00", "tin": "11.75"})))
    expected = [
        ("changed", "The mug", "price"),
        ("added", "The pot", None),
        ("removed", "The kettle", None),
    ]
    changed, added, removed = found = changes()
    assert [each[:3] for each in found] == expected
    assert (changed[3:], added[4]["price"], removed[3]["price"]) == (
        ("6.50", "8.00"),
        "9.00",
        "34.00",
    )
    assert changes("--store", "--check") == found
    assert changes() == []


def test_storing_some_pages_leaves_the_changes_of_the_others(db, site, make_site):
    site.extract("item", store=True)
    files = shop(GOODS, unlisted=["tin"])
    db.ingest(make_site({path: text.replace("003", "004") for path, text in files.items()}))
    assert len(site.record_changes("item")) == 2
    assert len(site.record_changes("item", under="p/mug.html", store=True)) == 1
    (left,) = site.record_changes("item")
    assert (left["key"], left["old"], left["new"]) == (
        "http://site.localhost/p/pan.html",
        "003",
        "004",
    )


def test_typed_fields_stay_typed_in_changes_and_in_files(cli, db, make_site, tmp_path):
    def files(price, day):
        return {
            "index.html": f"<h1>Mug</h1><p>Price: <b>${price}</b><p>Due: <i>May {day}, 2026</i>"
        }

    site = db.ingest(make_site(files("6.50", 15)))
    example = {"page": "index.html", "price": "$6.50", "due": "2026-05-15"}
    site.learn("item", [example], types={"price": "number"})
    cli("extract", "item", "--store", "-o", file := tmp_path / "items.parquet")
    assert pq.read_table(file, columns=["price", "due"]).to_pylist() == [
        {"price": 6.5, "due": date(2026, 5, 15)}
    ]
    assert site.record_changes("item") == []
    db.ingest(make_site(files("0.00", 16)))
    assert [(it["old"], it["new"]) for it in site.record_changes("item")] == [
        (6.5, 0),
        (date(2026, 5, 15), date(2026, 5, 16)),
    ]


def record(key, price, page="a"):
    return {"key": key, "price": price, "page": page}


def kinds(old, new):
    return [it["change"] for it in record_changes("s", old, new, ["key"], ["key", "price"])]


def test_a_record_on_two_lists_changes_once_and_one_without_a_key_is_never_paired():
    assert kinds([record("x", 1), record("x", 1, "b")], [record("x", 0), record("x", 0, "b")]) == [
        "changed"
    ]
    assert kinds([record("x", 1), record("x", 1, "b")], [record("x", 1, "c")]) == []
    assert kinds([record(None, 1)], [record(None, 2)]) == ["added", "removed"]


PRICES = st.dictionaries(st.sampled_from("abcd"), st.none() | st.integers(0, 2))


@given(PRICES, PRICES)
def test_the_changes_turn_the_old_records_into_the_new(old, new):
    sides = ([record(*item) for item in side.items()] for side in (old, new))
    for change in record_changes("s", *sides, ["key"], ["key", "price"]):
        if change["change"] == "removed":
            del old[change["key"]]
        else:
            old[change["key"]] = change["new"] if change["field"] else change["new"]["price"]
    assert old == new
