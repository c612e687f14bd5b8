"""The server engine: Neo4j over Bolt."""

import hashlib
import logging
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, Literal, TypeVar
from urllib.parse import unquote

import neo4j
import neo4j.graph
import neo4j.time
from neo4j.exceptions import AuthError, DriverError, Neo4jError
from platformdirs import user_state_path

from logosdb.errors import StoreError
from logosdb.store.batches import PAGES, ROWS
from logosdb.store.bulk import create_nodes, create_relationships
from logosdb.store.engine import (
    WRITER_PATIENCE_SECONDS,
    Answer,
    GraphNode,
    GraphPath,
    GraphRelationship,
    Row,
    Run,
)
from logosdb.store.neo4j.link_writer import ThreadedWriter
from logosdb.store.neo4j.locks import Locks, end_session
from logosdb.store.neo4j.queries import answer
from logosdb.store.neo4j.retries import retried
from logosdb.store.neo4j.transactions import Transaction, most_changes, rows_of
from logosdb.store.neo4j.values import portable, storable

T = TypeVar("T")

_CONNECT_SECONDS = 4.0
_AFTER_FAILURE = (
    "Each site is whole. See to the server (its log, disk and memory), and run the command again."
)
_AFTER_PANIC = (
    "If its disk is full, kill the server (kill -9) before you make room, and then start it:"
    " an orderly stop can damage its log."
)
_WRITES = re.compile(r"\b(CREATE|MERGE|SET|DELETE|REMOVE)\b")


