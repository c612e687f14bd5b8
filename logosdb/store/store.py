"""One database: its format, its ids, and keeping readers and writers apart."""

import hashlib
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from logosdb.errors import LogosError, StoreError
from logosdb.store.engine import Run
from logosdb.store.location import open_engine
from logosdb.store.migration import migrate
from logosdb.store.unfinished_copy import clear_unfinished_copy
from logosdb_schema.graph import FORMAT_VERSION, NODES, constraints

T = TypeVar("T")

_READ_ATTEMPTS = 20
_STALE_MARK_MS = 4_000


class ChangedError(StoreError):
    """A site was replaced while it was being read."""


def id_of_name(name: str) -> int:
    """A hash, because Neo4j cannot index long texts."""
    return int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest()[:7])


class Store:
    """All reading happens inside `read` or `reading`, and all writing inside `writing`."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.engine = open_engine(location)
        self.run: Run = self.engine.run
        self._is_writing = False

    def exists(self) -> bool:
        """Whether there is a database yet. Raises where one cannot be used or created."""
        self.engine.connect(create=True)
        return self._has_format()

    def _has_format(self) -> bool:
        rows = self.run("MATCH (m:LogosMeta {id: 0}) RETURN m.format AS format")
        if rows and rows[0]["format"] > FORMAT_VERSION:
            raise StoreError(
                f"The database {self.engine.location} has format version {rows[0]['format']}, and"
                f" this release reads up to {FORMAT_VERSION}. Upgrade logosdb to open it."
            )
        if rows or self.engine.shared_with_others or not self.run("MATCH (n) RETURN 1 LIMIT 1"):
            return bool(rows)
        raise StoreError(
            f"{self.engine.location} is a graph, but not a logosdb database. Name another database."
        )

    def _require_database(self) -> None:
        self.engine.connect()
        if not self._has_format():
            raise StoreError(
                f"There is no logosdb database at {self.engine.location}."
                " Create it with `logosdb ingest SOURCE`, or name another database."
            )

    def _prepare(self) -> None:
        """Create the database, or bring it up to date."""
        kinds = [node.private_label() for node in NODES]
        rows = self.run("MATCH (m:LogosMeta {id: 0}) RETURN m.kinds AS kinds, m.format AS format")
        if rows and rows[0]["format"] < FORMAT_VERSION:
            migrate(self.engine)
        known = (rows[0]["kinds"] or "").split() if rows else []
        if set(kinds) <= set(known):
            return
        if not rows:
            clear_unfinished_copy(self.engine)
        for constraint in constraints():
            self.run(constraint)
        self.run(
            "MERGE (m:LogosMeta {id: 0})"
            " ON CREATE SET m.format = $format, m.next_id = 1, m.untouched = $untouched",
            format=FORMAT_VERSION,
            untouched=not self.engine.shared_with_others,
        )
        self.run(
            "MATCH (m:LogosMeta {id: 0}) SET m.kinds = $kinds",
            kinds=" ".join(sorted({*kinds, *known})),
        )

    @contextmanager
    def writing(self, site: str | None = None, *, create: bool = False) -> Iterator[None]:
        """Keep other writers from `site`. On the embedded engine, the outermost block saves."""
        is_outermost = not self._is_writing
        if is_outermost and not create:
            self._require_database()
        with self.engine.writing(None, create=create):
            if is_outermost:
                self._has_format()
                self._prepare()
            self._is_writing = True
            try:
                with self.engine.writing(None if site is None else id_of_name(site)):
                    yield
            finally:
                self._is_writing = not is_outermost

    def is_untouched(self) -> bool:
        """Whether users cannot have added anything, which spares looking at every node."""
        return bool(self.run("MATCH (m:LogosMeta {id: 0}) WHERE m.untouched RETURN 1 AS found"))

    def expect_additions(self) -> None:
        """Whatever writes users' own data calls this, inside `writing`."""
        self.run(
            "MATCH (m:LogosMeta {id: 0})"
            " SET m.untouched = false, m.user_writes = coalesce(m.user_writes, 0) + 1"
        )

    def user_writes(self) -> int:
        """While this stays the same, no query of ours has changed what an ingest wrote."""
        (row,) = self.run("MATCH (m:LogosMeta {id: 0}) RETURN m.user_writes AS count")
        return int(row["count"] or 0)

    def new_ids(self, count: int) -> range:
        """Ids that no other writer gets."""
        (row,) = self.run(
            "MATCH (m:LogosMeta {id: 0}) SET m.next_id = m.next_id + $count"
            " RETURN m.next_id AS next",
            count=count,
        )
        return range(row["next"] - count, row["next"])

    @contextmanager
    def switching(self, site: str, *, bounded: bool = False) -> Iterator[Run]:
        """A transaction that readers of `site` see whole or not at all.

        Neo4j's readers have no snapshot, and can see part of a commit. So a mark stands from just
        before the commit until after it, and readers that meet it start again.
        `bounded` is that of `Engine.transaction`.
        """
        turn = "MERGE (s:LogosSwitch {id: $id}) SET s.turn = coalesce(s.turn, 0) + 1, s.since = "
        with self.engine.transaction(bounded=bounded) as run:
            yield run
            self.run(turn + "datetime().epochMillis", id=id_of_name(site))
        self.run(turn + "null", id=id_of_name(site))

    @contextmanager
    def reading(self, sites: Iterable[str] | None = None) -> Iterator[None]:
        """For work that streams: raises `ChangedError` at its end if one of `sites` changed."""
        self._require_database()
        watched = None if sites is None else set(map(id_of_name, sites))
        before = self._turns(watched)
        try:
            yield
        except (LogosError, LookupError, ValueError):
            self._expect_turns(before, watched)  # half of a deleted copy explains any of these
            raise
        self._expect_turns(before, watched)

    def read(self, work: Callable[[], T], sites: Iterable[str] | None = None) -> T:
        """Do `work`, again if one of `sites` (None for all) changed meanwhile."""
        names = None if sites is None else list(sites)
        for _ in range(_READ_ATTEMPTS):
            try:
                with self.reading(names):
                    return work()
            except ChangedError as error:
                last = error
        raise last

    def _expect_turns(self, before: dict[int, int], watched: set[int] | None) -> None:
        if self._turns(watched) != before:
            raise ChangedError(
                "A site was changed while it was being read, so the output may be a mix."
                " Run the command again."
            )

    def _turns(self, watched: set[int] | None) -> dict[int, int]:
        """Waits while a change commits, but not for the mark of a writer that was killed."""
        while True:
            rows = self.run(
                "MATCH (s:LogosSwitch) WHERE s.turn IS NOT NULL AND ($ids IS NULL OR s.id IN $ids)"
                " RETURN s.id AS id, s.turn AS turn, datetime().epochMillis - s.since AS age",
                ids=None if watched is None else list(watched),
            )
            if not any(
                abs(row["age"]) < _STALE_MARK_MS or self.engine.is_held_by_another(row["id"])
                for row in rows
                if row["age"] is not None
            ):
                return {row["id"]: row["turn"] for row in rows}
            time.sleep(0.02)
