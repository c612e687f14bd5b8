import gzip
import io

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import logosdb
from logosdb.dom.tree import Source, Text, build_tree
from logosdb.dom.tree_source import TreeSource, source_of
from tests.formats.comparison import archive_with_redirects, exported, whole_graph
from tests.support import ROOT, page

HOTELS = ROOT / "examples/hotels"
OF_THE_INGEST = ("ingest_record", "id", "source", "ingested_at")
ODD_PAGES = {
    "index.html": "<title>\x1b\ufffd\uffff</title><form><div></form><form id=inner><p class=price>"
    "4\x01 EUR</form><a href='b.html#\x02'><table><td><a href='http://[\x03'>in\x0c</table></a>"
    "<svg viewBox='0 0 1 1'><style>a&lt;b</style></svg><pre>\n\nx&#13;</pre>a<!---->b<i =x\x04=1>",
    "b.html": "<form><div></form><form id=inner><p class=price>7 EUR</form><p id='\x02'>"
    "<plaintext></p>",
    "c.html": "<meta charset=shift_jis><a href='?q=\u65e5'>\u65e5&eacute;</a>".encode("shift_jis"),
    "frames.html": "<frameset><frame src=#top><frame src=b.html></frameset>",
    "empty.html": "",
}


def same_graph(first, second):
    private = ("LogosMeta", "LogosSwitch", "LogosSource", "LogosAnalysis")
    options = {"without": OF_THE_INGEST, "skip": private}
    assert whole_graph(first, **options) == whole_graph(second, **options)


@pytest.fixture
def original(tmp_path):
    with logosdb.open(tmp_path / "original.db") as opened:
        yield opened


@pytest.mark.parametrize("dom", [False, True])
def test_all_that_was_stored_comes_back(original, db, location, make_site, tmp_path, dom):
    subgraphs = "all" if dom else "none"
    hotels = original.ingest(HOTELS, kernel="logical", dom=subgraphs)
    original.ingest(archive_with_redirects(tmp_path), make_site(ODD_PAGES), dom=subgraphs)
    hotels.classify(categories={"hotel": "hotel rooms price night", "about": "about us contact"})
    original.metrics(store=True)
    original.site("site").classify(categories={"price\x01<": "price EUR"})
    original.grammar(["hotels", "site"], store=True)
    assert hotels.compounds()
    assert original.query("MATCH (r:Rule {form: 'compound'}) RETURN r")
    original.export(file := tmp_path / "all.gxl", dom=dom)

    summary = db.ingest(file).summary
    assert [site["site"] for site in summary["sites"]] == ["example.org", "hotels", "site"]
    assert summary["warnings"] == []
    same_graph(tmp_path / "original.db", location)
    assert exported(db, dom=dom) == file.read_bytes()
    assert exported(db) == exported(original)


def test_the_stored_kernel_is_kept_unless_another_is_asked_for(original, db, make_site, tmp_path):
    files = {
        "index.html": page("a/index.html", "a/one.html", "a/two.html"),
        "a/index.html": page("../index.html", "one.html", "two.html"),
        "a/one.html": page("index.html"),
        "a/two.html": page("index.html"),
    }
    site = original.ingest(make_site(files), kernel="logical")
    site.export(file := tmp_path / "site.gxl")
    assert [row["level"] for row in db.ingest(file).pages()] == [1, 2, 2, 0]
    assert [row["level"] for row in db.ingest(file, kernel="bfs").pages()] == [1, 1, 1, 0]
    moved = db.ingest(file, root="a/one.html", kernel="bfs", site="moved")
    assert (moved.name, [row["level"] for row in moved.pages()]) == ("moved", [1, 0, 2, 2])


def test_wrappers_learn_and_run_on_trees_that_no_html_gives(original, db, make_site, tmp_path):
    first = original.ingest(make_site(ODD_PAGES))
    first.export(file := tmp_path / "site.gxl", dom=True)
    second = db.ingest(file, dom="none")
    found = [
        [
            row["price"]
            for row in site.extract(site.learn("w", [{"page": "b.html", "price": "7 EUR"}]))
        ]
        for site in (first, second)
    ]
    assert found == [["7 EUR", "4\x01 EUR"]] * 2


def shape(tree):
    return [
        node.text if isinstance(node, Text) else (node.tag, [*node.attributes.items()], node.index)
        for node in tree.walk()
    ]


_NAMES = "a b form table td p pre svg math mi foreignObject style script select option h1 h2 nobr"
_SOUP = st.sampled_from(
    [
        *(f"<{slash}{name}>" for name in _NAMES.split() for slash in ("", "/")),
        *("<svg viewBox=1>", "<use xlink:href=x/>", "<plaintext>", "<template>", "<frameset>"),
        *("<textarea>", "<br>", "<o:p a='\"'>", "x", "\n", "&#13;", "&lt;", "<!---->", "\x01é"),
    ]
)


@settings(max_examples=300)
@given(st.lists(_SOUP, max_size=25).map("".join), st.sampled_from(["utf-8", "koi8-r", "utf-16le"]))
@example(ODD_PAGES["index.html"], "utf-8")
def test_any_tree_has_a_source(html, encoding):
    tree = Source(html.encode(), "utf-8").tree()
    source = source_of(tree, encoding)
    assert shape(source.tree()) == shape(build_tree(source.parse())) == shape(tree)


def test_only_odd_trees_are_kept_node_by_node():
    usual, odd = (
        Source(text.encode(), "utf-8").tree() for text in (page("a"), ODD_PAGES["b.html"])
    )
    assert [type(source_of(tree, "utf-8")) for tree in (usual, odd)] == [Source, TreeSource]


def test_commands_that_need_content_say_so(original, cli, tmp_path):
    original.ingest(HOTELS).export(file := tmp_path / "site.gxl")
    assert "pages have no content" in cli("ingest", file).stdout
    for command in (
        ["expand"],
        ["export", "--dom"],
        ["learn", "hotels", "--examples", ROOT / "examples/hotels.jsonl"],
        ["segments"],
    ):
        result = cli(*command, code=1)
        assert "no content" in result.stderr
        assert not result.stdout
    assert len(cli.json("pages")) == 11


def test_gzip_is_told_by_content_and_mixes_with_other_sources(original, db, make_site, tmp_path):
    (file := tmp_path / "backup.bin").write_bytes(gzip.compress(exported(original.ingest(HOTELS))))
    with pytest.raises(logosdb.LogosError, match="would both be the site 'hotels'"):
        db.ingest(file, HOTELS, replace=True)
    db.ingest(file, make_site({"index.html": page()}))
    assert [(row["site"], row["pages"]) for row in db.sites()] == [("hotels", 11), ("site", 1)]
    with pytest.warns(logosdb.LogosWarning, match="11 page.* without DOM"):
        db.export(io.BytesIO(), dom=True)
    with pytest.raises(logosdb.LogosError, match="--replace"):
        db.ingest(HOTELS)
    assert db.ingest(file).summary["sites"][0]["replaced"]
