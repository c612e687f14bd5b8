"""What a file holds of content: pages' DOM subgraphs, digests and segments, and a site's rules."""

import re
from collections import defaultdict
from typing import NamedTuple
from xml.etree import ElementTree

import webencodings

from logosdb.dom.limits import MAX_NESTING, TOO_DEEP
from logosdb.dom.tree import Element, Node, Text
from logosdb.dom.tree_source import source_of
from logosdb.formats.gxl.parser import GxlError
from logosdb.formats.gxl.values import Attributes, name_of, type_name
from logosdb.store.engine import Row
from logosdb.store.graph.pages import Digest, pack_content
from logosdb.store.graph.segments import Segment
from logosdb_schema import content
from logosdb_schema.grammar import RULE_PROPERTIES, Rule
from logosdb_schema.gxl import attribute_name

# All that HTML's tokenizer can give.
_TAG = re.compile(r"[a-zA-Z][^\0\t\n\f\r />]*")
_ATTRIBUTE = re.compile(r"[^\0\t\n\f\r />][^\0\t\n\f\r />=]*")
_TEXT_PAIRS = list[tuple[str, str]]


class Content(NamedTuple):
    data: str
    """From `pack_content`."""
    encoding: str
    dom_nodes: int


def read_content(attributes: Attributes, dom: ElementTree.Element | None) -> Content:
    if dom is None:
        meta = attributes.typed("MetaTags", _TEXT_PAIRS, "a bag of (name, content)")
        tokens = attributes.counts("TokenVector", "a set of (token, count)")
        return Content(pack_content(Digest(meta or [], tokens)), "utf-8", 0)
    label = attributes.text("Encoding") or "utf-8"
    encoding = webencodings.lookup(label) if label.isascii() else None
    if encoding is None:
        raise attributes.wrong("Encoding", "an encoding that browsers know")
    tree, size = _tree(dom)
    return Content(pack_content(source_of(tree, encoding.name)), encoding.name, size)


def _tree(graph: ElementTree.Element) -> tuple[Element, int]:
    nodes: dict[str | None, Node] = {}
    for part in graph.findall("node"):
        nodes[part.get("id")] = _node(part)
    below = defaultdict(list)
    unplaced = dict(nodes)
    for edge in graph.findall("edge"):
        if type_name(edge) != "nextsibling":
            parent, child = nodes.get(edge.get("from")), unplaced.pop(edge.get("to"), None)
            if not isinstance(parent, Element) or child is None:
                raise _no_tree(graph, f"{name_of(edge)} joins no element to a new child")
            below[parent].append(child)
    root = next(iter(unplaced.values()), None)
    if len(unplaced) != 1 or not isinstance(root, Element) or root.tag != "html":
        raise _no_tree(graph, "one node must have no parent, and be the element html")
    root.index, size, level = 0, 1, [root]
    for _ in range(MAX_NESTING + 1):
        for parent in level:
            for child in sorted(below[parent], key=lambda child: child.index):
                parent.append(child)
            size += len(parent.children)
        level = [child for each in level for child in each.children if isinstance(child, Element)]
        if not level:
            break
    else:
        raise _no_tree(graph, f"it is {TOO_DEEP}")
    if size < len(nodes):
        raise _no_tree(graph, "its edges form a cycle")
    return root, size


def _no_tree(graph: ElementTree.Element, why: str) -> GxlError:
    return GxlError(f"{name_of(graph)} is no page's tree: {why}")


def _node(part: ElementTree.Element) -> Node:
    attributes = Attributes(part)
    tag = attributes.text("Tag")
    node: Node
    if tag is None:
        node = Text(attributes.text("Text") or "")
    else:
        pairs = attributes.typed("Attributes", _TEXT_PAIRS, "a seq of (name, value)") or []
        if not _TAG.fullmatch(tag):
            raise attributes.wrong("Tag", "an element's name")
        if not all(_ATTRIBUTE.fullmatch(name) for name, _ in pairs):
            raise attributes.wrong("Attributes", "named as in HTML")
        node = Element(tag.lower() if tag.isascii() and tag.isupper() else tag, dict(pairs))
    node.index = attributes.number("Index") or 0
    return node


def read_segments(graph: ElementTree.Element) -> list[Segment]:
    found = []
    for part in graph.findall("node"):
        attributes = Attributes(part)
        row: Row = {"heading": None, "text": "", "blocks": []} | attributes.stored(content.Segment)
        if not 0 <= row.get("first_node", -1) <= row.get("last_node", -1):
            raise attributes.wrong("FirstNode", "from 0 to its LastNode")
        found.append((attributes.number("order") or 0, Segment(**row)))
    return [segment for _, segment in sorted(found, key=lambda pair: pair[0])]


def read_rule(attributes: Attributes) -> Row:
    rule: Row = {"category": None, "form": None} | attributes.stored(Rule)
    if lacking := [name for name in RULE_PROPERTIES if name not in rule]:
        raise attributes.wrong(attribute_name(lacking[0]), "given")
    return rule
