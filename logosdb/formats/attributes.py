"""The attributes of a plain graph's nodes and edges, among them those that users have added."""

from collections.abc import Collection, Iterable, Iterator
from typing import Protocol

from logosdb.store.engine import Row

Columns = dict[str, type]
"""The names of attributes, each with the type of its values."""


class PlainGraph(Protocol):
    node_columns: Columns
    edge_columns: Columns

    def edges(self) -> Iterator[tuple[str, str, Row]]: ...

    def nodes(self) -> Iterator[tuple[str, Row]]:
        """Only once the edges have been read."""


class AddedColumns:
    """For properties of any name and type. One whose name is `taken` gets a `_`."""

    def __init__(self, rows: Iterable[Row], taken: Collection[str]) -> None:
        kinds: dict[str, set[type]] = {}
        for row in rows:
            for name, value in row.items():
                kinds.setdefault(name, set()).add(type(value))
        self._names: dict[str, str] = {}
        self.columns: Columns = {}
        for name, found in sorted(kinds.items()):
            kind: type = next((it for it in (bool, int) if found == {it}), str)
            kind = float if float in found and found <= {int, float} else kind
            free = name
            # Other programs take an edge's weight for a number.
            while free in (*taken, *self.columns, *["weight"] * (kind not in (int, float))) or (
                free != name and free in kinds
            ):
                free += "_"
            self._names[name], self.columns[free] = free, kind

    def of(self, properties: Row) -> Row:
        return {self._names[name]: value for name, value in properties.items()}


def label_of(own_id: str, node: Row) -> str:
    names = ("label", "title", "title_", "label_", "name", "path", "url")
    return str(next(filter(None, map(node.get, names)), own_id))
