"""Deriving the kernel, and explaining a page's place in it."""

from __future__ import annotations

from traceback import clear_frames
from typing import TYPE_CHECKING

from logosdb.operations.categories import refresh_compounds
from logosdb.operations.context import Context, Names
from logosdb.store.copies.clone import changing_a_clone
from logosdb.store.engine import Run, TooLargeError
from logosdb.store.graph.pages import read_pages, without_content
from logosdb.store.graph.sites import StoredSite, read_stats
from logosdb_schema.content import Compound
from logosdb_schema.hypertext import ParentOf

if TYPE_CHECKING:
    from logosdb_schema.explanations import Explanation


def derive(
    context: Context, sites: Names | None, kernel: str | None, root: str | None = None
) -> list[str]:
    from logosdb.hierarchy.kernel import KERNELS, check_kernel

    check_kernel(kernel or "bfs")
    names = (context.names_with_content if kernel == "logical" else context.site_names)(sites)
    with context.saving_once():
        for name in names:
            with context.store.writing(name):
                finder = context.finder(name)
                site = finder.site
                top = finder.root if root is None else finder.find(root)
                can_stay = site.kernel in KERNELS and not without_content(context.run, finder.pages)
                kind = kernel or (site.kernel if can_stay else "bfs")
                try:
                    with context.changing(site, [ParentOf, Compound], bounded=True) as run:
                        _derive(context, run, site, top.path, kind)
                except TooLargeError as error:
                    clear_frames(error.__traceback__)  # they hold all pages' signs
                    with changing_a_clone(context.store, site, context.progress) as clone:
                        _derive(context, context.run, clone, top.path, kind)
    return names


def _derive(context: Context, run: Run, site: StoredSite, root: str, kernel: str) -> None:
    from logosdb.hierarchy.kernel import clear_kernel, derive

    ids = {page.path: page.id for page in read_pages(run, site.id)}
    clear_kernel(run, [*ids.values()])
    derive(run, site.id, [*ids.values()], ids[root], context.progress, kernel=kernel)
    refresh_compounds(context.store, run, site)


def explain(context: Context, name: str, page: str) -> Explanation:
    from logosdb.hierarchy.explanation import Explainer

    return context.read(name, lambda finder: Explainer(context.run, finder).explain(page))


def tree_notes(context: Context, name: str) -> list[str]:
    from logosdb.hierarchy.flatness import flatness_notes

    def notes() -> list[str]:
        site, run = context.site(name), context.run
        return (
            flatness_notes(run, site.id, read_stats(run, site.id)) if site.kernel == "bfs" else []
        )

    return context.store.read(notes, [name])
