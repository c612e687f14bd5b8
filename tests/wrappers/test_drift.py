"""Redesigns after which a wrapper still gives records, but wrong ones."""

import re

import pytest

from tests.wrappers.scenario import ALL, AUTHORS, PRICES, TITLES, framed

COLUMNS = {"Title": TITLES, "Author": AUTHORS, "Price": PRICES, "Fee": [f"${n}.10" for n in ALL]}
EXAMPLES = [
    {"page": "0.html", "title": TITLES[n], "author": AUTHORS[n], "price": PRICES[n]}
    for n in ALL[:3]
]


def tables(order=tuple(COLUMNS), change=lambda html: html, folder=""):
    def table(numbers):
        rows = ("<tr>" + "".join(f"<td>{COLUMNS[c][n]}" for c in order) for n in numbers)
        return f"<table class=books><tr>{''.join(f'<th>{c}' for c in order)}{''.join(rows)}</table>"

    return {f"{folder}{k}.html": framed(change(table(ALL[k * 6 : k * 6 + 6]))) for k in range(2)}


def first_row_only(html):
    return "<tr>".join(html.split("<tr>")[:3]) + "</table>"


REDESIGNS = {
    "words swapped": (tables(["Author", "Title", "Price", "Fee"]), {"title", "author"}),
    "numbers swapped": (tables(["Title", "Author", "Fee", "Price"]), {"price"}),
    "an old price": (tables(change=lambda h: h.replace("<td>$", "<td><s>$99.00</s> $")), {"price"}),
    "rows lost": (tables(change=first_row_only), {"title", "author", "price"}),
    "a heading renamed": (tables(change=lambda h: h.replace(">Price", ">Cost")), set()),
    "new prices": (tables(change=lambda h: re.sub(r"\$(\d)", r"$1\1", h)), set()),
    "moved": (tables(folder="new/"), set()),
}


@pytest.mark.parametrize("name", REDESIGNS)
def test_the_check_names_the_fields_that_changed_meaning(db, make_site, name):
    db.ingest(make_site(tables())).learn("books", EXAMPLES)
    pages, fields = REDESIGNS[name]
    report = db.ingest(make_site(pages)).extract("books").report()
    assert {drift["field"] for drift in report["drift"]} == fields
