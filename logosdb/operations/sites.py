"""Listing, counting and removing sites, their pages and their links."""

from collections.abc import Iterator, Sequence

from logosdb.errors import LogosError, NotFoundError
from logosdb.operations.context import Context, Names, warn_if_incomplete
from logosdb.operations.search_index import forget
from logosdb.store.additions.detached import Owner, read_detached
from logosdb.store.additions.transfer import attach
from logosdb.store.copies.replacement import drop_site
from logosdb.store.graph import subgraphs
from logosdb.store.graph.analyses import write_page_analysis
from logosdb.store.graph.links import link_types, read_links, read_urls
from logosdb.store.graph.pages import PageFinder, StoredPage, read_served, read_sources
from logosdb.store.graph.sites import (
    StoredSite,
    count_pages,
    find_site,
    read_series,
    read_sites,
    read_stats,
)
from logosdb.store.kept_files import discard_files
from logosdb_schema.additions import DetachedRow
from logosdb_schema.hypertext import LINK_TYPES, Element, Text
from logosdb_schema.rows import LinkRow, Origin, PageRow, SiteRow, Stats
from logosdb_schema.series import member_name


def site_rows(context: Context) -> list[SiteRow]:
    if known := context.store.engine.overview():
        return [_site_row(site, stats["pages"]) for site, stats in known.values()]
    run = context.run
    return context.store.read(
        lambda: [_site_row(site, count_pages(run, site.id)[0]) for site in read_sites(run)]
    )


def _site_row(site: StoredSite, pages: int) -> SiteRow:
    return SiteRow(
        site=site.name,
        pages=pages,
        root=site.root,
        scope=site.scope,
        source=site.source,
        kernel=site.kernel,
        complete=site.complete,
        ingested_at=site.ingested_at,
    )


def one_site(context: Context, name: str | None) -> str:
    names = context.site_names(name)
    if not names:
        raise NotFoundError("The database has no site. Load one with `logosdb ingest SOURCE`.")
    if len(names) > 1:
        shown = ", ".join(map(repr, names[:5])) + ", ..." * (len(names) > 5)
        holder = "The database" if name is None else f"The series {name!r}"
        raise LogosError(f"{holder} has {len(names)} sites. Choose with --site: {shown}.")
    return names[0]


def series(context: Context, name: str) -> list[str]:
    if found := context.store.read(lambda: read_series(context.run, name)):
        return [site.name for site in found]
    raise NotFoundError(
        f"There is no series {name!r}: no site has a name such as"
        f" {member_name(name.removesuffix('@'), '2024')!r}. `ingest --every year` stores one."
    )


def drop(context: Context, name: str) -> None:
    with context.store.writing(name):
        drop_site(context.store, find_site(context.run, name))
    forget(context, [name])
    discard_files(context.store.engine.files_folder, name)


def origin(context: Context, name: str) -> Origin:
    from logosdb.ingest.settings import read_origin

    run = context.run
    return context.store.read(lambda: read_origin(run, find_site(run, name)), [name])


def detached(context: Context, sites: Names | None, drop: bool) -> list[DetachedRow]:
    store, names = context.store, None if sites is None else context.site_names(sites)
    if not drop:
        return store.read(lambda: read_detached(store, names), names)
    with store.writing():
        return read_detached(store, names, delete=True)


def stats(context: Context, sites: Names | None) -> Stats:
    def count(name: str) -> Stats:
        if known := (context.store.engine.overview() or {}).get(name):
            warn_if_incomplete(known[0])
            return known[1]
        return context.store.read(lambda: read_stats(context.run, context.site(name).id), [name])

    each = list(map(count, context.site_names(sites)))
    return Stats(
        sites=len(each),
        pages=sum(stats["pages"] for stats in each),
        reached=sum(stats["reached"] for stats in each),
        frames=sum(stats["frames"] for stats in each),
        links={kind: sum(stats["links"][kind] for stats in each) for kind in LINK_TYPES},
    )


def pages(context: Context, name: str) -> list[PageRow]:
    return context.read(name, lambda finder: _page_rows(finder, finder.pages))


def tree(context: Context, name: str, top: str | None) -> list[PageRow]:
    finder = context.read(name, lambda finder: finder)
    return _page_rows(finder, finder.subtree(finder.root if top is None else finder.find(top)))


def _page_rows(finder: PageFinder, chosen: Sequence[StoredPage]) -> list[PageRow]:
    urls: dict[int | None, str] = {page.id: page.url for page in finder.pages}
    rows = []
    for page in chosen:
        row = PageRow(
            site=finder.site.name,
            url=page.url,
            path=page.path,
            title=page.title,
            depth=page.depth,
            level=page.level,
            parent=urls.get(page.parent_id),
        )
        if page.headings:
            row["headings"] = page.headings
        rows.append(row)
    return rows


def served(context: Context, site: str, name: str) -> bytes:
    def read(finder: PageFinder) -> bytes:
        pages = [finder.find(name)]
        for _, body in read_served(context.run, pages):
            return body
        return next(read_sources(context.run, pages))[1].body

    return context.read(site, read)


def links(context: Context, name: str, types: Names, source: str | None) -> Iterator[LinkRow]:
    chosen = link_types(types)
    with context.store.reading([name]):
        finder = context.finder(name)
        urls = {url.id: url.url for url in read_urls(context.run, finder.site.id)}
        urls |= {page.id: page.url for page in finder.pages}
        for page, found in read_links(context.run, finder.named(source), chosen):
            for link in found:
                yield LinkRow(
                    site=name,
                    source=page.url,
                    target=urls[link.target_id],
                    type=link.type,
                    order=link.order,
                    tag=link.tag,
                    text=link.text,
                    href=link.href,
                    fragment=link.fragment,
                )


def expand(context: Context, name: str, pages: Names | None) -> int:
    store = context.store
    with store.writing(name):
        finder = context.finder(name)
        chosen = finder.named(pages)
        if added := subgraphs.expand(store, chosen, context.progress):
            paths = None if pages is None else [page.path for page in chosen]
            with store.engine.transaction() as run:
                write_page_analysis(run, name, "expand", paths)
                attach(store, run, Owner.of_site(finder.site), [Element, Text])
    return added
