"""The paper's method: its operators, its translations and its experiment."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb import LogosError
from logosdb.wrappers.paper.generalization import bounded_path, gen_path, learn
from logosdb.wrappers.paper.selection import select
from logosdb.wrappers.paper.xpath import path_to_xpath
from logosdb.wrappers.values import text_of
from logosdb.wrappers.wrapper import Wrapper
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrapper_rules import ExtractionPath, FieldRules, Level, Vertex
from tests.wrappers import random_pages
from tests.wrappers.comparison import as_lists, lxml_places, own_records, parsed, xslt_records
from tests.wrappers.scenario import learned, page_of

# The path of figure 4a, as section 2 describes it.
FIGURE_4 = ExtractionPath(
    levels=[
        Level(centre=Vertex(tag="a", first=True, last=True)),
        Level(centre=Vertex()),
        Level(left=[Vertex(first=True)], centre=Vertex(tag="a"), right=[Vertex(last=True)]),
        Level(left=[Vertex(), Vertex()], centre=Vertex(), right=[Vertex(last=True)]),
    ]
)


def with_id(root, name):
    return next(node for node in root.walk() if node.attributes.get("id") == name)


def wrapper_of(*paths, many=False):
    fields = [FieldRules(name=f"it's {n}", path=path) for n, path in enumerate(paths)]
    return Wrapper(
        Definition(logosdb_wrapper=1, name="w", method="paper", many=many, site="s", fields=fields)
    )


def test_path_to_xpath_takes_the_route_of_section_4():
    assert path_to_xpath(FIGURE_4) == (
        "//*[local-name()='a'][not(preceding-sibling::*)][not(following-sibling::*)]"
        "/*"
        "/*[not(following-sibling::*)]/preceding-sibling::*[1][local-name()='a']"
        "[preceding-sibling::*[1][not(preceding-sibling::*)]]"
        "/*[not(following-sibling::*)]/preceding-sibling::*[1]"
        "[preceding-sibling::*[1]/preceding-sibling::*[1]]"
    )


def test_a_path_keeps_within_its_bounds():
    root = page_of("a", "<div><p><b></b><i></i>x<u id=n></u><s></s></p></div>").root
    assert bounded_path(with_id(root, "n"), 1, 1, 3) == ExtractionPath(
        levels=[
            Level(centre=Vertex(tag="p", first=True, last=True)),
            Level(
                left=[Vertex(tag="i")], centre=Vertex(tag="u"), right=[Vertex(tag="s", last=True)]
            ),
        ]
    )


def test_generalizing_keeps_what_both_paths_have():
    html = "<p><b></b><i id=one></i></p><div><p><u></u><b></b><s id=two></s><s></s></p></div>"
    root = page_of("a", html).root
    one, two = (
        bounded_path(with_id(root, "one"), 1, 3, 3),
        bounded_path(with_id(root, "two"), 2, 3, 3),
    )
    assert gen_path(one, two) == ExtractionPath(
        levels=[
            Level(centre=Vertex(tag="p", first=True)),
            Level(left=[Vertex(tag="b")], centre=Vertex()),
        ]
    )


def random_path(nodes, random):
    examples = random.sample(list(nodes), random.randint(1, 3))
    bounds = [random.randint(0, 3) for _ in "HLR"]
    return examples, learn([bounded_path(node, *bounds) for node in examples])


@settings(max_examples=100)
@given(random_pages.pages, st.integers(0, 2**32))
def test_a_learned_path_selects_its_examples_in_any_order(html, seed):
    root = page_of("a", html).root
    examples, path = random_path(root.walk(), Random(seed))
    assert set(examples) <= set(select(path, root))
    paths = [bounded_path(node, 3, 2, 2) for node in examples]
    assert learn(paths) == learn(paths[::-1])


@settings(max_examples=8)
@given(st.lists(random_pages.pages, min_size=3, max_size=3), st.integers(0, 2**32))
def test_xpath_xslt_and_cypher_select_the_same_nodes(db, make_site, htmls, seed):
    random = Random(seed)
    site = db.ingest(
        make_site({f"{n}.html": html for n, html in enumerate(htmls)}), dom="all", render="never"
    )
    pages = {f"{n}.html": page_of(f"{n}.html", html) for n, html in enumerate(htmls)}
    for source in pages.values():
        _, path = random_path(source.root.walk(), random)
        wrapper = wrapper_of(path)
        rows = db.query(wrapper.to_cypher())
        for name, page in pages.items():
            nodes, xhtml = select(path, page.root), site.xhtml(name)
            places = [list(node.order[1:]) for node in nodes]
            assert sorted(row["position"] for row in rows if row["page"] == page.url) == places
            assert sorted(lxml_places(parsed(xhtml), "/", path_to_xpath(path))) == places
            texts = [text for node in nodes if (text := text_of([node], visible=False))]
            assert xslt_records(wrapper.to_xslt(), xhtml) == [{"it's 0": texts}] * bool(texts)


@settings(max_examples=40)
@given(random_pages.pages, st.integers(0, 2**32), st.booleans())
def test_several_fields_give_the_same_records_in_xslt(html, seed, many):
    page, random = page_of("a", html), Random(seed)
    # libxml2 counts texts out of order where they lie at several depths of one element.
    nodes = page.root.elements if many else list(page.root.walk())
    wrapper = wrapper_of(*(random_path(nodes, random)[1] for _ in range(2)), many=many)
    assert xslt_records(wrapper.to_xslt(), page.xhtml()) == own_records(wrapper, page)


def result_page(names, random):
    """Hotels in nested tables, among other links in the same font."""
    link = '<a href="#"><font>{}</font></a>'

    def hotel(name):
        rooms = (
            f"<tr><td>Room</td><td>$98</td><td>{link.format('Book it')}</td></tr>"
            * random.randint(0, 3)
        )
        stars = "<td><img></td>" * random.randint(0, 1)
        head = f"<table><tr><td><img></td><td>{link.format(name)}</td>{stars}</tr></table>"
        return f"<tr><td>{head}<p>Paris {link.format('More')}</p><table>{rooms}</table></td></tr>"

    return f"<p>{link.format('Next')}</p><table>{''.join(map(hotel, names))}</table>"


def test_the_experiment_of_section_5(db, make_site):
    random = Random(5)
    names = [f"Hotel {number}" for number in range(1, 1249)]
    pages = {f"{n + 1:02}.html": names[25 * n : 25 * n + 25] for n in range(50)}
    site = db.ingest(
        make_site({p: result_page(own, random) for p, own in pages.items()}), dom="none"
    )
    examples = [
        {"page": f"{n:02}.html", "name": random.choice(pages[f"{n:02}.html"])}
        for n in (1, 5, 11, 24, 46)
    ]

    wrapper = site.learn("hotels", examples, many=True, method="paper", height=5, left=3, right=3)

    assert [record["name"] for record in site.extract(wrapper)] == names
    assert xslt_records(wrapper.to_xslt(), site.xhtml("50.html")) == [
        {"name": [n]} for n in names[1225:]
    ]
    assert db.query("MATCH (p:Page) WHERE p.has_dom RETURN count(p) AS n") == [{"n": 5}]


def test_learning_reads_the_stored_subgraph(db, make_site):
    site = db.ingest(make_site({"index.html": "<h1>Emma</h1><p>Kim</p>"}), dom="all")
    db.query("MATCH (t:Text) WHERE t.text = 'Kim' SET t.text = 'Only in the graph'", write=True)
    wrapper = site.learn("w", [{"page": "index.html", "x": "Only in the graph"}], method="paper")
    assert [record["x"] for record in site.extract(wrapper)] == ["Kim"]


def test_every_selected_node_is_returned(cli, make_site):
    cli("ingest", make_site({"index.html": "<ul><li>a<li>b<li>c</ul>"}))
    cli(
        "learn",
        "w",
        "--page",
        "index.html",
        "--example",
        "x=b",
        "--method",
        "paper",
        "-H",
        1,
        "-L",
        0,
        "-R",
        0,
    )
    assert [row["x"] for row in cli.json("extract", "w")] == [["a", "b", "c"]]
    assert "/*[local-name()='li']/text()" in cli("wrappers", "w", "--as", "xpath").stdout


def test_an_element_is_the_target_where_the_value_spans_tags():
    pages = {"a.html": "<p>12<sup>.50</sup> EUR</p>", "b.html": "<p>9<sup>.90</sup> EUR</p>"}
    wrapper = learned(pages, [{"page": "a.html", "x": "12.50 EUR"}], method="paper")
    assert own_records(wrapper, page_of("b", pages["b.html"])) == [as_lists({"x": "9.90 EUR"})]


def test_a_part_of_a_text_is_refused():
    with pytest.raises(LogosError, match="extracts whole nodes"):
        learned({"a.html": "<p>Item 4711</p>"}, [{"page": "a.html", "x": "4711"}], method="paper")
