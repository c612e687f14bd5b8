"""Links as the entries of menus, pagers and tables of contents."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from logosdb.template.pieces import BLOCKS, UNSEEN, letters

Headings = tuple[str, ...]

_ITEMS = frozenset(["li", "dt", "dd"])
_LISTS = frozenset(["ul", "ol", "dl", "menu", "dir"])
_WORDS = re.compile(r"[^\W\d]{3}|[\u3040-\u9fff]")
_STEPS = 8
_MOST_BEFORE = 60
"""Icons and spaces before an entry, or the letters of an index."""
_CELLS = frozenset(["li", "td", "th", "tr"])
_MENU_ENDS = frozenset(["nav", "aside", "main", "header", "footer", "body"])
_PART_TITLE = re.compile("title|head|caption")
_CURRENT = re.compile("current|active|selected")
_LONGEST_HEADING = 80
_PAGER_LINKS = 10
_PAGER_LETTERS = 60


def line_led_by(link: LexborNode) -> LexborNode | None:
    """The block in which the link begins a line, but for a number or a bullet."""
    node = link
    for _ in range(_STEPS):
        before, passed = node.prev, 0
        while before is not None and before.tag not in BLOCKS:
            if passed == _MOST_BEFORE or _WORDS.search(before.text() or ""):
                return None
            before, passed = before.prev, passed + 1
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


class Above(NamedTuple):
    """What stands above an entry of a nested menu."""

    page: int | None = None
    headings: Headings = ()
    """Between that page's entry and this one: those that have no page, from the top."""

    def below(self, head: int | str | None) -> "Above":
        if isinstance(head, int):
            return Above(head)
        return Above(self.page, (*self.headings, head)) if head else self


class Nesting:
    def __init__(self, targets: Mapping[int, int]) -> None:
        """`targets` has the page that each link leads to, by the `mem_id` of its element."""
        self._targets = targets
        self._known: dict[int, Above] = {}
        self._titles: dict[int, str | None] = {}

    def above_item(self, item: LexborNode) -> Above:
        """In nested lists."""
        passed: list[tuple[LexborNode, str | None, int | str | None]] = []
        found = Above()
        above: LexborNode | None = item
        while above is not None and (siblings := above.parent) is not None:
            if siblings.mem_id in self._known:
                found = self._known[siblings.mem_id]
                break
            above = _item_above(siblings)
            head = _caption(siblings) if above is None else self._head(above, siblings)
            passed.append((siblings, self._part_title(above) if above else None, head))
            if isinstance(head, int):
                break
        for siblings, title, head in reversed(passed):
            found = self._known[siblings.mem_id] = found.below(title).below(head)
        return found.below(self._part_title(item))

    def _part_title(self, item: LexborNode) -> str | None:
        """An earlier item that is named a title, and heads those that follow."""
        if item.mem_id not in self._titles and item.parent is not None:
            title = None
            for each in item.parent.iter():
                is_title = _PART_TITLE.search(each.attributes.get("class") or "")
                if is_title and not each.css_first("a[href], ul, ol"):
                    title = _label(each.text())
                self._titles[each.mem_id] = title
        return self._titles.get(item.mem_id)

    def above_line(self, line: LexborNode) -> Above:
        """In a menu of `div`s, where a group is a head and then a box with the entries."""
        passed: list[LexborNode] = []
        found, node = Above(), line
        while (group := node.parent) is not None and group.tag not in _MENU_ENDS:
            if node.mem_id in self._known:
                found = self._known[node.mem_id]
                break
            passed.append(node)
            node = group
        for node in reversed(passed):
            head = _element_before(node)
            is_group = head and not _element_before(head) and _kind(head) != _kind(node)
            if head and is_group and node is not line and _is_repeated(node):
                found = found.below(self._head(head, node))
            self._known[node.mem_id] = found
        return found

    def _head(self, item: LexborNode, sublist: LexborNode) -> int | str | None:
        """The page that an item stands for, or else its text."""
        text = None
        for node in item.traverse(include_text=True):
            if node.tag in _LISTS or node.mem_id == sublist.mem_id:
                break
            if (page := self._targets.get(node.mem_id)) is not None:
                if not line_led_by(node):
                    return None
                # A heading may lead to its first entry.
                first = sublist.css_first("a[href]")
                is_first = first and self._targets.get(first.mem_id) == page
                if (first and is_first and not _same_entry(node, first)) or _is_button(node):
                    return _label(node.text())
                return page
            if node.is_text_node and node.parent and node.parent.tag not in UNSEEN:
                text = text or _label(node.text_content or "")
        return text


def _is_button(link: LexborNode) -> bool:
    """`#` opens a submenu, unless the entry is marked as the page that is shown."""
    names = link.attributes
    is_current = "aria-current" in names or _CURRENT.search(names.get("class") or "")
    return names.get("href") == "#" and (names.get("role") == "button" or not is_current)


def _same_entry(link: LexborNode, other: LexborNode) -> bool:
    """Whether `other` is the same page again, or a part of it."""
    return "#" in (other.attrs.get("href") or "") or _label(link.text()) == _label(other.text())


def _label(text: str) -> str | None:
    words = " ".join(text.split())
    return words if letters(words) and len(words) <= _LONGEST_HEADING else None


def _caption(top_list: LexborNode) -> str | None:
    """The heading before one of a menu's several lists. One above the whole menu tells nothing."""
    before = _element_before(top_list)
    if before is None or before.tag in _LISTS or before.css_first("a[href], ul, ol"):
        return None
    return _label(before.text()) if _has_peer(top_list) or _has_peer(top_list.parent) else None


def _is_repeated(box: LexborNode) -> bool:
    """Whether the group around a box of entries has others of its class beside or within it."""
    name = _kind(box.parent or box)[1]
    return _has_peer(box.parent) or bool(name and any(_kind(it)[1] == name for it in box.iter()))


def _has_peer(node: LexborNode | None) -> bool:
    if node is None or node.parent is None:
        return False
    peers = (it for it in node.parent.iter() if it.mem_id != node.mem_id and it.tag == node.tag)
    return any(_kind(peer) == _kind(node) and peer.css_first("a[href]") for peer in peers)


def _kind(node: LexborNode) -> tuple[str | None, str]:
    """Further classes tell a state, such as `active`."""
    first = next(iter((node.attributes.get("class") or "").split()), "")
    return node.tag, "" if node.tag in _LISTS else first


def _element_before(node: LexborNode) -> LexborNode | None:
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before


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
    before = _element_before(node)
    return before if before is not None and before.tag in ("li", "dt") else None
