"""Drawing the kernel."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from logosdb_cli.terminal import counted, harmless

if TYPE_CHECKING:
    from logosdb_schema.rows import PageRow

# Past this, lines would be all indentation, so they state their level instead.
_DEEPEST_INDENT = 24


@dataclass
class _Branch:
    label: str
    level: int
    is_page: bool = True
    children: list[_Branch] = field(default_factory=list)
    pages_below: int = 0


def tree_lines(rows: list[PageRow], deepest: int) -> Iterator[str]:
    """`rows` are in pre-order. Pages below the level `deepest` are counted, not drawn."""
    rails: list[str] = []
    pending = [(_branches(rows), 0, True)]
    while pending:
        branch, depth, is_last = pending.pop()
        start = ""
        if depth:
            del rails[depth - 1 :]
            start = "".join(rails[:_DEEPEST_INDENT]) + ("└── " if is_last else "├── ")
            start += f"[level {branch.level}] " if len(rails) > _DEEPEST_INDENT else ""
            rails.append("    " if is_last else "│   ")
        is_cut = branch.is_page and branch.level >= deepest
        hidden = f"  (+{counted(branch.pages_below, 'page')})" if is_cut and branch.children else ""
        yield start + harmless(branch.label) + hidden
        children = [] if is_cut else branch.children
        pending += [(child, depth + 1, child is children[-1]) for child in reversed(children)]


def _branches(rows: list[PageRow]) -> _Branch:
    """A menu's heading that has no page is a branch too, in square brackets."""
    pages: dict[str | None, _Branch] = {}
    for row in rows:
        label, level = "  ".join(filter(None, [row["path"], row["title"]])), row["level"] or 0
        pages[row["url"]] = page = _Branch(label, level)
        if above := pages.get(row["parent"]):
            for heading in map("[{}]".format, row.get("headings", ())):
                if not above.children or above.children[-1].label != heading:
                    above.children.append(_Branch(heading, level, is_page=False))
                above = above.children[-1]
            above.children.append(page)
    for row in reversed(rows[1:]):
        pages[row["parent"]].pages_below += pages[row["url"]].pages_below + 1
    return pages[rows[0]["url"]]
