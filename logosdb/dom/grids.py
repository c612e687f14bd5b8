"""A table as a grid, by the HTML standard: a cell fills each slot that its spans cover."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, Protocol, TypeVar

from selectolax.lexbor import LexborNode

from logosdb.errors import PageLimitError

MAX_SLOTS = 2_000_000
"""Rows times columns. A few bytes of spans can ask for billions."""

_MAX_COLSPAN = 1_000
_SPAN = re.compile(r"[ \t\n\f\r]*\+?0*([0-9]{1,7})")
_ROW_GROUPS = ("thead", "tbody", "tfoot")


class _Element(Protocol):
    @property
    def tag(self) -> str | None: ...
    @property
    def attributes(self) -> Mapping[str, str | None]: ...


_E = TypeVar("_E", bound=_Element)


class Cell(NamedTuple, Generic[_E]):
    """`row` and `column` are those of its first slot, from 0."""

    element: _E
    row: int
    column: int
    rowspan: int
    colspan: int


class Row(NamedTuple, Generic[_E]):
    element: _E
    group: str
    """`thead`, `tbody` or `tfoot`."""
    slots: list[Cell[_E] | None]
    """As many in each row. None where no cell reaches."""


def table_grid(table: LexborNode) -> list[Row[LexborNode]]:
    """The rows in document order. Raises `PageLimitError` past `MAX_SLOTS`."""
    return grid_of(table, lambda node: node.iter())


def grid_of(table: _E, children: Callable[[_E], Iterable[_E]]) -> list[Row[_E]]:
    """`table_grid` for any kind of tree."""
    groups = list(_row_groups(table, children))
    grid: list[Row[_E]] = [Row(row, group, []) for group, rows in groups for row in rows]
    number = covered = 0
    for _, rows in groups:
        end = number + len(rows)
        for row in rows:
            slots, column = grid[number].slots, 0
            for element in (child for child in children(row) if child.tag in ("td", "th")):
                while column < len(slots) and slots[column]:
                    column += 1
                attributes = element.attributes
                # No span leaves its row group, and 0 means the rest of it.
                rowspan = min(_span(attributes.get("rowspan")) or end, end - number)
                colspan = min(_span(attributes.get("colspan")) or 1, _MAX_COLSPAN)
                covered += rowspan * colspan
                if max(covered, (column + colspan) * len(grid)) > MAX_SLOTS:
                    raise PageLimitError(f"a table with more than {MAX_SLOTS:,} slots")
                _fill(grid, Cell(element, number, column, rowspan, colspan))
                column += colspan
            number += 1
    width = max((len(row.slots) for row in grid), default=0)
    for each in grid:
        each.slots.extend([None] * (width - len(each.slots)))
    return grid


def _row_groups(
    table: _E, children: Callable[[_E], Iterable[_E]]
) -> Iterator[tuple[str, list[_E]]]:
    for group in children(table):
        if group.tag in _ROW_GROUPS:
            yield group.tag, [row for row in children(group) if row.tag == "tr"]


def _span(value: str | None) -> int:
    found = _SPAN.match(value) if value else None
    return int(found[1]) if found else 1


def _fill(grid: list[Row[_E]], cell: Cell[_E]) -> None:
    """Where two cells overlap, the earlier one keeps the slot."""
    end = cell.column + cell.colspan
    for row in grid[cell.row : cell.row + cell.rowspan]:
        row.slots.extend([None] * (end - len(row.slots)))
        for column in range(cell.column, end):
            row.slots[column] = row.slots[column] or cell
