"""The graph of the links between sites."""

import networkx as nx
import pytest

from logosdb import LogosError
from tests.sources.archive import records
from tests.support import page


def weights(graph):
    return {(a, b): (row["weight"], row["source_pages"]) for a, b, row in graph.edges(data=True)}


@pytest.fixture
def corpus(db, make_site):
    def body(*hrefs):
        prose = f"We cite {len(hrefs)} sources on this page. " * 8
        links = "".join(f"<p>{prose}<a href='{it}'>{len(hrefs)} {it}</a>" for it in hrefs)
        footer = "<footer><a href='https://host.example/'>Host</a></footer>"
        return f"<main><h1>On {len(hrefs)}</h1>{links}</main>{footer}"

    cited = ("http://www.uni.example/b/gone.html", "https://uni.example/b/", "https://uni.example/")
    first = {"index.html": page(body=body("x.html", "mailto:a@b.example", *cited))}
    first["x.html"] = page(body=body("https://uni.example/b/"))
    db.ingest(make_site(first, "a"), base_url="https://uni.example/a/")
    second = {"index.html": page(body=body("https://uni.example/a/x.html"))}
    db.ingest(
        make_site(second, "uni.example"), base_url="https://uni.example/b/", site="uni.example"
    )
    return db


def test_sites_and_outside_hosts_are_the_nodes(corpus, cli, tmp_path):
    graph = corpus.to_networkx(by="site")
    in_content = {
        ("a", "uni.example"): (3, 2),
        ("a", "uni.example (outside)"): (1, 1),
        ("uni.example", "a"): (1, 1),
    }
    in_footers = {("a", "host.example"): (2, 2), ("uni.example", "host.example"): (1, 1)}
    assert weights(graph) == in_content | in_footers
    assert (graph.nodes["a"]["pages"], graph.nodes["a"]["inner_links"]) == (2, 1)
    assert weights(corpus.to_networkx(by="site", content=True)) == in_content
    assert "https://host.example/" not in corpus.to_networkx(content=True)
    for format, read in (("graphml", nx.read_graphml), ("gexf", nx.read_gexf)):
        cli("export", "--by", "site", "-o", file := tmp_path / f"sites.{format}")
        assert weights(read(file)) == weights(graph) and read(file).nodes["a"]["label"] == "a"
    assert cli("export", "--by", "host").stdout.splitlines() == [
        "source,target,weight,source_pages",
        "uni.example,host.example,3,3",
    ]


def test_content_links_need_regions(db, make_site):
    site = db.ingest(make_site({"index.html": page("https://b.example/")}), kernel="bfs")
    with pytest.raises(LogosError, match="derive --kernel logical"):
        site.to_networkx(by="host", content=True)


def test_a_link_ends_in_its_own_time(db, tmp_path):
    captures = [
        records.page(url, link, WARC_Date=f"{year}-01-01T00:00:00Z")
        for year in (2019, 2024)
        for url, link in (("/", "https://b.example/"), ("https://b.example/", "https://c.example/"))
    ]
    db.ingest(*records.write(tmp_path, captures), every="year")
    for by in ("site", "host"):
        assert list(db.to_networkx(by=by)["example.org@2024"]) == ["b.example@2024"]
    graph = db.to_networkx()
    (end,) = graph["https://example.org/ (example.org@2024)"]
    assert graph.nodes[end]["fetched_at"] == "2024-01-01T00:00:00Z"
    db.export(tmp_path / "pages.gexf")
    assert nx.read_gexf(tmp_path / "pages.gexf").nodes[end]["fetched_at"].startswith("2024")
