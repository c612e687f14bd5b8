"""What the audit of one site found."""

from collections import Counter
from dataclasses import dataclass

from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.sites import StoredSite
from logosdb_schema.findings import Check, Finding
from logosdb_schema.hypertext import LinkType


@dataclass(frozen=True, slots=True)
class AuditedSite:
    site: StoredSite
    pages: list[StoredPage]
    types_by_level: dict[int | None, Counter[LinkType]]
    checks: list[Check]
    """Those that were run."""
    findings: list[Finding]
    known: list[Finding]
    notes: list[Finding]
    """Those that were not asked for."""
    unchecked: int = 0
    """How many URLs on other sites were left unchecked."""
