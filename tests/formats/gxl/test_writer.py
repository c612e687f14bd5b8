from collections import Counter

import pytest
from lxml import etree

import logosdb
from tests.formats.comparison import exported
from tests.support import ROOT, page

XLINK = "{http://www.w3.org/1999/xlink}href"
FILES = {
    "index.html": "<title>Top</title><meta name=author content='A &amp; B'>"
    "<p id=here>Hotel hotel <b>bar</b><script>code</script></p><a href=#here>1</a>"
    "<a href=#nowhere>2</a><a href=a.html#part>3</a><iframe src=https://example.net/></iframe>",
    "a.html": page("index.html", body="<h2 id=part>"),
}


@pytest.fixture(scope="session")
def dtd(shared):
    return etree.DTD(str(shared / "data/gxl/gxl-1.0.dtd"))


def value(element, name):
    (found,) = element.findall(f"attr[@name='{name}']/*")
    if found.tag in ("bag", "set", "seq"):
        return [tuple(part.text for part in pair) for pair in found]
    return found.get(XLINK, found.text)


def kind(element):
    return element.find("type").get(XLINK).partition("#")[2]


def test_the_hypergraph_is_the_papers(db, make_site):
    site = db.ingest(make_site(FILES), base_url="https://example.org/")
    (graph,) = etree.fromstring(exported(site))
    nodes = {node.get("id"): node for node in graph.iter("node")}
    root = nodes[value(graph, "RootID")]
    assert graph.get("hypergraph") == "true"
    assert (kind(root), value(root, "Title")) == ("Page", "Top")
    assert value(root, "URI") == "https://example.org/index.html"
    assert value(root, "MetaTags") == [("author", "A & B")]
    tokens = dict(value(root, "TokenVector"))
    assert (tokens["hotel"], tokens["<a>"], "code" in tokens, "top" in tokens) == (
        "2",
        "3",
        False,
        False,
    )

    to_anchor, to_page = root.findall("graph/edge")
    assert value(to_anchor, "LinkStructureType") == "insidelink"
    assert value(nodes[to_anchor.get("to")], "Fragment") == "here"
    assert (value(nodes[to_page.get("from")], "Text"), nodes[to_page.get("to")]) == ("2", root)

    up, kernel, frame = graph.findall("rel")
    described = [
        (kind(r), value(r, "LinkStructureType"), value(r, "order")) for r in (up, kernel, frame)
    ]
    assert described == [
        ("StandardLink", "uplink", "0"),
        ("StandardLink", "kernellink", "2"),
        ("FrameLink", "outsidelink", "3"),
    ]
    ends = {end.get("role"): nodes[end.get("target")] for end in kernel.findall("relend")}
    assert [end.get("direction") for end in kernel.findall("relend")] == ["in", "in", "out", "out"]
    assert ends["sourcepage"] is ends["sourceanchor"].getparent().getparent() is root
    assert ends["targetanchor"].getparent().getparent() is ends["targetpage"]
    outside = nodes[frame.find("relend[@role='targetpage']").get("target")]
    assert (kind(outside), value(outside, "URI")) == ("Url", "https://example.net/")


def test_the_dom_is_one_flat_graph_whether_stored_or_not(db, make_site, dtd):
    site = db.ingest(make_site({"index.html": "<i lang=en>x</i>" + "<div>" * 400}), dom="none")
    parsed = exported(site, dom=True)
    site.expand()
    assert exported(site, dom=True) == parsed
    document = etree.fromstring(parsed)
    dtd.assertValid(document)
    (dom,) = document.findall("graph/node/graph[@role='dom']")
    counts = Counter(map(kind, dom.xpath("node | edge")))
    assert counts == {"Element": 404, "Text": 1, "HasChild": 404, "NextSibling": 2}
    assert value(dom.xpath("node[attr/string = 'i']")[0], "Attributes") == [("lang", "en")]


def test_text_from_pages_stays_text(db, make_site, dtd):
    title = "]]>&lt;/string>&amp;\"' \x1b[31m\uffff"
    html = f"<title>{title}</title><a href='http://[\"<&>\x01\n' x\x02=1>\x08</a><fb:like>"
    site = db.ingest(make_site({"a<b>&.html": html}), site='<site a="1">\x07')
    document = etree.fromstring(exported(site, dom=True))
    dtd.assertValid(document)
    assert value(document[0], "Title") == "]]></string>&\"' \ufffd[31m\ufffd"
    assert value(document[0], "Site") == '<site a="1">\ufffd'
    assert value(document[0].findall("node")[1], "URI") == 'http://["<&>\ufffd\n'


def test_a_failed_export_leaves_the_old_file(location, db, tmp_path):
    db.ingest(ROOT / "examples/hotels")
    (folder := tmp_path / "out").mkdir()
    (folder / "site.gxl").write_text("old")

    def interrupt(*_):
        raise KeyboardInterrupt

    with logosdb.open(location, progress=interrupt) as other, pytest.raises(KeyboardInterrupt):
        other.export(folder / "site.gxl")
    assert [file.read_text() for file in folder.iterdir()] == ["old"]


@pytest.mark.long
def test_every_conference_site_is_valid_and_alike_on_both_engines(db, shared, dtd, tmp_path):
    folders = sorted((shared / "data/conferences/sites").iterdir())
    db.ingest(*folders, dom="none")
    assert (db.stats()["sites"], db.stats()["pages"]) == (60, 658)
    with logosdb.open(tmp_path / "second.db") as second:
        second.ingest(*reversed(folders), dom="none")
        for folder in folders:
            site = db.site(folder.name)
            text = exported(site, dom=True)
            assert text == exported(second.site(folder.name), dom=True)
            document = etree.fromstring(text)
            dtd.assertValid(document)
            types = Counter(document.xpath("//attr[@name='LinkStructureType']/enum/text()"))
            assert types == +Counter({f"{k}link": n for k, n in site.stats()["links"].items()})
    together = etree.fromstring(exported(db))
    dtd.assertValid(together)
    assert len(together) == 60
