"""Finding the faults of sites, and what changed between two."""

from __future__ import annotations

from typing import TYPE_CHECKING

from logosdb.errors import LogosError, warn
from logosdb.operations.context import Context, Names

if TYPE_CHECKING:
    from logosdb.audit.baseline_files import BaselineSource
    from logosdb.audit.result import AuditedSite
    from logosdb.audit.site_audit import Findings
    from logosdb_schema.findings import Change


def audit(
    context: Context,
    sites: Names | None,
    checks: Names,
    baseline: BaselineSource | None,
    max_depth: int,
) -> Findings:
    from logosdb.audit.baseline import rows_for
    from logosdb.audit.baseline_files import read_baseline
    from logosdb.audit.checks import checks_named
    from logosdb.audit.site_audit import Findings, audit_site

    if not (names := context.site_names(sites)):
        warn("There is no site, so nothing was checked. Load one with `logosdb ingest SOURCE`.")
    if max_depth < 0:
        raise LogosError(f"max_depth is a number of clicks, and cannot be {max_depth}.")
    chosen = checks_named(checks) or checks_named("all")
    rows = [] if baseline is None else read_baseline(baseline)

    def audited(name: str) -> AuditedSite:
        known, run = rows_for(rows, name, alone=len(names) == 1), context.run
        return context.store.read(
            lambda: audit_site(run, context.site(name), chosen, known, max_depth, context.progress),
            [name],
        )

    return Findings(map(audited, names))


def diff(context: Context, name: str, new_context: Context, new_name: str) -> list[Change]:
    from logosdb.diff.changes import Version, compare

    def read() -> list[Change]:
        with new_context.store.reading([new_name]):
            before = Version(context.run, context.site(name), context.progress)
            after = Version(new_context.run, new_context.site(new_name), context.progress)
            return compare(before, after, context.progress)

    return context.store.read(read, [name])
