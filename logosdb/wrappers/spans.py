"""Giving each row of a table a cell in each column, so that a column is a position again."""

from contextlib import suppress

from selectolax.lexbor import LexborNode

from logosdb.dom.grids import Cell, Row, table_grid
from logosdb.errors import PageLimitError
from logosdb.wrappers.nodes import Node

SPANNING = "logosdb:spans"
COPY = "logosdb:copy"
"""Marks on cells. No rule can name them, as they are no plain names."""

_WITH_SPANS = "td[rowspan], th[rowspan], td[colspan], th[colspan]"
_MOST_COPIED = 2**24
"""Characters of markup, in a page."""


def has_spans(root: Node) -> bool:
    cells = (cell for tag in ("td", "th") for cell in root.by_tag.get(tag, ()))
    return any("rowspan" in cell.attributes or "colspan" in cell.attributes for cell in cells)


def fill_rows(root: LexborNode) -> bool:
    """Copy each cell into the slots that it spans, and say whether any was."""
    tables = {}
    for cell in root.css(_WITH_SPANS):
        if (row := cell.parent) and (group := row.parent) and (table := group.parent):
            tables[table.mem_id] = table
    left = _MOST_COPIED
    for table in tables.values():
        # A table that holds tables is a page's layout.
        if table.tag == "table" and len(table.css("table")) == 1:
            with suppress(PageLimitError):
                left -= _fill(table_grid(table), left)
    return left < _MOST_COPIED


def _fill(grid: list[Row[LexborNode]], allowed: int) -> int:
    cells = {(c.row, c.column): c for row in grid for c in row.slots if c and _slots(c) > 1}
    cost = sum(len(cell.element.html or "") * _slots(cell) for cell in cells.values())
    if cost > allowed:
        raise PageLimitError("spans too large to copy")
    for cell in cells.values():
        for name in ("rowspan", "colspan"):
            if name in cell.element.attributes:
                del cell.element.attrs[name]
        cell.element.attrs[SPANNING] = ""
    filled = [row for number, row in enumerate(grid) if _fill_row(row, number)]
    return cost if filled else 0


def _slots(cell: Cell[LexborNode]) -> int:
    return cell.rowspan * cell.colspan


def _fill_row(row: Row[LexborNode], number: int) -> bool:
    own = {cell.column: cell for cell in row.slots if cell and cell.row == number}
    # One wide cell is a heading or a note among the records, and no value of each column.
    if not own or (len(own) == 1 and own[min(own)].colspan > 1):
        return False
    last: LexborNode | None = None
    for column, cell in enumerate(row.slots):
        if column in own:
            last = own[column].element
        elif cell:
            if last:
                last.insert_after(cell.element)
            else:
                own[min(own)].element.insert_before(cell.element)
            last = last.next if last else own[min(own)].element.prev
            assert last is not None
            last.attrs[COPY] = ""
    return sum(map(bool, row.slots)) > len(own)
