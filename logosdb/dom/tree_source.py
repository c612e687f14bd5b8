"""A source for a page of which only the tree is known.

Most trees have an HTML text that parses back to them. Those that the parser's error recovery made
(a link within a link, a form within a form) may have none, and are built node by node.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from itertools import zip_longest

from selectolax.lexbor import LexborHTMLParser, LexborNode

from logosdb.dom.charsets import python_codec
from logosdb.dom.limits import parse_within_limit
from logosdb.dom.tags import FOREIGN_TAGS, VOID_TAGS
from logosdb.dom.tree import Element, Node, Source, Text, build_tree
from logosdb.errors import PageLimitError

_RAW = frozenset({"script", "style", "xmp", "iframe", "noembed", "noframes", "plaintext"})
_DROPS_A_LINE_BREAK = frozenset({"pre", "textarea", "listing"})
_HOLDS_HTML = frozenset({"foreignobject", "desc", "title", "mi", "mo", "mn", "ms", "mtext"})


@dataclass(frozen=True, slots=True)
class TreeSource(Source):
    """`body` is the nearest HTML, and `nodes` the tree itself."""

    nodes: str = ""
    """JSON, in document order: each a text, or [tag, attribute pairs, number of children]."""

    def tree(self) -> Element:
        top = Element("", {})
        unfilled = [(top, 1)]
        for item in json.loads(self.nodes):
            while len(unfilled[-1][0].children) == unfilled[-1][1]:
                unfilled.pop()
            node = Text(item) if isinstance(item, str) else Element(item[0], dict(item[1]))
            unfilled[-1][0].append(node)
            if isinstance(node, Element):
                unfilled.append((node, item[2]))
        (root,) = top.children
        assert isinstance(root, Element)
        root.parent = None
        return root

    def parse(self) -> LexborNode:
        document, tree = LexborHTMLParser("<!doctype html>"), self.tree()
        root = document.root
        assert root is not None
        for supplied in list(root.iter()):
            supplied.decompose()
        _set_attributes(root, tree)
        pending = [(tree, root)]
        while pending:
            element, built = pending.pop()
            for child in element.children:
                built.insert_child(child.text if isinstance(child, Text) else _new(document, child))
                if isinstance(child, Element) and (last := built.last_child):
                    pending.append((child, last))
        return root


def source_of(tree: Element, encoding: str) -> Source:
    """`encoding` was the page's. It still decides how the queries of its URLs are escaped."""
    markup = "".join(_pieces(tree))
    codec = "utf-8" if encoding in ("replacement", "x-user-defined") else python_codec(encoding)
    # Without a doctype, a table may stand in a paragraph.
    bodies = [
        (doctype + markup).encode(codec, "xmlcharrefreplace") for doctype in ("<!doctype html>", "")
    ]
    nodes = list(_flat(tree))
    with suppress(PageLimitError):
        for body in bodies:
            source = Source(body, encoding)
            # A script's text may end the script, and go on as tags.
            parsed = build_tree(parse_within_limit(source.html()))
            if all(a == b for a, b in zip_longest(nodes, _flat(parsed))):
                return source
    return TreeSource(bodies[0], encoding, nodes=json.dumps(nodes))


def _flat(tree: Element) -> Iterator[object]:
    for node in tree.walk():
        if isinstance(node, Text):
            yield node.text
        else:
            yield node.tag, list(node.attributes.items()), len(node.children)


def _new(document: LexborHTMLParser, element: Element) -> LexborNode:
    if any(name != name.lower() for name in element.attributes):
        # Only in SVG and MathML does a name such as `viewBox` keep its capitals.
        for outer in FOREIGN_TAGS:
            holder = LexborHTMLParser(f"<{outer}>{_start_tag(element)}").css_first(outer)
            node = holder.first_child if holder else None
            if node and (node.tag, [*node.attributes]) == (element.tag, [*element.attributes]):
                return node
    node = document.create_node(element.tag)
    _set_attributes(node, element)
    return node


def _set_attributes(node: LexborNode, element: Element) -> None:
    for name, value in element.attributes.items():
        node.attrs[name] = value


def _escaped(text: str, *, quote: bool = False) -> str:
    return escape(text, quote).replace("\r", "&#13;")


def _start_tag(element: Element) -> str:
    pairs = (f' {k}="{_escaped(v, quote=True)}"' for k, v in element.attributes.items())
    return f"<{element.tag}{''.join(pairs)}>"


def _pieces(root: Element) -> Iterator[str]:
    pending: list[tuple[Node | str, bool]] = [(root, False)]
    while pending:
        node, is_foreign = pending.pop()
        if isinstance(node, str):
            yield node
        elif isinstance(node, Text):
            yield _text(node, is_foreign)
        else:
            yield _start_tag(node)
            is_foreign = is_foreign or node.tag in FOREIGN_TAGS
            if is_foreign or node.children or node.tag not in VOID_TAGS:
                pending.append((f"</{node.tag}>", False))
            below = is_foreign and node.tag.lower() not in _HOLDS_HTML
            pending.extend((child, below) for child in reversed(node.children))


def _text(node: Text, is_foreign: bool) -> str:
    parent = node.parent
    assert parent is not None
    if parent.tag in _RAW and not is_foreign:
        return node.text
    if node.index and isinstance(parent.children[node.index - 1], Text):
        return "<!---->" + _escaped(node.text)
    is_dropped = not node.index and parent.tag in _DROPS_A_LINE_BREAK and node.text[:1] == "\n"
    return "\n" * is_dropped + _escaped(node.text)
