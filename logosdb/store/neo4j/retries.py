"""Which failures of Neo4j pass, and trying again until they have."""

import random
import re
import time
from collections.abc import Callable
from typing import TypeVar

from neo4j.exceptions import (
    DatabaseError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from logosdb.errors import warn

T = TypeVar("T")

OUTAGE_SECONDS = 120.0
"""Long enough for a restart, or for a cluster to elect a leader."""
_QUIET_SECONDS = 3.0
_LONGEST_PAUSE_SECONDS = 1.0
_TRIES_OF_THE_DOUBTFUL = 4


def is_timeout(error: Neo4jError) -> bool:
    return bool(re.search("TimedOut|LockClientStopped|LockAcquisitionTimeout", error.code or ""))


def is_ended(error: Exception) -> bool:
    """By a server that is stopping, or by an administrator."""
    code = error.code if isinstance(error, Neo4jError) else None
    return bool(re.search(r"Transaction\.(Terminated|LockClientStopped)$", code or ""))


def will_pass(error: Exception) -> bool:
    """A lost connection, a deadlock, a change of leader, a database that is starting."""
    if isinstance(error, Neo4jError):
        return error.is_retryable() and not re.search("Memory|StackOverFlow", error.code or "")
    return isinstance(error, ServiceUnavailable | SessionExpired | IncompleteCommit) or (
        isinstance(error, DriverError) and "failed to obtain a connection" in str(error)
    )


def _may_pass(error: Exception) -> bool:
    """Memory that others hold for now, or the first signs of a server that is stopping."""
    return isinstance(error, Neo4jError) and (
        error.is_retryable() or isinstance(error, DatabaseError) or is_ended(error)
    )


def retried(work: Callable[[], T], after_failure: Callable[[], None] = lambda: None) -> T:
    """Do `work` until it succeeds, or fails for good. It must be safe to repeat."""
    since: float | None = None
    pause, doubtful, told = 0.02, 0, False
    while True:
        try:
            return work()
        except (Neo4jError, DriverError) as error:
            after_failure()
            since = since or time.monotonic()
            waited = time.monotonic() - since
            if not will_pass(error):
                doubtful += 1
                if not _may_pass(error) or doubtful == _TRIES_OF_THE_DOUBTFUL:
                    raise
                pause = _LONGEST_PAUSE_SECONDS
            elif waited > OUTAGE_SECONDS:
                raise
            elif waited > _QUIET_SECONDS and not told:
                told = True
                warn(f"Neo4j is not available. Trying again for up to {OUTAGE_SECONDS:g} s.")
        # Uneven, or two writers that deadlocked would meet again.
        time.sleep(pause * random.uniform(0.5, 1))
        pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
