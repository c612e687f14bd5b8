"""Telling known faults from new ones."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from logosdb.audit.checks import OF_GROUPS, OF_MARKUP, OF_PAGES
from logosdb.audit.faults import MANY_PAGES, Fault
from logosdb.portable_urls import portable
from logosdb.store.graph.pages import StoredPage
from logosdb.urls import Scope, folder_of, is_web, resolve
from logosdb_schema.findings import Check


class Known(NamedTuple):
    """A row of a baseline."""

    site: str
    check: Check
    page: str
    target: str
    detail: str
    path: str
    pages: list[str]
    links: int | None
    """Its `count`."""


class Extent(NamedTuple):
    """How far a known fault of links went."""

    pages: frozenset[str]
    """Empty for a row that lists none, which accepts its target on any page."""
    links: int | None


def rows_for(rows: list[Known], site: str, *, alone: bool) -> list[Known]:
    """One site's baseline fits a site that is audited `alone`, whatever it is called now."""
    if alone and len({row.site for row in rows} - {""}) == 1:
        return rows
    return [row for row in rows if row.site in (site, "")]


class Baseline:
    """A link's fault is known by its target. `extent` says which pages linked there."""

    def __init__(self, rows: Iterable[Known], scope: str) -> None:
        self._scope = Scope(scope)
        self._pages: set[tuple[Check, str]] = set()
        self._names: dict[tuple[Check, str], list[Extent]] = {}
        self._hrefs: dict[tuple[Check, str], list[Extent]] = {}
        self._texts: set[tuple[Check, str]] = set()
        """Titles and descriptions that are repeated, and the faults of a template's markup."""
        self._groups: dict[tuple[Check, str], set[str]] = defaultdict(set)
        for row in rows:
            self._add(row, _scope_of(row) or self._scope)

    def _add(self, row: Known, scope: Scope) -> None:
        def name(text: str) -> str:
            return portable(text if is_web(text) else resolve(text, scope.prefix) or text, scope)

        if row.check in OF_PAGES:
            self._pages.add((row.check, name(row.page)))
        elif row.check in OF_MARKUP:
            self._pages.update((row.check, name(page)) for page in [row.page, *row.pages])
            if len(row.pages) >= MANY_PAGES:
                self._texts.add((row.check, row.detail))
        elif row.check in OF_GROUPS:
            group = set(map(name, filter(None, [row.page, row.target, *row.pages])))
            self._groups |= {(row.check, page): group for page in group}
            if row.check in ("duplicate-title", "duplicate-description"):
                self._texts.add((row.check, " ".join(row.detail.split())))
        else:
            # With a page, a relative target is a template's `href`; without, a user's path.
            target = portable(row.target, scope) if row.page else name(row.target)
            extent = Extent(frozenset(map(name, row.pages)), row.links)
            self._names.setdefault((row.check, target), []).append(extent)
            self._hrefs.setdefault((row.check, row.target), []).append(extent)

    def name(self, url: str) -> str:
        return portable(url, self._scope)

    def extent(self, fault: Fault) -> Extent | None:
        """Of an accepted fault of links. None where the baseline sets it no bounds."""
        extents = {
            id(extent): extent
            for found in (
                self._hrefs.get((fault.check, fault.href or "")),
                *(self._names.get((fault.check, self.name(url.strip()))) for url in fault.targets),
            )
            for extent in found or ()
        }.values()
        if not (extents and all(extent.pages for extent in extents)):
            return None
        counts = [extent.links for extent in extents if extent.links is not None]
        pages = frozenset(page for extent in extents for page in extent.pages)
        return Extent(pages, sum(counts) if len(counts) == len(extents) else None)

    def new_pages(self, fault: Fault) -> dict[StoredPage, None]:
        """Of a fault of markup. What a template had wrong, it has wrong on new pages too."""
        if (fault.check, fault.detail) in self._texts:
            return {}
        pages = (it for it in fault.pages if (fault.check, self.name(it.url)) not in self._pages)
        return dict.fromkeys(pages)

    def accepts(self, fault: Fault) -> bool:
        if fault.check in OF_PAGES:
            return (fault.check, portable(fault.pages[0].url, self._scope)) in self._pages
        if fault.check in OF_GROUPS:
            return self._accepts_group(fault)
        if (fault.check, fault.href) in self._hrefs:
            return True
        names = (
            portable(url.strip(), self._scope) for url in fault.targets or [fault.target or ""]
        )
        known = [(fault.check, name) in self._names for name in names]
        # A template's relative link is the same fault in one more folder. But an id that one page
        # lacked, and now all do, has been lost from the template.
        return all(known) if fault.check == "missing-fragment" else any(known)

    def _accepts_group(self, fault: Fault) -> bool:
        pages = {portable(page.url, self._scope) for page in fault.pages}
        groups = {id(g): g for page in pages if (g := self._groups.get((fault.check, page)))}
        is_known = any(pages <= group for group in groups.values())
        return is_known or (fault.check, " ".join(fault.detail.split())) in self._texts


def _scope_of(row: Known) -> Scope | None:
    """The scope that the site had then: its page's URL, less the page's path."""
    url = resolve(row.page)
    if not (row.path and url and is_web(url)):
        return None
    folders = row.path.partition("?")[0].lstrip("/").count("/")
    return Scope(resolve("../" * folders, folder_of(url)) or url)
