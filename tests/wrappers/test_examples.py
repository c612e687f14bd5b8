"""Examples as people write and save them."""

import pytest

from logosdb import LogosError, LogosWarning
from logosdb.wrappers.example_files import read_examples
from logosdb.wrappers.examples import examples_from
from tests.wrappers.scenario import TITLES, extracted, learned

CLEAN = [
    {"page": "a.html", "title": "Émile; or, On Education", "price": "4.20"},
    {"page": "b.html", "title": "Kim", "price": None},
]
CSV = 'page,title,price\na.html,"Émile; or, On Education",4.20\nb.html,Kim,\n'
SEMICOLONS = 'page;title;price\r\na.html;"Émile; or, On Education";4.20\r\nb.html;Kim;\r\n'
JSONL = (
    '{"page": "a.html", "title": "Émile; or, On Education", "price": 4.20}\n'
    '{"page": "b.html", "title": "Kim", "price": null}\n'
)
SAVED = {
    "csv": CSV.encode(),
    "semicolons and a byte order mark": SEMICOLONS.encode("utf-8-sig"),
    "windows-1252": SEMICOLONS.encode("cp1252"),
    "tabs in utf-16": (
        "page\ttitle\tprice\r\na.html\tÉmile; or, On Education\t4.20\r\nb.html\tKim\r\n"
    ).encode("utf-16"),
    "a title row and empty rows": ("My examples;;\r\n;;\r\n" + SEMICOLONS + ";;\r\n\r\n").encode(),
    "a separator line": ("sep=;\n" + SEMICOLONS).encode(),
    "empty columns and padding": (
        ', Page , title,price,\n,a.html, "Émile; or, On Education", 4.20 ,\n,b.html,Kim,,\n'
    ).encode(),
    "old mac line ends": CSV.replace("\n", "\r").encode(),
    "what extract wrote": (
        'site,page,record,title,price\ns,a.html,1,"Émile; or, On Education",4.20\ns,b.html,1,Kim,\n'
    ).encode(),
    "json lines": JSONL.encode(),
    "json lines from notepad": ("\r\n" + JSONL.replace("\n", "\r\n\r\n")).encode("utf-16"),
    "a json array": ("[\n" + JSONL.replace("}\n{", "},\n{") + "]").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way, tmp_path):
    (tmp_path / "examples.txt").write_bytes(SAVED[way])
    assert [e.row() for e in examples_from(read_examples(tmp_path / "examples.txt"))] == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        (b"title,price\nEmma,4", "no row names the columns"),
        (b"page,title,title\na,b,c", "two columns named 'title'"),
        (b"page,title\na.html,Emma, a novel", "Line 2 .* 'a novel' in a column with no name"),
        (b'{"page": "a", "x": "1"}\n{"page": "b", x}', "Line 2 .* is not JSON"),
        (b'{"page": "a", "x": "1", "x": "2"}', "gives 'x' twice, as '1' and as '2'"),
        (b'{"x": "1"}', "Example 1 names no page"),
        (b'{"page": "a", "x": {"y": 1}}', "'x' in example 1 is no text"),
        (b'{"page": "a", "x": null}', "hold no value"),
        (b'{"page": "a", "x": ' + b"[" * 100_000, "nests too deep"),
        (b'{"page": "a", "x": "1"}' * 1001, "1,000 is the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, message, tmp_path):
    (tmp_path / "examples").write_bytes(content)
    with pytest.raises(LogosError, match=message):
        examples_from(read_examples(tmp_path / "examples"))


def book(title, price, more=""):
    return f'<div class="book"><h1>{title}</h1><p class="price">{price}</p>{more}</div>'


@pytest.mark.parametrize(
    ("markup", "typed"),
    [
        ("Pride\n   and&nbsp;Prejudice", "Pride and Prejudice"),
        ("Pride &amp; Prejudice", "Pride &amp; Prejudice"),
        ("Alice’s Adventures – I", "Alice's Adventures - I"),
        ("Dra&shy;cula", "DRACULA"),
        ("E\u0301mile", "Émile"),
        ("Bleak<br>House", "Bleak House"),
        ("Emma<script>track()</script>", "Emma"),
        ("=2+3", "'=2+3"),
        ("4.20", "4,2"),
        ("Thérèse Raquin", "ThÃ©rÃ¨se Raquin"),
        ("Łódź Stories", "?ód? Stories"),
        ("Here | There", "Here | There"),
    ],
)
def test_a_value_is_found_as_it_reads(markup, typed):
    pages = {"a.html": book(markup, "$1"), "b.html": book("Kim \n of India", "$2")}
    records = extracted(pages, [{"page": "a.html", "title": typed}])
    assert records[1] == {"page": "b.html", "title": "Kim of India"}


def test_bars_in_a_cell_part_a_list():
    pages = {
        p: book("T", "$1", "".join(f"<i>{v}</i> " for v in values))
        for p, values in (("a", "xy"), ("b", "uvw"))
    }
    assert extracted(pages, [{"page": "a", "tags": "x|y"}])[1]["tags"] == ["u", "v", "w"]


def test_a_value_that_is_nowhere_shows_the_nearest_text():
    with pytest.raises(
        LogosError, match=r"'Bleak Huose' of 'title' is nowhere on a\. .* 'Bleak House'"
    ):
        learned({"a": book("Bleak House", "$1")}, [{"page": "a", "title": "Bleak Huose"}])


def test_a_value_is_not_cut_out_of_a_longer_number():
    with pytest.raises(LogosError, match="nowhere"):
        learned({"a": book("Emma", "$2012")}, [{"page": "a", "price": "12"}])


@pytest.mark.parametrize("second", ["$9.99", "$7.77", None])
def test_two_values_for_one_record_are_shown_side_by_side(second):
    pages = {"a": book("Emma", "$4.20", "<table><tr><td><s>$9.99</s></td></tr></table>")}
    rows = [{"page": "a", "title": "Emma", "price": price} for price in ("$4.20", second)]
    with pytest.raises(LogosError) as error:
        learned(pages, rows)
    assert '"price": "$4.20"' in str(error.value)
    assert (f'"price": "{second}"' if second else '"price": null') in str(error.value)


def test_examples_that_mean_different_things_are_shown_side_by_side():
    pages = {"a": book("Emma", "$4.20"), "b": book("Kim", "$5.10")}
    pages |= {title: book(title, "$3.00") for title in TITLES[5:]}
    with pytest.raises(LogosError, match=r'(?s)contradict.*"title": "Emma".*"title": "\$5.10"'):
        learned(pages, [{"page": "a", "title": "Emma"}, {"page": "b", "title": "$5.10"}])


def test_a_null_that_nothing_explains_is_overruled_with_a_warning():
    pages = {"a": book("Emma", "$4.20"), "b": book("Kim", "$5.10")}
    rows = [
        {"page": "a", "title": "Emma", "price": "$4.20"},
        {"page": "b", "title": "Kim", "price": None},
    ]
    with pytest.warns(LogosWarning, match=r'(?s)contradict.*"\$4.20".*"price": null'):
        records = extracted(pages, rows)
    assert [record["price"] for record in records] == ["$4.20", "$5.10"]


def test_a_repeated_row_does_not_make_a_page_a_list():
    pages = {"a": book("Emma", "$4.20"), "b": book("Kim", "$5.10")}
    assert not learned(pages, [{"page": "a", "title": "Emma"}] * 2).definition.many


def test_a_row_of_nulls_marks_a_page_of_another_template():
    pages = {
        "a": book("Emma", "$4.20", "<ul><li>x</ul>"),
        "b": book("Kim", "$5.10", "<ul><li>x</ul>"),
        "gift": book("Voucher", "$10"),
    }
    rows = [
        {"page": "a", "title": "Emma", "price": "$4.20"},
        {"page": "gift", "title": None, "price": None},
    ]
    assert [record["title"] for record in extracted(pages, rows)] == ["Emma", "Kim"]


def test_a_base_inside_svg_moves_neither_links_nor_values(db, make_site):
    markup = '<svg><base href="/drawings/"/></svg><a class=next href="b.html">Next</a>'
    site = db.ingest(make_site({"index.html": markup}))
    (link,) = site.links()
    wrapper = site.learn("next", [{"page": "index.html", "next": link["target"]}])
    assert [row["next"] for row in site.extract(wrapper)] == ["http://site.localhost/b.html"]
