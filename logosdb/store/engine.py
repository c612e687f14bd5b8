"""What the store asks of an engine. Only `location` and the adapters know which it has."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from logosdb.errors import StoreError
from logosdb.store.link_rows import LinkRows
from logosdb.store.stored_site import Overview

Row = dict[str, Any]
Columns = Mapping[str, Sequence[Any]]

WRITER_PATIENCE_SECONDS = 3.0
NEEDS_WRITE = "This query changes the database. Run it with --write to allow that."


class Run(Protocol):
    def __call__(self, cypher: str, /, **parameters: Any) -> list[Row]: ...


class BusyError(StoreError):
    """Another writer holds the lock."""


class ConflictError(StoreError):
    """A transaction met another, and was rolled back. It may be tried again from its start."""


class TooLargeError(Exception):
    """A change is too large for one transaction, and nothing of it was made."""


@dataclass(frozen=True)
class GraphNode:
    labels: list[str]
    properties: Row
    id: str = ""
    """The engine's own, good within one result."""


@dataclass(frozen=True)
class GraphRelationship:
    type: str
    properties: Row
    id: str = ""
    start: str = ""
    end: str = ""


@dataclass(frozen=True)
class GraphPath:
    nodes: list[GraphNode]
    relationships: list[GraphRelationship]


@dataclass
class Answer:
    columns: list[str]
    rows: list[Row]
    warnings: list[str] = field(default_factory=list)
    changes: dict[str, int] = field(default_factory=dict)


CHANGES = (
    "nodes_created",
    "nodes_deleted",
    "relationships_created",
    "relationships_deleted",
    "properties_set",
)


class LinkWriter(Protocol):
    links_at_once: int

    def send(self, rows: LinkRows) -> None: ...

    def wait(self) -> None:
        """Until all that was sent has been written."""

    def stop(self) -> None:
        """Begin no other statement."""


class Engine(Protocol):
    location: str
    """How messages name the database. It holds no password."""
    state_folder: Path
    """Where unfinished crawls wait."""
    index_path: Path
    """Where the search index is kept."""
    files_folder: Path
    """Where copies of the images and styles of crawls and archives are kept."""
    shared_with_others: bool
    """Whether the graph may hold other programs' data, so that lacking ours is no fault."""
    commits_at_end: bool
    """Whether nothing that is written shows, or lasts, until `writing` ends."""
    deletes_at_once: tuple[int, int]
    """How many pages' links, and how many nodes, one statement had best delete."""

    def connect(self, *, create: bool = False) -> None:
        """Be ready to answer from the database as it is now."""

    def version(self) -> str | None:
        """A text that every write changes, had without loading anything. None for no file."""

    def overview(self) -> Overview | None:
        """Of the database as it is now, where that spares loading the graph. Else None."""

    def run(self, cypher: str, /, **parameters: Any) -> list[Row]:
        """Run one of our own statements, as a transaction."""

    def add_nodes(self, run: Run, labels: Sequence[str], columns: Columns) -> None:
        """In the fastest way. `labels` are the private one and the public one."""

    def add_relationships(
        self, run: Run, start: str, name: str, end: str, columns: Columns
    ) -> None:
        """The first two columns, `start` and `end`, are the ids of nodes with those labels."""

    def link_writer(self, site_id: int) -> LinkWriter: ...

    def transaction(self, *, bounded: bool = False) -> AbstractContextManager[Run]:
        """Statements that take effect together. Only inside `writing`.

        If `bounded`, it raises `TooLargeError` before it outgrows a server's memory.
        """

    def writing(
        self, lock: int | None, *, create: bool = False, patience: float = WRITER_PATIENCE_SECONDS
    ) -> AbstractContextManager[None]:
        """Keep out other writers of `lock`, or raise `BusyError`. May be nested."""

    def is_held_by_another(self, lock: int) -> bool:
        """Whether another writer is known to hold `lock` and to be committing as it goes."""

    def expect_nodes(self, count: int) -> None:
        """Warn before so many are written, if they will outgrow the engine."""

    def keep_private(self) -> None:
        """From its next save on, only the owner can read a database that is a file."""

    def ask(
        self, cypher: str, parameters: Mapping[str, Any], *, write: bool, timeout: float
    ) -> Answer:
        """Run a user's query. Without `write` it changes nothing, and reads no file or URL."""

    def plain(self, value: Any) -> Any:
        """A result's node, relationship or path as one of the classes above; else the value."""

    def portable(self, value: Any) -> Any:
        """A stored value in Python's own types. A duration and a point are dicts."""

    def storable(self, value: Any) -> Any:
        """The reverse of `portable`. Raises `TypeError` for what the engine cannot hold."""

    def close(self) -> None: ...


DAMAGED_PAGE = (
    "MATCH (p:LogosPage) WHERE p.path IS NULL OR p.url IS NULL OR p.has_dom IS NULL"
    " OR NOT EXISTS { (p)-[:HAS_SOURCE]->(s:LogosSource) WHERE s.id = p.id } RETURN 1 LIMIT 1"
)
"""Finds what a user's write must not leave behind. A page and its source have one id."""
PAGE_IS_OURS = (
    "A page's `id`, `path`, `url`, `has_dom` and source belong to logosdb. Nothing was changed."
    " Use other names, and `SET p += {...}` to add several properties."
)
