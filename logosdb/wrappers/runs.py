"""A value that is some of an element's children: the run between two edges.

The edges are the template's. What stands between them is the value's, whatever its tags are.
"""

from collections.abc import Sequence

from logosdb.dom.visibility import BLOCK_TAGS
from logosdb.dom.xhtml import xml_text
from logosdb.wrappers.conditions import node_test
from logosdb.wrappers.literals import is_plain_name, literal
from logosdb.wrappers.nodes import Node
from logosdb_schema.wrapper_rules import Edge, Reading

_LONGEST_LABEL = 40


def lines_of(node: Node) -> list[list[Node]]:
    """The node's children, parted at each `br`."""
    lines: list[list[Node]] = [[]]
    for child in node.children:
        if child.tag == "br":
            lines.append([])
        else:
            lines[-1].append(child)
    return lines


def run_of(node: Node, reading: Reading) -> list[Node]:
    """The children that are read. An edge that is absent leaves nothing out."""
    children = node.children
    if reading.line:
        children = next(iter(lines_of(node)[reading.line - 1 :]), [])
    for edge in reading.since:
        if places := _places(edge, children):
            children = children[places[-edge.last] + 1 :]
    for edge in reading.until:
        if places := _places(edge, children):
            children = children[: places[-edge.last]]
    return [child for child in children if child.tag not in reading.without]


def edge_xpath(edge: Edge) -> str:
    """A predicate that holds for the children that `_places` finds."""
    test = f"self::{node_test(edge.tag)}"
    if edge.class_name:
        name = literal(f" {edge.class_name} ")
        test += f"[contains(concat(' ', normalize-space(@class), ' '), {name})]"
    test += "[contains(., ':') or contains(., '：')]" if edge.colon else ""
    return test + (f"[starts-with(normalize-space(), {literal(edge.label)})]" if edge.label else "")


def edges_around(
    run: Sequence[Node], children: Sequence[Node], *, visible: bool
) -> tuple[tuple[Edge, ...], tuple[Edge, ...]]:
    """`since` and `until` for a run among these children: an edge for each kind beside it."""
    first, last = children.index(run[0]), children.index(run[-1])

    def said(nodes: Sequence[Node]) -> list[Node]:
        return [n for n in nodes if n.text and is_plain_name(n.tag) and not (visible and n.hides)]

    before, after = said(children[:first]), said(children[last + 1 :])
    since = [_since(node, children, first) for node in _one_of_each_kind(before[::-1])]
    until = [_until(node, children[first:]) for node in _one_of_each_kind(after)]
    return tuple(edge for edge in since[::-1] if edge), tuple(until)


def _places(edge: Edge, children: Sequence[Node]) -> list[int]:
    return [
        place
        for place, child in enumerate(children)
        if child.tag == edge.tag
        and (not edge.class_name or edge.class_name in child.classes)
        and child.text.startswith(edge.label)
        and (not edge.colon or ":" in child.text or "：" in child.text)
    ]


def _kind(node: Node) -> Edge:
    names = (name for name in node.classes if is_plain_name(name) and not name[-1].isdigit())
    return Edge(tag=node.tag, class_name=next(names, ""))


def _one_of_each_kind(nodes: Sequence[Node]) -> list[Node]:
    """The first of each."""
    return [*{_kind(node): node for node in nodes[::-1]}.values()][::-1]


def _is_label(node: Node) -> bool:
    text = node.text
    return text.endswith((":", "：")) and len(text) <= _LONGEST_LABEL and xml_text(text) == text


def _since(node: Node, children: Sequence[Node], start: int) -> Edge | None:
    """The first of its kind, as the value may hold more; or else the one with its label."""
    edge, place = _kind(node), children.index(node)
    places = _places(edge, children)
    if places[0] == place:
        return edge
    if _is_label(node):
        return edge.model_copy(update={"label": node.text})
    return edge.model_copy(update={"last": True}) if places[-1] < start else None


def _until(node: Node, children: Sequence[Node]) -> Edge:
    """A plain tag such as `i` may stand in the value too, so its last place is the edge."""
    edge = _kind(node).model_copy(update={"colon": _is_label(node)})
    is_plain = not (edge.class_name or edge.colon or node.tag in BLOCK_TAGS)
    is_last = children[_places(edge, children)[-1]] is node
    is_first = children[_places(edge, children)[0]] is node
    return edge.model_copy(update={"last": is_last and (is_plain or not is_first)})
