"""Deriving the kernel, and explaining a page's place in it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from logosdb.handles import DatabaseHandle, SiteHandle
from logosdb.methods.categories import refresh_compounds
from logosdb.store.additions.detached import Owner
from logosdb.store.additions.transfer import keeping_additions
from logosdb_schema.content import Compound
from logosdb_schema.hypertext import ParentOf

if TYPE_CHECKING:
    from logosdb_schema.explanations import Explanation


class DatabaseHierarchy(DatabaseHandle):
    def derive(
        self, sites: str | Iterable[str] | None = None, *, kernel: str | None = None
    ) -> list[str]:
        """`Site.derive` for `sites`, or for all that have what it needs. Returns their names."""
        names = (self._names_with_content if kernel == "logical" else self._site_names)(sites)
        with self._store.writing():
            for name in names:
                SiteHierarchy(self._store, self._progress, name).derive(kernel=kernel)
        return names


class SiteHierarchy(SiteHandle):
    def derive(self, *, root: str | None = None, kernel: str | None = None) -> None:
        """Derive the kernel, `bfs` or `logical`, and the link types again.

        The root and the kind of kernel stay as they are, unless they are given.
        """
        from logosdb.structure.kernel import KERNELS, check_kernel, clear_kernel, derive

        check_kernel(kernel or "bfs")
        with self._store.writing(self.name):
            finder = self._finder()
            root_page = finder.root if root is None else finder.find(root)
            page_ids = [page.id for page in finder.pages]
            kind = kernel or (finder.site.kernel if finder.site.kernel in KERNELS else "bfs")
            owner = Owner.of_site(finder.site)
            with (
                self._store.switching(self.name) as run,
                keeping_additions(self._store, run, owner, [ParentOf, Compound]),
            ):
                clear_kernel(run, page_ids)
                derive(run, finder.site.id, page_ids, root_page.id, self._progress, kernel=kind)
                refresh_compounds(self._store, run, finder.site)

    def explain(self, page: str) -> Explanation:
        """A page's click path, the evidence for its parent, and its links; or why it is no page."""
        from logosdb.structure.explaining import Explainer

        run = self._store.run
        return self._store.read(lambda: Explainer(run, self._finder()).explain(page), [self.name])

    def _flattening_notes(self) -> list[str]:
        from logosdb.store.sites import read_stats
        from logosdb.structure.flattening import flattening_notes

        def notes() -> list[str]:
            site, run = self._stored(), self._store.run
            if site.kernel != "bfs":
                return []
            return flattening_notes(run, site.id, read_stats(run, site.id))

        return self._store.read(notes, [self.name])
