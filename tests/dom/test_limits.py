import pytest
from hypothesis import given
from hypothesis import strategies as st

from logosdb.dom.limits import MAX_NESTING, MAX_PAGE_BYTES, parse_within_limit
from logosdb.dom.links import parse_page
from logosdb.dom.tree import parse_html
from logosdb.errors import PageLimitError
from tests.support import page

URL = "https://example.org/"


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 1_000_000,
        "<div>" * MAX_NESTING + "</div>" * MAX_NESTING,
        "<DIV></x>" * 100_000,
        "<table><tr><td>" * 2_000,
        "<p>text</p>" * 50_000 + "<ul><li>" * 100_000,
        "".join(f"</x{n}>" * 100 + f"<x{n}>" * 100 for n in range(100)),
        "<li><dd>" * 12_000,
        "<div><!--</div>-->" * 100_000,
        "<div title='</div>'>" * 6_000,
    ],
    ids=[
        "unclosed",
        "closed",
        "stray end tags",
        "tables",
        "late",
        "end tags first",
        "items",
        "comments",
        "attributes",
    ],
)
def test_nesting_past_the_limit_is_refused(html):
    with pytest.raises(PageLimitError, match="nested deeper than 5,000"):
        parse_page(html.encode(), URL)


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * (MAX_NESTING - 10),
        "<table>" + "<tr><td><font><span>cell" * 20_000 + "</table>",
        "<svg>" + "<path/>" * 20_000 + "</svg>",
        "<script>" + "<div>" * 90_000 + "</script>",
        "<select>" + "<option selected>x" * 90_000 + "</select>",
        "<!--" + "<div>" * 90_000 + "-->",
        "<p title='" + "<div>" * 90_000 + "'>",
        "<script>" + "for (i = 0; i<n; i++) c()\n" * 90_000 + "</script>",
        "<p><b></p><table>" + "".join(f"<tr><td><font color={n}>x" for n in range(9_000)),
    ],
    ids=[
        "just within",
        "unclosed in cells",
        "self-closing",
        "in a script",
        "options",
        "in a comment",
        "in a value",
        "no tag",
        "colours in cells",
    ],
)
def test_many_unclosed_tags_alone_are_no_nesting(html):
    assert len(parse_page(f"{html}<a href=x>".encode(), URL).links) == 1


def test_size_past_the_limit_is_refused():
    with pytest.raises(PageLimitError, match="larger than 64 MiB"):
        parse_page(b" " * (MAX_PAGE_BYTES + 1), URL)


def fonts(count):
    return "".join(f'<p><font color="#{n:06x}">t</p>' for n in range(count))


COSTLY = {
    "reopened": (lambda: fonts(4_000), "opened again"),
    "long value": (lambda: f'<p><b title="{"x>" * 99_000}">' + "<p>x" * 9_000, "opened again"),
    "after a table": (
        lambda: f"{fonts(200)}<table><td>{'<br>' * 70_000}</table>{'<p>x' * 50_000}",
        "opened again",
    ),
    "in a template": (lambda: "<template>" + fonts(4_000), "opened again"),
    "false end tags": (lambda: fonts(4_000).replace(">t", "><!--</font>-->t"), "opened again"),
    "gathered": (lambda: "".join(f"<body a{n}>" for n in range(99_000)), "2,000 attributes"),
    "tiny elements": (lambda: "<p>x" * 15_000_000, "tree of more than 400 MiB"),
    "nodes": (lambda: "<p>x" * 1_000_000, "2,000,000 nodes"),
    "attributes": (lambda: "<p" + "".join(f" a{n}='>'" for n in range(40_000)), "2,000 attributes"),
    "stray end tags": (lambda: "<div>" * 4_900 + "</x>" * 100_000, "too long"),
    "links": (lambda: "<a href=x>" * 250_001, "250,000 links"),
    "URLs": (lambda: "".join(f"<a href={n}>" for n in range(100_001)), "100,000 URLs"),
    "base": (lambda: f"<base href={'x' * 99_000}/>" + "<a href=y>" * 1_000, "64 MiB in all"),
}


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_page_is_refused_with_its_reason(name):
    make, reason = COSTLY[name]
    with pytest.raises(PageLimitError, match=reason):
        parse_page(make().encode(), URL)


def test_sloppy_pages_are_within_the_limits():
    rows = (f"<p><font color=#{n % 6}><b>Line {n} <a href={n}>more</a>" for n in range(3_000))
    assert len(parse_page("".join(rows).encode(), URL).links) == 3_000


_MARKUP = [
    *("<p>", "<b id=1>", "</b>", "<table>", "<td>", "</table>", "<svg>", "<![CDATA[", "]]>", "é€"),
    *(
        "<script>",
        "</script>",
        "<!--",
        "-->",
        "&amp",
        "&not",
        "\r\n",
        "\0",
        "<a t='>",
        "'>",
        "<pre>",
    ),
]


@given(
    st.sampled_from(["", "<!doctype html>"]),
    st.integers(3_960, 4_000),
    st.lists(st.sampled_from(_MARKUP), max_size=30),
)
def test_a_parse_in_pieces_gives_the_same_tree(doctype, padding, markup):
    html = doctype + "x" * padding + "".join(markup)
    assert parse_within_limit(html).html == parse_html(html).html


def test_the_rest_is_stored_and_dom_auto_goes_by_nodes(db, make_site):
    files = {"index.html": page("bad.html"), "bad.html": fonts(1_000)}
    files |= {f"{n}.html": fonts(300) + str(n) for n in range(5)}  # 4,500 tags, 230,000 nodes
    with pytest.warns(match="bad.html.*opened again"):
        (site,) = db.ingest(make_site(files)).summary["sites"]
    assert (site["pages"], site["dom"]) == (6, False)
