"""Users' queries on Neo4j."""

import re
from collections.abc import Iterator
from typing import Any

import neo4j
from neo4j.exceptions import ClientError, Neo4jError

from logosdb.errors import QueryError
from logosdb.store.cypher_text import (
    READS_OUTSIDE,
    code_only,
    refuse_outside_reads,
    refuse_procedure,
)
from logosdb.store.engine import CHANGES, MUTILATED_PAGE, MUTILATES, NEEDS_WRITE, Answer, Row

_OWN_COMMITS = re.compile(r"\bIN\s+(?:\S+\s+)?(?:CONCURRENT\s+)?TRANSACTIONS\b", re.IGNORECASE)
_PLAN_PREFIX = re.compile(r"\s*(?:EXPLAIN|PROFILE)\b", re.IGNORECASE)


def answer(
    session: neo4j.Session, cypher: str, parameters: Row, write: bool, timeout: float
) -> Answer:
    try:
        if not write:
            _refuse_all_but_reading(session, cypher, parameters, timeout)
        # Such a query commits by itself. Any other is rolled back if its client goes away.
        own_commits = _OWN_COMMITS.search(code_only(cypher))
        transaction = None if own_commits else session.begin_transaction(timeout=timeout)
        if transaction is None:
            result = session.run(neo4j.Query(cypher, timeout=timeout), parameters)
        else:
            result = transaction.run(cypher, parameters)
        columns = list(result.keys())
        rows = [dict(zip(columns, values, strict=True)) for values in result.values()]
        summary = result.consume()
        if transaction is not None:
            if summary.query_type in ("w", "rw") and transaction.run(MUTILATED_PAGE).values():
                raise QueryError(MUTILATES)
            transaction.commit()
    except Neo4jError as error:
        if is_timeout(error):
            raise TimeoutError from error
        if isinstance(error, ClientError):
            raise QueryError(
                f"Cypher error: {_shortened(error.message, explained=not write)}"
            ) from error
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise QueryError(f"Neo4j cannot take this query's parameters: {error}") from error
    if summary.plan and not rows:
        columns = ["operation", "details"]
        rows = [dict(zip(columns, step, strict=True)) for step in _steps(summary.plan)]
    notices = [
        re.sub(r"^warn: (?:[^.]*\. (?=The ))?", "", status.status_description)
        for status in summary.gql_status_objects
        if status.is_notification
    ]
    counts = {name: getattr(summary.counters, name) for name in CHANGES}
    return Answer(columns, rows, notices, {name: n for name, n in counts.items() if n})


def is_timeout(error: Neo4jError) -> bool:
    return bool(re.search("TimedOut|LockClientStopped|LockAcquisitionTimeout", error.code or ""))


def _refuse_all_but_reading(
    session: neo4j.Session, cypher: str, parameters: Row, timeout: float
) -> None:
    """Read mode bars writes but not fetches, and only the plan shows those however spelled."""
    refuse_outside_reads(cypher)
    prefix = _PLAN_PREFIX.match(cypher)
    explain = neo4j.Query(f"EXPLAIN\n{cypher[prefix.end() if prefix else 0 :]}", timeout=timeout)
    summary = session.run(explain, parameters).consume()
    for operation, details in _steps(summary.plan or {}):
        if operation == "LoadCSV":
            raise QueryError(READS_OUTSIDE.format("LOAD CSV"))
        if operation == "ProcedureCall":
            refuse_procedure(details.partition("(")[0])
        if operation == "TerminateTransactions":
            raise QueryError(NEEDS_WRITE)
    if summary.query_type != "r":
        raise QueryError(NEEDS_WRITE)


def _steps(plan: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for child in plan.get("children", []):
        yield from _steps(child)
    yield plan.get("operatorType", "").partition("@")[0], plan.get("args", {}).get("Details", "")


def _shortened(message: str, *, explained: bool) -> str:
    """The server's message, with lines counted in the user's text and not in ours."""
    message = re.sub(r": expected .{200,}?(?= \(line)", "", message, flags=re.DOTALL)
    return re.sub(
        r"\(line (\d+), column (\d+) \(offset: \d+\)\)",
        lambda place: f"(line {max(1, int(place[1]) - explained)}, column {place[2]})",
        message,
    )
