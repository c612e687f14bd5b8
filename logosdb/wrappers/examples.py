"""Examples: what a user says that some pages or records hold."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from numbers import Real

from logosdb.dom.embedded_json import Number
from logosdb.errors import WrapperError
from logosdb.wrappers.occurrences import fold
from logosdb.wrappers.stated_values import Meaning, Pin, Stated, pin_of
from logosdb.wrappers.values import tidy
from logosdb_schema.wrapper_format import ROW_KEYS
from logosdb_schema.wrappers import ExampleValue

MAX_EXAMPLES = 1_000
MAX_FIELDS = 200

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


@dataclass(frozen=True, eq=False)
class Example:
    """One record. It lacks a field that has no values, and says nothing of one left out."""

    page: str
    values: Mapping[str, Sequence[str]]
    lists: frozenset[str] = frozenset()

    def row(self) -> dict[str, ExampleValue]:
        return {
            "page": self.page,
            **{
                name: ([*map(_written, values)] if name in self.lists else _written(values[0]))
                if values
                else None
                for name, values in self.values.items()
            },
        }

    def __str__(self) -> str:
        return json.dumps(self.row(), ensure_ascii=False)


def examples_from(rows: Iterable[Mapping[str, object]]) -> list[Example]:
    examples = [_example(row, number) for number, row in enumerate(rows, 1)]
    if not any(values for example in examples for values in example.values.values()):
        raise WrapperError(
            'The examples hold no value. Give one such as {"page": "a.html", "title": "Emma"}.'
        )
    for what, count, most in (
        ("examples", len(examples), MAX_EXAMPLES),
        ("fields", len(field_names(examples)), MAX_FIELDS),
    ):
        if count > most:
            raise WrapperError(
                f"There are {count:,} {what}, and {most:,} is the limit. Give fewer."
            )
    return examples


def field_names(examples: Sequence[Example]) -> list[str]:
    return list(dict.fromkeys(name for example in examples for name in example.values))


def is_many_valued(name: str, examples: Sequence[Example]) -> bool:
    return any(name in example.lists for example in examples)


def contradiction(one: Example, other: Example, why: str) -> str:
    return f"Two examples contradict each other: {why}.\n  {one}\n  {other}\nCorrect or remove one."


def _example(row: Mapping[str, object], number: int) -> Example:
    if not isinstance(row, Mapping):
        raise WrapperError(f'Example {number} is no object. Write {{"page": ..., "FIELD": ...}}.')
    cells = {str(name).strip(): cell for name, cell in row.items()}
    page = next((cell for name, cell in cells.items() if name.lower() == "page"), None)
    if not isinstance(page, str) or not page.strip():
        raise WrapperError(f'Example {number} names no page. Add "page", with a path or a URL.')
    # Rows that `extract` wrote can be corrected and given back as examples.
    fields = {n: cell for n, cell in cells.items() if n not in ROW_KEYS and n.lower() != "page"}
    for name in fields:
        if not name or not name.isprintable():
            raise WrapperError(
                f"Example {number} has a field named {name!r}. Give it a plain name."
            )
    return Example(
        page.strip(),
        {name: _values(cell, f"{name!r} in example {number}") for name, cell in fields.items()},
        frozenset(name for name, cell in fields.items() if isinstance(cell, list | tuple)),
    )


def _values(cell: object, where: str) -> list[str]:
    given = (_value(value, where) for value in (cell if isinstance(cell, list | tuple) else [cell]))
    return [value for value in given if value is not None]


def _value(given: object, where: str) -> str | None:
    pin = None
    if isinstance(given, Mapping) and isinstance(given.get("xpath"), str):
        if given.keys() - {"xpath", "value"}:
            raise WrapperError(f'{where} has keys other than "xpath" and "value".')
        pin, given = Pin(given["xpath"]), given.get("value")
    if isinstance(given, Mapping | list | tuple | set | bytes):
        raise WrapperError(f"{where} is no text. Write the value as it reads on the page.")
    # NaN is how pandas says null.
    if given is None or given != given or not fold(str(given)):
        return Stated("", pin=pin) if pin else None
    if isinstance(given, datetime):
        given = given.date()
    text = tidy(str(given).encode("utf-8", "replace").decode())
    meaning: Meaning | None = None
    if isinstance(given, bool | date):
        meaning = given
    elif isinstance(given, Number | Real | Decimal) and _PLAIN_NUMBER.fullmatch(text):
        meaning = Decimal(text)
    return Stated(text, meaning, pin) if pin or meaning is not None else text


def _written(value: str) -> str | dict[str, str]:
    pin = pin_of(value)
    return {"value": str(value), "xpath": pin.xpath} if pin else str(value)
