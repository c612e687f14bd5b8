"""A build from end to end: plan the files, render each, then bring the folder up to date."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from logosdb.errors import LogosError
from logosdb.progress import Progress
from logosdb.sitebuilder.addresses import Addresses
from logosdb.sitebuilder.design import Design
from logosdb.sitebuilder.folder import OutputFolder
from logosdb.sitebuilder.labels import shortened, site_title
from logosdb.sitebuilder.layouts import Outline, choose, pieces_of
from logosdb.sitebuilder.names import STYLESHEET
from logosdb.sitebuilder.old_site import OldSite
from logosdb.sitebuilder.originals import Originals, source_folder
from logosdb.sitebuilder.plan import Piece, Plan
from logosdb.sitebuilder.views import Views
from logosdb.store.engine import Run
from logosdb.store.graph.links import read_urls
from logosdb.store.graph.pages import PageFinder, StoredPage, read_sources
from logosdb.store.graph.private_pages import private_pages
from logosdb.store.graph.segments import read_categories
from logosdb.template.template import PageParts
from logosdb.urls import INDEX_FILES, Scope
from logosdb_schema.sitebuilder import Layout


@dataclass(frozen=True, slots=True)
class BuildSettings:
    layout: Layout
    categories: Mapping[str, Layout]
    design: Design
    title: str | None
    assets: Path | None


@dataclass(frozen=True, slots=True)
class Built:
    plan: Plan
    not_copied: list[str]
    warnings: list[str]


def render_site(
    run: Run,
    finder: PageFinder,
    outline_of: Callable[[PageParts], Outline],
    settings: BuildSettings,
    output: OutputFolder,
    progress: Progress,
) -> Built:
    """Hands every file to `output`."""
    site, root, private = finder.site, finder.root, private_pages(run, finder.pages)
    if root.id in private:
        raise LogosError(
            f"The root, {root.path}, is a hidden file or holds server-side code, and cannot be"
            " published. Crawl the running site, or name another with `logosdb derive --root PAGE`."
        )
    pages = [page for page in finder.pages if page.id not in private]
    scope = Scope(site.scope)
    choices = choose(pages, read_categories(run, site.id), settings.layout, settings.categories)
    old = OldSite(run, pages)

    def pieces(page: StoredPage) -> list[Piece]:
        parts = old.split(page)
        return pieces_of(parts, outline_of(parts), old.labels[page.id])

    plan = Plan(pages, root, scope, old.labels, choices, pieces)
    assets = settings.assets or source_folder(site, read_sources(run, pages))
    urls = {url.id: url for url in read_urls(run, site.id)}
    is_whole_site = settings.assets is None and all(
        url.state != "unvisited" for url in urls.values()
    )
    originals = Originals(assets, output.earlier, scope, root, is_whole_site=is_whole_site)
    addresses = Addresses(plan, urls, originals)
    views = Views(old, plan, addresses)
    titles = (document.parts[0].page.title for document in plan.documents[:2])
    title = settings.title or site_title(next(filter(None, titles), site.name), pages)
    output.add(STYLESHEET, settings.design.render("style.css"))
    for done, (document, page) in enumerate(views.pages(), 1):
        view = views.site(document, site.name, title)
        output.add(document.file, settings.design.render("page.html", site=view, page=page))
        progress("Building pages", done, len(plan.documents))
    for name, file in addresses.copies.items():
        output.add(name, file)
    return Built(plan, sorted(addresses.not_copied), list(_warnings(plan, addresses)))


def _urls(count: int) -> str:
    return f"{count:,} URL{'s' * (count != 1)}"


def _warnings(plan: Plan, addresses: Addresses) -> Iterator[str]:
    if broken := addresses.broken:
        yield (
            f"{_urls(len(broken))} of links or images led nowhere in the source too,"
            f" such as {min(broken)}."
        )
    if refused := addresses.refused:
        yield (
            f"Links to {_urls(len(refused))} were not kept, as their scheme is not known to be"
            f" safe, such as {shortened(min(refused))}."
        )
    if (home := plan.documents[0].file).lower() not in INDEX_FILES:
        yield (
            f"The home page is {home}, which a web server does not show for the folder."
            f" To load the built site, give `--root {home}`."
        )
