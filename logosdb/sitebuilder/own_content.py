"""What one part shows of its stored page, measured once for those who write it out."""

from collections.abc import Iterator

from logosdb.dom.tree import Element, Node, Text
from logosdb.sitebuilder.sanitiser import HEADINGS
from logosdb.template.template import PageParts

EMBEDDED = {"object": "data"} | dict.fromkeys(
    ["audio", "embed", "iframe", "source", "video"], "src"
)
"""Elements that become links, each with the attribute that has its URL."""

_LONGEST_HEADING = 300
_LONGEST_CELL = 1_500


def fragments_of(element: Element) -> list[str]:
    names = [element.attributes.get("id"), element.tag == "a" and element.attributes.get("name")]
    return list(dict.fromkeys(name for name in names if name))


def child_elements(element: Element, *tags: str) -> Iterator[Element]:
    return (child for child in element.children if isinstance(child, Element) and child.tag in tags)


class PageNodes:
    """Listed once for a page, however many parts it has."""

    def __init__(self, parts: PageParts) -> None:
        self.tree = parts.tree
        self.all = list(parts.tree.walk())
        self.own = set(parts.own_nodes())
        self.own_frames = {
            node
            for node in self.all
            if isinstance(node, Element)
            and node.tag == "iframe"
            and node.parent in self.own
            and node not in parts.regions
        }


class OwnContent:
    def __init__(self, page: PageNodes, numbers: range) -> None:
        self.tree, self.own = page.tree, page.own
        nodes = page.all[numbers.start : numbers.stop]
        self.inside = set(nodes)
        """The nodes of this part, the template's among them."""
        self._own = [node for node in nodes if node in page.own or node in page.own_frames]
        self.sizes: dict[Node, int] = {}
        """For each node that shows something: its characters, with 1 for an image or a link."""
        self._hold_tables: set[Node] = set()
        self._hold_headings: set[Node] = set()
        for node in reversed(self._own):
            self._measure(node)
        self.around: set[Node] = set()
        """The elements that begin before this part, and reach into it."""
        above = nodes[0].parent if nodes else None
        while above:
            self.around.add(above)
            self._measure(above)
            above = above.parent

    def _measure(self, node: Node) -> None:
        size = self.sizes.get(node, 0) + (_size(node) if node in self.inside else 0)
        if not size or node.parent is None:
            return
        self.sizes[node] = size
        self.sizes[node.parent] = self.sizes.get(node.parent, 0) + size
        if isinstance(node, Element):
            if node.tag == "table" or node in self._hold_tables:
                self._hold_tables.add(node.parent)
            if node.tag in HEADINGS or node in self._hold_headings:
                self._hold_headings.add(node.parent)

    def headings(self) -> list[Element]:
        """Without those that only serve to make whole paragraphs bold."""
        return [
            node
            for node in self._own
            if isinstance(node, Element)
            and node.tag in HEADINGS
            and 0 < self.sizes.get(node, 0) <= _LONGEST_HEADING
            and node not in self._hold_tables
        ]

    def texts(self) -> Iterator[Text]:
        return (node for node in self._own if isinstance(node, Text) and node in self.sizes)

    def opening_heading(self) -> Element | None:
        """The heading that has the first text."""
        headings, first = set(self.headings()), next(self.texts(), None)
        holder = first.parent if first else None
        while holder and holder not in headings:
            holder = holder.parent
        return holder

    def text_of(self, element: Element) -> str:
        texts = (
            node.text if isinstance(node, Text) else " " * (node.tag == "br")
            for node in element.walk()
            if node in self.own
        )
        return " ".join("".join(texts).split())

    def description(self) -> str | None:
        for head in child_elements(self.tree, "head"):
            for meta in child_elements(head, "meta"):
                if meta.attributes.get("name", "").lower() == "description":
                    return meta.attributes.get("content") or None
        return None

    def fragments(self) -> set[str]:
        elements = (node for node in self._own if isinstance(node, Element))
        return {name for element in elements for name in fragments_of(element)}

    def hrefs_elsewhere(self) -> set[str]:
        """Of the page's own links that its other parts show."""
        others = self.own - self.inside
        return {node.attributes.get("href", "") for node in others if isinstance(node, Element)}

    def shown_children(self, element: Element) -> list[Node]:
        return [child for child in element.children if child in self.sizes]

    def filled_cells(self, row: Element) -> list[Element]:
        return [cell for cell in child_elements(row, "td", "th") if cell in self.sizes]

    def is_data(self, table: Element) -> bool:
        """Whether a table is a grid of data, and not an old way to lay out a page."""
        groups = child_elements(table, "thead", "tbody", "tfoot")
        rows = [self.filled_cells(row) for group in groups for row in child_elements(group, "tr")]
        wide = [row for row in rows if len(row) > 1]
        if table.attributes.get("role") == "presentation":
            return False
        if not wide:  # one column
            has_head = any(head in self.sizes for head in child_elements(table, "thead"))
            return has_head and len(rows) > 1
        if table in self._hold_tables and len(wide) < 4:
            return False
        cells = [cell for row in rows for cell in row]
        if len(wide) < 3 and any(
            self.sizes[cell] > _LONGEST_CELL or cell in self._hold_headings for cell in cells
        ):
            return False
        return len(wide) > 1 or any(cell.tag == "th" for cell in cells)


def _size(node: Node) -> int:
    if isinstance(node, Text):
        return len(node.text.strip())
    if node.tag == "img":
        return int(not _is_spacer(node))
    if node.tag == "area":
        return int("href" in node.attributes)
    if node.tag == "a":
        return int(not node.attributes.get("href", "#").startswith(("#", "javascript:")))
    return int(node.tag in EMBEDDED and bool(node.attributes.get(EMBEDDED[node.tag])))


def _is_spacer(image: Element) -> bool:
    sides = (image.attributes.get(side, "").strip() for side in ("width", "height"))
    return any(side in ("0", "1", "2") for side in sides)
