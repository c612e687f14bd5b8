"""Putting a new copy of a site in the old one's place, or none, in one step for readers."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from logosdb.store.additions.detached import Owner, awaited_pages, count_detached, delete_detached
from logosdb.store.additions.places import SITE_NODES
from logosdb.store.additions.renames import Renames, find_renames, read_keys
from logosdb.store.additions.transfer import attach, detach
from logosdb.store.copies.deletion import delete_abandoned, delete_copy
from logosdb.store.copies.site_writer import SiteCopy
from logosdb.store.engine import ConflictError, Row, Run
from logosdb.store.graph.analyses import delete_analyses
from logosdb.store.graph.outside_answers import delete_answers
from logosdb.store.graph.pages import read_pages
from logosdb.store.graph.sites import StoredSite, site_with_id
from logosdb.store.store import Store

_SITE = "MATCH (s:LogosSite {id: $site})"
_SWITCH_ATTEMPTS = 5


class Replacement:
    site_id: int
    attached = 0
    """How many nodes and relationships have got what a user had added to their predecessors."""
    detached = 0
    """How many additions have no counterpart."""

    def __init__(self, run: Run, old: StoredSite | None, paths: Collection[str]) -> None:
        self._run, present = run, {*paths}
        pages = read_pages(run, old.id) if old else []
        self._old_paths = {page.path for page in pages}
        self._gone = {}
        if old:
            gone = read_keys(run, old, [page for page in pages if page.path not in present])
            awaited = awaited_pages(run, old.name)
            self._gone = {path: it for path, it in awaited.items() if path not in present} | gone

    def site(self) -> StoredSite:
        return site_with_id(self._run, self.site_id)

    @cached_property
    def renames(self) -> Renames:
        """Only once the copy has its pages."""
        if not self._gone:
            return Renames()
        new = [p for p in read_pages(self._run, self.site_id) if p.path not in self._old_paths]
        return find_renames(self._gone, read_keys(self._run, self.site(), new))


@contextmanager
def replacing(
    store: Store, site: Row, old: StoredSite | None, paths: Collection[str]
) -> Iterator[tuple[SiteCopy, Replacement]]:
    """Yields a copy to fill with the pages at `paths`. If all goes well, it is the site."""
    delete_abandoned(store)
    replacement = Replacement(store.run, old, paths)
    if old and store.engine.commits_at_end:
        # Nobody sees the gap, and memory never holds two copies.
        detach(store, store.run, Owner.of_site(old), SITE_NODES)
        delete_copy(store, old.id)
        old = None
    copy = SiteCopy(store, site, len(paths))
    replacement.site_id = copy.id
    yield copy, replacement
    switch(store, replacement, old)


def switch(store: Store, replacement: Replacement, old: StoredSite | None) -> None:
    """Make the hidden copy the site, with the old one's additions."""
    # Users' relationships join sites, so the switches of two sites can meet.
    for _ in range(_SWITCH_ATTEMPTS - 1):
        with suppress(ConflictError):
            _switch(store, replacement, old)
            break
    else:
        _switch(store, replacement, old)
    if old:
        delete_copy(store, old.id)


def _switch(store: Store, replacement: Replacement, old: StoredSite | None) -> None:
    with store.switching(replacement.site().name) as run:
        if old:
            _set_live(run, old.id, live=False)  # first, as it locks the pages against additions
            detach(store, run, Owner.of_site(old), SITE_NODES)
        publish(store, run, replacement)


def publish(store: Store, run: Run, replacement: Replacement) -> None:
    """Give its nodes their public labels, and the additions that wait for them."""
    new = replacement.site()
    replacement.attached = attach(store, run, Owner.of_site(new), SITE_NODES, replacement.renames)
    replacement.detached = count_detached(run, new.name)
    _set_live(run, new.id, live=True)


def drop_site(store: Store, site: StoredSite) -> None:
    with store.switching(site.name) as run:
        _set_live(run, site.id, live=False)
        delete_detached(run, Owner.of_site(site).key)
        delete_analyses(run, site=site.name)
        delete_answers(run, site.name)
    delete_abandoned(store)


def _set_live(run: Run, site_id: int, *, live: bool) -> None:
    change = "SET" if live else "REMOVE"
    run(f"{_SITE} SET s.live = $live {change} s:Site", site=site_id, live=live)
    run(f"{_SITE}-[:HAS_PAGE]->(n:LogosPage) {change} n:Page", site=site_id)
    run(f"{_SITE}-[:HAS_URL]->(n:LogosUrl) {change} n:Url", site=site_id)
