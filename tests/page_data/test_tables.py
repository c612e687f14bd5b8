"""Data tables as rows."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.dom.tree import Source
from logosdb.page_data.joined_tables import Found, joined_tables
from logosdb.page_data.tables import page_tables
from logosdb.template.learner import template_of
from tests.support import page


def tables_in(*bodies):
    """Each table as its header and its rows, without the column `page`."""
    found = [
        Found("url", "path", table)
        for body in bodies
        for table in page_tables(template_of([]), Source(body.encode(), "utf-8")).tables
    ]
    return [
        [it["columns"][1:], *(list(row.values())[1:] for row in it["rows"])]
        for it in joined_tables(found)
    ]


CASES = {
    "spans and stacked headers": (
        "<tr><th rowspan=2>Region<th rowspan=2>Land<th colspan=2>Size<tr><th>2020<th>2024"
        "<tr><td rowspan=2>Europe<td>France<td>3<td>4<tr><td>Spain<td colspan=2>5",
        ["Region", "Land", "Size / 2020", "Size / 2024"],
        ["Europe", "France", "3", "4"],
        ["Europe", "Spain", "5", "5"],
    ),
    "hidden text, breaks and images": (
        "<tr><th>A<th>B<tr><td><span style='display: none'>000560</span>560<td>x<br>y"
        "<tr><td><img alt=yes><td>",
        ["A", "B"],
        ["560", "x y"],
        ["yes", None],
    ),
    "names that are empty, repeated or ours": (
        "<tr><td><th>n<th>n<th>page<tr><th>a<td>1<td>2<td>3",
        ["column 1", "n", "n 2", "page_"],
        ["a", "1", "2", "3"],
    ),
    "a title, sections, a repeated header and a footer": (
        "<tfoot><tr><td>Sum<td>3</tfoot><tr><th colspan=2>Prices<tr><th>Item<th>Cost"
        "<tr><th colspan=2>Tea<tr><td>Green<td>1<tr><th>Item<th>Cost<tr><td>Black<td>2",
        ["section", "Item", "Cost"],
        ["Tea", "Green", "1"],
        ["Tea", "Black", "2"],
        ["Tea", "Sum", "3"],
    ),
    "a bold header and a spacer": (
        "<tr><td><b>Time</b><td>&nbsp;<td><b>Talk</b><tr><td>9:00<td><td>Welcome",
        ["Time", "Talk"],
        ["9:00", "Welcome"],
    ),
    "words above numbers": (
        "<tr><td>Land<td>Size<tr><td>France<td>3<tr><td>Spain<td>4",
        ["Land", "Size"],
        ["France", "3"],
        ["Spain", "4"],
    ),
    "no header": (
        "<tr><td>France<td>3<tr><td>Spain<td>4",
        ["column 1", "column 2"],
        ["France", "3"],
        ["Spain", "4"],
    ),
    "labels on the left": (
        "<tr><th>Weight:<td>2 kg<tr><th>Colour<td>red",
        ["Weight", "Colour"],
        ["2 kg", "red"],
    ),
    "within a layout table": (
        "<tr><td>Left<td><table><tr><th>A<th>B<tr><td>1<td>2</table><tr><td>More<td>text",
        ["A", "B"],
        ["1", "2"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_table_as_rows(case):
    markup, *expected = CASES[case]
    assert tables_in(f"<table>{markup}</table>") == [expected]


@pytest.mark.parametrize(
    "markup",
    [
        "<table role=presentation><tr><td>a<td>b<tr><td>c<td>d",
        "<table><tr><td><h1>Title</h1><td>b<tr><td>c<td>d",
        "<table><tr><td><a href=a>a</a><td><a href=b>b</a><tr><td><a href=c>c</a><td><a href>d</a>",
        "<table><tr><td>1<td><pre>code</pre>",
        "<table><tr><th>A<th>B",
        "<table></table>",
    ],
)
def test_layout_is_no_data(markup):
    assert tables_in(markup) == []


def test_products_with_mostly_the_same_labels_are_one_table():
    first = "<table><tr><th>Weight<td>1<tr><th>Colour<td>red"
    second = "<table><tr><th>Colour<td>blue<tr><th>Weight<td>2<tr><th>Volts<td>9"
    assert tables_in(first, second) == [
        [["Weight", "Colour", "Volts"], ["1", "red", None], ["2", "blue", "9"]]
    ]


CELL = st.builds(
    "<{} rowspan={} colspan={}>{}".format,
    *(st.sampled_from(["td", "th"]), st.integers(0, 3), st.integers(1, 3)),
    st.sampled_from(["", "a", "A", "a 2", "page", "page_", "column 2", "1", "x:"]),
)


@settings(max_examples=200)
@given(st.lists(st.lists(CELL, max_size=4).map("".join), max_size=5).map("<tr>".join))
def test_every_row_has_every_column_once(rows):
    for header, *lines in tables_in(f"<table>{rows}</table>", f"<table>{rows}</table>"):
        assert len({*header}) == len(header) and {len(line) for line in lines} == {len(header)}


def test_the_command_joins_pages_and_leaves_out_the_template(cli, make_site):
    hours = "<footer><table><tr><th>Day<th>Open<tr><td>Monday<td>9 to 5</table></footer>"
    files = {
        f"{name}.html": page(
            "b.html",
            "c.html",
            title=name,
            body=f"<h1>{name}</h1><table><tr><th>Item<th>Price"
            f"<tr><td>The {name} kettle<td>00{len(name)}</table>{hours}",
        )
        for name in ("index", "b", "c")
    }
    files["huge.html"] = "<table><tr>" + "<td colspan=1000 rowspan=0>x" * 50 + "<tr>" * 100
    cli("ingest", make_site(files))
    assert "more than 2,000,000 slots, on 'huge.html'" in cli("tables").stderr
    (listed,) = cli.json("tables")
    assert (listed["rows"], listed["pages"]) == (3, 3)
    assert listed["columns"] == ["caption", "Item", "Price"]
    assert cli.json("tables", "b.html", "--table", 1) == [
        {"page": "http://site.localhost/b.html", "Item": "The b kettle", "Price": "001"}
    ]
    assert "have 1 table." in cli("tables", "--table", 2, code=1).stderr
