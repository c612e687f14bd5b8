"""Laying out a site's hierarchy so that every label can be read, whatever the site's size.

The largest branches near the root get a box each. Their other siblings share one.
"""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from logosdb.store.graph.pages import StoredPage

WIDTH = 1000
_ROW = 26
_GAP = 26
_WIDEST = 300
_MOST_ROWS = 30
_MOST_COLUMNS = 5
_SEPARATOR = re.compile(r" [-–—|·:»]+ | (?=\([^()]*\)$)")

FINE, WARNING, ERROR = range(3)


@dataclass(eq=False, slots=True)
class Box:
    page: StoredPage | None
    """None where it stands for several siblings."""
    column: int
    state: int = FINE
    size: int = 1
    worst: int = FINE
    """`size` and `worst` take in all below it."""
    label: str = ""
    parent: Box | None = None
    children: list[Box] = field(default_factory=list)
    is_shown: bool = False
    is_open: bool = False
    x: float = 0
    y: float = 0


@dataclass(frozen=True, slots=True)
class Picture:
    boxes: list[Box]
    box_width: float
    height: float


def hierarchy_picture(pages: list[StoredPage], states: Mapping[int, int]) -> Picture | None:
    reached = sorted((p for p in pages if p.level is not None), key=lambda p: p.kernel_pre or 0)
    if not reached:
        return None
    root = _tree(reached, states)
    _choose(root)
    boxes: list[Box] = []
    rows = _place(root, boxes, 0)
    columns = max(box.column for box in boxes) + 1
    width = min(_WIDEST, (WIDTH - 2 - _GAP * (columns - 1)) / columns)
    names = _names(reached)
    for box in boxes:
        box.x = 1 + box.column * (width + _GAP)
        box.label = names[box.page.id] if box.page else box.label
    return Picture(boxes, width, rows * _ROW)


def _tree(reached: list[StoredPage], states: Mapping[int, int]) -> Box:
    boxes: dict[int | None, Box] = {}
    for page in reached:
        state = states.get(page.id, FINE)
        box = Box(page, page.level or 0, state, worst=state, parent=boxes.get(page.parent_id))
        boxes[page.id] = box
        if box.parent:
            box.parent.children.append(box)
    for box in reversed(boxes.values()):
        if box.parent:
            box.parent.size += box.size
            box.parent.worst = max(box.parent.worst, box.worst)
    return boxes[reached[0].id]


def _choose(root: Box) -> None:
    """Show the weightiest boxes until the rows are used up."""
    rows = 1
    hidden: dict[Box, int] = {}
    waiting: list[tuple[float, int, Box]] = [(0, 0, root)]
    while waiting:
        *_, box = heapq.heappop(waiting)
        if parent := box.parent:
            # The last sibling takes the row of the box that stood for the hidden ones.
            cost = hidden[parent] > 1
            if rows + cost > _MOST_ROWS:
                continue
            rows += cost
            hidden[parent] -= 1
            parent.is_open = True
        box.is_shown = True
        hidden[box] = len(box.children)
        children = box.children if box.column + 1 < _MOST_COLUMNS else []
        for rank, child in enumerate(sorted(children, key=lambda c: (-c.size, -c.worst))):
            weight = child.size / 4**child.column / (1 + rank / 10)
            heapq.heappush(waiting, (-weight, (child.page and child.page.kernel_pre) or 0, child))


def _place(box: Box, boxes: list[Box], row: int) -> int:
    """Returns the next free row. The columns bound the recursion."""
    boxes.append(box)
    box.y = row * _ROW
    if not box.is_open:
        box.state = box.worst
        return row + 1
    shown = [child for child in box.children if child.is_shown]
    if rest := [child for child in box.children if not child.is_shown]:
        size, worst = sum(child.size for child in rest), max(child.worst for child in rest)
        label = f"{size:,} more page{'s' * (size > 1)}"
        shown.append(Box(None, box.column + 1, worst=worst, label=label, parent=box))
    for child in shown:
        row = _place(child, boxes, row)
    return row


def _names(pages: list[StoredPage]) -> dict[int, str]:
    """Titles without the site's name, or paths where titles do not tell pages apart."""
    parts = {page.id: _SEPARATOR.split(page.title or "") for page in pages}
    counts = Counter(part for title in parts.values() for part in set(title))
    usual = max(2, len(pages) / 2)
    names = {}
    for page in pages:
        own = [part for part in parts[page.id] if counts[part] <= usual]
        name = " – ".join(own).replace(" – (", " (")
        names[page.id] = name or (page.level == 0 and page.title) or page.path
    uses = Counter(names.values())
    return {page.id: names[page.id] if uses[names[page.id]] == 1 else page.path for page in pages}
