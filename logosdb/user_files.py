"""Reading the text files and tables that users bring, as editors and spreadsheets save them."""

import csv
import io
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from logosdb.dom.encodings import decode_plain
from logosdb.errors import LogosError

MAX_FILE_BYTES = 16 * 2**20
_SEPARATORS = ",;\t|"
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GAP = re.compile(r"[\s,\ufeff\x1a]*")
_KEPT_AS_TEXT = re.compile(r'="(.*)"')


class NoHeaderError(LogosError):
    """No row of a table names the columns that are needed."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name} is not the table that is needed: {problem}.")
        self.problem = problem


def read_text(
    path: str | os.PathLike[str], most_bytes: int = MAX_FILE_BYTES, advice: str | None = None
) -> str:
    """`advice` ends the message where the file is missing or too large."""
    try:
        with Path(path).open("rb") as stream:
            data = stream.read(most_bytes + 1)
    except OSError as error:
        raise LogosError(
            f"Cannot read {path}: {error.strerror}. {advice or 'Check the name.'}"
        ) from error
    if len(data) > most_bytes:
        raise LogosError(
            f"{path} is larger than {most_bytes // 2**20} MiB. {advice or 'Is it the right file?'}"
        )
    if data.startswith(_SPREADSHEETS):
        raise LogosError(f"{path} is a workbook or an archive. Save the sheet as CSV.")
    return decode_plain(data).lstrip("\ufeff")


def json_rows(
    text: str,
    name: str,
    decoder: json.JSONDecoder,
    advice: str,
    failure: type[LogosError] = LogosError,
) -> Iterator[Any]:
    """The values that follow one another, or stand in an array."""
    place = 0
    while (gap := _GAP.match(text, place)) and gap.end() < len(text):
        try:
            found, place = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise failure(
                f"Line {error.lineno} of {name} is not JSON: {error.msg.lower()} at column"
                f" {error.colno}. {advice}"
            ) from error
        except RecursionError as error:
            raise failure(f"{name} nests too deep. {advice}") from error
        yield from found if isinstance(found, list) else [found]


def table_rows(
    text: str, name: str, is_header: Callable[[list[str]], bool]
) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the header, each with its line's number. Empty rows are left out."""
    (_, header), *lines = _lines(text, name, is_header)
    names = [cell for cell in header if cell]
    if len(set(names)) < len(names):
        repeated = next(cell for cell in names if names.count(cell) > 1)
        raise LogosError(f"{name} has two columns named {repeated!r}. Rename or remove one.")
    for number, cells in lines:
        if not any(cells) or cells == header or cells == ["```"]:
            continue
        if loose := [c for at, c in enumerate(cells) if c and not any(header[at : at + 1])]:
            raise LogosError(
                f"Line {number} of {name} has {loose[0]!r} in a column with no name."
                " Name the column, or put quotes around a value that holds the separator."
            )
        padded = [*cells, *[""] * len(header)]
        yield number, {column: cell for column, cell in zip(header, padded, strict=False) if column}


def _lines(
    text: str, name: str, is_header: Callable[[list[str]], bool]
) -> list[tuple[int, list[str]]]:
    """The numbered rows from the header on. The separator is the one that gives a header."""
    problem = "no row names the columns"
    for separator in _SEPARATORS:
        try:
            rows = _split(text, separator)
        except csv.Error as error:
            problem = str(error)
            continue
        for place, (_, cells) in enumerate(rows):
            if is_header(cells):
                return rows[place:]
    raise NoHeaderError(name, problem)


def headless_rows(text: str) -> list[tuple[int, list[str]]]:
    """The numbered rows, if one separator splits them all. Comments and empty ones are left out."""
    for separator in reversed(_SEPARATORS):  # values hold commas most often
        with suppress(csv.Error):
            rows = [it for it in _split(text, separator) if any(it[1]) and it[1][0][:1] != "#"]
            if all(len(cells) > 1 for _, cells in rows):
                return rows
    return []


def _split(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text.rstrip("\x1a"), newline=""), delimiter=separator, skipinitialspace=True
    )
    try:
        return [(reader.line_num, list(map(_cell, row))) for row in reader]
    except csv.Error as error:
        raise csv.Error(f"line {reader.line_num}: {error}") from error


def _cell(text: str) -> str:
    text = text.replace("\ufeff", "").strip()
    kept = _KEPT_AS_TEXT.fullmatch(text)
    return kept[1] if kept else text
