"""A page's own content as a reader sees it: lines, each in a building block and with its looks."""

import re
from dataclasses import dataclass, field

from logosdb.content.segments.looks import PLAIN, Looks, is_data_table, looks_inside
from logosdb.dom.tree import Element, Node, Text
from logosdb.template.pieces import BLOCKS
from logosdb.template.template import PageParts
from logosdb_schema.content import Block

_BREAKING = BLOCKS - {"tbody", "thead", "tfoot"} | {"button", "marquee", "option"}
_BLOCKS: dict[str, Block] = {
    **dict.fromkeys(("ul", "ol", "dl", "dir", "menu"), "list"),
    "blockquote": "quote",
    "pre": "code",
}
_CONTROLS = frozenset(["input", "select", "textarea"])
_MEDIA = frozenset(["img", "video", "canvas"])
_PICTURES = _MEDIA | {"svg"}
_DRAWN_RULE = re.compile(r"[-_=*~─—] ?(?:[-_=*~─—] ?){7,}")
_ICON_PIXELS = 32


@dataclass(slots=True)
class Line:
    block: Block
    holder: Element
    """The element that makes its block. The lines of one list or table share it."""
    first: Node
    last: Node
    runs: list[tuple[str, Looks]] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    """What each of its images is called."""
    cells: int = 0
    """In a row of a table, how many cells have text."""
    text: str = ""


@dataclass(slots=True)
class _Context:
    holder: Element
    block: Block = "paragraph"
    looks: Looks = PLAIN
    breaker: Element | None = None
    """The nearest element around that starts and ends a line."""
    cell: Element | None = None


def lines_of(parts: PageParts) -> list[Line]:
    """Every text of the page's own content is in one line."""
    stretches = list(parts.own_stretches())
    content = _from_first_to_last_content(stretches)
    contexts: dict[Element | None, _Context] = {parts.tree: _Context(parts.tree)}
    reader = _Reader()
    for number, stretch in enumerate(stretches):
        for node in stretch:
            context = contexts[node.parent]
            if isinstance(node, Text):
                reader.read_text(node, context)
            else:
                contexts[node] = inside = _context_inside(node, context)
                if number in content:
                    reader.read_element(node, inside)
    return [_finished(line) for line in reader.lines]


def _from_first_to_last_content(stretches: list[list[Node]]) -> range:
    """Leaves out what stands beyond the template at either end, and says nothing.

    The template is known by its texts and images, so a menu's checkbox or icon is never marked.
    """
    found = [number for number, nodes in enumerate(stretches) if any(map(_is_content, nodes))]
    return range(found[0], found[-1] + 1) if found else range(len(stretches))


def _is_content(node: Node) -> bool:
    return bool(node.text.strip()) if isinstance(node, Text) else node.tag in _MEDIA


def _context_inside(element: Element, around: _Context) -> _Context:
    tag, looks = element.tag, looks_inside(element, around.looks)
    if tag not in _BREAKING:
        return _Context(around.holder, around.block, looks, around.breaker, around.cell)
    if around.block == "table":
        cell = element if tag in ("td", "th") else around.cell
        breaker = element if tag in ("tr", "caption") else around.breaker
        return _Context(around.holder, "table", looks, breaker, cell)
    if tag == "table" and is_data_table(element):
        return _Context(element, "table", looks, element)
    if around.block == "list" or (around.block != "paragraph" and tag not in _BLOCKS):
        return _Context(around.holder, around.block, looks, element)
    return _Context(element, _BLOCKS.get(tag, "paragraph"), looks, element)


class _Reader:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._open: Line | None = None
        self._context: _Context | None = None

    def read_text(self, node: Text, context: _Context) -> None:
        if not node.text.strip():
            if self._open:
                self._open.runs.append((node.text if context.block == "code" else " ", PLAIN))
            return
        self._line(node, context).runs.append((node.text, context.looks))

    def read_element(self, element: Element, context: _Context) -> None:
        if element.tag == "hr" and context.block != "table":
            self.lines.append(Line("rule", element, element, element))
            self._open = None
        elif element.tag in _BREAKING:
            if context.block == "table" and self._open:
                self._open.runs.append((" ", PLAIN))
            else:
                self._open = None
        elif element.tag in _PICTURES and not _is_icon(element):
            self._line(element, context).pictures.append(element.attributes.get("alt", ""))
        elif element.tag in _CONTROLS and element.attributes.get("type", "").lower() != "hidden":
            self._line(element, context).block = "form"

    def _line(self, node: Node, context: _Context) -> Line:
        before, self._context = self._context, context
        if self._open is None or before is None or before.breaker is not context.breaker:
            self._open = Line(context.block, context.holder, node, node, cells=1)
            self.lines.append(self._open)
        elif before.cell is not context.cell:
            self._open.cells += 1
        self._open.last = node
        return self._open


def _is_icon(image: Element) -> bool:
    sizes = [image.attributes.get(side, "").removesuffix("px") for side in ("width", "height")]
    return any(size.isdecimal() and int(size[:6]) <= _ICON_PIXELS for size in sizes)


def _finished(line: Line) -> Line:
    text = "".join(run for run, _ in line.runs)
    line.text = text.strip("\n").rstrip() if line.block == "code" else " ".join(text.split())
    if line.block == "paragraph" and not line.text:
        line.block = "image"
    elif line.block == "paragraph" and _DRAWN_RULE.fullmatch(line.text):
        line.block = "rule"
    return line
