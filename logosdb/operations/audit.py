"""Finding the faults of sites."""

from __future__ import annotations

from typing import TYPE_CHECKING

from logosdb.errors import LogosError, warn
from logosdb.operations.context import Context, Names

if TYPE_CHECKING:
    from logosdb.audit.baseline_files import BaselineSource
    from logosdb.audit.result import AuditedSite
    from logosdb.audit.site_audit import Findings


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
