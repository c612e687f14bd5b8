"""A writing transaction on Neo4j that outlasts a deadlock, a broken connection or a restart."""

import math
import os
import pickle
from collections.abc import Callable
from typing import Any

import neo4j
from neo4j.exceptions import TransientError
from neo4j.graph import Node, Relationship

from logosdb.errors import StoreError
from logosdb.store.engine import ConflictError, Row, TooLargeError
from logosdb.store.neo4j.locks import Locks, OpenSession, end_session, new_token
from logosdb.store.neo4j.retries import retried

IN_DOUBT = (
    "Neo4j failed during a commit, so the change was stored either whole or not at all."
    " Look which, before you run the command again."
)


def most_changes() -> int:
    """Of a bounded transaction. The default fits in a heap of 2 GB."""
    wanted = os.environ.get("LOGOSDB_TRANSACTION_SIZE", "")
    return int(wanted) if wanted.isdecimal() else 2_000_000


class Transaction:
    """After a failure it begins anew and repeats its statements.

    Its caller has acted on their answers, so it goes on only if they are the same again.
    """

    def __init__(self, open_session: OpenSession, locks: Locks) -> None:
        self._open_session = open_session
        self._locks = locks
        self._signed = locks.signatures()  # now, as a thread may still write when they have ended
        self._open: tuple[neo4j.Session, neo4j.Transaction] | None = None
        self._history: list[tuple[str, bytes, int]] = []
        self._has_failed = False
        self.room = math.inf
        """How many more properties it may set, and relationships delete."""

    def run(self, cypher: str, /, **parameters: Any) -> list[Row]:
        def attempt() -> tuple[list[Row], neo4j.SummaryCounters]:
            result = self._current().run(cypher, parameters)
            return rows_of(result), result.consume().counters

        rows, counts = retried(attempt, self._fail)
        self.room -= counts.properties_set + counts.relationships_deleted
        if self.room < 0:
            raise TooLargeError
        # Pickled, because that is small, and the caller may reuse its lists.
        self._history.append((cypher, pickle.dumps(parameters), _digest(rows)))
        return rows

    def commit(self, last_step: Callable[[neo4j.Transaction], None] = lambda _: None) -> None:
        receipt, in_doubt = new_token(), False

        def attempt() -> None:
            nonlocal in_doubt
            if in_doubt and not self._signed:
                raise StoreError(IN_DOUBT)
            if in_doubt and self._locks.has_committed(self._signed, receipt):
                self._locks.recover()
                return
            in_doubt = False
            transaction = self._current()
            last_step(transaction)
            self._locks.fence(transaction, self._signed, receipt)
            in_doubt = True
            try:
                transaction.commit()
            except TransientError as error:
                in_doubt = "Deadlock" not in (error.code or "")
                raise

        retried(attempt, self._fail)

    def close(self) -> None:
        if self._open is not None:
            end_session(self._open[0])
            self._open = None

    def _fail(self) -> None:
        self.close()
        self._has_failed = True

    def _current(self) -> neo4j.Transaction:
        if self._open is None:
            if self._has_failed:
                self._locks.recover()
            session = self._open_session()
            self._open = session, session.begin_transaction()
            for cypher, parameters, answer in self._history:
                rows = rows_of(self._open[1].run(cypher, pickle.loads(parameters)))
                if _digest(rows) != answer:
                    raise ConflictError(
                        "Another process changed the same data at the same time, so this change"
                        " was not stored. Run the command again."
                    )
        return self._open[1]


def _digest(rows: list[Row]) -> int:
    """Without the server's own ids, or the order that they give: a repeat creates with others."""
    return hash(tuple(sorted(repr([*map(_content, row.values())]) for row in rows)))


def _content(value: Any) -> Any:
    if isinstance(value, Node):
        return sorted(value.labels), sorted(value.items())
    if isinstance(value, Relationship):
        return value.type, sorted(value.items())
    return value


def rows_of(result: neo4j.Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, values, strict=True)) for values in result.values()]
