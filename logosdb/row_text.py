"""Rows as JSON and as CSV, the same from every front end."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

Rows = Iterable[Mapping[str, Any]]

_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d.,]*%?")


def to_json(value: Any, indent: int | None = None) -> str:
    try:
        text = json.dumps(
            value, ensure_ascii=False, indent=indent, allow_nan=False, default=cell_text
        )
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


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, int | float | list | tuple | dict):
        return "" if value is None else to_json(value)
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


def joined_text(value: Any) -> str:
    """For a spreadsheet's cell, where a list is its items between bars."""
    return "|".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)


def csv_lines(rows: Rows, columns: Sequence[str]) -> Iterator[str]:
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
        return cell_text(value)
    text = joined_text(value)
    # The apostrophe makes a spreadsheet show as text what it would run as a formula.
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
