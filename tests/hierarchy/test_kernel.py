import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.hierarchy import reference
from tests.support import MANUAL_FIGURES, figures, is_pinned, page


def assert_as_reference(site):
    pages = site.pages()
    targets = {row["url"]: [] for row in pages}
    types = {row["url"]: [] for row in pages}
    for link in site.links():
        if link["target"] in targets:
            targets[link["source"]].append(link["target"])
            types[link["source"]].append(link["type"])
    places, expected_types = reference.derive(targets, site.tree()[0]["url"])
    assert {row["url"]: (row["depth"], row["parent"]) for row in pages} == places
    assert all(row["level"] == row["depth"] for row in pages)
    assert types == expected_types


random_sites = st.integers(1, 14).flatmap(
    lambda size: st.lists(st.lists(st.integers(0, size), max_size=5), min_size=size, max_size=size)
)


@settings(max_examples=40)
@given(links=random_sites, new_root=st.integers(0, 13))
def test_random_sites_agree_with_networkx(db, make_site, links, new_root):
    files = {f"{n}.html": page(*(f"{t}.html" for t in targets)) for n, targets in enumerate(links)}
    site = db.ingest(make_site(files), dom="none", kernel="bfs", replace=True, forget="all")
    assert [link["href"] for link in site.links(source="0.html")] == [f"{t}.html" for t in links[0]]
    assert_as_reference(site)

    graph = site.to_networkx()
    graph = graph.subgraph(url for url, kind in graph.nodes(data="kind") if kind == "page")
    assert site.stats()["reached"] == max(len(nx.descendants(graph, url)) + 1 for url in graph)

    site.derive(root=f"{new_root % len(links)}.html")
    assert site.tree()[0]["path"] == f"{new_root % len(links)}.html"
    assert_as_reference(site)


@pytest.mark.long
def test_the_first_link_to_reach_a_page_wins_across_batches(db, make_site):
    wide = [f"w{n}.html" for n in range(2_500)]
    files = {name: page(f"leaf{n % 1_700}.html") for n, name in enumerate(wide)}
    files |= {f"leaf{n}.html": "" for n in range(1_700)}
    assert_as_reference(
        db.ingest(make_site(files | {"index.html": page(*wide[::-1])}), dom="none", kernel="bfs")
    )


@pytest.mark.long
def test_a_chain_of_5000_pages(db, cli, make_site):
    files = {f"{n}.html": page(f"{n + 1}.html") for n in range(4_999)}
    site = db.ingest(make_site(files | {"4999.html": page("0.html")}), dom="none", kernel="bfs")
    links = site.stats()["links"]
    assert (links["kernel"], links["up"], sum(links.values())) == (4_999, 1, 5_000)
    below = (
        "MATCH (:Page {path: '0.html'})-[:PARENT_OF*]->(p) RETURN count(p) AS n, max(p.level) AS m"
    )
    assert db.query(below) == [{"n": 4_999, "m": 4_999}]
    assert cli("tree").stdout.splitlines()[-1].endswith("[level 4999] 4999.html")


@pytest.mark.parametrize("name", MANUAL_FIGURES)
@pytest.mark.long
def test_the_manuals(db, manuals, name):
    site = db.ingest(manuals[name], base_url="https://site.example/", kernel="bfs")
    assert_as_reference(site)
    if not is_pinned(manuals[name]):
        pytest.skip("right by the reference, but another version of the manual has other figures")
    assert figures(site.stats()) == MANUAL_FIGURES[name]
