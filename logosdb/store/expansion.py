"""Storing DOM subgraphs for a site that is in use."""

from collections.abc import Sequence

from logosdb.progress import Progress
from logosdb.store.additions.detached import Owner
from logosdb.store.additions.transfer import attach
from logosdb.store.analyses import write_page_analysis
from logosdb.store.pages import StoredPage, read_pages
from logosdb.store.sites import StoredSite
from logosdb.store.store import Store
from logosdb.store.subgraphs import expand
from logosdb_schema.hypertext import Element, Text


def expand_pages(
    store: Store, site: StoredSite, pages: Sequence[StoredPage] | None, progress: Progress
) -> int:
    """Store the subgraphs that `pages`, or all, lack, now and at each ingest. Gives how many."""
    added = expand(store, read_pages(store.run, site.id) if pages is None else pages, progress)
    if added:
        with store.engine.transaction() as run:
            paths = None if pages is None else [page.path for page in pages]
            write_page_analysis(run, site.name, "expand", paths)
            attach(store, run, Owner.of_site(site), [Element, Text])
    return added
