"""Values that are parts of texts, on pages that are a little unlike the examples'."""

import pytest

from logosdb import LogosWarning
from tests.support import ROOT
from tests.wrappers.scenario import AUTHORS, TITLES, detail, extracted, listing

AMOUNTS = ["34.00", "6.50", "21.90", "1 218.00", *(f"{n}.25" for n in range(8))]


def affiliation(nested):
    def make(n):
        place = f"{TITLES[n]} College" + " (Leeds)" * (n in nested)
        return f"<li>{AUTHORS[n]} ({place})</li>", {"name": AUTHORS[n], "place": place}

    return listing(make, "<ul class=people>{}</ul>")


@pytest.mark.parametrize(
    "site",
    [
        affiliation(nested=[4]),
        affiliation(nested=[1, 4]),
        detail(lambda n: (f"<p class=x>Price: {AMOUNTS[n]} EUR</p>", {"price": AMOUNTS[n]})),
    ],
    ids=["brackets later", "brackets in an example", "a space in a number"],
)
def test_a_cut_keeps_the_whole_value(site):
    assert extracted(site.pages, site.examples) == site.records


@pytest.mark.parametrize("saved", [["34"], ["34", "6,5"]])
def test_a_round_number_from_a_spreadsheet_cuts_off_no_cents(saved):
    site = detail(lambda n: (f"<h1>{TITLES[n]}</h1><p class=x>{AMOUNTS[n]}</p>", {"p": AMOUNTS[n]}))
    examples = [row | {"p": value} for row, value in zip(site.examples, saved, strict=False)]
    assert extracted(site.pages, examples) == site.records


def test_a_page_that_cannot_be_told_from_the_examples_is_named(db):
    site = db.ingest(ROOT / "examples/hotels")
    rows = [
        {"page": "highmoor/heather-inn.html", "price": "68 EUR"},
        {"page": "highmoor/millrace-lodge.html", "price": None},
    ]
    with pytest.warns(LogosWarning, match=r"millrace-lodge\.html is given as one of another"):
        site.learn("w", rows, method="paper")


def test_learning_again_removes_the_stale_records(db):
    site = db.ingest(ROOT / "examples/hotels")
    site.extract(site.learn("w", ROOT / "examples/hotels.jsonl"), store=True)
    with pytest.warns(LogosWarning, match="The 6 record"):
        site.learn("w", ROOT / "examples/hotels.jsonl")
    with pytest.warns(LogosWarning, match="No Record nodes"):
        assert db.query("MATCH (r:Record) RETURN count(r) AS n") == [{"n": 0}]
