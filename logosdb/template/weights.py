"""Whether one line or block of a page can be the template's.

A template is made of what many pages repeat, and of the names of pages: in menus, breadcrumbs and
links to the next page. Any other text makes a block the page's own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from logosdb.template.pieces import Piece, letters, placed_pieces, plain
from logosdb.template.roles import role_of

if TYPE_CHECKING:
    from logosdb_schema.hypertext import Region

_FEW_NAMES = 6
_SENTENCE = 60
_LONG_LIST = 1_000
_LONG_MENU = 30
_LONG_DECLARED_MENU = 6
_STRAY_TEXT: dict[Region | None, int] = {"navigation": 120, "breadcrumb": 120, "footer": 60}
"""How much text of its own a block may hold, by what it calls itself."""


@dataclass(frozen=True, slots=True)
class Repeats:
    common: frozenset[Piece]
    everywhere: frozenset[Piece]
    menu_items: frozenset[str]
    titles: frozenset[str]
    pages: int
    """How many different pages were compared."""

    @property
    def is_weak(self) -> bool:
        """Whether too few were compared: what two pages share may well be content."""
        return self.pages <= 2

    def in_order(self) -> list[object]:
        """As plain values, which are the same for equal ones."""
        pieces = (sorted(map(tuple, each)) for each in (self.common, self.everywhere))
        return [*pieces, sorted(self.menu_items), sorted(self.titles), self.pages]


@dataclass(slots=True)
class Weight:
    """Lengths of text, but for `names` and `repeated_links`, which count."""

    role: Region | None = None
    repeated: int = 0
    everywhere: int = 0
    linked: int = 0
    repeated_links: int = 0
    names: int = 0
    named: int = 0
    local: int = 0
    """Of links to places in the page itself, as in its table of contents."""
    stray: int = 0
    is_own: bool = False
    link_texts: set[str] = field(default_factory=set)

    @property
    def is_empty(self) -> bool:
        return not (self.is_own or self.repeated or self.named or self.local or self.stray)


def weigh(nodes: Sequence[LexborNode], repeats: Repeats, title: str, is_above: bool) -> Weight:
    """Stops at the first sign that the nodes are the page's own.

    `title` is the page's, and `is_above` says that the nodes come before its main heading.
    """
    is_element = len(nodes) == 1 and nodes[0].is_element_node
    role, declared = role_of(nodes[0]) if is_element else (None, False)
    weight = Weight(role)
    is_menu = declared and role in ("navigation", "breadcrumb")
    allowed = _STRAY_TEXT.get(role, 0) * (4 if is_menu else 1)
    if role == "navigation" and (long_menu := _long_menu(nodes[0], declared, allowed)):
        return long_menu
    unlinked: list[str] = []
    last_named: int | None = None
    for piece, link, block in placed_pieces(nodes):
        if piece in repeats.common:
            weight.repeated += piece.weight
            weight.everywhere += piece.weight * (piece in repeats.everywhere)
            weight.repeated_links += piece.in_link
        elif piece.in_heading and not is_menu:
            return Weight(is_own=True)
        elif link is not None and (link.attrs.get("href") or "").startswith("#"):
            weight.local += piece.weight
        elif piece.in_link or _names_a_page(piece.text, block, repeats, title):
            # The pieces of one link, or of one title, are one name.
            around = link or block
            weight.names += around is None or around.mem_id != last_named
            last_named = None if around is None else around.mem_id
            weight.named += piece.weight
            unlinked += [] if piece.in_link or is_above else [piece.text]
            if not role and weight.named > _LONG_LIST + 4 * weight.repeated:
                return Weight(is_own=True)
        elif piece.tag != "img" or not is_menu:
            weight.stray += piece.weight
            if weight.stray > allowed:
                return Weight(is_own=True)
        if piece.in_link:
            weight.linked += piece.weight
            weight.link_texts.add(piece.text)
    weight.is_own = not (weight.is_empty or _is_template(weight, is_menu, unlinked))
    return weight


def _long_menu(element: LexborNode, declared: bool, allowed: int) -> Weight | None:
    """Spares the walk through a menu that may have thousands of links."""
    if not declared and any(node.tag in ("h1", "h2") for node in element.traverse()):
        return None
    links = element.css("a[href]")
    if len(links) < (_LONG_DECLARED_MENU if declared else _LONG_MENU):
        return None
    linked = letters("".join([link.text() for link in links]))
    if not 0 <= letters(element.text()) - linked <= allowed:
        return None
    return Weight("navigation", linked=linked, names=len(links), named=linked or 1)


def _names_a_page(text: str, block: LexborNode | None, repeats: Repeats, title: str) -> bool:
    if text in repeats.titles or text in repeats.menu_items or (len(text) > 3 and text in title):
        return True
    # Markup may cut a title into pieces.
    return block is not None and plain(block.text()[:_LONG_LIST]) in repeats.titles


def _is_template(weight: Weight, is_menu: bool, unlinked: list[str]) -> bool:
    if is_menu or weight.role == "breadcrumb":
        return weight.linked > 0 or not weight.stray
    if weight.role and weight.repeated:
        return weight.linked > 0 or weight.repeated >= weight.named + weight.stray / 2
    if weight.role == "navigation":
        return weight.linked > 3 * weight.stray and (weight.names > 2 or weight.local > 0)
    if weight.stray or not weight.repeated:
        return False
    is_long = weight.repeated_links >= _LONG_DECLARED_MENU and weight.names <= _FEW_NAMES
    if unlinked and (not weight.linked or (weight.link_texts & {*unlinked} and not is_long)):
        return False  # the page's heading, and not the menu's item for the page
    if not weight.linked:
        return weight.everywhere * 2 > weight.repeated or weight.repeated >= _SENTENCE
    is_pager = weight.names <= _FEW_NAMES and weight.everywhere > 0 and weight.repeated_links > 0
    return is_pager or weight.repeated >= 2 * (weight.named + weight.local)


def stands_alone(run: Sequence[Weight], repeats: Repeats) -> bool:
    """Whether neighbours are the template's even in the midst of a page's own content."""
    return sum(weight.repeated_links for weight in run) >= 3 or (
        not repeats.is_weak and sum(weight.everywhere for weight in run) >= _SENTENCE
    )
