"""`metrics`: closed forms, the definitions spelled out, and the stored graph."""

import csv
import io
import statistics

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import logosdb
from logosdb.hierarchy.measures import link_graph, measure
from logosdb.progress import no_progress
from logosdb_schema.measures import PageMeasures
from tests.support import page

SITE = {
    "index.html": page("a.html", "a.html#again", "b.html", "#top", "gone.html", "https://x.test/"),
    "a.html": page("c.html", "b.html"),
    "b.html": page(),
    "c.html": page("index.html"),
    "lost.html": page("b.html"),
}


def measured(graph):
    return measure(link_graph(list(graph), [graph[node] for node in graph]), no_progress)


@pytest.mark.parametrize("n", [2, 3, 4, 9, 300])
def test_a_chain(n):
    site, pages = measured(nx.path_graph(n, nx.DiGraph))
    converted = (n**3 - n) / 6 + n * n * (n - 1) / 2
    assert site["stratum"] == 1
    assert site["compactness"] == approx((2 * n - 1) / (6 * (n - 1)))
    assert (site["diameter"], site["mean_distance"]) == (n - 1, approx((n + 1) / 3))
    assert (site["weak_components"], site["strong_components"]) == (1, n)
    assert [row["prestige"] for row in pages] == [n * (n - 1 - 2 * i) / 2 for i in range(n)]
    assert pages[0]["out_centrality"] == approx(converted / (n * (n - 1) / 2))
    assert pages[0]["in_centrality"] == approx(converted / (n * (n - 1)))


@pytest.mark.parametrize("n", [2, 3, 8, 101])
@pytest.mark.parametrize("shape", ["cycle", "clique", "no links"])
def test_shapes_in_which_all_pages_are_alike(shape, n):
    make, compactness = {
        "cycle": (nx.cycle_graph, n / (2 * (n - 1))),
        "clique": (nx.complete_graph, 1),
        "no links": (nx.empty_graph, 0),
    }[shape]
    site, pages = measured(make(n, nx.DiGraph))
    assert (site["compactness"], site["stratum"]) == (approx(compactness), 0)
    assert (site["index_pages"], site["reference_pages"]) == (0, 0)
    for row in pages:
        assert (row["in_centrality"], row["out_centrality"]) == (n, n)
        assert row["pagerank"] == approx(1 / n)


@pytest.mark.parametrize(("n", "stands_out"), [(10, False), (11, True)])
def test_the_middle_of_a_star_is_exactly_three_deviations_out_among_ten_pages(n, stands_out):
    outward = nx.DiGraph((0, leaf) for leaf in range(1, n))
    expected = [stands_out] + [False] * (n - 1)
    assert [row["is_index"] for row in measured(outward)[1]] == expected
    assert [row["is_reference"] for row in measured(outward.reverse())[1]] == expected
    assert measured(outward)[0]["reference_pages"] == 0


@st.composite
def graphs(draw):
    size = draw(st.integers(2, 25))
    graph = nx.empty_graph(size, nx.DiGraph)
    nodes = st.integers(0, size - 1)
    graph.add_edges_from(draw(st.lists(st.tuples(nodes, nodes), max_size=3 * size)))
    return graph


