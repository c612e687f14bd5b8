"""The `logical` kernel: each kind of evidence, and what must hold on any site."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.hierarchy.logical.arborescence import best_parents
from logosdb_schema.evidence import EVIDENCE
from tests.formats.comparison import exported
from tests.hierarchy.test_kernel import random_sites
from tests.support import ROOT, page

TREE = {
    "index": ["zoo", "garden"],
    "zoo": ["wolves", "bears", "lynxes"],
    "garden": ["roses", "ferns"],
    "bears": ["cubs"],
}
PARENTS = {child: parent for parent, children in TREE.items() for child in children}
IN_ORDER = ["index", "zoo", "wolves", "bears", "cubs", "lynxes", "garden", "roses", "ferns"]


def link(name, text=None, marks=""):
    return f'<a href="{name}.html" {marks}>{text or name.title()}</a>'


def ancestors(name):
    return [*ancestors(PARENTS[name]), PARENTS[name]] if name in PARENTS else []


def nested(name):
    items = "".join(f"<li>{link(child)}{nested(child)}</li>" for child in TREE.get(name, []))
    return f"<ul>{items}</ul>" * bool(items)


def json_ld(name):
    crumbs = [
        {"@type": "ListItem", "position": number, "item": {"@id": f"/{crumb}.html"}}
        for number, crumb in enumerate([*ancestors(name), name], 1)
    ]
    graph = {"@graph": [{"@type": "BreadcrumbList", "itemListElement": crumbs[::-1]}]}
    return f'<script type="application/ld+json">{json.dumps(graph)}</script>'


def up(name, markup):
    return markup(PARENTS[name]) if name in PARENTS else ""


SIGNS = {
    "declared-up": lambda name: up(name, lambda parent: f'<link rel=up href="{parent}.html">'),
    "link-named-up": lambda name: up(name, lambda parent: f"<p>Go {link(parent, 'Up')}"),
    "breadcrumb": lambda name: f"<ol class=breadcrumb>{''.join(map(link, ancestors(name)))}</ol>",
    "breadcrumb in JSON-LD": json_ld,
    "like-breadcrumb": lambda name: f"<p>{''.join(f'{link(a)} &gt; ' for a in ancestors(name))}",
    "nested": lambda name: nested("index") * (name == "index"),
    "nested in an item of its own": lambda name: (
        nested("index").replace("</a><ul>", "</a></li><li> <ul>") * (name == "index")
    ),
    "breadcrumb by another name": lambda name: (
        f"<div class=navpath>{''.join(map(link, ancestors(name)))}</div>"
    ),
}


def park(sign):
    """The root names every page in running text, so a search puts them all below it."""
    files = {}
    for name in IN_ORDER:
        named = sorted(PARENTS) if name == "index" else TREE.get(name, [])
        prose = f"<h1>{name}</h1><p>All about {name}, such as {' and '.join(map(link, named))}."
        files[f"{name}.html"] = f"<title>{name}</title>{sign(name)}{prose}"
    return files


def names(site):
    return [Path(row["path"]).stem for row in site.tree()]


def parents(site):
    return {Path(r["url"]).stem: Path(r["parent"]).stem for r in site.pages() if r["parent"]}


@pytest.mark.parametrize("kind", SIGNS)
def test_each_sign_alone_recovers_the_tree(db, make_site, kind):
    site = db.ingest(make_site(park(SIGNS[kind])), dom="none", kernel="bfs")
    assert set(parents(site).values()) == {"index"}
    site.derive(kernel="logical")
    assert parents(site) == PARENTS
    assert kind.split()[0] in [row["evidence"] for row in site.explain("cubs.html")["evidence"]]


def test_children_follow_the_table_of_contents_and_not_an_earlier_mention(db, make_site):
    def sign(name):
        teaser = f"<p>New this year: {link('garden')}</p>" * (name == "index")
        return teaser + nested(name)

    site = db.ingest(make_site(park(sign)), kernel="logical")
    assert names(site) == IN_ORDER
    to_garden = [row for row in site.links(source="index.html") if row["href"] == "garden.html"]
    assert [row["type"] for row in to_garden] == ["down", "kernel", "down"]
    cubs = next(row for row in site.pages() if row["path"] == "cubs.html")
    assert (cubs["depth"], cubs["level"]) == (1, 3)


def pager(name):
    """Names of pages alone, of which only the next and the previous are marked."""
    place = IN_ORDER.index(name)
    turns = [link(n, marks="rel=next") for n in IN_ORDER[place + 1 :][:1]]
    turns += [link(n, marks="rel=prev") for n in IN_ORDER[:place][-1:]]
    return f"<p>{', '.join([*turns, up(name, link)])}</p>"


@pytest.mark.parametrize("kind", ["plain", "menu"])
def test_a_link_beside_the_pager_outweighs_a_flat_list_of_all_pages(db, make_site, kind):
    files = {}
    for name in IN_ORDER:
        listed = IN_ORDER[1:] if name == "index" else TREE.get(name, [])
        rows = "".join(f"<tr><td>{link(child)}" for child in listed)
        files[f"{name}.html"] = (
            f"<title>{name}</title>{pager(name)}<h1>{name}</h1><p>What {name} are like."
            f"<table class={kind}>{rows}</table>"
        )
    site = db.ingest(make_site(files), kernel="logical")
    assert (parents(site), names(site)) == (PARENTS, IN_ORDER)
    regions = db.query("MATCH (:Page {path: 'cubs.html'})-[l:LINKS_TO]->() RETURN l.region AS r")
    assert [row["r"] for row in regions] == ["navigation"] * 3


def test_a_word_in_running_text_makes_no_pager(db, make_site):
    prose = f"<p>{link('b')} is told at length here, and not again in the pages that follow, be it"
    files = {"index.html": f"{prose} the {link('a', 'next')} or the last."}
    db.ingest(make_site(files | {"a.html": "A", "b.html": "B"}), kernel="logical")
    assert db.query("MATCH ()-[l:LINKS_TO]->() RETURN DISTINCT l.region AS r") == [{"r": "content"}]


def test_the_previous_page_is_no_parent_for_being_named_twice(db, make_site):
    chapters = [f"c{number}" for number in range(8)]
    files = {"index.html": link("map"), "map.html": "<br>".join(map(link, chapters))}
    order = ["index", *chapters, "map"]
    for before, name, after in zip(order, order[1:], order[2:], strict=False):
        bar = f"<p>{link(before, 'Previous', 'rel=prev')} {link('index')} {link('map')}</p>"
        files[f"{name}.html"] = (
            f"{bar}<h1>On {name}</h1><p>See also {link(after)}, unlike {name}.</p>"
            f"<nav><p>Before this</p><p>{link(before, f'Chapter {before}')}</p></nav>"
        )
    found = parents(db.ingest(make_site(files), kernel="logical"))
    assert {found[name] for name in chapters} == {"map"}


def test_a_copy_of_the_root_outweighs_a_page_of_contents(db, make_site):
    chapters = [f"c{number}" for number in range(20)]
    listed = f"<ul>{''.join(f'<li>{link(name)}' for name in chapters)}</ul>"
    bar = f"<nav>{link('book')} {link('contents')}</nav>"
    cover = f"<title>Book</title><h1>Book</h1><p>See the {link('contents')} of the book.{listed}"
    files = {f"{name}.html": f"<title>{name}</title>{bar}<h1>{name}</h1>" for name in chapters}
    files |= {"index.html": cover, "book.html": cover}
    files["contents.html"] = f"<title>Contents</title>{bar}<h1>Contents</h1>{listed}"
    found = parents(db.ingest(make_site(files), kernel="logical"))
    assert {found[name] for name in chapters} == {"book"}


def test_a_menu_of_all_pages_orders_them_and_nests_them(db, make_site):
    menu = nested("index").replace("Cubs</a>", "Cubs</a><ul><li><a href=cubs.html#x>Play</a></ul>")
    files = {name + ".html": f"<nav>{menu}</nav><h1>On {name}</h1>" for name in IN_ORDER}
    files["index.html"] += f"<p>New this year:<ul><li>{link('zoo', 'Our zoo')}</ul>"
    site = db.ingest(make_site(files), kernel="logical")
    assert (parents(site), names(site)) == (PARENTS, IN_ORDER)


def test_a_site_map_in_the_menu_is_no_parent(db, make_site):
    menu = f"<div>{link('index', 'Home')} {link('map')} {link('zoo')} {link('garden')}</div>"
    files = {}
    for name in IN_ORDER:
        listed = "".join(f"<li>{link(child)}" for child in TREE.get(name, []))
        back = up(name, lambda parent: f"<p>{link(parent, f'Back to {parent}')}")
        files[f"{name}.html"] = f"<title>{name}</title>{menu}<h1>{name}</h1><ul>{listed}</ul>{back}"
    everything = "".join(f"<li>{link(name)}" for name in sorted(PARENTS))
    files["map.html"] = f"<title>map</title>{menu}<h1>Map</h1><ul>{everything}</ul>"
    site = db.ingest(make_site(files), kernel="bfs")
    assert parents(site)["cubs"] == "map"
    site.derive(kernel="logical")
    assert parents(site) == PARENTS | {"map": "index"}
    regions = db.query(
        "MATCH (:Page {path: 'zoo.html'})-[l:LINKS_TO]->() RETURN l.region AS r ORDER BY l.order"
    )
    assert [row["r"] for row in regions] == ["navigation"] * 4 + ["content"] * 4


@pytest.mark.long
def test_regions_of_a_page_with_very_many_links(db, make_site, tmp_path):
    parts = [f"<nav>{link('a')}</nav><p>Part {n}: {link('a') * 2_000}" for n in range(6)]
    site = db.ingest(make_site({"index.html": "".join(parts), "a.html": ""}), dom="none")
    site.derive(kernel="logical")
    rows = db.query("MATCH ()-[l:LINKS_TO]->() RETURN l.region AS region ORDER BY l.order")
    assert [row["region"] for row in rows] == (["navigation"] + ["content"] * 2_000) * 6
    db.export(tmp_path / "site.gxl")
    db.ingest(tmp_path / "site.gxl", replace=True)
    assert db.query("MATCH ()-[l:LINKS_TO]->() RETURN l.region AS region ORDER BY l.order") == rows


@pytest.mark.parametrize("size", [12, 420])
@pytest.mark.long
def test_an_ingest_gives_what_deriving_afterwards_does(db, make_site, monkeypatch, size):
    """The larger site is read by workers, and its links are loaded in bulk."""
    monkeypatch.setenv("LOGOSDB_WORKERS", "2")

    def body(number):
        below = "".join(f"<li>{link(f'p{n}')}" for n in range(number * 3 + 1, number * 3 + 4))
        return (
            f"<nav>{link('index', 'Home')} {link('about')} {link('help')}</nav>"
            f"<div><h1>Page {number}</h1><div><p>Text {number}</p></div><ul>{below}</ul></div>"
            "<footer><a href='https://example.net/'>Imprint of this site</a></footer>"
        )

    files = {f"p{n}.html" if n else "index.html": page(body=body(n)) for n in range(size)}
    site = db.ingest(folder := make_site(files), kernel="logical", dom="none")
    regions = db.query("MATCH (:Page)-[l:LINKS_TO]->() RETURN l.region AS region, count(*) AS n")
    assert {row["region"]: row["n"] for row in regions} == {
        "navigation": 3 * size,
        "content": 3 * size,
        "footer": size,
    }
    at_once = exported(site)
    db.ingest(folder, dom="none").derive(kernel="logical")
    assert exported(site) == at_once


def test_folders_outrank_a_menu_that_lists_everything(db, make_site):
    paths = ["", "zoo/", "zoo/wolves/", "zoo/bears/", "garden/", "garden/roses/"]
    menu = (
        "<nav>" + " ".join(f'<a href="/{path}">{path or "home"}</a>' for path in paths) + "</nav>"
    )
    files = {f"{path}index.html": f"{menu}<p>Text of /{path}" for path in paths}
    files["index.html"] += ', with news of <a href="/zoo/bears/">our bears</a>.'
    site = db.ingest(make_site(files), kernel="logical")
    assert [row["level"] for row in site.tree()] == [0, 1, 2, 2, 1, 2]


def test_a_frameset_leads_to_its_menu_and_the_menu_to_the_pages(db, make_site):
    files = {
        "index.html": '<frameset><frame src="menu.html"><frame src="welcome.html"></frameset>',
        "menu.html": "<br>".join(map(link, ["welcome", "dates", "venue"])),
        "welcome.html": f"<p>Welcome, and mind the {link('dates')}.",
        "dates.html": "May",
        "venue.html": "Rome",
    }
    site = db.ingest(make_site(files), kernel="logical")
    assert parents(site) == {"menu": "index", "welcome": "index", "dates": "menu", "venue": "menu"}


def test_declarations_that_cannot_hold_are_passed_over(db, make_site):
    files = {
        "index.html": page("a.html", "b.html", "c.html"),
        "a.html": "<link rel=up href=b.html>" + page("b.html"),
        "b.html": "<link rel=up href=a.html>" + page("a.html"),
        "c.html": '<link rel=up href=a.html><script type="application/ld+json">'
        '{"@type": "BreadcrumbList", "itemListElement": [7, {"item": [], "position": {}}]}'
        "</script>",
    }
    found = parents(db.ingest(make_site(files), kernel="logical"))
    assert found["c"] == "index"
    assert (found["a"], found["b"]) in [("index", "a"), ("b", "index")]


def test_deriving_keeps_the_kind_of_kernel(cli, db, make_site):
    cli("ingest", make_site(park(SIGNS["declared-up"])), "--kernel", "logical")
    cli("derive")
    assert (cli.json("sites")[0]["kernel"], parents(db.site())) == ("logical", PARENTS)
    cli("derive", "--kernel", "bfs")
    assert set(parents(db.site()).values()) == {"index"}


def test_deriving_all_sites_passes_over_one_without_content(cli, make_site, tmp_path):
    cli("ingest", make_site(park(SIGNS["nested"]), "bare"), "--kernel", "bfs")
    cli("export", "-o", tmp_path / "bare.gxl")
    cli("ingest", tmp_path / "bare.gxl", make_site(park(SIGNS["nested"]), "whole"), "--replace")
    assert "want of content: 'bare'" in cli("derive", "--kernel", "logical").stderr
    assert [row["kernel"] for row in cli.json("sites")] == ["bfs", "logical"]
    assert "site whole" in cli("expand").stdout
    assert "--dom" in cli("derive", "--kernel", "logical", "--site", "bare", code=1).stderr


def test_the_docs_give_the_weights():
    text = (ROOT / "docs/hierarchy.md").read_text("utf-8")
    for kind, (weight, sentence) in EVIDENCE.items():
        assert f"| `{kind}` | {weight:g} | {sentence} |" in text


def test_a_flattened_tree_points_to_the_logical_kernel(cli, make_site):
    every = [f"{number}.html" for number in range(25)]
    folder = make_site({name: page(*every) for name in ["index.html", *every]})
    assert "--kernel logical" in cli("ingest", folder, "--kernel", "bfs").stdout
    assert "--kernel logical" in cli("tree").stderr
    assert "--kernel" not in cli("ingest", folder, "--kernel", "logical").stdout
    plain_list = make_site({"index.html": page(*every)} | dict.fromkeys(every, "<p>leaf"))
    assert "--kernel" not in cli("ingest", plain_list, "--kernel", "bfs").stdout


@settings(max_examples=15)
@given(links=random_sites)
def test_on_any_site_it_spans_the_reached_pages_by_real_links(db, make_site, links):
    files = {f"{n}.html": page(*(f"{t}.html" for t in targets)) for n, targets in enumerate(links)}
    site = db.ingest(make_site(files), dom="none", replace=True, forget="all")
    depths = {row["url"]: row["depth"] for row in site.pages()}
    site.derive(kernel="logical")
    assert {row["url"]: row["depth"] for row in site.pages()} == depths
    kernel = [(row["source"], row["target"]) for row in site.links(types="kernel")]
    assert sorted(kernel) == sorted((row["parent"], row["url"]) for row in site.tree()[1:])
    assert {row["url"] for row in site.tree()} == {u for u in depths if depths[u] is not None}
    tree = nx.DiGraph(kernel)
    for row in site.links(types=["up", "down", "across"]):
        is_up = nx.has_path(tree, row["target"], row["source"])
        is_down = nx.has_path(tree, row["source"], row["target"])
        assert row["type"] == ("up" if is_up else "down" if is_down else "across")


@settings(max_examples=150)
@given(st.dictionaries(st.tuples(st.integers(0, 8), st.integers(1, 8)), st.integers(1, 30)))
def test_the_arborescence_weighs_as_much_as_that_of_networkx(weights):
    weights = {(node - 1, node): 1 for node in range(1, 9)} | weights
    graph = nx.DiGraph()
    graph.add_weighted_edges_from((a, b, w + 1_000) for (a, b), w in weights.items() if a != b)
    scores = {b: [(a, weights[a, b]) for a in graph.predecessors(b)] for b in range(1, 9)}
    edges = [(parent, child) for child, parent in best_parents(0, scores).items()]
    assert len(edges) == 8
    assert nx.is_arborescence(nx.DiGraph(edges))
    # With 1,000 added to each edge, the heaviest branching is one that spans.
    assert sum(map(weights.get, edges)) == nx.maximum_branching(graph).size("weight") - 8_000


@pytest.mark.parametrize("manual", ["python", "postgresql"])
@pytest.mark.long
def test_the_manuals_trees_are_their_authors(shared, manuals, manual):
    scorer = [sys.executable, shared / "tools/score_hierarchy.py", manuals[manual]]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    said = subprocess.check_output(
        [*scorer, "--kernel", "logical", "--dom", "none"],
        env=os.environ | {"PATH": path},
        text=True,
    )
    marked, bare = map(float, re.findall(r"([\d.]+) %", said))
    assert marked >= 99
    assert bare >= 92
