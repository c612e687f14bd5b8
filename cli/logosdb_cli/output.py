"""Printing rows as a table, JSON, JSON Lines or CSV."""

import csv
import io
import json
import math
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from logosdb.files import whole_file
from logosdb_cli.options import Format
from logosdb_cli.tables import table_lines
from logosdb_cli.terminal import harmless, progress_bar

Rows = Iterable[Mapping[str, Any]]

_SUFFIXES = {".json": Format.JSON, ".jsonl": Format.JSONL, ".csv": Format.CSV}
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d.,]*%?")


def format_for(chosen: Format | None, output: Path | None) -> Format:
    return chosen or _SUFFIXES.get(output.suffix.lower() if output else "", Format.TABLE)


def print_rows(
    rows: Rows, columns: Sequence[str], chosen: Format | None, output: Path | None
) -> None:
    """Stream `rows` to standard output or a file. Every row has every column."""
    on_terminal = output is None and sys.stdout.isatty()
    match format_for(chosen, output):
        case Format.JSON:
            lines = _json_array(rows)
        case Format.JSONL:
            lines = map(to_json, rows)
        case Format.CSV:
            lines = map(harmless if on_terminal else str, _csv_lines(rows, columns))
        case Format.TABLE:
            width = shutil.get_terminal_size().columns if on_terminal else None
            cells = ([_table_cell(row[column]) for column in columns] for row in rows)
            lines = table_lines(columns, cells, width)
    print_lines(lines, output)


def print_lines(lines: Iterable[str], output: Path | None = None) -> None:
    """Print lines as they are, in UTF-8. Text from pages must have been made harmless."""
    encoded = (line.encode(errors="backslashreplace") + b"\n" for line in lines)
    if output is not None:
        with whole_file(output) as stream:
            stream.writelines(encoded)
        return
    for line in encoded:
        progress_bar.clear()
        sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()


def to_json(value: Any, indent: int | None = None) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, indent=indent, allow_nan=False, default=_text)
    except ValueError:
        return to_json(_finite(value), indent)
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _finite(value: Any) -> Any:
    """JSON has no infinity and no NaN."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, int | float | list | tuple | dict):
        return "" if value is None else to_json(value)
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


def _json_array(rows: Rows) -> Iterator[str]:
    previous = None
    for row in rows:
        yield "[" if previous is None else f"  {previous},"
        previous = to_json(row)
    yield "[]" if previous is None else f"  {previous}\n]"


def _csv_lines(rows: Rows, columns: Sequence[str]) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)

    def line(values: Iterable[Any]) -> str:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(map(_csv_cell, values))
        return buffer.getvalue().removesuffix("\r\n")

    header: list[str] = [line(columns)]  # held back, so that a failure to start prints nothing
    for row in rows:
        if header:
            yield header.pop()
        yield line(row[column] for column in columns)
    yield from header


def _csv_cell(value: Any) -> str:
    if isinstance(value, int | float):
        return _text(value)
    text = "|".join(map(_text, value)) if isinstance(value, list) else _text(value)
    # The apostrophe makes a spreadsheet show as text what it would run as a formula.
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _table_cell(value: Any) -> str | int | float:
    return value if type(value) in (int, float) else harmless(_text(value))
