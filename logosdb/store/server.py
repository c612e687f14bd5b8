"""The server engine: Neo4j over Bolt."""

import hashlib
import logging
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import unquote

import neo4j
import neo4j.graph
import neo4j.time
from neo4j.exceptions import AuthError, DriverError, Neo4jError
from platformdirs import user_state_path

from logosdb.errors import StoreError
from logosdb.store.engine import (
    WRITER_PATIENCE_SECONDS,
    Answer,
    BusyError,
    GraphNode,
    GraphPath,
    GraphRelationship,
    Row,
    Run,
)
from logosdb.store.server_queries import answer, is_timeout

_CONNECT_SECONDS = 4.0
_RETRY_SECONDS = 5.0


class ServerEngine:
    shared_with_others = True
    commits_at_end = False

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
        self._driver: neo4j.Driver | None = None
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._held: set[int] = set()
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
                max_transaction_retry_time=_RETRY_SECONDS,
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

    @contextmanager
    def _session(self, **settings: Any) -> Iterator[neo4j.Session]:
        self.connect()
        assert self._driver is not None
        session = self._driver.session(
            database=self._database, bookmark_manager=self._bookmarks, **settings
        )
        try:
            yield session
        except KeyboardInterrupt:
            self.close()  # or ending the session would wait for the statement to finish
            raise
        except (Neo4jError, DriverError) as error:
            raise self._failure(error) from error
        finally:
            with suppress(Exception):  # its work is done, and its connection may be gone
                session.close()

    def _failure(self, error: Exception) -> StoreError:
        return StoreError(f"Neo4j at {self.location} failed: {_cause(error)}.")

    def run(self, cypher: str, /, **parameters: Any) -> list[Row]:
        writes = re.search(r"\b(CREATE|MERGE|SET|DELETE|REMOVE)\b", cypher)
        with self._session(notifications_min_severity="OFF") as session:
            execute = session.execute_write if writes else session.execute_read
            return execute(lambda transaction: _rows(transaction.run(cypher, parameters)))

    @contextmanager
    def transaction(self) -> Iterator[Run]:
        with (
            self._session(notifications_min_severity="OFF") as session,
            session.begin_transaction() as transaction,
        ):
            yield lambda cypher, /, **parameters: _rows(transaction.run(cypher, parameters))

    @contextmanager
    def writing(
        self, lock: int | None, *, create: bool = False, patience: float = WRITER_PATIENCE_SECONDS
    ) -> Iterator[None]:
        if lock is None or lock in self._held:
            yield
            return
        with self._session(notifications_min_severity="OFF") as session:
            # A transaction has one time limit, so a short one waits and a long one holds.
            self._take(session, lock, patience).close()
            self._take(session, lock, 0)
            self._held.add(lock)
            try:
                yield
            finally:
                self._held.discard(lock)

    def _take(self, session: neo4j.Session, lock: int, timeout: float) -> neo4j.Transaction:
        transaction = session.begin_transaction(timeout=timeout)
        try:
            transaction.run("MERGE (:LogosLock {id: $id})", id=lock).consume()
        except Neo4jError as error:
            if is_timeout(error):
                raise BusyError(
                    f"Another process is writing to the same site at {self.location}."
                    " Try again when it has finished."
                ) from error
            raise
        return transaction

    def ask(
        self, cypher: str, parameters: Mapping[str, Any], *, write: bool, timeout: float
    ) -> Answer:
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with self._session(
            default_access_mode=mode, notifications_min_severity="WARNING"
        ) as session:
            return answer(session, cypher, dict(parameters), write, timeout)

    def plain(self, value: Any) -> Any:
        if isinstance(value, neo4j.graph.Node):
            return GraphNode(list(value.labels), dict(value))
        if isinstance(value, neo4j.graph.Relationship):
            return GraphRelationship(value.type, dict(value))
        if isinstance(value, neo4j.graph.Path):
            return GraphPath(
                list(map(self.plain, value.nodes)), list(map(self.plain, value.relationships))
            )
        if isinstance(value, neo4j.time.Duration):  # as the embedded engine gives it
            parts = {"months": value.months, "days": value.days, "seconds": value.seconds}
            return parts | ({"nanoseconds": value.nanoseconds} if value.nanoseconds else {})
        return value

    def close(self) -> None:
        if self._driver is not None:
            self._driver.close()
            self._driver = None


def _rows(result: neo4j.Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, values, strict=True)) for values in result.values()]


def _cause(error: Exception) -> str:
    text = error.message if isinstance(error, Neo4jError) else str(error)
    reason = re.search(r"\(reason (?:\[Errno -?\d+\] )?(.*?)\)", text)
    return (reason[1] if reason else text.strip().partition("\n")[0]).rstrip(".:") or repr(error)
