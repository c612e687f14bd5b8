"""Reading examples from JSON Lines, JSON or CSV, as editors and spreadsheets save them."""

import csv
import io
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from logosdb.dom.decoding import decode_plain
from logosdb.errors import WrapperError

MAX_FILE_BYTES = 16 * 2**20
_SEPARATORS = ",;\t|"
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GAP = re.compile(r"[\s,\ufeff\x1a]*")
_KEPT_AS_TEXT = re.compile(r'="(.*)"')

Row = dict[str, object]


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise WrapperError(f"Cannot read {path}: {error.strerror}. Check the name.") from error
    if len(data) > MAX_FILE_BYTES:
        raise WrapperError(
            f"{path} is larger than {MAX_FILE_BYTES // 2**20} MiB. Is it the right file?"
        )
    if data.startswith(_SPREADSHEETS):
        raise WrapperError(f"{path} is a workbook or an archive. Save the sheet as CSV.")
    return decode_plain(data).lstrip("\ufeff")


def read_examples(path: str | os.PathLike[str]) -> list[Row]:
    """The format is told by the content."""
    text = read_text(path)
    if not text.strip():
        raise WrapperError(f"{path} is empty. Write a row for each example record in it.")
    is_json = re.match(r"\s*(\{|\[\s*[{\]])", text)
    return list(_json_rows(text, str(path)) if is_json else _table_rows(text, str(path)))


def _json_rows(text: str, name: str) -> Iterator[Row]:
    """Objects one after another, or in an array. A number keeps its spelling, as in 4.20."""
    decoder = json.JSONDecoder(
        parse_float=str,
        parse_int=str,
        parse_constant=lambda _: None,
        object_pairs_hook=lambda pairs: _without_repeats(pairs, name),
        strict=False,
    )
    place = 0
    while (gap := _GAP.match(text, place)) and gap.end() < len(text):
        try:
            found, place = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise WrapperError(
                f"Line {error.lineno} of {name} is not JSON: {error.msg.lower()} at column"
                f' {error.colno}. Write a line such as {{"page": "a.html", "title": "Emma"}}.'
            ) from error
        except RecursionError as error:
            raise WrapperError(
                f"{name} nests too deep. Give each field a text or a list."
            ) from error
        yield from found if isinstance(found, list) else [found]


def _without_repeats(pairs: list[tuple[str, object]], name: str) -> Row:
    row: Row = {}
    for key, value in pairs:
        if row.setdefault(key, value) != value:
            raise WrapperError(
                f"A row of {name} gives {key!r} twice, as {row[key]!r} and as {value!r}."
                " Keep one, or give a list."
            )
    return row


def _table_rows(text: str, name: str) -> Iterator[Row]:
    lines = _lines(text, name)
    _, header = next(lines)
    names = [cell for cell in header if cell]
    if repeated := next((cell for cell in names if names.count(cell) > 1), None):
        raise WrapperError(f"{name} has two columns named {repeated!r}. Rename or remove one.")
    for number, cells in lines:
        if not any(cells) or cells == header:
            continue
        if loose := [
            c for place, c in enumerate(cells) if c and not any(header[place : place + 1])
        ]:
            raise WrapperError(
                f"Line {number} of {name} has {loose[0]!r} in a column with no name."
                " Name the column, or put quotes around a value that holds the separator."
            )
        padded = [*cells, *[""] * len(header)]
        yield {column: cell or None for column, cell in zip(header, padded, strict=False) if column}


def _lines(text: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows from the header on, which is the first with `page` beside another cell."""
    problem = "no row names the columns, with `page` among them"
    for separator in _SEPARATORS:
        reader = csv.reader(
            io.StringIO(text.rstrip("\x1a"), newline=""), delimiter=separator, skipinitialspace=True
        )
        try:
            rows = [(reader.line_num, list(map(_cell, row))) for row in reader]
        except csv.Error as error:
            problem = f"line {reader.line_num}: {error}"
            continue
        for place, (_, cells) in enumerate(rows):
            if sum(map(bool, cells)) > 1 and "page" in map(str.lower, cells):
                return iter(rows[place:])
    raise WrapperError(
        f"{name} is neither JSON Lines nor a table of examples: {problem}."
        " Begin it with a line such as page,title,price"
    )


def _cell(text: str) -> str:
    kept = _KEPT_AS_TEXT.fullmatch(text.strip())
    return kept[1] if kept else text.strip()
