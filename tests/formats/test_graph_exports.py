import csv
import gzip
import io
from collections import Counter

import networkx as nx
import pytest
from lxml import etree

from tests.formats.comparison import archive_with_redirects, exported
from tests.support import ROOT, page

HOME, OTHER = "https://a.example/index.html", "https://b.example/index.html"
TITLE = "=1+<b>&\"'\x01"
READERS = {"graphml": nx.read_graphml, "gexf": nx.read_gexf}


@pytest.fixture
def corpus(db, make_site):
    links = ("x.html", "x.html#end", "http://www.b.example/?utm_source=a", "https://c.example/")
    first = {"index.html": page(*links, title=TITLE), "x.html": page("index.html"), "lone.html": ""}
    db.ingest(make_site(first, "a"), base_url="https://a.example/")
    second = {"index.html": page("https://a.example/x.html", "https://c.example/", "gone.html")}
    db.ingest(make_site(second, "b"), base_url="https://b.example/")
    return db


def edges(graph, *names):
    return Counter(
        (a, b, *(row.get(name) for name in names)) for a, b, row in graph.edges(data=True)
    )


def test_a_link_to_another_stored_site_joins_the_two(corpus):
    graph = corpus.to_networkx()
    assert Counter(kind for _, kind in graph.nodes(data="kind")) == {
        "page": 4,
        "outside": 1,
        "broken": 1,
    }
    assert graph.get_edge_data(HOME, OTHER)[0]["type"] == "outside"
    assert graph.has_edge(OTHER, "https://a.example/x.html")
    assert graph.in_degree("https://c.example/") == 2
    assert OTHER not in corpus.site("a").to_networkx()


def test_old_addresses_join_and_copies_of_a_site_stay_apart(db, make_site, tmp_path):
    db.ingest(archive_with_redirects(tmp_path))
    folder = make_site({"index.html": page("https://example.org/old", "x.html"), "x.html": ""})
    db.ingest(folder, base_url="https://a.example/", site="2024")
    (folder / "x.html").unlink()
    db.ingest(folder, base_url="https://a.example/", site="2025")
    graph = db.to_networkx()
    assert {
        site: [graph.nodes[n]["kind"] for n in graph[f"{HOME} ({site})"]] for site in (2024, 2025)
    } == {
        2024: ["page", "page"],
        2025: ["page", "broken"],
    }
    assert graph.has_edge(f"{HOME} (2024)", "https://example.org/new")


def test_links_are_chosen_by_type_and_merged_into_weights(corpus):
    graph = corpus.site("a").to_networkx(types=["kernel", "down", "up"], merge=True)
    assert not graph.is_multigraph()
    x = "https://a.example/x.html"
    assert edges(graph, "type", "weight") == {(HOME, x, "kernel", 2): 1, (x, HOME, "up", 1): 1}
    assert len(graph) == 3


@pytest.mark.parametrize("format", READERS)
def test_networkx_reads_the_same_graph_from_files(corpus, cli, tmp_path, format):
    corpus.query("MATCH (p:Page {path: 'x.html'}) SET p.categories = ['a', 'b']", write=True)
    corpus.metrics(store=True)
    cli("export", "-o", file := tmp_path / f"corpus.{format.upper()}")
    read, expected = READERS[format](file), corpus.to_networkx()
    assert edges(read, "type", "order", "text") == edges(expected, "type", "order", "text")
    for name in ("kind", "site", "level", "parent", "pagerank", "is_index"):
        assert dict(read.nodes(data=name)) == dict(expected.nodes(data=name))
    assert read.nodes[HOME]["label"] == TITLE.replace("\x01", "\ufffd")
    assert read.nodes["https://a.example/x.html"]["categories"] == "a|b"

    cli("export", "--merge", "--type", "kernel", "--type", "down", "-o", f"{file}.gz")
    merged = READERS[format](
        io.BytesIO(gzip.decompress(file.with_name(file.name + ".gz").read_bytes()))
    )
    assert edges(merged, "weight") == {(HOME, "https://a.example/x.html", 2): 1}


def test_csv_is_two_tables(corpus, cli, tmp_path):
    cli("export", "--format", "csv", "-o", folder := tmp_path / "tables")
    pages, links = ((folder / f"{name}.csv").read_text() for name in ("pages", "links"))
    assert cli("export", "--format", "csv").stdout == links
    assert cli("export", "--format", "csv", "--table", "pages").stdout == pages
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(pages))}
    assert (len(rows), rows[HOME]["title"], rows[HOME]["level"]) == (6, "'" + TITLE, "0")
    assert {row["target"] for row in csv.DictReader(io.StringIO(links))} <= rows.keys()
    assert rows["https://b.example/gone.html"]["kind"] == "broken"
    between = [
        (row["source"], row["target"], row["site"], row["target_site"])
        for row in csv.DictReader(io.StringIO(links))
        if row["target_site"] not in ("", row["site"])
    ]
    assert between == [(HOME, OTHER, "a", "b"), (OTHER, "https://a.example/x.html", "b", "a")]


def test_options_that_do_not_fit_are_refused(corpus, cli, tmp_path):
    for message, *arguments in (
        ("whole site", "--merge"),
        ("--dom is for GXL", "--dom", "--format", "gexf"),
        ("needs --format csv", "--table", "pages"),
        ("'sideways'", "--format", "csv", "--type", "sideways"),
        ("one plain GXL file", "--schema", "--format", "csv"),
        ("one plain GXL file", "--schema", "-o", tmp_path / "schema.gxl.gz"),
        ("no export as .json", "-o", tmp_path / "site.json"),
    ):
        boxed = cli("export", *arguments, code=2).stderr
        assert message in " ".join(boxed.replace("│", "").split())
    assert "it is a folder" in cli("export", "-o", tmp_path, code=1).stderr


def test_the_published_schema_declares_all_that_an_export_has(db, cli, shared, tmp_path):
    published = ROOT / "schema/logosdb-schema.gxl"
    assert cli("export", "--schema").stdout == published.read_text()
    schema = etree.parse(published)
    dtd = etree.DTD(str(shared / "data/gxl/gxl-1.0.dtd"))
    dtd.assertValid(schema)

    def related(name, kind):
        return schema.xpath(f"//edge[@from='{name}'][contains(type/@*, '#{kind}')]/@to")

    def attributes(name):
        own = {each.partition(".")[2] for each in related(name, "hasAttribute")}
        return own.union(*map(attributes, related(name, "isA")))

    db.ingest(archive_with_redirects(tmp_path))
    site = db.ingest(ROOT / "examples/hotels", kernel="logical")
    site.classify(categories={"hotel": "hotel rooms price night"})
    site.metrics(store=True)
    document = etree.fromstring(exported(db, dom=True))
    dtd.assertValid(document)
    used = {
        (each.values()[0], each.getparent().tag, *each.getparent().xpath("attr/@name"))
        for each in document.iter("type")
    }
    for address, tag, *names in used:
        file, _, name = address.partition("#")
        (kind,) = schema.xpath(f"//node[@id='{name}']/type/@*")
        assert (file, kind.partition("#")[2][:3]) == (published.name, tag[:3].title())
        assert set(names) <= attributes(name)


@pytest.mark.parametrize("flags", [(), ("--merge",)])
def test_no_column_of_links_means_something_else_to_gephi(corpus, cli, flags):
    rows = list(csv.DictReader(io.StringIO(cli("export", "--format", "csv", *flags).stdout)))
    assert not {name.lower() for name in rows[0]} & {"type", "kind", "id", "label", "timeset"}
    assert "kernel" in {row["link_type"] for row in rows}
