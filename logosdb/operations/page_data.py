"""The tables and the metadata of a site's pages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import get_args

from logosdb.errors import LogosError, warn
from logosdb.operations.context import Context, Names, listed, some_of
from logosdb.page_data.joined_tables import Found, joined_tables
from logosdb.page_data.metadata import page_items, type_names
from logosdb.page_data.tables import page_tables
from logosdb.parallel import ordered_map
from logosdb.progress import reported
from logosdb.store.graph.pages import PageFinder, StoredPage, read_sources
from logosdb.template.learner import learn_template
from logosdb_schema.page_data import MetadataRow, Syntax, Table

_OWN_COLUMNS = ("site", "page", "syntax", "type")


def tables(context: Context, site: str, pages: Names | None) -> list[Table]:
    def read(finder: PageFinder) -> list[Table]:
        chosen = _chosen(finder, pages)
        work = partial(page_tables, learn_template(context.run, finder.pages))
        results = ordered_map(work, (source for _, source in read_sources(context.run, chosen)))
        found = list(reported(context.progress, "Reading tables", results, len(chosen)))
        _warn_of(chosen, (each.refusals for each in found))
        return joined_tables(
            Found(page.url, page.path, table)
            for page, each in zip(chosen, found, strict=True)
            for table in each.tables
        )

    return context.read(site, read)


def metadata(
    context: Context, site: str, pages: Names | None, types: Names, syntax: Syntax | None
) -> list[MetadataRow]:
    if syntax not in (None, *get_args(Syntax)):
        raise LogosError(f"There is no syntax {syntax!r}. Use {', '.join(get_args(Syntax))}.")
    wanted = type_names(listed(types))

    def read(finder: PageFinder) -> list[MetadataRow]:
        chosen = _chosen(finder, pages)
        work = partial(page_items, frozenset(name.lower() for name in wanted))
        results = ordered_map(work, ((p.url, it) for p, it in read_sources(context.run, chosen)))
        found = list(reported(context.progress, "Reading metadata", results, len(chosen)))
        _warn_of(chosen, (each.refusals for each in found))
        rows = []
        for page, each in zip(chosen, found, strict=True):
            items = [item for item in each.items if syntax in (None, item.syntax)]
            # Open Graph's `product` would repeat the page's `Product`.
            exact = {name.lower() for it in items for name in it.types if name in wanted}
            for item in items:
                if {*wanted} & {*item.types} or not exact & {name.lower() for name in item.types}:
                    own = (site, page.url, item.syntax, " ".join(item.types) or None)
                    values = {k + "_" * (k in _OWN_COLUMNS): v for k, v in item.properties.items()}
                    rows.append(dict(zip(_OWN_COLUMNS, own, strict=True)) | values)
        return rows

    return context.read(site, read)


def _chosen(finder: PageFinder, pages: Names | None) -> list[StoredPage]:
    """Named pages as given; others in reading order, as a table may go on over several."""
    if pages is not None:
        return finder.named(pages)
    return sorted(finder.pages, key=lambda page: (page.level is None, page.kernel_pre or 0))


def _warn_of(pages: Sequence[StoredPage], refusals: Iterable[list[str]]) -> None:
    paths = defaultdict(list)
    for page, reasons in zip(pages, refusals, strict=True):
        for reason in dict.fromkeys(reasons):
            paths[reason].append(page.path)
    for reason, some in paths.items():
        warn(f"Left out: {reason}, on {some_of(some)}.")
