"""What is compared of a site or a subtree: its nodes level by level, and its functions in order."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logosdb.store.graph.measures import LinkCount
from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.segments import SiteContent

Floats = NDArray[np.float64]

# Links between pages depend on the theme more than those that leave the site do, so count less.
_LINK_WEIGHTS = {"up": 0.3, "down": 0.3, "across": 0.3, "in": 0.3, "inside": 0.4}
_LINK_WEIGHTS |= {"outside": 1, "resource": 1, "nonweb": 1, "broken": 1}
_SAME_AS = {"kernel": "down", "unvisited": "resource"}

DEGREES: dict[tuple[str, str], float] = {
    ("kernel", "children"): 0.35,
    **{("own", kind): 0.35 * weight for kind, weight in _LINK_WEIGHTS.items()},
    **{("all", kind): 0.05 * weight for kind, weight in _LINK_WEIGHTS.items()},
}
"""The weight of each degree of a node. Its `own` links are those beyond what most pages have."""

Degrees = Counter[tuple[str, str]]


class Node(NamedTuple):
    name: str
    """A page's path, or a menu's heading in brackets."""
    parent: int
    """A place in the level above."""


class Level(NamedTuple):
    nodes: list[Node]
    degrees: Floats
    """A row for each node, and a column for each of `DEGREES`."""


class Function(NamedTuple):
    category: str
    path: str
    """Where it is first served."""


@dataclass(frozen=True)
class Profile:
    name: str
    levels: list[Level]
    functions: list[Function]

    @property
    def size(self) -> int:
        return sum(len(level.nodes) for level in self.levels)


def degrees_of(links: Mapping[int, Sequence[LinkCount]]) -> Mapping[int, Degrees]:
    """By page id, given the links of every page that the root reaches."""
    counts_to = defaultdict(list)
    for source, counts in links.items():
        for target, count in _by_target(source, counts).items():
            counts_to[target].append(count)
    usual = {
        target: median_low(counts + [0] * (len(links) - len(counts)))
        for target, counts in counts_to.items()
        if len(counts) > max(1, len(links) / 2)
    }
    degrees: dict[int, Degrees] = defaultdict(Counter)
    for source, counts in links.items():
        merged: Counter[tuple[int, str]] = Counter()
        for target, kind, count in counts:
            merged[target, _SAME_AS.get(kind, kind)] += count
        for (target, kind), count in merged.items():
            own = max(0, count - usual.get(None if target == source else target, 0))
            for share, number in (("all", count), ("own", own)):
                degrees[source][share, kind] += number
                if target != source and target in links:
                    degrees[target][share, "in"] += number
    return degrees


def _by_target(source: int, counts: Sequence[LinkCount]) -> Counter[int | None]:
    """None stands for the page itself."""
    found: Counter[int | None] = Counter()
    for target, _, count in counts:
        found[None if target == source else target] += count
    return found


def levels_of(
    pages: Sequence[StoredPage], degrees: Mapping[int, Degrees], home: Set[int]
) -> list[Level]:
    """`pages` are a subtree in the kernel's order. Those of `home` are one node, as visitors see.

    A menu's heading is a node too, so that it does not matter whether a section has a page.
    """
    rows: list[list[tuple[Node, Degrees]]] = [[(Node(pages[0].path, 0), Counter())]]
    places: dict[object, tuple[int, int]] = {}

    def add(key: object, name: str, parent: tuple[int, int], own: Degrees) -> tuple[int, int]:
        if key not in places:
            level, place = parent
            rows[level][place][1]["kernel", "children"] += 1
            rows.extend([] for _ in range(len(rows), level + 2))
            places[key] = level + 1, len(rows[level + 1])
            rows[level + 1].append((Node(name, place), own.copy()))
        return places[key]

    for page in pages:
        if page is pages[0] or (page.id in home and pages[0].id in home):
            places[page.id] = 0, 0
            rows[0][0][1].update(degrees[page.id])
            continue
        parent = places[page.parent_id]
        for heading in page.headings or ():
            parent = add((parent, heading), f"[{heading}]", parent, Counter())
        add(page.id, page.path, parent, degrees[page.id])
    return [
        Level(
            [node for node, _ in level],
            np.array([[own[key] for key in DEGREES] for _, own in level], dtype=np.float64),
        )
        for level in rows
    ]


def functions_of(pages: Sequence[StoredPage], content: SiteContent) -> list[Function]:
    """Each once, in the order of reading: so it is the same as a segment, a page or a subtree."""
    led = {compound.leader_id: compound.category for compound in content.compounds}
    first: dict[str, str] = {}
    for page in pages:
        served = [led[page.id]] if page.id in led else []
        for segment in content.segments.get(page.id, ()):
            served += segment.categories or ()
        for category in (*served, *content.categories.get(page.id, ())):
            first.setdefault(category, page.path)
    return list(map(Function._make, first.items()))
