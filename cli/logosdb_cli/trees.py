"""Drawing the kernel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from logosdb_cli.terminal import counted, harmless

if TYPE_CHECKING:
    from logosdb_schema.rows import PageRow

# Past this, lines would be all indentation, so they state their level instead.
_DEEPEST_INDENT = 24


def tree_lines(rows: list[PageRow], deepest: int) -> Iterator[str]:
    """`rows` are in pre-order. Pages below the level `deepest` are counted, not drawn."""
    last_child = {row["parent"]: row["url"] for row in rows}
    below: Counter[str | None] = Counter()
    for row in reversed(rows):
        below[row["parent"]] += below[row["url"]] + 1
    top = rows[0]["level"] or 0
    rails: list[str] = []
    for row in rows:
        level = row["level"] or 0
        if level > deepest:
            continue
        branch = ""
        if level > top:
            is_last = last_child[row["parent"]] == row["url"]
            del rails[level - top - 1 :]
            branch = "".join(rails[:_DEEPEST_INDENT]) + ("└── " if is_last else "├── ")
            branch += f"[level {level}] " if len(rails) > _DEEPEST_INDENT else ""
            rails.append("    " if is_last else "│   ")
        hidden = below[row["url"]] if level == deepest else 0
        label = "  ".join(filter(None, [row["path"], row["title"]]))
        yield branch + harmless(label) + (f"  (+{counted(hidden, 'page')})" if hidden else "")
