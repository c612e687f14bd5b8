"""A hypertext store on a graph database. The public library is what `__all__` lists."""

from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from logosdb.errors import LogosError, LogosWarning
from logosdb.progress import Progress, no_progress

if TYPE_CHECKING:
    from logosdb.audit.baseline_files import BaselineSource
    from logosdb.audit.site_audit import Findings
    from logosdb.database import Database
    from logosdb.operations.context import Names
    from logosdb.site import Site
    from logosdb.wrappers.extraction import Extraction
    from logosdb.wrappers.wrapper import Wrapper

__all__ = [
    "Database",
    "Extraction",
    "LogosError",
    "LogosWarning",
    "Site",
    "Wrapper",
    "audit_source",
    "open",
]

# Imported on first use, which keeps `logosdb --help` quick.
_LATE = {
    "Database": "logosdb.database",
    "Extraction": "logosdb.wrappers.extraction",
    "Site": "logosdb.site",
    "Wrapper": "logosdb.wrappers.wrapper",
}


def open(
    location: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
) -> Database:
    """The database in a file, or in Neo4j at a `bolt://` or `neo4j://` URL.

    The default is `LOGOSDB_DB`, else `logos.db`. Nothing is read, locked or created until a method
    needs it. Long work calls `progress(stage, done, total)`; `total` may be None.
    """
    from logosdb.database import Database
    from logosdb.operations.context import Context
    from logosdb.store.store import Store

    store = Store(location or os.environ.get("LOGOSDB_DB") or "logos.db")
    return Database(Context(store, progress or no_progress))


def audit_source(
    *sources: str | os.PathLike[str],
    checks: Names = (),
    baseline: BaselineSource | None = None,
    max_depth: int | None = None,
    notes: bool | Names = False,
    outside: bool = False,
    outside_fragments: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Findings:
    """`Site.audit` of folders, URLs or archives, which leaves no database.

    The other `options` are those of `Database.ingest`. A crawl reads the sitemaps too. Unless you
    name a `kernel`, the HTML report counts a page's sound links to the fragments of another once.
    """
    from logosdb.operations import audit

    report = progress or no_progress
    return audit.audit_source(
        sources, checks, baseline, max_depth, notes, outside, outside_fragments, options, report
    )


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'logosdb' has no attribute {name!r}")
    return getattr(import_module(_LATE[name]), name)
