from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.dom.tree import Element
from logosdb.store.graph.pages import read_pages
from logosdb.store.graph.sites import find_site
from logosdb.store.graph.subgraphs import read_trees

PIECES = [
    *("<p>", "</p>", "<b>", "</b>", "<table>", "<td>", "<svg viewBox=1>", "<o:p>", "<br>"),
    *("<a =x=1 href='a=b' hidden>", "<!--c-->", "<?pi?>", "text", " ", "\r\n", "é\x1b", "\0"),
    "<template><i></template>",
]


def trees(db):
    run = db._context.store.run
    return [
        [
            (n.index, n.tag, list(n.attributes.items()), len(n.children))
            if isinstance(n, Element)
            else (n.index, n.text)
            for n in tree.walk()
        ]
        for _, tree in read_trees(run, read_pages(run, find_site(run, "site").id))
    ]


@settings(max_examples=15)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=3, max_size=6)
)
def test_a_stored_subgraph_equals_the_parsed_source(db, make_site, pages):
    site = db.ingest(make_site({f"{n}.html": html for n, html in enumerate(pages)}), dom="none")
    parsed = trees(db)
    assert site.expand("1.html") == 1
    assert trees(db) == parsed
    assert site.expand() == len(pages) - 1
    assert trees(db) == parsed


def test_the_subgraph_as_cypher_sees_it(db, make_site):
    db.ingest(make_site({"index.html": "<ul class=menu><li>a</li> b <!--c--><li>d</ul>"}))
    children = db.query(
        "MATCH (:Page)-[:HAS_DOM]->()-[:HAS_CHILD*]->(ul:Element {tag: 'ul'})"
        " MATCH (ul)-[:HAS_CHILD]->(c) OPTIONAL MATCH (c)-[:NEXT_SIBLING]->(next)"
        " RETURN ul.attributes, c.index, c.tag, c.text, next.index ORDER BY c.index"
    )
    assert [list(row.values()) for row in children] == [
        [["class=menu"], 0, "li", None, 2],
        [["class=menu"], 1, None, " b ", None],
        [["class=menu"], 2, "li", None, None],
    ]


def test_a_page_nested_deeper_than_python_recurses(db, make_site):
    site = db.ingest(make_site({"index.html": "<div>" * 3_000 + "bottom"}), dom="none")
    parsed = trees(db)
    site.expand()
    assert trees(db) == parsed
    assert parsed[0][-1] == (0, "bottom")
