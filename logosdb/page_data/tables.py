"""A page's data tables, told from those that only lay it out, with their headers resolved."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from selectolax.lexbor import LexborNode

from logosdb.dom.grids import Cell, Row, table_grid
from logosdb.dom.permalinks import without_sign
from logosdb.dom.tree import Source
from logosdb.dom.visibility import hides, visible_text
from logosdb.errors import PageLimitError
from logosdb.template.template import Template

_HEADINGS = "h1, h2, h3, h4, h5, h6"
_LAYOUT = "h1, h2, h3, form, nav, iframe, textarea, input[type=text], input[type=submit]"
_LONGEST_CELL = 1_000
_LONGEST_LABEL = 80
_NUMBER = re.compile(r"\W{0,2}\d[\d\s.,:/-]*\W{0,2}")


@dataclass
class PageTable:
    caption: str | None
    header: list[str] | None
    rows: list[list[str | None]] = field(default_factory=list)
    sections: list[str | None] = field(default_factory=list)
    """For each row, the text of the last row before it that spans the table."""
    is_turned: bool = False
    """Whether its labels stood on the left, and its one row was a column."""


@dataclass
class PageTables:
    tables: list[PageTable] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


def page_tables(template: Template, source: Source) -> PageTables:
    found, root = PageTables(), source.parse()
    if root.css_first("table") is None:
        return found
    marked = template.marked(root)
    others = {it.mem_id for node, _ in marked for it in node.css(f"table, {_HEADINGS}")}
    heading = None
    for node in root.css(f"table, {_HEADINGS}"):
        if node.mem_id in others:
            continue
        if node.tag != "table":
            heading = node
            continue
        try:
            table = _table(node, heading)
        except PageLimitError as error:
            found.refusals.append(str(error))
            continue
        found.tables += filter(None, [table])
    return found


class _Slot:
    """Shared by all the slots that one cell fills."""

    def __init__(self, element: LexborNode | None) -> None:
        self.element = element
        self.is_th = element is not None and element.tag == "th"

    @cached_property
    def text(self) -> str:
        if self.element is None or hides(self.element.attributes):
            return ""
        if text := visible_text(self.element):
            return text
        images = self.element.css("img[alt]")
        return " ".join(" ".join(it.attributes["alt"] or "" for it in images).split())

    def is_all(self, selector: str) -> bool:
        """Whether all its text is in such elements."""
        inner = self.element.css(selector) if self.element else []
        return self.text == " ".join(map(visible_text, inner))


Line = list[_Slot]


def _table(node: LexborNode, heading: LexborNode | None) -> PageTable | None:
    if (node.attributes.get("role") or "").lower() in ("presentation", "none", "navigation"):
        return None
    grid = table_grid(node)
    caption = next((visible_text(it) for it in node.iter() if it.tag == "caption"), None)
    is_marked_up = caption is not None or any(
        row.group == "thead" or any(cell and cell.element.tag == "th" for cell in row.slots)
        for row in grid
    )
    if not is_marked_up and _holds_layout(node):
        return None
    lines, in_head = _lines(grid)
    if _has_title(lines, in_head):
        caption, lines, in_head = caption or lines[0][0].text, lines[1:], in_head - 1
    caption = caption or (heading and without_sign(visible_text(heading))) or None
    if len(lines) < 2 and not any(map(_is_labelled, lines)):
        return None
    depth = _header_depth(lines, in_head)
    body = [line for line in lines[depth:] if not _spans(line)]
    if not body or not (
        (is_marked_up and depth) or _looks_like_data(body, is_marked_up or depth > 0)
    ):
        return None
    if not depth and len(body[0]) == 2 and all(map(_is_labelled, body)):
        labels = _distinct([label.text.rstrip(" :") for label, _ in body])
        return PageTable(caption, labels, [[it.text or None for _, it in body]], [None], True)
    table = PageTable(caption, _header(lines[:depth]) if depth else None)
    _fill(table, lines[depth:], [_texts(line) for line in lines[:depth]])
    return table if table.rows else None


def _lines(grid: Sequence[Row[LexborNode]]) -> tuple[list[Line], int]:
    """Without rows and columns that add nothing. Also gives how many are in the `thead`."""
    slots: dict[tuple[int, int] | None, _Slot] = {None: _Slot(None)}

    def slot(cell: Cell[LexborNode] | None) -> _Slot:
        key = cell and (cell.row, cell.column)
        if cell and key not in slots:
            slots[key] = _Slot(cell.element)
        return slots[key]

    order = {"thead": 0, "tbody": 1, "tfoot": 2}
    rows = [(row.group, list(map(slot, row.slots))) for row in grid]
    rows = [(group, line) for group, line in rows if any(_texts(line))]
    rows.sort(key=lambda row: order[row[0]])
    columns: list[tuple[_Slot, ...]] = []
    for column in zip(*(line for _, line in rows), strict=True):
        before = columns[-1] if columns else [None] * len(column)
        if any(it.text and it is not left for it, left in zip(column, before, strict=True)):
            columns.append(column)
    return list(map(list, zip(*columns, strict=True))), sum(group == "thead" for group, _ in rows)


def _texts(line: Line) -> list[str]:
    return [slot.text for slot in line]


def _spans(line: Line) -> bool:
    return len(line) > 1 and line[0] is line[-1]


def _has_title(lines: list[Line], in_head: int) -> bool:
    """A first row that spans the table, and is not the first of several sections' headings."""
    if len(lines) < 3 or not _spans(lines[0]):
        return False
    return in_head > 0 or not any(map(_spans, lines[1:])) or _header_depth(lines[1:], 0) > 0


