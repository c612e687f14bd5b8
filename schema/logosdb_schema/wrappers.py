"""Wrappers, and the records that they extract."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NotRequired, TypedDict

from logosdb_schema.base import Node, Relationship, described, private
from logosdb_schema.hypertext import Page

Method = Literal["default", "paper"]


class Wrapper(Node):
    """
    A learned wrapper. It belongs to the database, and outlives the site that it was learned on.
    """

    name: str = described("Unique in the database.")
    method: Method = described("`default` or `paper`.")
    fields: list[str] = described("The names of its fields.")
    definition: str = private("What `logosdb wrappers NAME --as json` prints.")


class Record(Node):
    """A record that `extract --store` wrote. It also has a property for each field with a value."""

    hangs_by = "HAS_RECORD"

    site: str = described("The name of its page's site.")
    wrapper: str = described("The name of the wrapper that extracted it.")
    record: int = described("Its place among its page's records, from 1.")


def property_names(fields: Sequence[str]) -> dict[str, str]:
    """The property for each field: its name, with `_` added where that is taken."""
    taken = {*Record.model_fields}
    names = {}
    for field in fields:
        name = field
        while name in taken or (name != field and name in fields):
            name += "_"
        names[field] = name
        taken.add(name)
    return names


class HasRecord(Relationship):
    """From a page to each record that was extracted from it."""

    name, starts, ends = "HAS_RECORD", (Page,), (Record,)


NODES: tuple[type[Node], ...] = (Wrapper, Record)
RELATIONSHIPS: tuple[type[Relationship], ...] = (HasRecord,)

Value = str | list[str] | None
"""As it reads on the page."""
ExampleValue = str | dict[str, str] | list[str | dict[str, str]] | None
"""An object has `value` and `xpath`."""
Scalar = str | int | float | bool | date
TypedValue = Scalar | Sequence[Scalar] | None
RecordRow = dict[str, TypedValue]
"""`site`, `page` and `record`, then each field."""


class WrapperRow(TypedDict):
    wrapper: str
    method: Method
    many: bool
    fields: list[str]
    examples: int
    site: str


class Drift(TypedDict):
    field: str
    problem: str


class Suggestion(TypedDict):
    page: str
    reason: str


class Unconverted(TypedDict):
    """How many of a field's values are not of its type, and the first of them."""

    count: int
    page: str
    text: str


class Report(TypedDict):
    """What a wrapper found on some pages, which are named by their paths."""

    pages: int
    matched: int
    records: int
    unmatched: list[str]
    filled: dict[str, int]
    missing: dict[str, list[str]]
    unconverted: dict[str, Unconverted]
    drift: list[Drift]
    label_next: list[Suggestion]
    preview: NotRequired[list[RecordRow]]


class FieldXPath(TypedDict):
    xpath: str
    then: list[str]


class XPaths(TypedDict):
    record: str
    fields: dict[str, FieldXPath]
    gaps: NotRequired[list[str]]
    """What XPath cannot express, if anything."""
