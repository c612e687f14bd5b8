"""Pages, and what users write: examples, wrappers and Cypher."""

import json
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from lxml import etree

import logosdb
from logosdb.dom import limits
from logosdb.dom.encodings import decode, decode_plain, encoding_of
from logosdb.dom.signatures import is_html
from logosdb.dom.tree import Element, Source, build_tree, parse_html
from logosdb.dom.xhtml import to_xhtml
from logosdb.errors import PageLimitError, WrapperError
from logosdb.store.cypher.outside_reads import refuse_outside_reads
from logosdb.store.cypher.privacy import PublicQuery
from logosdb.store.cypher.text import quoted
from logosdb.store.cypher.tokens import tokens_of, with_plain_spaces
from logosdb.store.embedded.dialect.statements import translated
from logosdb.store.query.row_limit import with_limit
from logosdb.wrappers.example_files import read_examples
from logosdb.wrappers.examples import examples_from
from logosdb.wrappers.wrapper import wrapper_from_json
from tests.fuzz.target import Target, words
from tests.support import ROOT


def read_encoding(data, _):
    header, _, body = data.partition(b"\n")
    content_type = header.decode("latin-1")
    is_html(content_type, body)
    # Encoding again fails on a lone surrogate, as the parser and both engines would.
    decode(body, encoding_of(body, content_type)).encode()
    decode_plain(body).encode()
    text = body.decode("latin-1")
    marked = text.encode("utf-16")
    assert decode(marked, encoding_of(marked, content_type)) == text


def encoded_pages():
    names = ("shift_jis", "euc-jp", "iso-2022-jp", "gb18030", "big5", "euc-kr", "koi8-r", "utf-16")
    text = "<p>日本語 Привет".encode
    return [
        *(b"\n<meta charset=%s>%s" % (name.encode(), text(name, "replace")) for name in names),
        b'text/html; charset="windows-1251"\n<p>\xcf\xf0\xe8',
        b'\n<!-- x --><meta http-equiv=content-type content="text/html; charset=x-user-defined">',
        b"\n<?xml version='1.0' encoding='iso-8859-2'?><script>charset</script>\xb1",
        b"\n" + text("utf-16-be"),
    ]


def depth_of(root):
    depth, level = 0, [root]
    while level:
        depth += 1
        level = [child for node in level for child in node.children if isinstance(child, Element)]
    return depth


def read_xhtml(data, _):
    """Any page is well-formed as XML, with the same elements."""
    root = Source(data, "utf-8", is_xml=len(data) % 2 == 0).tree()
    xml = to_xhtml(root)
    if depth_of(root) < 250:  # libxml2's limit
        parsed = etree.fromstring(xml.encode(), etree.XMLParser(huge_tree=True))
        ours = [len(node.attributes) for node in root.walk() if isinstance(node, Element)]
        assert [len(element.attrib) for element in parsed.iter("*")] == ours


