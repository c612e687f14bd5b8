"""Aligned columns, streamed: rich's tables take minutes for the links of a large site."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from rich.cells import cell_len, set_cell_size

from logosdb_cli.terminal import harmless

Cell = str | int | float

_MEASURED_ROWS = 2_000
_WIDEST_PADDING = 80
_NARROWEST = 12
_GAP = "  "


def table_lines(
    columns: Sequence[str], rows: Iterable[Sequence[Cell]], screen: int | None = None
) -> Iterator[str]:
    """Cells are cut short only to fit a `screen` of that width."""
    rows = iter(rows)
    first = list(islice(rows, _MEASURED_ROWS))
    header = list(map(harmless, columns))
    if not header:
        return
    widths = [
        max(cell_len(str(cell)) for cell in cells) for cells in zip(header, *first, strict=True)
    ]
    if screen:
        _fit(widths, screen)
    else:
        widths = [min(width, _WIDEST_PADDING) for width in widths]
    numeric = [_is_numeric([row[i] for row in first]) for i in range(len(header))]
    for row in chain([header, ["-" * width for width in widths]], first, rows):
        cells = zip(row, widths, numeric, strict=True)
        yield _GAP.join(_padded(*cell, cut=bool(screen)) for cell in cells).rstrip()


def _is_numeric(cells: Sequence[Cell]) -> bool:
    """Among long texts, as where a changed price stands above a whole record, numbers go left."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    return len(texts) < len(cells) and all(len(text) <= _NARROWEST for text in texts)


def _fit(widths: list[int], screen: int) -> None:
    widths[:] = [min(width, screen) for width in widths]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > screen and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1


def _padded(cell: Cell, width: int, to_the_right: bool, *, cut: bool) -> str:
    text = str(cell)
    room = width - cell_len(text)
    if room < 0 and cut and isinstance(cell, str):
        return _shortened(text, width)
    return " " * room + text if to_the_right else text + " " * room


def _shortened(text: str, width: int) -> str:
    if text.startswith(("http://", "https://")):  # URLs differ at their ends
        return "…" + set_cell_size(text[::-1], width - 1)[::-1]
    return set_cell_size(text, width - 1) + "…"
