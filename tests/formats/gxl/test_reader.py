import gzip
import re
from contextlib import closing
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logosdb
from logosdb.formats.gxl.reader import read_gxl
from logosdb.progress import no_progress
from logosdb.spool import Spool
from logosdb.urls import UrlKeys
from tests.formats.comparison import exported


def node(name, uri, more=""):
    return f'<node id="{name}"><attr name="URI"><locator xlink:href="{uri}"/></attr>{more}</node>'


def rel(source, target, kind, name="LinkType", more=""):
    typed = f'<attr name="{name}"><enum>{kind}</enum></attr>' if kind else ""
    return (
        f'<rel>{typed}<relend direction="in" target="{source}" role="sourcepage"/>{more}'
        f'<relend direction="out" target="{target}" role="targetpage"/></rel>'
    )


def gxl(*parts):
    return (
        '<gxl xmlns:xlink="http://www.w3.org/1999/xlink">\n<graph id="G" hypergraph="true">\n'
        + "\n".join(parts)
        + "\n</graph></gxl>"
    )


BY_HAND = gxl(
    rel(
        "Home",
        "Call",
        "kernellink",
        "LinkStructureType",
        '<relend target="A1" role="sourceanchor"/>',
    ),
    node("Style", "http://www.example.org/style.php"),
    node(
        "Home",
        "http://www.example.org",
        '<attr name="Title">\n <string>Caf\u00e9 - Fifth\n      Meeting</string>\n</attr>'
        '<graph id="E"><node id="A1"> ... </node> ... <node id="A2"/><node id="end"/>'
        '<edge from="A2" to="end"/></graph>',
    ),
    node("Call", "http://www.example.org/call.php"),
    node("Society", "https://example.net/"),
    rel("Home", "Style", "downlink"),
    rel("Call", "Style", "kernel"),
    rel("Style", "Home", "uplink"),
    rel("Style", "Society", "outsidelink"),
)
PAIR = (node("A", "http://example.org/"), node("B", "http://example.org/b"))


@pytest.fixture
def load(tmp_path):
    with logosdb.open(tmp_path / "own.db") as opened:

        def ingest(content):
            file = tmp_path / "graph.xml"
            file.write_bytes(content.encode() if isinstance(content, str) else content)
            return opened.ingest(file)

        yield ingest


def test_a_file_in_the_shape_of_the_papers_table_loads(db, tmp_path):
    (file := tmp_path / "hand.gxl").write_text(BY_HAND)
    site = db.ingest(file)
    assert (site.name, db.sites()[0]["kernel"]) == ("example.org", "logical")
    assert [(row["path"], row["title"], row["level"], row["depth"]) for row in site.tree()] == [
        ("/", "Café - Fifth Meeting", 0, 0),
        ("call.php", None, 1, 1),
        ("style.php", None, 2, 1),
    ]
    assert [(link["type"], link["fragment"]) for link in site.links()] == [
        *(("kernel", None), ("inside", "end"), ("down", None)),
        *(("kernel", None), ("up", None), ("outside", None)),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        BY_HAND.encode("utf-8-sig"),
        ('<?xml version="1.0" encoding="UTF-8"?>' + BY_HAND).encode("utf-16"),
        ("\n<?xml version='1.0' encoding='ISO-8859-1'?>" + BY_HAND).encode("latin-1"),
        BY_HAND.replace("\n", "\r\n"),
        '<!-- by hand --><!DOCTYPE gxl SYSTEM "gxl-1.0.dtd">' + re.sub(" xmlns:[^>]*", "", BY_HAND),
        ElementTree.tostring(ElementTree.fromstring(BY_HAND.replace("<gxl", '<gxl xmlns="urn:x"'))),
    ],
    ids=["bom", "utf-16", "latin-1", "crlf", "doctype", "prefixes"],
)
def test_how_it_was_saved_makes_no_difference(load, saved):
    assert exported(load(saved)) == exported(load(BY_HAND))


def test_links_without_types_are_typed(load):
    site = load(gxl(*PAIR, node("C", "mailto:a@b.c"), '<edge from="A" to="B"/>', rel("B", "C", "")))
    assert [link["type"] for link in site.links()] == ["kernel", "nonweb"]


def test_what_cannot_be_kept_is_named(load):
    with pytest.warns(logosdb.LogosWarning) as told:
        load(
            gxl(
                *PAIR,
                '<node id="N"/>',
                rel("A", "B", "kernel"),
                rel("B", "A", "down"),
                rel("A", "N", ""),
            )
        )
    assert "1 link(s) of 'example.org' have another type" in str(told[0].message)
    assert "lacks 1 node(s) that have no URI, and 1 link(s)" in str(told[1].message)


@pytest.mark.parametrize(
    ("link", "told"),
    [
        (rel("A", "B", "kernel", "LinkTyp"), "1 attribute.* such as 'LinkTyp'"),
        (rel("A", "B", "", more='<relend target="Z" role="targetanchor"/>'), "1 anchor.* 'Z'"),
        (rel("A", "B", "", more='<relend target="Y" role="sourceanchor"/>'), "1 anchor.* 'Y'"),
    ],
)
def test_slips_that_leave_the_link_whole_are_named(load, link, told):
    with pytest.warns(logosdb.LogosWarning, match=told):
        site = load(gxl(*PAIR, link))
    assert [link["type"] for link in site.links()] == ["kernel"]


