"""What an ingest tells of its work."""

from collections.abc import Iterator

from logosdb.errors import SourceError
from logosdb.ingest.pipeline import ParsedSite
from logosdb.skips import Skips
from logosdb.sources.documents import Reading
from logosdb.store.copies.replacement import Replacement
from logosdb_schema.rows import SourceSummary

_NAMED_LOSSES = 50


def summarize_source(reading: Reading, sites: list[ParsedSite]) -> SourceSummary:
    """Accounts for all that was seen. Raises where the source has no page."""
    for site in sites:
        site.account(reading.skipped)
    pages = sum(len(site.paths) - len(site.stale) for site in sites)
    summary = reading.skipped.summary(reading.source, reading.unit, reading.seen, pages)
    if not any(site.paths for site in sites):
        found = "; ".join(f"{entry['count']:,} {entry['reason']}" for entry in summary["skipped"])
        raise SourceError(
            f"There is no HTML page in {reading.source} ({found or 'it is empty'}), so nothing was"
            " stored. Name a source that holds web pages."
        )
    return summary


def advice(site: ParsedSite) -> Iterator[str]:
    """Warnings of pages that the user expects to find, and will not."""
    if stale := site.stale:
        named = ", ".join(f"{d.path or d.url} ({d.stale_reason})" for d in stale[: Skips.EXAMPLES])
        yield (
            f"{len(stale):,} page(s) of {site.source.name!r} could not be read, and keep their"
            f" stored copies: {named}{', ...' * (len(stale) > Skips.EXAMPLES)}. Each has a"
            " `stale_reason`. --replace stores only what was read."
        )
    refusals = site.refusals()
    for name, reason in refusals[:_NAMED_LOSSES]:
        yield f"The page {name} was left out: {reason}."
    if len(refusals) > _NAMED_LOSSES:
        yield f"{len(refusals) - _NAMED_LOSSES:,} more pages were left out for such reasons."


def replacement_notes(replacement: Replacement) -> list[str]:
    notes = []
    if count := replacement.attached:
        notes.append(f"What you had added was kept on {count:,} node(s) and relationship(s).")
    if count := replacement.detached:
        notes.append(
            f"What you had added to {count:,} thing(s) that are gone is kept until they return."
            " `logosdb detached` lists it."
        )
    return notes
