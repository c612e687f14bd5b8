"""Printing rows as a table, JSON, JSON Lines or CSV, and writing them as Parquet or a workbook."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from logosdb.errors import LogosError
from logosdb.files import whole_file
from logosdb.row_files import write_parquet, write_workbook
from logosdb.row_text import Rows, cell_text, csv_lines, to_json
from logosdb_cli.options import Format
from logosdb_cli.tables import table_lines
from logosdb_cli.terminal import harmless, progress_bar, tell

_SUFFIXES = {f".{format}": format for format in Format if format is not Format.TABLE}
_NOT_TEXT = (".gz", ".zip", ".tsv", ".xls", ".xlsx", ".ods", ".parquet")


def format_for(chosen: Format | None, output: Path | None) -> Format:
    return chosen or _SUFFIXES.get(output.suffix.lower() if output else "", Format.TABLE)


def print_rows(
    rows: Rows, columns: Sequence[str], chosen: Format | None, output: Path | None
) -> None:
    """Stream `rows` to standard output or a file. Every row has every column."""
    on_terminal = output is None and sys.stdout.isatty()
    match format := format_for(chosen, output):
        case Format.PARQUET | Format.XLSX:
            if on_terminal:
                raise LogosError(f"{format} is not for a terminal. Add -o FILE.{format}")
            with whole_file(output) if output else nullcontext(sys.stdout.buffer) as stream:
                if format is Format.PARQUET:
                    write_parquet(rows, columns, stream)
                else:
                    write_workbook({"rows": (rows, columns)}, stream)
            return
        case Format.JSON:
            lines = _json_array(rows)
        case Format.JSONL:
            lines = map(to_json, rows)
        case Format.CSV:
            lines = map(harmless if on_terminal else str, csv_lines(rows, columns))
        case Format.TABLE:
            width = shutil.get_terminal_size().columns if on_terminal else None
            cells = ([_table_cell(row[column]) for column in columns] for row in rows)
            lines = table_lines(columns, cells, width)
    print_lines(lines, output)


def print_lines(lines: Iterable[str], output: Path | None = None) -> None:
    """Print lines as they are, in UTF-8. Text from pages must have been made harmless."""
    encoded = (line.encode(errors="backslashreplace") + b"\n" for line in lines)
    if output is not None:
        if output.suffix.lower() in _NOT_TEXT:
            tell(f"Warning: {output} is plain text, whatever its name says.")
        with whole_file(output) as stream:
            stream.writelines(encoded)
        return
    for line in encoded:
        progress_bar.clear()
        sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()


def _json_array(rows: Rows) -> Iterator[str]:
    previous = None
    for row in rows:
        yield "[" if previous is None else f"  {previous},"
        previous = to_json(row)
    yield "[]" if previous is None else f"  {previous}\n]"


def _table_cell(value: Any) -> str | int | float:
    return value if type(value) in (int, float) else harmless(cell_text(value))
