"""Finding the faults of sites."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from logosdb.errors import LogosError, warn
from logosdb.operations.context import Context, Names
from logosdb.progress import Progress
from logosdb.store.store import Store
from logosdb.urls import is_web

if TYPE_CHECKING:
    from logosdb.audit.baseline import Known
    from logosdb.audit.baseline_files import BaselineSource
    from logosdb.audit.result import AuditedSite
    from logosdb.audit.site_audit import Findings, Request

_USUAL_DEPTH = 3


def audit(
    context: Context,
    sites: Names | None,
    checks: Names,
    baseline: BaselineSource | None,
    max_depth: int | None,
    notes: bool | Names,
    outside: bool,
    outside_fragments: bool,
) -> Findings:
    request, rows = _request(checks, baseline, max_depth, notes, outside, outside_fragments)
    return _audit(context, sites, request, rows, asks=outside or outside_fragments)


class _RollbackError(Exception):
    """Leaves a write before it is saved."""


def audit_source(
    sources: Sequence[str | os.PathLike[str]],
    checks: Names,
    baseline: BaselineSource | None,
    max_depth: int | None,
    notes: bool | Names,
    outside: bool,
    outside_fragments: bool,
    options: Mapping[str, Any],
    progress: Progress,
) -> Findings:
    """Ingests into a graph in memory, with no more than the checks read."""
    from logosdb.operations.ingest import ingest

    request, rows = _request(checks, baseline, max_depth, notes, outside, outside_fragments)
    asks = outside or outside_fragments
    is_crawl = any(is_web(os.fspath(source).strip().lower()) for source in sources)
    usual = {"dom": "none", "kernel": "bfs", "sitemaps": is_crawl or None}
    given = {name: value for name, value in options.items() if value is not None}
    with TemporaryDirectory(prefix="logosdb-") as folder:
        store = Store(Path(folder, "audit.db"))
        context = Context(store, progress)
        with closing(store.engine), suppress(_RollbackError), store.writing(create=True):
            ingest(context, sources, usual | given, thinned="kernel" not in given)
            findings = _audit(context, None, request, rows, asks, given.get("timeout"))
            raise _RollbackError
    return findings


def _request(
    checks: Names,
    baseline: BaselineSource | None,
    max_depth: int | None,
    notes: bool | Names,
    outside: bool,
    outside_fragments: bool,
) -> tuple[Request, list[Known]]:
    from logosdb.audit.baseline_files import read_baseline
    from logosdb.audit.checks import FAULTS, checks_named
    from logosdb.audit.site_audit import Request

    if max_depth is not None and max_depth < 0:
        raise LogosError(f"max_depth is a number of clicks, and cannot be {max_depth}.")
    named, everything = checks_named(checks), checks_named("all")
    if named and (outside or outside_fragments):
        named = checks_named([*named, "broken-outside-link"])
    asked = everything if notes is True else checks_named(notes or ())
    listed = named or checks_named([*FAULTS, *asked, *["deep-page"] * (max_depth is not None)])
    # Who looks for broken links must hear of those that could not be judged.
    chosen = checks_named([*named, "not-judged"]) if named else everything
    request = Request(chosen, listed, _USUAL_DEPTH if max_depth is None else max_depth)
    request = request._replace(outside_fragments=outside_fragments)
    return request, [] if baseline is None else read_baseline(baseline)


def _audit(
    context: Context,
    sites: Names | None,
    request: Request,
    rows: list[Known],
    asks: bool,
    timeout: float | None = None,
) -> Findings:
    from logosdb.audit.baseline import rows_for
    from logosdb.audit.site_audit import Findings, audit_site

    if not (names := context.site_names(sites)):
        warn("There is no site, so nothing was checked. Load one with `logosdb ingest SOURCE`.")

    def audited(name: str) -> AuditedSite:
        known, run = rows_for(rows, name, alone=len(names) == 1), context.run
        answers = None
        if asks:
            from logosdb.operations.outside import OutsideAnswers

            answers = OutsideAnswers(context, name, timeout)
        asked = request._replace(outside=answers)
        found = context.store.read(
            lambda: audit_site(run, context.site(name), asked, known, context.progress), [name]
        )
        if answers:
            answers.store()
        return found

    return Findings(map(audited, names))
