"""The console's job: one read-only query."""

import json
import time
from typing import Any

import logosdb
from logosdb.errors import QueryError
from logosdb.row_text import csv_lines, to_json
from logosdb.web.workers import Limits

_MOST_CHARACTERS = 20_000_000


def run(
    cypher: str, parameters: dict[str, Any], form: str, limits: Limits, db: logosdb.Database
) -> dict[str, Any]:
    started = time.monotonic()
    try:
        result = db.query(cypher, parameters, timeout=limits.seconds, limit=limits.rows + 1)
    except QueryError as error:
        if "--write" not in str(error):
            raise
        raise QueryError(
            "The console is read-only: it changes nothing, and reads no file or URL."
            " Run this with `logosdb query --write`."
        ) from error
    seconds = round(time.monotonic() - started, 3)
    texts = _as_many_as_fit(result[: limits.rows])
    truncated = len(texts) < len(result)
    del result[len(texts) :]
    if form == "csv":
        lines = "".join(f"{line}\n" for line in csv_lines(result, result.columns))
        return {"csv": lines.encode(errors="backslashreplace"), "truncated": truncated}
    return {
        "columns": result.columns,
        "rows": list(map(json.loads, texts)),
        "kinds": result.kinds(),
        "truncated": truncated,
        "seconds": seconds,
        "graph": result.graph(),
    }


def _as_many_as_fit(rows: list[dict[str, Any]]) -> list[str]:
    """The first rows as JSON. One row can hold a whole database, by `collect`."""
    texts: list[str] = []
    size = 0
    for row in rows:
        size += len(text := to_json(row))
        if size > _MOST_CHARACTERS:
            break
        texts.append(text)
    if rows and not texts:
        raise QueryError(
            f"The first row has more than {_MOST_CHARACTERS:,} characters."
            " Return less, or use `logosdb query`."
        )
    return texts