def _header_depth(lines: list[Line], in_head: int) -> int:
    """Where the markup names no header, bold text or words above numbers do."""
    if in_head > 0:
        return in_head

    def leading(is_header: list[bool]) -> int:
        return is_header.index(False) if False in is_header else 0

    top = lines[:10]
    wide = [not _spans(line) and any(_texts(line)[1:] or [True]) for line in top]
    in_th = [all(slot.is_th or not slot.text for slot in line) for line in top]
    if depth := leading([a and b for a, b in zip(wide, in_th, strict=True)]):
        return depth
    if len(lines) < 2 or not wide[0] or any(len(text) > _LONGEST_LABEL for text in _texts(top[0])):
        return 0
    bold = [all(slot.is_th or slot.is_all("b, strong") for slot in line) for line in top]
    if depth := leading([a and b for a, b in zip(wide, bold, strict=True)]):
        return depth
    return int(len(lines) > 2 and not _is_labelled(lines[0]) and _names_numbers(lines))


def _names_numbers(lines: list[Line]) -> bool:
    first = _texts(lines[0])
    if not all(first[1:]) or any(character.isdigit() for character in "".join(first)):
        return False
    columns = zip(*(_texts(line) for line in lines[1:]), strict=True)
    return any(all(map(_NUMBER.fullmatch, column)) for column in columns)


def _is_labelled(line: Line) -> bool:
    label = line[0]
    is_marked = (label.is_th and not line[-1].is_th) or label.text.endswith(":")
    return is_marked and 0 < len(label.text) <= _LONGEST_LABEL


def _holds_layout(table: LexborNode) -> bool:
    return any(child.css_first(f"table, {_LAYOUT}") for child in table.iter())


def _looks_like_data(body: list[Line], is_headed: bool) -> bool:
    """Several rows of several values, which are neither whole articles nor a menu."""
    full = [line for line in body if len({slot for slot in line if slot.text}) > 1]
    if len(full) < (1 if is_headed else 2) or len(full) * 2 < len(body):
        return False
    slots = {slot for line in body for slot in line if slot.text}
    if is_headed:
        return True
    return max(len(slot.text) for slot in slots) <= _LONGEST_CELL and not all(
        slot.is_all("a[href]") for slot in slots
    )


def _header(lines: list[Line]) -> list[str]:
    """Stacked cells are joined, from the top down."""
    names = (
        dict.fromkeys(filter(None, _texts(list(column)))) for column in zip(*lines, strict=True)
    )
    return _distinct([" / ".join(parts) for parts in names])


def _distinct(names: list[str]) -> list[str]:
    taken, uses, distinct = {*names}, Counter[str](), []
    for place, name in enumerate(names, 1):
        own = wish = name or f"column {place}"
        while (uses[wish] or not name) and own in taken:
            uses[wish] += 1
            own = f"{wish} {uses[wish]}"
        uses[wish] = uses[wish] or 1
        taken.add(own)
        distinct.append(own)
    return distinct


def _fill(table: PageTable, lines: list[Line], header: list[list[str]]) -> None:
    section = None
    for line, is_heading in zip(lines, _headings(lines), strict=True):
        if is_heading:
            section = line[0].text
        elif (texts := _texts(line)) not in header:  # a long table repeats its header
            table.rows.append([text or None for text in texts])
            table.sections.append(section)


def _headings(lines: list[Line]) -> Iterator[bool]:
    """A row that spans the table heads the rows below it. With none below, it is a row."""
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        yield _spans(line) and following is not None and not _spans(following)
