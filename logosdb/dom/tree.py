"""A page as a labelled ordered tree: what a DOM subgraph stores, and what parsing gives.

Comments are left out, but the texts on either side of one stay two nodes, as in a browser. White
space is kept. Pages nest deeper than Python recurses, so every walk is a loop.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from logosdb.dom.encodings import decode
from logosdb.dom.shadow_roots import with_shadow_roots
from logosdb.dom.xml_syntax import as_html


@dataclass(frozen=True, slots=True)
class Source:
    """A page's bytes, and the encoding that was settled when it was loaded."""

    body: bytes
    encoding: str
    is_xml: bool = False

    def html(self) -> str:
        text = decode(self.body, self.encoding)
        return with_shadow_roots(as_html(text) if self.is_xml else text)

    def parse(self) -> LexborNode:
        """The `html` element, as the HTML standard builds it with scripting off."""
        return parse_html(self.html())

    def words(self) -> str:
        """All of its text but scripts and styles, with single spaces."""
        root = self.parse()
        root.strip_tags(["script", "style"])
        return " ".join(root.text().split())

    def tree(self) -> Element:
        return build_tree(self.parse())


class Text:
    __slots__ = ("index", "parent", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.parent: Element | None = None
        self.index = 0


class Element:
    __slots__ = ("attributes", "children", "index", "parent", "tag")

    def __init__(self, tag: str, attributes: dict[str, str]) -> None:
        self.tag = tag
        self.attributes = attributes
        self.children: list[Node] = []
        self.parent: Element | None = None
        self.index = 0

    def append(self, child: Node) -> None:
        child.parent = self
        child.index = len(self.children)
        self.children.append(child)

    def walk(self) -> Iterator[Node]:
        """This element and all below it, in document order."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            if isinstance(node, Element):
                pending.extend(reversed(node.children))

    @property
    def text(self) -> str:
        return "".join(node.text for node in self.walk() if isinstance(node, Text))


Node = Element | Text


def parse_html(html: str) -> LexborNode:
    # With events, each `<option>` has all those before it searched, and may be copied.
    root = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS).root
    assert root is not None, "the parser supplies an html element even for empty text"
    return root


def build_tree(root: LexborNode) -> Element:
    top = _element(root)
    pending = [(root, top)]
    while pending:
        parsed, parent = pending.pop()
        for child in parsed.iter(include_text=True):
            if child.is_text_node:
                parent.append(Text(child.text_content or ""))
            elif child.is_element_node:
                element = _element(child)
                parent.append(element)
                pending.append((child, element))
    return top


def _element(node: LexborNode) -> Element:
    return Element(node.tag or "", {name: value or "" for name, value in node.attributes.items()})
