"""The nodes that wrappers work on: a page's tree, unfolded only where a rule looks at it.

A rule touches a few dozen of a page's thousands of nodes, so building them all would cost several
times as much as parsing the page.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, Generic, TypeVar

from selectolax.lexbor import LexborNode

from logosdb.dom import tree
from logosdb.dom.visibility import hides, visible_text

TEXT = "#text"
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_OTHER_ASCII_SPACE = re.compile("[\x0b\x0c\x1c-\x1f]")
_T = TypeVar("_T")


def normalize_space(text: str) -> str:
    """XPath's function of that name, for which a no-break space is no space."""
    if text.isascii() and not _OTHER_ASCII_SPACE.search(text):
        return " ".join(text.split())
    return _XML_SPACE.sub(" ", text).strip(" ")


class lazy(Generic[_T]):  # noqa: N801 - a decorator
    """`functools.cached_property` without the lock that makes it slow in Python 3.11."""

    def __init__(self, compute: Callable[[Any], _T]) -> None:
        self._compute = compute
        self._name = compute.__name__

    def __get__(self, instance: object, owner: object = None) -> _T:
        value = instance.__dict__[self._name] = self._compute(instance)
        return value


class Node:
    """An element, or a text, whose tag is `TEXT`."""

    def __init__(self, source: LexborNode | tree.Element | str, parent: Node | None = None) -> None:
        self.source = source
        self.parent = parent
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.tag: str = TEXT if isinstance(source, str) else source.tag or ""
        # The page's parsed elements that have a node: a search unfolds none of their siblings.
        self._known: dict[int, Node] = {} if parent is None else parent._known
        self.root: Node = self if parent is None else parent.root
        if isinstance(source, LexborNode):
            self._known[source.mem_id] = self

    @lazy
    def children(self) -> list[Node]:
        source, known = self.source, self._known
        if isinstance(source, str):
            return []
        if isinstance(source, tree.Element):
            found = [Node(c.text if isinstance(c, tree.Text) else c, self) for c in source.children]
        else:
            found = []
            for child in source.iter(include_text=True):
                if child.is_text_node:
                    found.append(Node(child.text_content or "", self))
                elif child.is_element_node:
                    found.append(known.get(child.mem_id) or Node(child, self))
        for index, node in enumerate(found):
            node.index = index
        return found

    @property
    def is_parsed(self) -> bool:
        """Whether its page is the parser's tree, and no stored one."""
        return bool(self._known)

    @lazy
    def index(self) -> int:
        """Its place among its parent's children."""
        return self.parent.children.index(self) if self.parent else 0

    @lazy
    def attributes(self) -> dict[str, str]:
        if isinstance(self.source, str):
            return {}
        if isinstance(self.source, tree.Element):
            return self.source.attributes
        found = self.source.attributes
        if None in found.values():
            return {name: value or "" for name, value in found.items()}
        return found  # type: ignore[return-value]

    @lazy
    def classes(self) -> list[str]:
        names = self.attributes.get("class")
        if names and names.isprintable():  # no white space but the plain one
            return names.split()
        return names.split(" ") if names and (names := normalize_space(names)) else []

    @lazy
    def text(self) -> str:
        """XPath's `normalize-space(.)`."""
        return normalize_space(self.raw_text)

    @property
    def raw_text(self) -> str:
        source = self.source
        if isinstance(source, str):
            return source
        return source.text if isinstance(source, tree.Element) else source.text()

    @lazy
    def hides(self) -> bool:
        """A hidden `html` or `body` only waits for a script."""
        source = self.source
        if isinstance(source, LexborNode) and "attributes" not in self.__dict__:
            return self.depth > 1 and hides(source.attributes)
        return self.depth > 1 and self.tag != TEXT and hides(self.attributes)

    @lazy
    def is_hidden(self) -> bool:
        if self.parent and "is_hidden" in self.parent.__dict__:
            return self.parent.is_hidden or self.hides
        # From the top down, since a page may nest deeper than Python recurses.
        unsettled, above = [], self.parent
        while above and "is_hidden" not in above.__dict__:
            unsettled.append(above)
            above = above.parent
        hidden = bool(above and above.is_hidden)
        for node in reversed(unsettled):
            node.is_hidden = hidden = hidden or node.hides
        return hidden or self.hides

    @lazy
    def parsed_text(self) -> str | None:
        """What a reader sees of it, where the parser's tree can tell without unfolding it."""
        source = self.source
        if not self.parent or not isinstance(source, LexborNode):
            return None
        if (first := source.first_child) and first.is_text_node and not first.next:
            return " ".join((first.text_content or "").split())
        return visible_text(source)

    @lazy
    def json(self) -> dict[object, Any]:
        """What has been parsed of its text and attributes."""
        return {}

    @lazy
    def line(self) -> tuple[Node, ...]:
        """This node and its ancestors, upward."""
        nodes = [self]
        node = self.parent
        while node is not None and "line" not in node.__dict__:
            nodes.append(node)
            node = node.parent
        return (*nodes, *node.line) if node else tuple(nodes)

    @lazy
    def order(self) -> tuple[int, ...]:
        """Sorts nodes in document order."""
        return tuple([node.index for node in reversed(self.line)])

    @lazy
    def previous(self) -> Node | None:
        """The nearest element among the siblings before this node."""
        return next((node for node in self.siblings(-1) if node.tag != TEXT), None)

    @lazy
    def next(self) -> Node | None:
        return next((node for node in self.siblings(1) if node.tag != TEXT), None)

    @lazy
    def text_node_before(self) -> Node | None:
        """The nearest text before this node that is not blank."""
        return self._text_beside(-1)

    @lazy
    def text_before(self) -> str:
        return self.text_node_before.text if self.text_node_before else ""

    @lazy
    def text_after(self) -> str:
        return node.text if (node := self._text_beside(1)) else ""

    @lazy
    def first_text(self) -> str:
        return node.text if (node := self._edge_text(1)) else ""

    @lazy
    def by_tag(self) -> dict[str, list[Node]]:
        """This node and those below it, in document order."""
        found: dict[str, list[Node]] = {}
        for node in self.walk():
            found.setdefault(node.tag, []).append(node)
        return found

    @lazy
    def elements(self) -> list[Node]:
        return [node for node in self.walk() if node.tag != TEXT]

    @lazy
    def by_name(self) -> dict[str, list[Node]]:
        """The elements at and below this one by each class and by id, in document order."""
        found: dict[str, list[Node]] = {}
        for node in self.elements:
            if attributes := node.attributes:
                for name in {*node.classes, attributes.get("id", "")}:
                    found.setdefault(name, []).append(node)
        return found

    @lazy
    def texts_by_start(self) -> dict[str, list[Node]]:
        """The texts below this node, by their first two characters."""
        found: dict[str, list[Node]] = {}
        for node in self.by_tag.get(TEXT, []):
            if not str(node.source).isspace():
                found.setdefault(node.text[:2], []).append(node)
        return found

    def siblings(self, direction: int) -> Iterator[Node]:
        """The nodes after this one in its parent, or for -1 those before it, the nearest first."""
        if self.parent:
            nodes = self.parent.children
            for index in range(
                self.index + direction, len(nodes) if direction > 0 else -1, direction
            ):
                yield nodes[index]

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.tag != TEXT:
                pending += node.children[::-1]

    def release(self) -> None:
        """Empty all the nodes of this page, whose cycles would keep the parser's tree in memory."""
        known = self._known
        for node in [*known.values()]:
            for text in node.__dict__.get("children", ()):
                if isinstance(text.__dict__.get("source"), str):
                    text.__dict__.clear()
            node.__dict__.clear()
        known.clear()

    def has_class_below(self, name: str) -> bool:
        source = self.source
        if isinstance(source, LexborNode) and "elements" not in self.__dict__:
            # The walk ends at the first, and unfolds nothing.
            classes = (
                below.attributes.get("class") for below in islice(source.traverse(), 1, None)
            )
            return any(name in normalize_space(c).split(" ") for c in classes if c and name in c)
        return any(name in below.classes for below in self.elements[1:])

    def holds(self, other: Node) -> bool:
        """Whether `other` is this node or lies below it."""
        steps = other.depth - self.depth
        return steps >= 0 and other.line[steps] is self

    def css(self, selector: str) -> Iterator[Node] | None:
        """What the parser's own search finds in this page; None for any other node or tree."""
        if self.parent or not isinstance(self.source, LexborNode):
            return None
        return map(self._unfolded, self._found_by(self.source, selector))

    def _found_by(self, root: LexborNode, selector: str) -> Iterator[LexborNode]:
        """Most rules take the first, and a search for that ends early."""
        searches, given = self._searches, 0
        if selector not in searches:
            if (first := root.css_first(selector)) is None:
                searches[selector] = []
            else:
                given = 1
                yield first
        if selector not in searches:
            searches[selector] = root.css(selector)
        yield from islice(searches[selector], given, None)

    @lazy
    def _searches(self) -> dict[str, list[LexborNode]]:
        return {}

    def _unfolded(self, parsed: LexborNode) -> Node:
        way = []
        while (node := self._known.get(parsed.mem_id)) is None:
            way.append(parsed)
            parsed = parsed.parent  # type: ignore[assignment]  # the root is known
        for below in reversed(way):
            node = Node(below, node)
        return node

    def _text_beside(self, direction: int) -> Node | None:
        for node in self.line:
            for sibling in node.siblings(direction):
                if text := sibling._edge_text(direction):
                    return text
        return None

    def _edge_text(self, direction: int) -> Node | None:
        pending = [self]
        while pending:
            node = pending.pop()
            if node.tag != TEXT:
                pending += node.children[::-direction]
            elif node.text:
                return node
        return None


def common_ancestor(nodes: list[Node]) -> Node:
    """The lowest node that holds all of these, which are of one page."""
    return next(above for above in nodes[0].line if all(above.holds(node) for node in nodes))
