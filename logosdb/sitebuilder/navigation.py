"""Menus and breadcrumbs, made from the kernel.

Each has a bound, or a site with 10,000 siblings or levels would take quadratic room.
"""

from collections.abc import Sequence
from typing import NamedTuple

from logosdb.sitebuilder.addresses import relative
from logosdb.sitebuilder.plan import Document

_MOST_SIBLINGS = 40
_MOST_ANCESTORS = 8
_FEW_ENTRIES = 3


class Link(NamedTuple):
    label: str
    href: str
    current: bool = False
    children: Sequence["Link"] = ()


def link_to(start: Document, target: Document) -> Link:
    return Link(target.label, relative(start, target.file), target is start)


def ancestors(document: Document) -> list[Document]:
    """The nearest ones, from the top down."""
    found: list[Document] = []
    while document.parent and len(found) < _MOST_ANCESTORS:
        document = document.parent
        found.append(document)
    return found[::-1]


def breadcrumbs(document: Document, home: Document) -> list[Link]:
    above = ancestors(document)
    if above and above[0] is not home:
        above.insert(0, home)
    return [link_to(document, ancestor) for ancestor in above]


def menu(document: Document, home: Document) -> list[Link]:
    """The root's children, opened along the way to `document`."""
    trail = {step.parent: step for step in [*ancestors(document), document]}

    def below(parent: Document) -> list[Link]:
        step = trail.get(parent)
        first = max(0, (step.place if step else 0) - _MOST_SIBLINGS // 2)
        first = min(first, max(0, len(parent.children) - _MOST_SIBLINGS))
        shown = parent.children[first : first + _MOST_SIBLINGS]
        # A frameset or a splash page has few children, and the real menu lies below them.
        opens_all = parent is home and len(shown) <= _FEW_ENTRIES
        links = [
            link_to(document, child)._replace(
                children=below(child) if opens_all or child is step else ()
            )
            for child in shown
        ]
        if len(shown) < len(parent.children):
            whole = relative(document, parent.file)
            links.append(Link(f"All {len(parent.children):,} pages …", whole))
        return links

    return below(home)
