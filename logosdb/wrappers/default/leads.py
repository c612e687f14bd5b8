"""A list that goes on in another container, as after a lead story in a box of its own."""

from collections.abc import Iterator

from logosdb.dom.visibility import UNREAD_TAGS
from logosdb.wrappers.default.names import is_aside, is_aside_name
from logosdb.wrappers.default.shapes import kinds, overlap, same_kind, shape
from logosdb.wrappers.nodes import TEXT, Node

_MOST_BETWEEN = 60
"""Characters: room for a heading such as "More results"."""
_MOST_LEVELS = 4
_RICH_SHAPE = 3


def is_built_like(node: Node, model: Node) -> bool:
    """By a class and much of their contents, or with no class, by nearly all of it."""
    if node.tag == TEXT or not same_kind(node, model):
        return False
    own, other = shape(node), shape(model)
    if kinds(model):
        return overlap(own, other) >= 0.5 and bool(other)
    return overlap(own, other) >= 0.8 and len(other) >= _RICH_SHAPE


def row_after(node: Node) -> list[Node]:
    """The several siblings like the node that come next, in a container other than its own."""
    row = _row_beside(node, 1)
    return row if row[1:] else []


def lead_before(first: Node) -> Node | None:
    """The one node like a list's first record that stands just before it, in another container."""
    row = _row_beside(first, -1)
    return row[0] if len(row) == 1 else None


def _row_beside(node: Node, direction: int) -> list[Node]:
    if node.tag == "tr" and not kinds(node):
        return []  # the rows of any two tables are alike
    between = ""
    for near in _nodes_beside(node, direction):
        if is_built_like(near, node):
            way = [above for above in near.line if not above.holds(node)]
            is_apart = any(map(is_aside, way)) or is_aside_name(between)
            if is_apart or near.parent is node.parent:
                return []
            return [each for each in near.line[1].children if is_built_like(each, node)]
        if near.tag == TEXT and near.line[1].tag not in UNREAD_TAGS:
            between += " " + near.text if near.text else ""
            if len(between) > _MOST_BETWEEN:
                break
    return []


def _nodes_beside(node: Node, direction: int) -> Iterator[Node]:
    """Outward from the node, each before those within it."""
    for above in node.line[:_MOST_LEVELS]:
        for sibling in above.siblings(direction):
            pending = [sibling]
            while pending:
                yield (near := pending.pop())
                pending += near.children[::-direction]
