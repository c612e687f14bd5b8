import pytest

from logosdb.dom.grids import table_grid
from logosdb.dom.tree import parse_html
from logosdb.errors import PageLimitError


def grid(markup):
    rows = table_grid(parse_html(f"<table>{markup}</table>").css_first("table"))
    return ["".join(cell.element.text() if cell else "." for cell in row.slots) for row in rows]


@pytest.mark.parametrize(
    ("markup", "rows"),
    [
        ("<tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e", ["abc", "ade"]),
        ("<tr><td>a<td rowspan=2 colspan=2>b<td>c<tr><td>d<td>e", ["abbc", "dbbe"]),
        ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", ["abc", "d.c"]),
        ("<thead><tr><th rowspan=9>a<th>b<tbody><tr><td>c<td>d", ["ab", "cd"]),
        ("<tr><td rowspan=0>a<td>b<tr><td>c<tr><td>d", ["ab", "ac", "ad"]),
        (
            "<tr><td colspan=0>a<td colspan=' 2px'>b<td rowspan=-2>c<tr><td rowspan>d",
            ["abbc", "d..."],
        ),
        ("<tr><td>a<td rowspan=2>b<tr><td colspan=3>c", ["ab.", "cbc"]),
        ("<tr><td><table><tr><td>a<tr><td></table><td>b", ["ab"]),
        ("", []),
    ],
)
def test_a_cell_fills_the_slots_that_it_spans(markup, rows):
    assert grid(markup) == rows


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(PageLimitError, match="2,000,000 slots"):
        grid("<tr><td colspan=1000 rowspan=0>a" + "<tr>" * 3_000)