def read_nesting(data, _):
    """The middle of the page is repeated, so that short inputs reach the limit."""
    start, middle, end = [*data[:400].decode("latin-1").split("~"), "", ""][:3]
    html = start + middle * (limits.MAX_NESTING * 3 // 2) + end
    try:
        root = limits.parse_within_limit(html)
    except PageLimitError as error:
        # A template's content nests for the parser, but is not in the tree.
        if str(error) == limits.TOO_DEEP and "<template" not in html.lower():
            depth = depth_of(build_tree(parse_html(html)))
            assert depth > limits.MAX_NESTING // 2, "a flat page was refused"
    else:
        assert depth_of(build_tree(root)) <= limits.MAX_NESTING * 2, "a deep page was let through"


def markup():
    return [
        b'<html xmlns="x" xml:lang=en><script src="a"/><title/><![CDATA[<b>]]><o:p a:b=1 a_b=2>',
        b"<table>~<tr><td><b>x</b></td></tr>~</table><svg><a xlink:href=x /></svg>",
        b"<p>~<div><i>&amp;\x0c<!-- x --></i></div>~<template><li></template><select><option>",
        b"<body>~<div>~text",
    ]


def read_examples_file(data, folder):
    (folder / "examples").write_bytes(data)
    for example in examples_from(read_examples(folder / "examples")):
        json.dumps(example.values, ensure_ascii=False).encode()


def examples_files():
    table = 'sep=;\r\npage;title;price\r\na.html;"Emma; ""2""";="04"\r\n'
    return [
        b'{"page": "a.html", "title": "Emma", "tags": ["x", 4.20], "none": null}\n' * 2,
        b'[{"Page": "a.html", "title": "\\u00e9"}]',
        table.encode(),
        table.replace(";", "\t").encode("utf-16"),
    ]


@cache
def shop():
    """A site for wrappers to run on, in a folder that lasts as long as the process."""
    folder = tempfile.TemporaryDirectory()
    return logosdb.open(Path(folder.name, "shop.db")).ingest(ROOT / "examples/shop"), folder


ODD_VALUES = (None, 0, -1, 10**20, True, "", "\0", "\ud800", "'\"", "a b", "(", "*", "é:", [], {})


def with_odd_values(text, choices):
    """Bytes changed at random seldom leave JSON valid, so each three change one of its values."""
    document = json.loads(text)
    places, pending = [], [document]
    while pending:
        if isinstance(holder := pending.pop(), dict | list):
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            places += [(holder, key) for key in keys]
            pending += [holder[key] for key in keys]
    plain = [holder[key] for holder, key in places if not isinstance(holder[key], dict | list)]
    for start in range(0, min(len(choices) - 2, 9), 3):
        holder, key = places[int.from_bytes(choices[start : start + 2]) % len(places)]
        number = choices[start + 2]
        values = ODD_VALUES if number % 3 else plain
        holder[key] = values[number // 3 % len(values)]
    return json.dumps(document)


def read_wrapper(data, _):
    text = data.decode(errors="replace")
    if not text.startswith("{"):
        text = with_odd_values(wrappers()[len(data) % len(wrappers())], data)
    wrapper = wrapper_from_json(text, "wrapper.json")
    assert wrapper_from_json(wrapper.to_json(), "again").to_json() == wrapper.to_json()
    (str(wrapper) + wrapper.to_cypher()).encode()
    extraction = shop()[0].extract(wrapper, ["index.html", "products/kettle.html"])
    list(extraction)
    extraction.report()
    with suppress(WrapperError):
        wrapper.to_xpath()
        etree.XSLT(etree.fromstring(wrapper.to_xslt().encode()))


@cache
def wrappers():
    site, examples = shop()[0], ROOT / "examples"
    paper = [{"page": "index.html", "name": "Copper kettle"}]
    return [
        site.learn("list", examples / "shop-list.jsonl", many=True).to_json().encode(),
        site.learn("detail", examples / "shop-detail.jsonl").to_json().encode(),
        site.learn("paper", paper, method="paper").to_json().encode(),
    ]


def read_cypher(data, _):
    text = data.decode(errors="replace")
    # As a name or a string, it hides nothing after it, and shows nothing of its own.
    for literal in (quoted(text), json.dumps(text)):
        keys = [token.key for token in tokens_of(f"RETURN {literal};")]
        assert keys == ["RETURN", "", ";"]
    cypher = with_plain_spaces(text)
    assert len(cypher) == len(text)
    PublicQuery(cypher, write=False)
    with_limit(cypher, 1)
    refuse_outside_reads(cypher)
    translated(cypher)


def queries():
    return [
        b"MATCH (a:Page {path: 'a\\'b'})-[:PARENT_OF*]->(b)<-[l*2..]-(`c``d`) RETURN b{.url} // x",
        b'MATCH p = shortestPath((a)-[r:LINKS_TO*]->(b {id: a.id})) WHERE a.x = "/*" RETURN p',
        b"CALL db.labels() /* LOAD CSV */ YIELD label\rWITH label\xc2\xa0CREATE (:A {b: n.c})",
    ]


MARKUP_WORDS = words(
    "<|>|/>|</|<!--|-->|<![CDATA[|]]>|=|\"|'|\0|~|&#1;|xmlns|<a>|</a>|<b>|</b>|<p>|<li>|<dd>|<td>"
    "|<div>|</div>|<table>|<svg>|<math>|<script>|</script>|<form>|<option>|<frameset>|<template>"
)
TARGETS = {
    "encodings": Target(
        read_encoding,
        encoded_pages,
        words(
            "charset=|<meta |<!--|<script>|'|\"|\x1b$B|\x1b(I|\xff\xfe|\x8f|\x81\x30|replacement"
        ),
    ),
    "xhtml": Target(read_xhtml, markup, MARKUP_WORDS),
    "nesting": Target(read_nesting, markup, MARKUP_WORDS),
    "examples": Target(
        read_examples_file,
        examples_files,
        words('page|,|;|\t|"|\r|\n|\0|{|[|\\ud800|NaN|true|\x1a'),
    ),
    "wrappers": Target(
        read_wrapper,
        lambda: [*wrappers(), b"abc", b"abcd", b"abcde"],
        words('"|-1|null|[]|\\u0000'),
    ),
    "cypher": Target(
        read_cypher,
        queries,
        words("'|\"|`|\\|/*|*/|//|\n|-[|*|..|]|{|}|(|)| WHERE |LOAD CSV|CALL |apoc.|shortestPath("),
    ),
}
