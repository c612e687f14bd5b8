"""Users' queries on Neo4j."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from logosdb.errors import QueryError, StoreError
from logosdb.store.cypher.outside_reads import READS_OUTSIDE, refuse_outside_reads, refuse_procedure
from logosdb.store.cypher.privacy import PublicQuery
from logosdb.store.cypher.tokens import at, tokens_of
from logosdb.store.engine import (
    CHANGES,
    DAMAGED_PAGE,
    NEEDS_WRITE,
    PAGE_IS_OURS,
    Answer,
    ConflictError,
    Row,
)
from logosdb.store.neo4j.retries import is_ended, is_timeout, will_pass
from logosdb.store.neo4j.transactions import IN_DOUBT, rows_of

_TURNS = "MATCH (s:LogosSwitch) WHERE s.turn IS NOT NULL RETURN s.id, s.turn"
_WRITE_ATTEMPTS = 5
_PARTLY_STORED = (
    "Neo4j failed during a query that commits in batches, so some of them may be stored."
    " Look which, before you run it again."
)

_Outcome = tuple[list[str], list[Row], neo4j.ResultSummary]


def answer(
    session: neo4j.Session, cypher: str, parameters: Row, write: bool, timeout: float
) -> Answer:
    """Raises the driver's errors only where it is safe to ask again."""
    public = PublicQuery(cypher, write=write)
    try:
        if not write:
            _refuse_all_but_reading(session, cypher, parameters, timeout)
        cypher = public.cypher
        if _has_own_commits(cypher):
            with _never_again(_PARTLY_STORED if write else None):
                query = neo4j.Query(cypher, timeout=timeout)
                columns, rows, summary = _whole(session.run(query, parameters))
        else:
            columns, rows, summary = _in_transaction(session, cypher, parameters, write, timeout)
    except Neo4jError as error:
        if is_timeout(error):
            raise TimeoutError from error
        if will_pass(error) or is_ended(error):
            raise
        raise QueryError(
            f"Cypher error: {_shortened(public.as_written(error.message), explained=not write)}"
        ) from error
    except (TypeError, ValueError, OverflowError) as error:
        raise QueryError(f"Neo4j cannot take this query's parameters: {error}") from error
    if public.cypher != public.written:
        columns = list(map(public.as_written, columns))
        rows = [dict(zip(columns, row.values(), strict=True)) for row in rows]
    if summary.plan and not rows:
        columns = ["operation", "details"]
        rows = [dict(zip(columns, step, strict=True)) for step in _steps(summary.plan)]
    notices = [
        re.sub(r"^warn: (?:[^.]*\. (?=The ))?", "", status.status_description)
        for status in summary.gql_status_objects
        if status.is_notification and not public.is_ours(status.status_description)
    ]
    counts = {name: getattr(summary.counters, name) for name in CHANGES}
    return Answer(columns, rows, notices, {name: n for name, n in counts.items() if n})


def _has_own_commits(cypher: str) -> bool:
    """Whether it has `CALL { } IN TRANSACTIONS`, with or without words between those two."""
    keys = [token.key for token in tokens_of(cypher)]
    return any(
        keys[place : place + 2] == ["}", "IN"] and "TRANSACTIONS" in keys[place + 2 : place + 5]
        for place in range(len(keys))
    )


def _whole(result: neo4j.Result) -> _Outcome:
    return list(result.keys()), rows_of(result), result.consume()


def _in_transaction(
    session: neo4j.Session, cypher: str, parameters: Row, write: bool, timeout: float
) -> _Outcome:
    """It is rolled back if its client goes away, or if it may have written to a replaced copy."""
    for _ in range(_WRITE_ATTEMPTS):
        # Apart from the transaction, which may hold a change of the schema and nothing else.
        turns = _turns(session) if write else {}
        transaction = session.begin_transaction(timeout=timeout)
        outcome = _whole(transaction.run(cypher, parameters))
        if outcome[2].query_type in ("w", "rw"):
            # A switch that is gone was deleted by the query itself.
            if any(turns.get(key, turn) != turn for key, turn in _turns(transaction).items()):
                transaction.rollback()
                continue
            if transaction.run(DAMAGED_PAGE).values():
                raise QueryError(PAGE_IS_OURS)
        with _never_again(IN_DOUBT if write else None):
            transaction.commit()
        return outcome
    raise ConflictError(
        "Sites were replaced each time that this query ran, so it changed nothing."
        " Run it again when the other writers have finished."
    )


def _turns(runner: neo4j.Session | neo4j.Transaction) -> dict[int, int]:
    return {row[0]: row[1] for row in runner.run(_TURNS)}


@contextmanager
def _never_again(message: str | None) -> Iterator[None]:
    """Around what may have been stored though it failed."""
    try:
        yield
    except (Neo4jError, DriverError) as error:
        if message and (will_pass(error) or is_ended(error)):
            raise StoreError(message) from error
        raise


def _refuse_all_but_reading(
    session: neo4j.Session, cypher: str, parameters: Row, timeout: float
) -> None:
    """Read mode bars writes but not fetches, and only the plan shows those however spelled."""
    refuse_outside_reads(cypher)
    first = at(tokens_of(cypher), 0)
    start = first.end if first.key in ("EXPLAIN", "PROFILE") else 0
    explain = neo4j.Query(f"EXPLAIN\n{cypher[start:]}", timeout=timeout)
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
