"""JSON-LD, microdata and Open Graph as flat rows."""

import json

from hypothesis import given
from hypothesis import strategies as st

from logosdb.dom.tree import Source
from logosdb.page_data.metadata import page_items
from logosdb.row_text import to_json


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def read(markup, *types):
    return page_items(frozenset(types), ("https://a.example/x/", Source(markup.encode(), "utf-8")))


def items_in(markup, *types):
    return [(item.types, item.properties) for item in read(markup, *types).items]


def test_nested_values_get_paths_and_lists_stay_side_by_side():
    offers = [{"price": 4.5}, {"price": "5.00", "seller": {"name": "Café"}}]
    product = {"@context": "https://schema.org", "@type": "Product", "offers": offers}
    assert items_in(script(product | {"sku": "00037", "id": 10**20, "image": ["a.png"]})) == [
        (
            ["Product"],
            {
                "offers.price": [4.5, "5.00"],
                "offers.seller.name": [None, "Café"],
                **{"sku": "00037", "id": str(10**20), "image": "a.png"},
            },
        )
    ]


def test_a_graphs_references_are_followed_once():
    article = {"@type": "Article", "@id": "#a", "author": {"@id": "#p"}}
    person = {"@type": "Person", "@id": "#p", "name": "Ada", "wrote": {"@id": "#a"}}
    (_, first), (types, _) = items_in(script({"@graph": [article, person]}))
    assert (first["author.name"], first["author.wrote.@id"], types) == ("Ada", "#a", ["Person"])


def test_a_type_is_found_at_any_depth():
    entries = [{"item": {"@type": ["Thing", "schema:Product"], "name": name}} for name in "ab"]
    found = items_in(script({"@type": "ItemList", "itemListElement": entries}), "product")
    assert [properties for _, properties in found] == [{"name": "a"}, {"name": "b"}]


def test_microdata():
    markup = (
        "<div itemscope itemtype='https://schema.org/Product' itemref='more'>"
        "<h1 itemprop=name>Blue <b>kettle</b></h1><img itemprop=image src=k.png>"
        "<p itemprop=offers itemscope><span itemprop=price content=9.50>9,50 €</span></p></div>"
        "<time id=more itemprop=releaseDate datetime=2026-01-15>January</time>"
        "<p id=loop itemprop=self itemscope itemref=loop><i itemprop=name>Alone</i>"
    )
    product = {"name": "Blue kettle", "image": "https://a.example/x/k.png", "offers.price": "9.50"}
    assert items_in(markup) == [
        (["Product"], product | {"releaseDate": "2026-01-15"}),
        ([], {"name": "Alone"}),
    ]


def test_references_that_multiply_are_refused():
    graph = [{"@id": "a", "v": list(range(2_000))}, {"uses": [{"@id": "a"}] * 2_000}]
    assert read(script(graph)).refusals == ["metadata of more than 1,000,000 values"]


KEYS = st.sampled_from(["@id", "@type", "@graph", "@value", "@context", "a", ""])
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["a", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(DATA)
def test_any_json_gives_flat_rows(data):
    for _, properties in items_in(script(data)):
        assert "{" not in to_json(list(properties.values()))


def test_the_command(cli, make_site):
    graph = '<meta property="og:type" content="product"><meta property="og:title" content="{}">'
    files = {
        "index.html": graph.format("Kettle") + script({"@type": "Product", "page": 3}),
        "b.html": graph.format("Pot") + '<script type="application/ld+json">{"a":</script>',
    }
    cli("ingest", make_site(files))
    assert "JSON-LD that is no JSON, on 'b.html'" in cli("metadata").stderr
    assert len(cli.json("metadata")) == 3 and len(cli.json("metadata", "b.html")) == 1
    assert cli("metadata", "--type", "Product", "--format", "csv").stdout.splitlines() == [
        "site,page,syntax,type,page_,title",
        "site,http://site.localhost/index.html,json-ld,Product,3,",
        "site,http://site.localhost/b.html,opengraph,product,,Pot",
    ]
    assert len(cli.json("metadata", "--syntax", "json-ld")) == 1
