"""Taking a page apart into the site's template and its own content.

A template surrounds the content, so it is peeled off from both ends. In the midst of a page only
menus and long repeats are taken: a heading such as "Parameters" recurs too, and is content.
"""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import chain, groupby
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborNode

from logosdb.dom.permalinks import without_sign
from logosdb.dom.tree import Element, Node, Source, build_tree
from logosdb.template.lone_page import guessed_template
from logosdb.template.pieces import HEADINGS, UNSEEN, lines_and_blocks, pieces, plain, visible_text
from logosdb.template.weights import Repeats, Weight, stands_alone, weigh

if TYPE_CHECKING:
    from logosdb_schema.hypertext import Region

_PROSE = frozenset(["a", "dl", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "pre", "ul"])
_DEEPEST = 40
_MOST_FORKS = 3
_MOST_COLUMNS = 6
_FIRST_HEADINGS = 12

Marked = list[tuple[LexborNode, "Region"]]


@dataclass(frozen=True, slots=True)
class PageParts:
    tree: Element
    """The whole page."""
    regions: dict[Node, Region]
    """The topmost nodes that are the template's."""

    def own_nodes(self) -> Iterator[Node]:
        """The body and what is in it, in document order, without template, scripts and styles."""
        return chain.from_iterable(self.own_stretches())

    def own_stretches(self) -> Iterator[list[Node]]:
        """The same nodes, parted wherever some of the template stands between them."""
        stretch: list[Node] = []
        pending: list[Node] = [
            child
            for child in self.tree.children
            if isinstance(child, Element) and child.tag == "body"
        ]
        while pending:
            node = pending.pop()
            if node in self.regions:
                yield stretch
                stretch = []
            elif not isinstance(node, Element):
                stretch.append(node)
            elif node.tag not in UNSEEN:
                stretch.append(node)
                pending.extend(reversed(node.children))
        yield stretch


class _Visit(NamedTuple):
    container: LexborNode
    at_start: bool
    at_end: bool
    depth: int
    forks: int
    is_above: bool
    """Whether all of it comes before the page's main heading."""


class _Part(NamedTuple):
    nodes: list[LexborNode]
    weight: Weight
    is_above: bool


@dataclass(frozen=True, slots=True)
class Template:
    repeats: Repeats

    def split(self, source: Source) -> PageParts:
        root = source.parse()
        marked = self.marked(root)
        tree = build_tree(root)
        twins = _Twins(root, tree)
        return PageParts(tree, {twins.of(node): region for node, region in marked})

    def own_text(self, source: Source) -> str:
        root = source.parse()
        for node, _ in self.marked(root):
            node.decompose(recursive=False)
        body = root.css_first("body")
        return visible_text(body) if body else ""

    def marked(self, root: LexborNode, wanted: Set[int] | None = None) -> Marked:
        """The topmost nodes below the `html` element that are the template's.

        `wanted` saves time: only blocks with such a `mem_id` are looked into.
        """
        body = next((child for child in root.iter() if child.tag == "body"), None)
        if body is None:
            return []
        head = root.first_child
        element = head and head.css_first("title")
        title = plain(element.text() if element else "")
        heading = _main_heading(body, title, self.repeats)
        to_heading = {node.mem_id for node in _upwards(heading)}
        marked = _Peeling(self.repeats, title, to_heading).of(body, wanted)
        if self.repeats.is_weak:
            return _topmost([*guessed_template(body, to_heading), *marked])
        return marked


def _main_heading(body: LexborNode, title: str, repeats: Repeats) -> LexborNode | None:
    """The highest heading that repeats the page's title, and is not the site's name."""
    found: dict[tuple[bool, int, int], LexborNode] = {}
    for heading in body.css("h1, h2, h3")[:_FIRST_HEADINGS]:
        text = plain(without_sign(heading.text()))
        if text and text in title and not repeats.common.issuperset(pieces([heading])):
            found[title.startswith(text), -int((heading.tag or "")[1]), -len(found)] = heading
    return found[max(found)] if found else None


