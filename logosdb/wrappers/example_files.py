"""Reading examples from JSON Lines, JSON or CSV, as editors and spreadsheets save them."""

import json
import os
import re
from collections.abc import Iterator

from logosdb.dom.embedded_json import Number
from logosdb.errors import WrapperError
from logosdb.user_files import NoHeaderError, json_rows, read_text, table_rows

_JSON_ADVICE = 'Write a line such as {"page": "a.html", "title": "Emma"}.'

Row = dict[str, object]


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
        parse_float=Number,
        parse_int=Number,
        parse_constant=lambda _: None,
        object_pairs_hook=lambda pairs: _without_repeats(pairs, name),
        strict=False,
    )
    return json_rows(text, name, decoder, _JSON_ADVICE, WrapperError)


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
    def is_header(cells: list[str]) -> bool:
        return sum(map(bool, cells)) > 1 and "page" in map(str.lower, cells)

    try:
        for _, row in table_rows(text, name, is_header):
            yield {column: cell or None for column, cell in row.items()}
    except NoHeaderError as error:
        raise WrapperError(
            f"{name} is neither JSON Lines nor a table of examples: {error.problem}."
            " Begin it with a line that has `page`, such as page,title,price"
        ) from error
