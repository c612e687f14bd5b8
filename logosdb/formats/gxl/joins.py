"""Joining a GXL graph's links to its nodes, in a temporary SQLite database.

GXL allows nodes and links in any order, so their ids are joined on disk, and not in memory.
"""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from logosdb.formats.gxl.parser import GxlError
from logosdb.store.batches import ROWS


class Place(NamedTuple):
    """What a link can start or end at: a top-level node, or an anchor in one."""

    id: str
    owner: int | None
    """The number of the top-level node; None where that has no URI."""
    is_anchor: bool = False
    tag: str | None = None
    href: str | None = None
    text: str | None = None
    fragment: str | None = None


class WrittenLink(NamedTuple):
    """A link as the file has it. `start` and `end` are the ids of anchors, if it names any."""

    name: str
    source: str | None
    start: str | None
    target: str | None
    end: str | None
    place: int | None
    type: str | None
    is_frame: bool
    region: str | None
    fragment: str | None
    via: str | None
    nofollow: bool
    added: int | None
    """The place in the spool of the properties that a user gave it."""


class JoinedLink(NamedTuple):
    source: int | None
    target: int | None
    name: str
    missing: str | None
    """An id that it names, and that no node has."""
    type: str | None
    is_frame: bool
    region: str | None
    via: str | None
    nofollow: int
    tag: str | None
    href: str | None
    text: str | None
    fragment: str | None
    anchor: str | None
    """The id of its target anchor."""
    missing_anchor: str | None
    """An id that it gives an anchor, and that no node has."""
    added: int | None


_TABLES = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -50000;
    CREATE TABLE places ({", ".join(Place._fields)}, PRIMARY KEY (id)) WITHOUT ROWID;
    CREATE TABLE links ({", ".join(f'"{name}"' for name in WrittenLink._fields)});
"""
_INSERT_LINK = f"INSERT INTO links VALUES ({', '.join('?' * len(WrittenLink._fields))})"
_JOINED = """
    SELECT coalesce(s.owner, a.owner) AS owner, coalesce(t.owner, b.owner), l.name,
           CASE WHEN s.id IS NULL AND (l.source IS NOT NULL OR a.id IS NULL)
                THEN coalesce(l.source, l.start)
                WHEN t.id IS NULL AND (l.target IS NOT NULL OR b.id IS NULL)
                THEN coalesce(l.target, l."end") END,
           l.type, l.is_frame, l.region, l.via, l.nofollow, a.tag, a.href, a.text,
           coalesce(b.fragment, l.fragment), CASE WHEN b.is_anchor THEN b.id END,
           coalesce(CASE WHEN a.id IS NULL THEN l.start END,
                    CASE WHEN b.id IS NULL THEN l."end" END), l.added
    FROM links l
    LEFT JOIN places s ON s.id = l.source LEFT JOIN places a ON a.id = l.start
    LEFT JOIN places t ON t.id = l.target LEFT JOIN places b ON b.id = l."end"
    ORDER BY 1, l.place IS NULL, l.place, l.rowid
"""


class JoinTables:
    """Holds the places and links of one graph at a time."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript(_TABLES)
        self._waiting: list[WrittenLink] = []

    def close(self) -> None:
        self._db.close()

    def start_graph(self) -> None:
        self._waiting.clear()
        self._db.execute("DELETE FROM places")
        self._db.execute("DELETE FROM links")

    def add_place(self, place: Place) -> None:
        try:
            self._db.execute("INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?)", place)
        except sqlite3.IntegrityError:
            if place.owner is not None:
                raise GxlError(f"two nodes have the id {place.id[:60]!r}. Rename one") from None

    def add_link(self, link: WrittenLink) -> None:
        self._waiting.append(link)
        if len(self._waiting) == ROWS:
            self._insert_links()

    def _insert_links(self) -> None:
        self._db.executemany(_INSERT_LINK, map(tuple, self._waiting))
        self._waiting.clear()

    def links(self) -> Iterator[JoinedLink]:
        """By their sources, and for each in their order."""
        self._insert_links()
        return map(JoinedLink._make, self._db.execute(_JOINED))
