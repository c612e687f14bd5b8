"""What the methods of a database and of a site stand on."""

from collections.abc import Iterable

from logosdb.errors import warn
from logosdb.progress import Progress
from logosdb.store.pages import PageFinder, read_pages, without_content
from logosdb.store.sites import StoredSite, find_site, read_sites
from logosdb.store.store import Store


class DatabaseHandle:
    def __init__(self, store: Store, progress: Progress) -> None:
        self._store = store
        self._progress = progress

    def _site_names(self, names: str | Iterable[str] | None) -> list[str]:
        """The named sites, else all, in order. Raises for one that is not there."""
        run = self._store.run
        if names is None:
            return [site.name for site in self._store.read(lambda: read_sites(run))]
        wanted = sorted({names} if isinstance(names, str) else {*names})
        return self._store.read(lambda: [find_site(run, name).name for name in wanted], wanted)

    def _names_with_content(self, names: str | Iterable[str] | None) -> list[str]:
        """Of all sites, those from GXL without content are left out, unless no other is there."""
        chosen = self._site_names(names)
        bare = [] if names is not None else list(filter(self._lacks_content, chosen))
        if not bare or bare == chosen:
            return chosen
        listed = ", ".join(map(repr, bare))
        warn(f"Left out for want of content: {listed}. Ingest GXL that was exported with --dom.")
        return [name for name in chosen if name not in bare]

    def _lacks_content(self, name: str) -> bool:
        run = self._store.run
        return self._store.read(
            lambda: bool(without_content(run, read_pages(run, find_site(run, name).id))), [name]
        )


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
                " its archive is damaged, or some pages could not be read."
            )
        return site

    def _finder(self) -> PageFinder:
        return PageFinder(self._store.run, self._stored())