def test_the_link_type_may_have_the_papers_hyphen(load):
    links = rel("A", "B", "uplink", "Link-Type"), rel("B", "A", "kernellink", "Link-Type")
    assert [row["path"] for row in load(gxl(*PAIR, *links)).tree()] == ["b", "/"]


def dom(*edges):
    tags = "".join(
        f'<node id="{tag}"><attr name="Tag"><string>{tag}</string></attr></node>'
        for tag in ("html", "b", "i")
    )
    joined = "".join(f'<edge from="{a}" to="{b}"/>' for a, b in edges)
    return gxl(node("A", "http://example.org/", f'<graph id="D" role="dom">{tags}{joined}</graph>'))


FAULTS = {
    "has no graph": "<gxl/>",
    "cut off at line": BY_HAND[:-30],
    "line 3, column .* not well-formed": gxl("<node id=A/>"),
    "line 6 is not in utf-8": BY_HAND.encode("latin-1"),
    "compression is cut off": gzip.compress(BY_HAND.encode())[:-12],
    "decompression bomb": gzip.compress(b"<gxl>" + b" " * 30_000_000),
    "entity 'a'": '<!DOCTYPE gxl [<!ENTITY a "aaaa">]>' + gxl(node("A", "http://example.org/&a;")),
    "entity 'b'": '<!DOCTYPE gxl [<!ENTITY b SYSTEM "graph.xml">]>' + gxl("&b;"),
    "entity 'c'": '<!DOCTYPE gxl SYSTEM "gxl.dtd">' + gxl("&c;"),
    "entity 'd'": '<!DOCTYPE gxl SYSTEM "gxl.dtd">' + gxl(node("A", "http://example.org/caf&d;")),
    "entity 'e'": '<?xml version="1.0" standalone="no"?><!DOCTYPE gxl PUBLIC "a" "b">'
    + gxl(node("&e;", "")),
    "nest more than 100": "<gxl>" + "<graph><node>" * 100_000,
    "two nodes have the id 'A'": gxl(*PAIR, PAIR[0]),
    "Title of the node 'C' must be a GXL value": gxl(
        node("C", "http://example.org/", '<attr name="Title">Bare</attr>')
    ),
    "the same URI": gxl(*PAIR, node("C", "http://example.org")),
    "names 'Z', and no node": gxl(*PAIR, rel("A", "Z", "up")),
    "LinkType of the rel from 'A' must be one of kernellink": gxl(*PAIR, rel("A", "B", "side")),
    "lacks a source or a target": gxl(*PAIR, '<rel><relend target="A" role="sourcepage"/></rel>'),
    "RootID is 'Z'": gxl('<attr name="RootID"><string>Z</string></attr>', *PAIR),
    "must be an http or https URL": gxl(
        '<node id="A"><type xlink:href="#Page"/>'
        '<attr name="URI"><string>javascript:1</string></attr></node>'
    ),
    "form a cycle": dom(("b", "i"), ("i", "b")),
    "one node must have no parent": dom(("html", "b")),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named_and_nothing_is_stored(load, tmp_path, message):
    with pytest.raises(logosdb.LogosError, match=f"graph.xml: .*{message}"):
        load(FAULTS[message])
    assert not (tmp_path / "own.db").exists()


def test_the_dtd_is_not_read(load, tmp_path):
    (dtd := tmp_path / "gxl.dtd").write_text("This would not parse.")
    assert len(load(f'<!DOCTYPE gxl SYSTEM "{dtd}">{BY_HAND}').pages()) == 3


def test_parts_are_whole_wherever_a_chunk_ends(load):
    both = BY_HAND.removesuffix("</gxl>") + BY_HAND.partition(">")[2].replace(".org", ".com")
    whole, chunk = exported(load(both)), 2**18
    # Spaces within the tags put the end of a chunk shortly after each, in a name or a text.
    padded = bytearray()
    for number, part in enumerate(re.split(rb"(?=/>)|(?<!/)(?=>)", both.encode())):
        padded += part + b" " * (-(len(padded) + len(part) + 1 + number % 7) % chunk)
    site = load(bytes(padded).rstrip())
    assert (len(site.summary["sites"]), exported(site)) == (2, whole)


def test_other_gxl_is_told_what_it_lacks(load, shared):
    files = sorted((shared / "data/gxl").glob("*.gxl"))
    assert len(files) == 10
    for file in files:
        with pytest.raises(logosdb.LogosError, match=r"no hypertext graph: none .* attribute URI"):
            load(file.read_bytes())


_TOKENS = re.findall(r"<[^>]*>|[^<]+", BY_HAND + dom(("html", "b"), ("b", "i")))


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 200), st.sampled_from(_TOKENS)), max_size=3))
def test_any_change_gives_sites_or_a_message(tmp_path_factory, changes):
    tokens = re.findall(r"<[^>]*>|[^<]+", BY_HAND)
    for place, token in changes:
        alike = [n for n, old in enumerate(tokens) if old[:4] == token[:4]] or [0]
        tokens[alike[place % len(alike)]] = token
    (file := tmp_path_factory.getbasetemp() / "changed.gxl").write_text("".join(tokens))
    with closing(Spool()) as spool:
        try:
            outcome = read_gxl(file, spool, UrlKeys(), no_progress).summary()["pages"]
        except logosdb.LogosError as error:
            outcome = str(error).endswith("Nothing was stored.")
    assert outcome
