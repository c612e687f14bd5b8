"""Large sites are parsed by workers and loaded in bulk. Their graph must be that of small ones."""

import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logosdb
from logosdb.dom.links import parse_page
from logosdb.urls import resolve
from tests.support import page

ODD = ["", " x ", "1", "1.5", "true", "null", "NaN", '["a"]', "{}", "2020-01-31", "é😀", "a\nb"]
GRAPH = [
    "MATCH (p:Page)-[l:LINKS_TO]->(t) RETURN p.url, l, t.url",
    "MATCH (p:Page)-[:HAS_ANCHOR]->(a:Anchor) RETURN p.url, a, a.title, a.order + 1",
    "MATCH (p:Page)-[:HAS_ANCHOR]->(a)-[:POINTS_TO]->(t) RETURN p.url, a.order, t.url, t.fragment",
    "MATCH (p:Page)-[l:LINKS_TO {tag: 'a', first: true}]->() WHERE l.via IS NULL RETURN count(*)",
    "MATCH (p:Page)-[l:LINKS_TO {via: 'x', fragment: 'x'}]->() RETURN count(*)",
    "MATCH (a:Anchor {fragment: '1'}) RETURN count(*)",
    "MATCH (p:Page) RETURN p",
    "MATCH (e:Element)-[r]->(n) RETURN e, type(r), n, n.title, size(e.attributes)",
    "MATCH (p:Page)-[:HAS_DOM]->(e) WHERE NOT 'id=1' IN e.attributes RETURN p.url, e",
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


def graph_of(db):
    return [sorted(json.dumps(row, sort_keys=True) for row in db.query(each)) for each in GRAPH]


def take_fast_paths(monkeypatch, links_at_once):
    monkeypatch.setenv("LOGOSDB_WORKERS", "2")
    monkeypatch.setattr("logosdb.ingest.pipeline._MANY_PAGES", 0)
    monkeypatch.setattr("logosdb.store.bulk._LEAST_ROWS", 1)
    for writer in ("CypherWriter", "BulkWriter"):
        monkeypatch.setattr(
            f"logosdb.store.copies.link_writers.{writer}.links_at_once", links_at_once
        )


@pytest.mark.parametrize("links_at_once", [1, 10_000])
def test_the_fast_paths_give_the_same_graph(db, make_site, monkeypatch, tmp_path, links_at_once):
    def graphs(db):
        """With one site, with two, and after replacing one."""
        for name in ("one", "two", "one"):
            with pytest.warns(logosdb.LogosWarning, match="deep.html was left out: nested"):
                db.ingest(folder, site=name, dom="all")
            yield graph_of(db)

    folder = make_site(odd_site())
    with logosdb.open(tmp_path / "plain.db") as plain:
        expected = list(graphs(plain))
    take_fast_paths(monkeypatch, links_at_once)
    assert len(expected[0][0]) == 149
    assert list(graphs(db)) == expected


def test_a_small_site_can_follow_a_large_one_without_fragments(db, make_site, monkeypatch):
    with monkeypatch.context() as patch:
        take_fast_paths(patch, 10_000)
        db.ingest(make_site({"index.html": page("index.html", "index.html")}, "large"))
    db.ingest(make_site({"index.html": page("#x", body="<p id=x>")}, "small"))
    assert db.stats()["links"]["inside"] == 3
    assert db.query("MATCH (a:Anchor {fragment: 'x'}) RETURN a.role AS role") == [
        {"role": "target"}
    ]


def test_a_user_who_nears_the_embedded_engines_limit_is_warned(make_site, monkeypatch, tmp_path):
    db, folder = logosdb.open(tmp_path / "a.db"), make_site({"index.html": page(*["x"] * 60)})
    monkeypatch.setattr("logosdb.store.embedded.size.MANY_NODES", 100)
    site = db.ingest(folder, dom="none")
    with pytest.warns(logosdb.LogosWarning, match="outgrowing.*more than 100 links"):
        site.expand()

    (tmp_path / "memory.max").write_text("100000\n")
    monkeypatch.setattr("logosdb.store.embedded.size._CONTAINER_LIMIT", tmp_path / "memory.max")
    with pytest.raises(logosdb.LogosWarning, match="half of this machine's"):
        logosdb.open(tmp_path / "b.db").ingest(folder, dom="none")
    assert not (tmp_path / "b.db").exists(), "the warning came only after the work"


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
