"""Links as the entries of menus, pagers and tables of contents."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborNode

from logosdb.template.pieces import BLOCKS, letters

_ITEMS = frozenset(["li", "dt", "dd"])
_LISTS = frozenset(["ul", "ol", "dl", "menu", "dir"])
_WORDS = re.compile(r"[^\W\d]{3}|[\u3040-\u9fff]")
_STEPS = 8
_CELLS = frozenset(["li", "td", "th", "tr"])
_PAGER_LINKS = 10
_PAGER_LETTERS = 60


def line_led_by(link: LexborNode) -> LexborNode | None:
    """The block in which the link begins a line, but for a number or a bullet."""
    node = link
    for _ in range(_STEPS):
        before = node.prev
        while before is not None and before.tag not in BLOCKS:
            if _WORDS.search(before.text() or ""):
                return None
            before = before.prev
        parent = node.parent
        if before is not None or parent is None or parent.tag in BLOCKS:
            return parent
        node = parent
    return None


def item_around(node: LexborNode | None) -> LexborNode | None:
    for _ in range(3):
        if node is None or node.tag in _ITEMS:
            return node
        node = node.parent
    return None


def pager_around(link: LexborNode) -> list[LexborNode]:
    """The links in the line or bar that holds a link to the next or the previous page."""
    bar = link.parent
    while bar is not None and (bar.tag not in BLOCKS or bar.tag in _CELLS):
        bar = bar.parent
    if bar is None or len(links := bar.css("a[href]")) > _PAGER_LINKS:
        return []
    unlinked = letters(bar.text()) - sum(letters(each.text()) for each in links)
    return links if unlinked <= _PAGER_LETTERS else []


class Nesting:
    """Under which page's entry an item of a nested list stands."""

    def __init__(self, targets: Mapping[int, int]) -> None:
        """`targets` has the page that each link leads to, by the `mem_id` of its element."""
        self._targets = targets
        self._owners: dict[int, int | None] = {}

    def owner(self, item: LexborNode) -> int | None:
        passed = []
        owner = None
        above: LexborNode | None = item
        while above is not None and (siblings := above.parent) is not None:
            if siblings.mem_id in self._owners:
                owner = self._owners[siblings.mem_id]
                break
            passed.append(siblings.mem_id)
            above = _item_above(siblings)
            if above is not None and (owner := self._head(above)) is not None:
                break
        self._owners.update(dict.fromkeys(passed, owner))
        return owner

    def _head(self, item: LexborNode) -> int | None:
        for node in item.traverse():
            if node.tag in _LISTS:
                break
            if node.mem_id in self._targets:
                return self._targets[node.mem_id] if line_led_by(node) else None
        return None


def _item_above(sublist: LexborNode) -> LexborNode | None:
    parent = sublist.parent
    if parent is not None and parent.tag in _LISTS:  # hand-written: the sublist follows its item
        return _item_before(sublist)
    item = item_around(parent)
    if item is not None and (item.tag == "dd" or _holds_only(item, sublist)):
        return _item_before(item) or item
    return item


def _holds_only(item: LexborNode, sublist: LexborNode) -> bool:
    return all(
        node.mem_id == sublist.mem_id or node.is_comment_node or node.is_empty_text_node
        for node in item.iter(include_text=True)
    )


def _item_before(node: LexborNode) -> LexborNode | None:
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before if before is not None and before.tag in ("li", "dt") else None