@given(graphs())
def test_random_graphs_against_the_definitions(graph):
    site, pages = measured(graph)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    n, far = len(graph), dict(nx.all_pairs_shortest_path_length(graph))
    converted = sum(far[a].get(b, n) for a in graph for b in graph)
    prestige = [sum(far[a].get(b, 0) - far[b].get(a, 0) for b in graph) for a in graph]
    finite = [d for row in far.values() for d in row.values() if d]
    ranks = nx.pagerank(graph, tol=1e-12, max_iter=1000)
    most, least = (n * n - n) * n, n * n - n
    assert site["compactness"] == approx((most - converted) / (most - least))
    assert site["stratum"] == approx(sum(map(abs, prestige)) / ((n**3 - n if n % 2 else n**3) / 4))
    assert site["diameter"] == max(finite, default=None)
    assert site["mean_distance"] == (approx(statistics.mean(finite)) if finite else None)
    for a, row in enumerate(pages):
        assert row["out_centrality"] == approx(converted / sum(far[a].get(b, n) for b in graph))
        assert row["in_centrality"] == approx(converted / sum(far[b].get(a, n) for b in graph))
        assert (row["prestige"], row["pagerank"]) == (prestige[a], approx(ranks[a]))
        assert (row["in_degree"], row["out_degree"]) == (graph.in_degree(a), graph.out_degree(a))
    for key, find in [
        ("weak_component", nx.weakly_connected_components),
        ("strong_component", nx.strongly_connected_components),
    ]:
        parts = sorted(find(graph), key=lambda part: (-len(part), min(part)))
        numbers = {node: number for number, part in enumerate(parts, 1) for node in part}
        assert [row[key] for row in pages] == [numbers[node] for node in graph]
        assert site[key + "s"] == len(parts)


def test_only_links_between_different_pages_count_and_each_pair_once(db, make_site):
    site = db.ingest(make_site(SITE))
    edges = [(0, 1), (0, 2), (1, 2), (1, 3), (3, 0), (4, 2)]
    assert site.metrics() == {"site": "site", **measured(nx.DiGraph(edges))[0]}
    degrees = {row["path"]: (row["in_degree"], row["out_degree"]) for row in site.page_metrics()}
    assert (degrees["index.html"], degrees["b.html"]) == ((1, 2), (3, 0))


def test_link_types_choose_the_edges(cli, db, make_site):
    site = db.ingest(make_site(SITE))
    (kernel,) = cli.json("metrics", "--type", "kernel")
    (with_up,) = cli.json("metrics", "--type", "kernel", "--type", "up")
    assert (kernel["edges"], kernel["strong_components"], kernel["weak_components"]) == (3, 5, 2)
    assert (with_up["edges"], with_up["largest_strong_component"]) == (4, 3)
    assert site.metrics(types="down")["edges"] == 1  # a second link to a child
    with pytest.raises(logosdb.LogosError, match="'broken' joins two pages"):
        site.metrics(types="broken")


def test_stored_measures_are_there_for_cypher_also_after_an_ingest(cli, db, make_site):
    folder = make_site(SITE)
    site = db.ingest(folder)
    columns = ", ".join(f"p.{name} AS {name}" for name in PageMeasures.__annotations__)
    query = f"MATCH (p:Page) RETURN p.site AS site, p.url AS url, p.path AS path, {columns}"
    query += " ORDER BY path"
    cli("metrics")
    assert {row["pagerank"] for row in db.query(query)} == {None}
    db.query("MATCH (p:Page) SET p.status = 'checked'", write=True)
    cli("metrics", "--store")
    assert db.query(query) == site.page_metrics()
    of_kernel = cli.json("metrics", "--store", "--pages", "--type", "kernel")
    assert db.query(query) == of_kernel != site.page_metrics()
    cli("ingest", folder)
    left = db.query("MATCH (p:Page) RETURN DISTINCT p.status AS status")
    assert (left, db.query(query)) == ([{"status": "checked"}], of_kernel)


def test_a_site_of_one_page_has_no_distances(cli, make_site):
    cli("ingest", make_site({"index.html": page("#top")}, "one"), make_site(SITE))
    one, other = cli.json("metrics", "--store")
    assert [one[key] for key in ("compactness", "stratum", "mean_distance")] == [None] * 3
    assert (one["site"], one["weak_components"], other["pages"]) == ("one", 1, 5)
    rows = csv.DictReader(io.StringIO(cli("metrics", "--pages", "--format", "csv").stdout))
    first = next(rows)
    assert (first["pagerank"], first["in_centrality"]) == ("1.0", "")
    assert "compactness" in cli("metrics", "--site", "one").stdout


def test_no_pages():
    site, pages = measured(nx.DiGraph())
    assert (site["pages"], site["compactness"], site["weak_components"], pages) == (0, None, 0, [])
