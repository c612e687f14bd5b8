"""What every operation works with: the store, and where to report progress."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import TypeVar

from logosdb.errors import warn
from logosdb.progress import Progress
from logosdb.store.additions.detached import Owner
from logosdb.store.additions.relationships import Kinds
from logosdb.store.additions.transfer import keeping_additions
from logosdb.store.engine import Run
from logosdb.store.graph.pages import PageFinder, read_pages, without_content
from logosdb.store.graph.sites import StoredSite, find_site, find_sites, read_sites
from logosdb.store.store import Store

T = TypeVar("T")

Names = str | Iterable[str]
"""One name or several: of sites, of pages, of link types."""


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def some_of(names: Sequence[str]) -> str:
    """For a message."""
    return ", ".join(map(repr, names[:5])) + f" and {len(names) - 5} more" * (len(names) > 5)


def warn_if_incomplete(site: StoredSite) -> None:
    if not site.complete:
        warn(
            f"The site {site.name!r} is incomplete, and lacks pages: its crawl was cut short,"
            " its archive is damaged, or some pages could not be read."
        )


@dataclass(frozen=True)
class Context:
    store: Store
    progress: Progress

    @property
    def run(self) -> Run:
        return self.store.run

    def site_names(self, sites: Names | None) -> list[str]:
        """The named sites and series, else all, in order. Raises for one that is not there."""
        known = self.store.engine.overview()
        if sites is None:
            return (
                [*known]
                if known
                else [it.name for it in self.store.read(lambda: read_sites(self.run))]
            )
        wanted = sorted({*listed(sites)})
        if known and all(name in known for name in wanted):
            return wanted
        found = self.store.read(lambda: [find_sites(self.run, name) for name in wanted], wanted)
        return sorted({site.name for some in found for site in some})

    def names_with_content(self, sites: Names | None) -> list[str]:
        """Of all sites, those from GXL without content are left out, unless no other is there."""
        chosen = self.site_names(sites)
        bare = [] if sites is not None else list(filter(self._lacks_content, chosen))
        if not bare or bare == chosen:
            return chosen
        warn(
            f"Left out for want of content: {', '.join(map(repr, bare))}."
            " Ingest GXL that was exported with --dom."
        )
        return [name for name in chosen if name not in bare]

    def _lacks_content(self, name: str) -> bool:
        run = self.run
        return self.store.read(
            lambda: bool(without_content(run, read_pages(run, find_site(run, name).id))), [name]
        )

    def site(self, name: str) -> StoredSite:
        """The site as it is now. Call it inside the store's `read`, `reading` or `writing`."""
        site = find_site(self.run, name)
        warn_if_incomplete(site)
        return site

    def finder(self, name: str) -> PageFinder:
        return PageFinder(self.run, self.site(name))

    def read(self, name: str, work: Callable[[PageFinder], T]) -> T:
        """Do `work` on one whole copy of a site."""
        return self.store.read(lambda: work(self.finder(name)), [name])

    def saving_once(self, writes: bool = True) -> AbstractContextManager[None]:
        """Around the work on several sites, so that the embedded engine saves once."""
        return self.store.writing() if writes else nullcontext()

    @contextmanager
    def changing(
        self, site: StoredSite, replaced: Kinds = (), *, bounded: bool = False
    ) -> Iterator[Run]:
        """A change that readers see whole. Users' additions to the `replaced` kinds outlast it."""
        with (
            self.store.writing(site.name),
            self.store.switching(site.name, bounded=bounded) as run,
            keeping_additions(self.store, run, Owner.of_site(site), replaced),
        ):
            yield run