def _upwards(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = node.parent


def _topmost(marked: Marked) -> Marked:
    by_id = {node.mem_id: (node, region) for node, region in marked}
    return [
        (node, region)
        for node, region in by_id.values()
        if not any(above.mem_id in by_id for above in _upwards(node.parent))
    ]


@dataclass(slots=True)
class _Peeling:
    repeats: Repeats
    title: str
    to_heading: Set[int]
    """The `mem_id` of the main heading, and of all that it is in."""

    def of(self, body: LexborNode, wanted: Set[int] | None) -> Marked:
        marked: Marked = []
        pending = [_Visit(body, True, True, 0, 0, False)]
        while pending:
            visit = pending.pop()
            parts = self._parts(visit)
            own = [number for number, part in enumerate(parts) if part.weight.is_own]
            if not own and visit.forks == 0:
                own = _keep_something(parts)
            marked.extend(_template_parts(parts, own, visit, self.repeats))
            further = _further(parts, own, visit)
            pending.extend(it for it in further if wanted is None or it.container.mem_id in wanted)
        return marked

    def _parts(self, visit: _Visit) -> list[_Part]:
        parts = []
        is_above = visit.is_above or visit.container.mem_id in self.to_heading
        for nodes in lines_and_blocks(visit.container):
            is_above = is_above and nodes[0].mem_id not in self.to_heading
            weight = weigh(nodes, self.repeats, self.title, is_above)
            if not weight.is_empty:
                parts.append(_Part(nodes, weight, is_above))
        return parts


def _keep_something(parts: list[_Part]) -> list[int]:
    """A placeholder such as "To be announced" recurs, and is still all that its page says."""
    unnamed = [n for n, part in enumerate(parts) if part.weight.role is None]
    if not unnamed:
        return []
    rarest = max(unnamed, key=lambda n: _rare_text(parts[n].weight))
    parts[rarest].weight.is_own = True
    return [rarest]


def _rare_text(weight: Weight) -> tuple[int, int]:
    return weight.repeated + weight.named - weight.everywhere, weight.repeated - weight.linked


def _template_parts(parts: list[_Part], own: list[int], visit: _Visit, repeats: Repeats) -> Marked:
    marked: Marked = []
    for is_own, group in groupby(enumerate(parts), key=lambda item: item[1].weight.is_own):
        if is_own:
            continue
        numbers, run = zip(*group, strict=True)
        leads = visit.at_start and (not own or numbers[0] < own[0])
        trails = visit.at_end and (not own or numbers[0] > own[-1])
        if own and not leads and all(part.nodes[0].tag in HEADINGS for part in run):
            continue  # of a section that is empty on this page
        is_sure = leads or trails or stands_alone([part.weight for part in run], repeats)
        place: Region = "header" if leads else "footer" if trails else "sidebar"
        for nodes, weight, _ in run:
            if is_sure or (weight.role and weight.linked) or weight.role == "footer":
                is_menu = weight.linked * 2 > weight.repeated + weight.named + weight.local
                region = weight.role or ("navigation" if is_menu else place)
                marked.extend((node, region) for node in nodes)
    return marked


def _further(parts: list[_Part], own: list[int], visit: _Visit) -> Iterator[_Visit]:
    """The page's own blocks that may still have some of the template inside."""
    if visit.depth == _DEEPEST:
        return
    forks = visit.forks + (len(own) > 1)
    is_layout = forks <= _MOST_FORKS and len(own) <= _MOST_COLUMNS
    for number in own:
        block, *others = parts[number].nodes
        at_start, at_end = visit.at_start and number == own[0], visit.at_end and number == own[-1]
        is_container = block.is_element_node and not others and block.tag not in _PROSE
        is_container = is_container and not _is_data_table(block)
        if is_container and (at_start or at_end or (is_layout and block.tag != "p")):
            yield _Visit(block, at_start, at_end, visit.depth + 1, forks, parts[number].is_above)


def _is_data_table(block: LexborNode) -> bool:
    """Its rows belong together, though some are the same on many pages."""
    return (
        block.tag == "table"
        and block.css_first("thead, th + td") is not None
        and not any(it.tag in HEADINGS for it in block.traverse())
        and len(block.css("table")) == 1
    )


class _Twins:
    """Finds the node of our own tree that was built from a parsed node."""

    def __init__(self, root: LexborNode, tree: Element) -> None:
        self._known: dict[int, Node] = {root.mem_id: tree}

    def of(self, node: LexborNode) -> Node:
        if node.mem_id not in self._known:
            assert node.parent is not None
            parent = self.of(node.parent)
            assert isinstance(parent, Element)
            children = node.parent.iter(include_text=True)
            kept = (n.mem_id for n in children if n.is_text_node or n.is_element_node)
            self._known.update(zip(kept, parent.children, strict=True))
        return self._known[node.mem_id]
