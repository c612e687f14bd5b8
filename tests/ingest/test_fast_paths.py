"""Large sites are parsed by workers and loaded in bulk. Their graph must be that of small ones."""

import json
import os
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logosdb
from logosdb.dom.links import parse_page
from logosdb.store.embedded.size import warn_if_large
from logosdb.urls import resolve
from tests.support import page

ODD = ["", " x ", "1", "1.5", "true", "null", "NaN", '["a"]', "{}", "2020-01-31", "é😀", "a\nb"]
LINKS = [
    "MATCH (p)-[l:LINKS_TO]->(t) RETURN p.url, l, t.url",
    "MATCH (p)-[:HAS_ANCHOR]->(a:Anchor) RETURN p.url, a, a.title, a.order + 1",
    "MATCH (p)-[:HAS_ANCHOR]->(a)-[:POINTS_TO]->(t) RETURN p.url, a.order, t.url, t.fragment",
    "MATCH (p)-[l:LINKS_TO {tag: 'a', first: true}]->() WHERE l.via IS NULL RETURN count(*)",
    "MATCH (p)-[l:LINKS_TO {via: 'x', fragment: 'x'}]->() RETURN count(*)",
    "MATCH (p)-[:HAS_ANCHOR]->(a:Anchor {fragment: '1'}) RETURN count(*)",
    "RETURN p",
]
DOM = [
    "MATCH (p)-[:HAS_DOM]->()-[:HAS_CHILD*0..9]->(e:Element)-[r]->(n)"
    " RETURN e, type(r), n, n.title, size(e.attributes)",
    "MATCH (p)-[:HAS_DOM]->(e) WHERE NOT 'id=1' IN e.attributes RETURN p.url, e",
]


def odd_site():
    ids = "".join(f'<p id="{escape(text)}">' for text in ODD)
    targets = ("", "index.html", "a.html", "gone.html", "https://example.org/")
    links = "".join(
        f'<a href="{escape(href)}">{escape(text)}</a>'
        for text in ODD
        for href in (text, *(f"{target}#{text}" for target in targets))
    )
    return {
        "index.html": page("a.html", "b.html", body=ids + links),
        "a.html": page("a.html", "index.html", "index.html", body=ids + links),
        "b.html": page(),
        "deep.html": "<div>" * 6_000,
    }


def graph_of(db, queries=LINKS + DOM):
    pages = "MATCH (p:Page) WHERE NOT p.path CONTAINS '.filler.' WITH p "
    return [
        sorted(json.dumps(row, sort_keys=True) for row in db.query(pages + each))
        for each in queries
    ]


def large(files, links):
    """With so many more pages that workers parse them. They lie between `a.html` and `b.html`."""
    areas = '<area href="index.html">' * (links // 200)
    return files | {f"a{n}.filler.html": f"<title>{n}</title>{areas}" for n in range(200)}


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setenv("LOGOSDB_WORKERS", "2")


def test_the_fast_paths_give_the_same_graph(db, make_site, tmp_path):
    def graphs(db, files):
        """With one site, with two, and after replacing one."""
        folder = make_site(files)
        for name in ("one", "two", "one"):
            with pytest.warns(logosdb.LogosWarning, match="deep.html was left out: nested"):
                db.ingest(folder, site=name, dom="all")
            yield graph_of(db)

    with logosdb.open(tmp_path / "plain.db") as plain:
        expected = list(graphs(plain, odd_site()))
    assert len(expected[0][0]) == 149
    assert list(graphs(db, large(odd_site(), 5_200))) == expected


@pytest.mark.long
@pytest.mark.filterwarnings("ignore:.*deep.html was left out")
def test_several_bulk_loads_give_the_same_links(make_site, tmp_path):
    graphs = []
    for name, files in (("small", odd_site()), ("large", large(odd_site(), 204_000))):
        with logosdb.open(tmp_path / f"{name}.db") as db:
            db.ingest(make_site(files), dom="none")
            graphs.append(graph_of(db, LINKS))
    assert graphs[0] == graphs[1]


def test_a_small_site_can_follow_a_large_one_without_fragments(db, make_site):
    db.ingest(make_site({"index.html": page(*["index.html"] * 2_000)}, "large"), dom="none")
    db.ingest(make_site({"index.html": page("#x", body="<p id=x>")}, "small"))
    assert db.stats()["links"]["inside"] == 2_001
    assert db.query("MATCH (a:Anchor {fragment: 'x'}) RETURN a.role AS role") == [
        {"role": "target"}
    ]


def test_a_user_who_nears_the_embedded_engines_limit_is_warned(make_site, monkeypatch, tmp_path):
    db, folder = logosdb.open(tmp_path / "a.db"), make_site({"index.html": page(*["x"] * 60)})
    site = db.ingest(folder, dom="none")
    sysconf = os.sysconf
    monkeypatch.setattr(os, "sysconf", lambda name: 4 if name == "SC_PHYS_PAGES" else sysconf(name))
    with pytest.warns(logosdb.LogosWarning, match="outgrowing.*half of this machine's"):
        site.expand()
    with pytest.raises(logosdb.LogosWarning, match="half of this machine's"):
        logosdb.open(tmp_path / "b.db").ingest(folder, dom="none")
    assert not (tmp_path / "b.db").exists(), "the warning came only after the work"


def test_with_much_memory_the_warning_is_of_time():
    warn_if_large(4_000_000, memory=2**40)
    with pytest.warns(logosdb.LogosWarning, match="outgrowing.*more than 4,000,000 links"):
        warn_if_large(4_000_001, memory=2**40)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"a/.?#:\\ \té", "..", "http:", "https://", "//"]), max_size=5),
    st.sampled_from(["http://h/a/b?q=/1", "http://h/a/c", "https://h/a/", "http://u@h/"]),
)
def test_addresses_remembered_from_other_pages_lead_where_they_should(parts, url):
    href = "".join(parts)
    (link,) = parse_page(f'<meta charset=utf-8><a href="{href}">'.encode(), url).links
    address, _, fragment = (resolve(href, url) or "").partition("#")
    assert (link.url, link.fragment) == (address or None, fragment or None)
