"""Keeping the writers of a site apart on Neo4j.

A lock is an open transaction, so it ends with its process. It also ends with a restart or a broken
connection, unknown to its writer. So each writer signs the site's `LogosSwitch`, and commits only
while that signature is still the last.
"""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from logosdb.errors import LogosError, StoreError
from logosdb.store.engine import BusyError
from logosdb.store.neo4j.retries import is_timeout, retried

OpenSession = Callable[[], neo4j.Session]

_SWITCH = "UNWIND $ids AS id MATCH (s:LogosSwitch {id: id}) "
_RAISE_TURN_IF_MARKED = "s.turn = CASE WHEN s.since IS NULL THEN s.turn ELSE s.turn + 1 END"
_SIGN = (
    "MERGE (s:LogosSwitch {id: $id}) SET s.writer = $writer, s.receipts = coalesce(s.receipts, [])"
    f" SET {_RAISE_TURN_IF_MARKED} SET s.since = null"  # the mark of a writer that was killed
)
_RENEW_MARK = _SWITCH + (
    "WHERE s.since IS NOT NULL SET s.turn = s.turn + 1, s.since = datetime().epochMillis"
)
# A write waits for any transaction that is about to commit. `SET s.x = s.x` would not do: Neo4j
# reads the value before it waits, and then puts back what that transaction replaced.
_WAIT = _SWITCH + "SET s.waiting = true REMOVE s.waiting WITH id, s "
_FENCE = _WAIT + "SET s.receipts = [$receipt] + s.receipts[..63] RETURN id, s.writer"
_RECEIPTS = _WAIT + "RETURN s.receipts"
_HOLDERS = "SHOW TRANSACTIONS YIELD metaData WHERE metaData.logosdb_lock = $id RETURN metaData"


class LostLockError(StoreError):
    """Another writer has had the site since this one took its lock."""


@dataclass
class _Held:
    writer: int
    session: neo4j.Session
    transaction: neo4j.Transaction


def new_token() -> int:
    return secrets.randbits(63)


def end_session(session: neo4j.Session) -> None:
    with suppress(Exception):  # its connection may be gone
        session.close()


class Locks:
    def __init__(self, open_session: OpenSession, location: str) -> None:
        self._open_session = open_session
        self._location = location
        self._held: dict[int, _Held] = {}
        self._recovering = threading.Lock()

    def signatures(self) -> dict[int, int]:
        return {lock: held.writer for lock, held in list(self._held.items())}

    @contextmanager
    def holding(self, lock: int, patience: float) -> Iterator[None]:
        if lock in self._held:
            yield
            return
        writer = new_token()
        self._held[lock] = _Held(writer, *retried(lambda: self._take(lock, patience)))
        try:
            retried(lambda: self._run(_SIGN, id=lock, writer=writer))
            try:
                yield
            except (LogosError, LookupError, ValueError) as error:
                if not isinstance(error, StoreError):
                    self._blame_a_lost_lock()
                raise
        finally:
            end_session(self._held.pop(lock).session)

    def is_held_by_another(self, lock: int) -> bool:
        """Answers at once, but may miss the locks of other logins."""
        return lock not in self._held and bool(retried(lambda: self._run(_HOLDERS, id=lock)))

    def fence(self, transaction: neo4j.Transaction, signed: dict[int, int], receipt: int) -> None:
        """The last step before a commit. From here to its end, no other writer can sign."""
        if signed:
            rows = transaction.run(_FENCE, ids=list(signed), receipt=receipt).values()
            if {row[0]: row[1] for row in rows} != signed:
                raise LostLockError(
                    f"The connection to Neo4j at {self._location} broke, and meanwhile another"
                    " process took over the site. It is whole. Run the command again."
                )

    def has_committed(self, signed: dict[int, int], receipt: int) -> bool:
        """Whether a fenced transaction took effect, where the answer to its commit was lost."""
        return any(receipt in row[0] for row in self._run(_RECEIPTS, ids=list(signed)))

    def recover(self) -> None:
        """Take again what a failure has ended. Whether that was in time is for `fence` to say."""
        with self._recovering:
            for lock, held in list(self._held.items()):
                if not _is_alive(held.transaction):
                    end_session(held.session)
                    with suppress(BusyError):
                        held.session, held.transaction = self._take(lock, 0.1)
            if self._held:
                self._run(_RENEW_MARK, ids=list(self._held))

    def _blame_a_lost_lock(self) -> None:
        """A copy that another writer is deleting explains any failure of this one's reads."""
        with (
            suppress(Neo4jError, DriverError),
            self._open_session() as session,
            session.begin_transaction() as transaction,
        ):
            self.fence(transaction, self.signatures(), 0)

    def _take(self, lock: int, patience: float) -> tuple[neo4j.Session, neo4j.Transaction]:
        session = self._open_session()
        try:
            # The server looks at time limits only every few seconds.
            if patience < 1 and session.run(_HOLDERS, id=lock).values():
                raise self._busy()
            # A transaction has one time limit, so a short one waits and a long one holds.
            _begin(session, lock, timeout=patience).close()
            return session, _begin(session, lock, timeout=0, metadata={"logosdb_lock": lock})
        except Exception as error:
            end_session(session)
            if isinstance(error, Neo4jError) and is_timeout(error):
                raise self._busy() from error
            raise

    def _busy(self) -> BusyError:
        return BusyError(
            f"Another process is writing to the same site at {self._location}."
            " Try again when it has finished."
        )

    def _run(self, cypher: str, **parameters: Any) -> list[list[Any]]:
        with self._open_session() as session:
            return session.run(cypher, parameters).values()


def _begin(session: neo4j.Session, lock: int, **settings: Any) -> neo4j.Transaction:
    transaction = session.begin_transaction(**settings)
    transaction.run("MERGE (:LogosLock {id: $id})", id=lock).consume()
    return transaction


def _is_alive(transaction: neo4j.Transaction) -> bool:
    try:
        transaction.run("RETURN 1").consume()
    except (Neo4jError, DriverError):
        return False
    return True
