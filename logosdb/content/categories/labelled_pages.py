"""Finding the pages that a labels file names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from logosdb.content.categories.files import Labelled
from logosdb.errors import LogosError, warn
from logosdb.store.engine import Run
from logosdb.store.graph.pages import PageFinder, StoredPage
from logosdb.store.graph.sites import read_sites

_NAMED_AT_MOST = 50


@dataclass(frozen=True)
class LabelledSite:
    name: str
    pages: list[StoredPage]
    """All of them."""
    labels: dict[StoredPage, frozenset[str]]


def find_labelled(
    run: Run, rows: Sequence[Labelled], chosen: Sequence[str] | None
) -> list[LabelledSite]:
    """Rows for other sites than `chosen` are left out. Warns of those that name no stored page."""
    stored = {site.name: site for site in read_sites(run)}
    wanted = list(stored if chosen is None else chosen)
    spelled = {name.casefold(): name for name in stored}
    finders: dict[str, PageFinder] = {}
    labels: dict[str, dict[StoredPage, frozenset[str]]] = defaultdict(dict)
    unknown: dict[str, None] = {}
    for row in rows:
        if not row.site and len(wanted) != 1:
            raise LogosError(f"No site is named in {row.place}. Name it there, or with --site.")
        site = row.site if row.site in stored else spelled.get(row.site.casefold(), row.site)
        site = site or wanted[0]
        if site not in stored:
            if chosen is None:
                unknown[f"{row.page} ({row.place}): there is no site {site!r}"] = None
        elif site in wanted:
            if site not in finders:
                finders[site] = PageFinder(run, stored[site])
            if page := finders[site].get(row.page):
                labels[site][page] = labels[site].get(page, frozenset()).union(row.labels)
            else:
                unknown[f"{row.page} ({row.place}): {site!r} has no such page"] = None
    if not any(names for of_site in labels.values() for names in of_site.values()):
        raise LogosError(
            "No stored page has a label. Ingest the sites first; `logosdb pages` lists their paths."
            + _listed(list(unknown))
        )
    if unknown:
        count = f"{len(unknown):,} of {len(rows):,}"
        warn(f"{count} rows name unknown pages, and were left out:{_listed(list(unknown))}")
    return [
        LabelledSite(
            site, finders[site].pages, dict(sorted(of_site.items(), key=lambda it: it[0].path))
        )
        for site, of_site in sorted(labels.items())
    ]


def _listed(lines: list[str]) -> str:
    more = len(lines) - _NAMED_AT_MOST
    shown = [*lines[:_NAMED_AT_MOST], *([f"and {more:,} more"] if more > 0 else [])]
    return "".join(f"\n  {line}" for line in shown)
