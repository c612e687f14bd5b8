"""What the methods of a database and of a site stand on."""

from logosdb.errors import warn
from logosdb.progress import Progress
from logosdb.store.pages import PageFinder
from logosdb.store.sites import StoredSite, find_site
from logosdb.store.store import Store


class DatabaseHandle:
    def __init__(self, store: Store, progress: Progress) -> None:
        self._store = store
        self._progress = progress


class SiteHandle(DatabaseHandle):
    """Holds a name alone, so that it stays good when the site is ingested again."""

    def __init__(self, store: Store, progress: Progress, name: str) -> None:
        super().__init__(store, progress)
        self.name = name

    def _stored(self) -> StoredSite:
        """The site as it is now. Call it inside the store's `read`, `reading` or `writing`."""
        site = find_site(self._store.run, self.name)
        if not site.complete:
            warn(
                f"The site {site.name!r} is incomplete, and lacks pages: its crawl was cut short,"
                " or its archive is damaged."
            )
        return site

    def _finder(self) -> PageFinder:
        return PageFinder(self._store.run, self._stored())
