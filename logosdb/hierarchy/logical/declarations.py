"""What a page declares of its place: `rel` and access keys, breadcrumbs, schema.org."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from selectolax.lexbor import LexborNode

Direction = Literal["up", "down", "next", "previous"]

_BY_REL: dict[str, Direction] = {
    "up": "up",
    "parent": "up",
    "down": "down",
    "next": "next",
    "prev": "previous",
    "previous": "previous",
}
_BY_KEY: dict[str, Direction] = {"u": "up", "n": "next", "p": "previous"}
_BY_WORD: dict[str, Direction] = {"up": "up", "next": "next", "prev": "previous"}
_PAGER_WORD = re.compile(r"\W*(up|next|prev)(?:ious)?(?: (?:page|topic|chapter|section))?\W*", re.I)
_BREADCRUMBS = (
    "[class*=crumb i], [id*=crumb i], [aria-label*=crumb i], [class*=navpath],"
    " [itemtype*=BreadcrumbList], [typeof*=BreadcrumbList]"
)
_ARROW = re.compile(r"\s*[»›→]|\s+-?>+\s")
_LONGEST_TRAIL = 30


def marked_directions(root: LexborNode) -> Iterator[tuple[LexborNode, Direction]]:
    """The `a` and `link` elements whose attributes say where they lead, in document order."""
    found: list[tuple[LexborNode, Direction, str | None]] = []
    for node in root.css("[href]:is([rel], [accesskey])"):
        names = node.attributes
        rel = (names.get("rel") or "").lower().split()
        if rel.count("up") > 1:  # an ancestor further up
            continue
        if direction := next(filter(None, map(_BY_REL.get, rel)), None):
            found.append((node, direction, None))
        elif (key := (names.get("accesskey") or "").lower()) in _BY_KEY:
            found.append((node, _BY_KEY[key], key))
    # Alone, the key U may as well stand for "Updates".
    has_pager = any(direction in ("next", "previous") for _, direction, _ in found)
    return ((node, direction) for node, direction, key in found if key != "u" or has_pager)


def worded_direction(text: str) -> Direction | None:
    found = len(text) < 30 and _PAGER_WORD.fullmatch(text)
    return _BY_WORD[found[1].lower()] if found else None


def may_have_breadcrumb(html: str) -> bool:
    """Spares most pages a search of their tree."""
    return any(part in html for part in ("rumb", "RUMB", "navpath"))


def breadcrumb_links(root: LexborNode) -> list[LexborNode]:
    for container in root.css(_BREADCRUMBS):
        # A list of crumbs, and not one of its items, nor a page that says "has-breadcrumbs".
        is_item = container.tag in ("a", "li", "body", "html", "main")
        links = [] if is_item else container.css("a[href]")
        if 0 < len(links) <= _LONGEST_TRAIL and not container.css_first("h1 ~ p, main"):
            return links
    return []


def is_before_arrow(link: LexborNode) -> bool:
    """As each link is in a breadcrumb that has no name: Home > Rooms > Suite."""
    after = link.next
    return bool(after and after.is_text_node and _ARROW.match(after.text_content or ""))


def structured_trail(root: LexborNode) -> list[str]:
    """The addresses in a schema.org `BreadcrumbList` in JSON-LD, from the top."""
    for script in root.css('script[type="application/ld+json" i]'):
        text = script.text()
        try:
            pending = [json.loads(text, strict=False)] if "BreadcrumbList" in text else []
        except (ValueError, RecursionError):
            continue
        while pending:
            value = pending.pop()
            if isinstance(value, dict):
                if "BreadcrumbList" in str(value.get("@type")):
                    return _addresses(value.get("itemListElement"))
                value = list(value.values())
            if isinstance(value, list):
                pending.extend(reversed(value))
    return []


def _addresses(items: Any) -> list[str]:
    crumbs = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    positions = [str(crumb.get("position")) for crumb in crumbs]
    if all(re.fullmatch(r"[0-9]{1,9}", position) for position in positions):
        crumbs.sort(key=lambda crumb: int(crumb["position"]))
    targets = (crumb.get("item") or crumb for crumb in crumbs[:_LONGEST_TRAIL])
    addresses = ((t.get("@id") or t.get("url")) if isinstance(t, dict) else t for t in targets)
    return [address for address in addresses if isinstance(address, str)]
