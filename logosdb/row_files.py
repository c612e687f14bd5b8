"""Rows as Parquet files and as workbooks, which keep numbers, dates and text apart."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from importlib.util import find_spec
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from logosdb.errors import LogosError
from logosdb.row_text import Rows, cell_text, joined_text

_PACKAGES = {"parquet": "pyarrow", "xlsx": "xlsxwriter"}
_ROWS_AT_ONCE = 20_000
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 2**20 - 1, 2**14, 2**15 - 1
_EXACT_DIGITS = 15
_UNIFORM: tuple[set[type], ...] = ({str}, {bool}, {int, float}, {int, Decimal}, {date}, {datetime})


def check_installed(format: str) -> None:
    if format in _PACKAGES and not find_spec(_PACKAGES[format]):
        raise LogosError(f"Writing .{format} needs an extra: pip install 'logosdb[{format}]'")


def write_parquet(rows: Rows, columns: Sequence[str], stream: BinaryIO) -> None:
    """A column has the type that all its values have, and is text where they have none."""
    check_installed("parquet")
    import pyarrow as pa
    import pyarrow.parquet as pq

    chunks: dict[str, list[Any]] = {name: [] for name in columns}
    rows = iter(rows)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        for name, arrays in chunks.items():
            arrays.append(_array([row[name] for row in batch]))
    table = pa.table({_encodable(name): _column(arrays) for name, arrays in chunks.items()})
    pq.write_table(table, stream)


def _array(values: list[Any]) -> Any:
    import pyarrow as pa

    present = [value for value in values if value is not None]
    are_lists = all(isinstance(value, list) for value in present)
    kinds = set(map(type, chain.from_iterable(present) if are_lists else present)) - {type(None)}
    if any(kinds <= uniform for uniform in _UNIFORM):
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            return pa.array(values)
    return pa.array([None if it is None else _encodable(cell_text(it)) for it in values])


def _column(arrays: list[Any]) -> Any:
    import pyarrow as pa

    types = {array.type for array in arrays} - {pa.null()} or {pa.string()}
    if len(types) > 1:
        return _array([value for array in arrays for value in array.to_pylist()])
    (kind,) = types
    return pa.chunked_array([array.cast(kind) for array in arrays], kind)


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def write_workbook(sheets: Mapping[str, tuple[Rows, Sequence[str]]], stream: BinaryIO) -> None:
    """By its name, each sheet's rows and columns. Rows past a sheet's end go on in another."""
    check_installed("xlsx")
    import xlsxwriter

    with TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(stream, options) as book:
            for name, (rows, columns) in sheets.items():
                _Sheets(book, name, columns).write(rows)


class _Sheets:
    def __init__(self, book: Any, name: str, columns: Sequence[str]) -> None:
        if len(columns) > _SHEET_COLUMNS:
            raise LogosError(f"A workbook has at most {_SHEET_COLUMNS:,} columns. Write .parquet.")
        self._book, self._name, self._columns = book, name, columns
        # With the prefix, text stays text even after its cell has been edited.
        self._text = book.add_format({"quote_prefix": True})
        self._header = book.add_format({"quote_prefix": True, "bold": True})
        self._dates = {
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }

    def write(self, rows: Iterable[Mapping[str, Any]]) -> None:
        rows = iter(rows)
        first = list(islice(rows, 100))
        widths = [
            min(60, 3 + max(map(len, [name, *(joined_text(row[name]) for row in first)])))
            for name in self._columns
        ]
        sheet = self._add_sheet(self._name, widths)
        for number, row in enumerate(chain(first, rows)):
            full, line = divmod(number, _SHEET_ROWS)
            if full and not line:
                sheet = self._add_sheet(f"{self._name} {full + 1}", widths)
            for place, name in enumerate(self._columns):
                self._write_cell(sheet, line + 1, place, row[name])

    def _add_sheet(self, name: str, widths: list[int]) -> Any:
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for place, column in enumerate(self._columns):
            sheet.set_column(place, place, widths[place])
            self._write_text(sheet, 0, place, column, self._header)
        return sheet

    def _write_cell(self, sheet: Any, line: int, place: int, value: Any) -> None:
        """What a spreadsheet would round or shift is written as text."""
        if isinstance(value, bool):
            sheet.write_boolean(line, place, value)
        elif (isinstance(value, int) and abs(value) < 10**_EXACT_DIGITS) or (
            isinstance(value, float | Decimal) and math.isfinite(value)
        ):
            sheet.write_number(line, place, value)
        elif type(value) in self._dates and value.year > 1900 and not getattr(value, "tzinfo", 0):
            sheet.write_datetime(line, place, value, self._dates[type(value)])
        elif text := joined_text(value):
            self._write_text(sheet, line, place, text, self._text)

    def _write_text(self, sheet: Any, line: int, place: int, text: str, style: Any) -> None:
        text = _encodable(text)
        if len(text) > _CELL_CHARACTERS:
            raise LogosError(
                f"A workbook's cell has at most {_CELL_CHARACTERS:,} characters, and a value of"
                f" {self._columns[place][:60]!r} has {len(text):,}. Write .parquet or .csv."
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter takes such a string for its own markup, unless it comes in pieces.
            sheet.write_rich_string(line, place, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(line, place, text, style)