class ServerEngine:
    shared_with_others = True
    commits_at_end = False
    deletes_at_once = (PAGES, ROWS * 4)
    add_nodes = staticmethod(create_nodes)
    add_relationships = staticmethod(create_relationships)
    portable = staticmethod(portable)
    storable = staticmethod(storable)

    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        login, _, address = rest.rpartition("@")
        user, _, password = login.partition(":")
        self.location = f"{scheme.lower()}://{address.rstrip('/')}"
        self._user = unquote(user) or os.environ.get("NEO4J_USERNAME") or "neo4j"
        self._password = unquote(password) or os.environ.get("NEO4J_PASSWORD")
        self._database = os.environ.get("NEO4J_DATABASE") or None
        identity = hashlib.sha256(f"{self.location} {self._database}".encode()).hexdigest()
        self.state_folder = user_state_path("logosdb") / "crawls" / identity[:16]
        self.index_path = user_state_path("logosdb") / "search" / identity[:16]
        self.files_folder = user_state_path("logosdb") / "files" / identity[:16]
        self._driver: neo4j.Driver | None = None
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._locks = Locks(self._open_session, self.location)
        # The driver logs what it also raises, and Python would print that as a second message.
        if not logging.getLogger("neo4j").handlers:
            logging.getLogger("neo4j").addHandler(logging.NullHandler())

    def connect(self, *, create: bool = False) -> None:
        if self._driver is not None:
            return
        try:
            self._driver = neo4j.GraphDatabase.driver(
                self.location,
                auth=(self._user, self._password) if self._password else None,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=_CONNECT_SECONDS * 1.5,
                warn_notification_severity="OFF",
                telemetry_disabled=True,
            )
            self._driver.verify_connectivity()
        except AuthError as error:
            self.close()
            raise StoreError(
                f"Neo4j at {self.location} refused the login of {self._user!r}."
                " Set NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except Exception as error:  # a port that is not Bolt's raises the driver's private errors
            self.close()
            raise StoreError(
                f"Cannot reach Neo4j at {self.location}: {_cause(error)}."
                " Check that it runs, and that this is its Bolt port."
            ) from error

    def version(self) -> str:
        """A bookmark names the database and its last transaction."""
        self.run("MATCH (m:LogosMeta {id: 0}) RETURN 1")
        return " ".join(sorted(self._bookmarks.get_bookmarks()))

    def overview(self) -> None:
        return None  # the server has the graph at hand

    def _open_session(
        self, *, write: bool = True, notices: Literal["OFF", "WARNING"] = "OFF"
    ) -> neo4j.Session:
        """A cluster sends a session that does not write to any member that is up to date."""
        self.connect()
        assert self._driver is not None
        return self._driver.session(
            database=self._database,
            bookmark_manager=self._bookmarks,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            notifications_min_severity=notices,
        )

    @contextmanager
    def _own_errors(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self.close()  # or ending a session would wait for its statement to finish
            raise
        except (Neo4jError, DriverError) as error:
            advice = _AFTER_PANIC if "critical error" in str(error) else _AFTER_FAILURE
            raise StoreError(
                f"Neo4j at {self.location} failed: {_cause(error)}. {advice}"
            ) from error

    def _in_session(self, work: Callable[[neo4j.Session], T], **settings: Any) -> T:
        session = self._open_session(**settings)
        try:
            return work(session)
        except KeyboardInterrupt:
            self.close()
            raise
        finally:
            end_session(session)

    def run(self, cypher: str, /, **parameters: Any) -> list[Row]:
        rows: list[Row] = []

        def work(runner: neo4j.Session | neo4j.Transaction) -> None:
            rows[:] = rows_of(runner.run(cypher, parameters))

        if _WRITES.search(cypher):
            with self._transaction() as transaction:
                transaction.commit(work)
        else:
            with self._own_errors():
                retried(lambda: self._in_session(work, write=False))
        return rows

    @contextmanager
    def _transaction(self) -> Iterator[Transaction]:
        with (
            closing(Transaction(self._open_session, self._locks)) as transaction,
            self._own_errors(),
        ):
            yield transaction

    @contextmanager
    def transaction(self, *, bounded: bool = False) -> Iterator[Run]:
        with self._transaction() as transaction:
            transaction.room = most_changes() if bounded else math.inf
            yield transaction.run
            transaction.commit()

    @contextmanager
    def writing(
        self, lock: int | None, *, create: bool = False, patience: float = WRITER_PATIENCE_SECONDS
    ) -> Iterator[None]:
        if lock is None:
            yield
            return
        with self._own_errors(), self._locks.holding(lock, patience):
            yield

    def is_held_by_another(self, lock: int) -> bool:
        with self._own_errors():
            return self._locks.is_held_by_another(lock)

    def link_writer(self, site_id: int) -> ThreadedWriter:
        return ThreadedWriter(self.run, site_id)

    def expect_nodes(self, count: int) -> None:
        pass

    def keep_private(self) -> None:
        pass  # the server's logins decide who reads

    def ask(
        self, cypher: str, parameters: Mapping[str, Any], *, write: bool, timeout: float
    ) -> Answer:
        def work(session: neo4j.Session) -> Answer:
            return answer(session, cypher, dict(parameters), write, timeout)

        with self._own_errors():
            return retried(lambda: self._in_session(work, write=write, notices="WARNING"))

    def plain(self, value: Any) -> Any:
        if isinstance(value, neo4j.graph.Node):
            return GraphNode(list(value.labels), dict(value), value.element_id)
        if isinstance(value, neo4j.graph.Relationship):
            start, end = (node.element_id if node is not None else "" for node in value.nodes)
            return GraphRelationship(value.type, dict(value), value.element_id, start, end)
        if isinstance(value, neo4j.graph.Path):
            return GraphPath(
                list(map(self.plain, value.nodes)), list(map(self.plain, value.relationships))
            )
        return portable(value) if isinstance(value, neo4j.time.Duration) else value

    def close(self) -> None:
        if self._driver is not None:
            self._driver.close()
            self._driver = None


def _cause(error: Exception) -> str:
    text = error.message if isinstance(error, Neo4jError) else str(error)
    reason = re.search(r"\(reason (?:\[Errno -?\d+\] )?(.*?)\)", text)
    return (reason[1] if reason else text.strip().partition("\n")[0]).rstrip(".:") or repr(error)
