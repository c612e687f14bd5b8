"""What `tables` and `metadata` return."""

from typing import Any, Literal, TypedDict

Syntax = Literal["json-ld", "microdata", "opengraph"]
MetadataRow = dict[str, Any]
"""`site`, `page`, `syntax` and `type`, then each property that the item has, as `offers.price`."""


class Table(TypedDict):
    table: int
    """Its number among those that were found, from 1."""
    caption: str | None
    columns: list[str]
    pages: list[str]
    """Their paths."""
    rows: list[dict[str, str | None]]
    """Each has all `columns`, of which the first is `page`."""
