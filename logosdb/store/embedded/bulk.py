"""kglite's bulk calls, which load nodes and relationships several times as fast as Cypher."""

from collections.abc import Sequence
from typing import Any, Self

import kglite

from logosdb.store.embedded.names import stored
from logosdb.store.engine import Columns

LEAST_ROWS = 2_000
"""Fewer are written sooner by Cypher."""

_TYPES = {bool: ("bool", "boolean"), int: ("int64", "integer"), list: ("object", "list")}
_IDS = ("id", "start", "end")
_TEXT = ("object", "string")
"""The names that pandas and kglite have for a type."""


class _Column(list[Any]):
    @property
    def dtype(self) -> str:
        return _types_of(self)[0]

    def min(self) -> Any:
        return min(self)

    def max(self) -> Any:
        return max(self)

    def isna(self) -> "_Column":
        return _Column([value is None for value in self])

    def tolist(self) -> Self:
        return self


class _Frame:
    """As much of a pandas frame as kglite reads. Importing pandas would cost most of the gain.

    A column holds integers, booleans, lists or texts. Only one of texts may begin with a null.
    """

    def __init__(self, columns: Columns) -> None:
        self._values = {_column_name(name): values for name, values in columns.items()}
        self.columns = list(self._values)

    def __getitem__(self, name: str) -> _Column:
        return _Column(self._values[name])

    def reset_index(self, *, drop: bool) -> Self:
        return self


def _column_name(name: str) -> str:
    return name if name in _IDS else stored(name)


def _types_of(values: Sequence[Any]) -> tuple[str, str]:
    return _TYPES.get(type(values[0]), _TEXT)


def _declared(columns: Columns) -> dict[str, str]:
    """Or kglite would guess the types from what the values look like."""
    return {
        stored(name): _types_of(values)[1] for name, values in columns.items() if name not in _IDS
    }


def add_nodes(graph: kglite.KnowledgeGraph, labels: Sequence[str], columns: Columns) -> None:
    # Ids come from one counter. To check them too takes twice the time, and 240 bytes for each.
    graph.cypher(f"DROP CONSTRAINT logos_{labels[-1].lower()}_id IF EXISTS")
    frame, types = _Frame(columns), _declared(columns)
    graph.add_nodes(frame, labels[0], "id", column_types=types, labels=list(labels[1:]))


def add_relationships(
    graph: kglite.KnowledgeGraph, start: str, name: str, end: str, columns: Columns
) -> int:
    """Returns how many were created."""
    frame, types = _Frame(columns), _declared(columns)
    report = graph.add_relationships(frame, name, start, "start", end, "end", column_types=types)
    return int(report["connections_created"])
