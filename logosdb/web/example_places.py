"""Examples' places. The page names a node by its number, and `learn` takes an XPath."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from lxml import etree

import logosdb

_ABSOLUTE = "data-absolute-"

Example = dict[str, Any]
"""A value that was seen on its page is `{"value", "node"}`, whose `node` may be None."""


class _Node(NamedTuple):
    element: Any
    text: str | None = None
    text_number: int = 0
    """Of a text: its place among its element's texts, from 1."""


def _bare(text: str) -> str:
    return "".join(text.split()).casefold()


class _Page:
    def __init__(self, xhtml: str) -> None:
        self._tree = etree.fromstring(xhtml.encode(), etree.XMLParser(huge_tree=True)).getroottree()
        self._nodes: list[_Node] = []
        texts: list[int] = []

        def add_text(element: Any, text: str | None) -> None:
            if text and element is not None:
                texts[-1] += 1
                self._nodes.append(_Node(element, text, texts[-1]))

        for event, node in etree.iterwalk(self._tree, events=("start", "end", "comment")):
            if event == "start":
                self._nodes.append(_Node(node))
                texts.append(0)
                add_text(node, node.text)
                continue
            if event == "end":
                texts.pop()
            add_text(node.getparent(), node.tail)

    def text_at(self, number: int | None) -> str:
        if number is None or not 0 <= number < len(self._nodes):
            return ""
        element, text, _ = self._nodes[number]
        return " ".join((text or "".join(element.itertext())).split())

    def xpath(self, number: int, value: str) -> str | None:
        """Of the node, or of the attribute around it, that has this value."""
        if not 0 <= number < len(self._nodes):
            return None
        element, text, text_number = self._nodes[number]
        if _bare(value) in _bare(self.text_at(number)):
            is_part = text is not None and len(element) > 0
            return self._tree.getpath(element) + f"/text()[{text_number}]" * is_part
        for around in (element, *element.iterancestors()):
            for name, stated in around.items():
                if _bare(stated) == _bare(value):
                    return f"{self._tree.getpath(around)}/@{name.removeprefix(_ABSOLUTE)}"
        return None

    def number(self, xpath: str) -> int | None:
        found: Any = self._tree.xpath(xpath)
        if not (isinstance(found, list) and found):
            return None
        place: Any = found[0]
        wanted: tuple[Any, str | None] = (place, None)
        if hasattr(place, "is_tail"):
            element = place.getparent().getparent() if place.is_tail else place.getparent()
            wanted = (element, None if place.is_attribute else str(place))
        return next((at for at, node in enumerate(self._nodes) if node[:2] == wanted), None)

    def has(self, value: str) -> bool:
        everything = [
            self.text_at(0),
            *(it for node in self._nodes for it in node.element.values()),
        ]
        return any(_bare(value) in _bare(text) for text in everything)


class Places:
    def __init__(self, site: logosdb.Site) -> None:
        self._page = cache(lambda path: _Page(site.xhtml(path)))

    def with_xpaths(self, examples: list[Example]) -> list[Example] | None:
        """As `learn` takes them; None if a value is not in its place any more."""
        rows = [_mapped(example, self._with_xpath) for example in examples]
        is_lost = any(it["xpath"] is None for row in rows for _, it in _placed(row))
        return None if is_lost else rows

    def with_nodes(self, examples: list[Example]) -> list[Example]:
        """Of a stored wrapper, as the page takes them."""
        return [_mapped(example, self._with_node) for example in examples]

    def changes(self, examples: list[Example]) -> list[dict[str, Any]]:
        """The values that were seen on their page, and are no longer there."""
        found = []
        for number, example in enumerate(examples):
            for field, cell in _placed(example):
                page, value, node = self._page(example["page"]), cell["value"], cell["node"]
                if not (page.has(value) if node is None else page.xpath(node, value)):
                    now = {"now": page.text_at(node)[:300], "is_elsewhere": page.has(value)}
                    found.append({"example": number, "field": field, "was": value, **now})
        return found

    def _with_xpath(self, path: str, cell: Any) -> Any:
        if not isinstance(cell, dict):
            return cell
        if cell["node"] is None:
            return cell["value"]
        return {
            "value": cell["value"],
            "xpath": self._page(path).xpath(cell["node"], cell["value"]),
        }

    def _with_node(self, path: str, cell: Any) -> Any:
        if not isinstance(cell, dict):
            return cell and {"value": cell, "node": None}
        try:
            return {"value": cell["value"], "node": self._page(path).number(cell["xpath"])}
        except (logosdb.LogosError, etree.XPathError):  # the page is gone, which a trial tells
            return {"value": cell["value"], "node": None}


def _mapped(example: Example, change: Callable[[str, Any], Any]) -> Example:
    path = example["page"]
    return {
        field: [change(path, it) for it in cell] if isinstance(cell, list) else change(path, cell)
        for field, cell in example.items()
    } | {"page": path}


def _placed(example: Example) -> Iterator[tuple[str, dict[str, Any]]]:
    for field, cell in example.items():
        for each in cell if isinstance(cell, list) else [cell]:
            if isinstance(each, dict):
                yield field, each
