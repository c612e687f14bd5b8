"""Cutting a page's own content into segments, at headings, rules, lists and tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from logosdb.content.segments.headings import RUN_IN, Heading, headings_of
from logosdb.content.segments.lines import Line, lines_of
from logosdb.dom.permalinks import without_sign
from logosdb.dom.tree import Element, Node
from logosdb.store.graph.segments import Segment
from logosdb.template.template import PageParts

_COLLECTIONS = ("list", "table")
_MARKUP_LEVELS = 4


@dataclass(frozen=True, slots=True)
class Cut:
    """A segment, with what else tells its function."""

    segment: Segment
    above: int | None
    """The place of the segment whose heading it stands under."""
    body: str
    """Its text without the heading, and with what its images are called."""
    linked: float
    """The share of the body that is the text of links."""
    pictures: int
    markup: frozenset[str]
    """The tags and classes nearest around its lines, as `td` and `.price`."""


@dataclass(slots=True)
class _Section:
    above: int | None = None
    heading: Heading | None = None
    lines: list[Line] = field(default_factory=list)
    collection: Element | None = None
    """The list or table that it has."""

    @property
    def has_heading_line(self) -> bool:
        return self.heading is not None and self.heading.rank != RUN_IN

    @property
    def has_body(self) -> bool:
        return any(line.block != "rule" for line in islice(self.lines, self.has_heading_line, None))


def cut_page(parts: PageParts) -> list[Cut]:
    """Each text of the page's own content is in one of the segments."""
    sections = _sections(lines_of(parts))
    ranges = _ranges(parts, [(each.lines[0].first, each.lines[-1].last) for each in sections])
    return [_cut(section, *nodes) for section, nodes in zip(sections, ranges, strict=True)]


def _sections(lines: Sequence[Line]) -> list[_Section]:
    sections: list[_Section] = []
    outline: list[tuple[float, int]] = []
    for line, heading in zip(lines, headings_of(lines), strict=True):
        last = sections[-1] if sections else None
        if last is None and line.block == "rule" and not line.text:
            continue
        if heading:
            # A heading straight after one of its rank, as a speaker after "Keynote", is below it.
            is_subtitle = last and last.heading and not last.has_body
            is_subtitle = is_subtitle and outline[-1][0] == heading.rank
            rank = heading.rank + 0.1 if is_subtitle else heading.rank
            while outline and outline[-1][0] >= rank:
                outline.pop()
            sections.append(_Section(outline[-1][1] if outline else None, heading))
            outline.append((rank, len(sections) - 1))
        elif last is None or _is_ruled_off(last, line):
            sections.append(_Section(outline[-1][1] if outline else None))
        elif line.block in _COLLECTIONS and last.collection not in (None, line.holder):
            # A further list or table takes with it the line that introduces it.
            opening = [last.lines.pop()] if last.lines[-1].block == "paragraph" else []
            sections.append(_Section(outline[-1][1] if outline else None, lines=opening))
        sections[-1].lines.append(line)
        if line.block in _COLLECTIONS and not heading:
            sections[-1].collection = line.holder
    return sections


def _is_ruled_off(section: _Section, line: Line) -> bool:
    """A rule straight under a heading only underlines it."""
    return line.block != "rule" and section.lines[-1].block == "rule" and section.has_body


def _cut(section: _Section, first_node: int, last_node: int) -> Cut:
    body = section.lines[section.has_heading_line :]
    pictures = [name for line in section.lines for name in line.pictures]
    linked = sum(len(text.strip()) for line in body for text, looks in line.runs if looks.linked)
    segment = Segment(
        heading=without_sign(section.heading.text).rstrip(": ") if section.heading else None,
        text="\n".join(line.text for line in section.lines if line.text),
        blocks=["heading"] * section.has_heading_line + list(_blocks(body)),
        first_node=first_node,
        last_node=last_node,
    )
    return Cut(
        segment,
        section.above,
        body="\n".join(filter(None, [*(line.text for line in body), *pictures])),
        linked=min(1.0, linked / max(1, sum(len(line.text) for line in body))),
        pictures=len(pictures),
        markup=_markup_around(section.lines),
    )


def _markup_around(lines: list[Line]) -> frozenset[str]:
    level: Iterable[Node] = [line.first for line in lines]
    around: set[Element] = set()
    for _ in range(_MARKUP_LEVELS):
        level = parents = {node.parent for node in level if node.parent}
        around |= parents
    classes = {element.attributes.get("class", "") for element in around}
    names = (f".{name}" for written in classes for name in written.split()[:5])
    return frozenset([*names, *(element.tag for element in around)])


def _blocks(lines: list[Line]) -> Iterator[str]:
    def block(line: Line) -> tuple[str, Element | None]:
        return line.block, None if line.block in ("form", "image") else line.holder

    for (kind, _), of_block in groupby(lines, block):
        yield kind
        if kind != "image" and any(line.pictures for line in of_block):
            yield "image"


def _ranges(parts: PageParts, spans: list[tuple[Node, Node]]) -> Iterator[tuple[int, int]]:
    """From first to last node, widened to the elements that hold nothing of another segment."""
    nodes = list(parts.tree.walk())
    start = {node: number for number, node in enumerate(nodes)}
    end: dict[Node, int] = {}
    shared: set[Node | None] = {None, parts.tree, *parts.tree.children}
    for node in reversed(nodes):
        children = node.children if isinstance(node, Element) else []
        end[node] = end[children[-1]] if children else start[node]
        if node in parts.regions or node in shared:
            shared.add(node.parent)

    def widest(node: Node, after: int, before: int) -> Node:
        while (up := node.parent) and up not in shared and start[up] > after and end[up] < before:
            node = up
        return node

    after = 0
    for number, (first, last) in enumerate(spans):
        before = start[spans[number + 1][0]] if number + 1 < len(spans) else len(nodes)
        low = start[widest(first, after, before)]
        after = min(end[widest(last, after, before)], before - 1)
        yield low, after
