"""A page's microdata items, by the HTML standard, in the shape of JSON-LD."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborNode

from logosdb.dom.visibility import visible_text
from logosdb.errors import PageLimitError
from logosdb.urls import resolve

_URL_ATTRIBUTES = dict.fromkeys(["a", "area", "link"], "href") | {"object": "data"}
_URL_ATTRIBUTES |= dict.fromkeys(
    ["audio", "embed", "iframe", "img", "source", "track", "video"], "src"
)
_VALUE_ATTRIBUTES = {"data": "value", "meter": "value", "time": "datetime"}
_DEEPEST = 20
_MOST_VISITS = 1_000_000
"""`itemref` lets a few elements be visited for ever more items."""


class Microdata:
    def __init__(self, root: LexborNode, base: str) -> None:
        self._root, self._base, self._visits = root, base, 0

    def items(self) -> Iterator[dict[str, Any]]:
        """Pages often give an `itemprop` to an item that belongs to no other."""
        used: set[int] = set()
        for selector in ("[itemscope]:not([itemprop])", "[itemscope][itemprop]"):
            for node in self._root.css(selector):
                if node.mem_id not in used:
                    yield self._item(node, (), used)

    @cached_property
    def _by_id(self) -> dict[str | None, LexborNode]:
        return {node.id: node for node in reversed(self._root.css("[id]"))}

    def _item(self, scope: LexborNode, above: tuple[int, ...], used: set[int]) -> dict[str, Any]:
        used.add(scope.mem_id)
        above, attributes = (*above, scope.mem_id), scope.attributes
        values: dict[str, list[Any]] = {}
        for node in self._properties(scope):
            if "itemscope" not in node.attributes:
                value: Any = self._value(node)
            elif node.mem_id in above or len(above) >= _DEEPEST:
                continue
            else:
                value = self._item(node, above, used)
            for name in (node.attributes["itemprop"] or "").split():
                values.setdefault(name, []).append(value)
        own = {"@type": (attributes.get("itemtype") or "").split(), "@id": attributes.get("itemid")}
        return own | values

    def _properties(self, scope: LexborNode) -> Iterator[LexborNode]:
        names = dict.fromkeys((scope.attributes.get("itemref") or "").split())
        pending = [*scope.iter(), *(self._by_id[it] for it in names if it in self._by_id)][::-1]
        while pending:
            self._spend(1)
            node = pending.pop()
            attributes = node.attributes if node.is_element_node else {}
            if "itemprop" in attributes:
                yield node
            if "itemscope" not in attributes:
                pending += [*node.iter()][::-1]

    def _value(self, node: LexborNode) -> str | None:
        attributes, tag = node.attributes, node.tag or ""
        # The standard has `content` on `meta` alone, but search engines take it anywhere.
        for name in ("content", _VALUE_ATTRIBUTES.get(tag)):
            if name in attributes:
                return (attributes[name] or "").strip()
        if tag in _URL_ATTRIBUTES:
            address = attributes.get(_URL_ATTRIBUTES[tag])
            return address and (resolve(address, self._base) or address)
        text = visible_text(node)
        self._spend(len(text) // 100)
        return text

    def _spend(self, visits: int) -> None:
        self._visits += visits
        if self._visits > _MOST_VISITS:
            raise PageLimitError(f"microdata of more than {_MOST_VISITS:,} elements")
