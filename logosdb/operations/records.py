"""Rows made of wrappers' records: lists joined with their detail pages, and what has changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from logosdb.diff.records import record_changes
from logosdb.dom.link_elements import base_url
from logosdb.errors import WrapperError, warn
from logosdb.operations import wrappers
from logosdb.operations.context import Context, Names, listed, some_of
from logosdb.store.engine import Row
from logosdb.store.graph.details import read_redirects
from logosdb.store.graph.links import read_links, read_urls
from logosdb.store.graph.pages import PageFinder, StoredPage, read_sources
from logosdb.store.graph.record_history import read_last_stored, unpacked
from logosdb.urls import UrlKeys, resolve, without_fragment
from logosdb.wrappers.wrapper import Wrapper
from logosdb_schema.changes import RecordChange
from logosdb_schema.wrappers import Report

_MAX_REDIRECTS = 30


class RecordRows(list[Row]):
    """Rows that also tell their `columns`, and the `report()` of the wrapper that was run."""

    def __init__(self, rows: Iterable[Any], columns: Sequence[str], report: Report) -> None:
        super().__init__(rows)
        self.columns = list(columns)
        self._report = report

    def report(self) -> Report:
        return self._report


def join(
    context: Context,
    site: str,
    wrapper: Wrapper | str,
    details: Wrapper | str,
    pages: Names | None,
    on: str | None,
    under: str | None,
    store: bool,
) -> RecordRows:
    left, right = _wrapper(context, wrapper), _wrapper(context, details)
    _check_fields(left, [] if on is None else [on], "--on")
    with context.store.writing(site) if store else context.store.reading([site]):
        rows: list[Row] = list(run := wrappers.extract(context, site, left, pages, store, under))
        finder = context.finder(site)
        lists = read_sources(context.run, finder.named(row["page"] for row in rows))
        bases = {page.url: base_url(source.parse(), page.url) for page, source in lists}
        page_at = _page_lookup(context, finder, bases)
        on = on or _url_field(left, rows, bases, page_at)
        urls = [[resolve(it, bases[row["page"]]) or it for it in _texts(row[on])] for row in rows]
        found = {url: page_at(url) for some in urls for url in some}
        paths = [page.path for page in found.values() if page]
        by_page = defaultdict(list)
        for record in wrappers.extract(context, site, right, paths, store):
            by_page[record["page"]].append(record)
    at_url = {url: by_page[page.url] if page else [] for url, page in found.items()}
    if lacking := [url for url, records in at_url.items() if not records]:
        warn(
            f"{right.name!r} has no record at {len(lacking):,} of {len(found):,} URL(s), whose"
            f" fields stay empty: {some_of(lacking)}."
        )
    columns = ["site", "page", "record", *left.fields]
    names = {}
    for field in right.fields:
        name = field
        while name in columns or (name != field and name in right.fields):
            name = f"{right.name}_{name}"
        names[field] = name
        columns.append(name)
    joined = (
        row | {name: record.get(field) for field, name in names.items()}
        for row, some in zip(rows, urls, strict=True)
        for record in [it for url in some for it in at_url[url]] or [{}]
    )
    return RecordRows(joined, columns, run.report())


def _texts(value: object) -> list[str]:
    return [it for it in (value if isinstance(value, list) else [value]) if isinstance(it, str)]


def _page_lookup(
    context: Context, finder: PageFinder, bases: Mapping[str, str]
) -> Callable[[str], StoredPage | None]:
    """The page at which the lists' own link to a URL ends, else the end of the URL's redirects.

    Only the link knows all that its source made of it, such as that a folder ignores `?ref=list`.
    `bases` are the lists' base URLs, by their own.
    """
    keys, pages = UrlKeys(), {page.id: page for page in finder.pages}
    linked = {
        resolve(link.href, bases[page.url]): pages[link.target_id]
        for page, links in read_links(context.run, finder.named(bases))
        for link in links
        if link.target_id in pages
    }
    redirects = read_redirects(context.run, finder.site.id)
    urls = read_urls(context.run, finder.site.id) if redirects else []
    moved = {keys(url.url): url.id for url in urls if url.id in redirects}

    @cache
    def page_at(url: str) -> StoredPage | None:
        page = linked.get(url) or finder.get(url) or finder.get(without_fragment(url))
        if page or not moved:
            return page
        target = moved.get(keys(without_fragment(resolve(url) or finder.site.root)), -1)
        for _ in range(_MAX_REDIRECTS):
            target = redirects.get(target, target)
        return pages.get(target)

    return page_at


def _url_field(
    wrapper: Wrapper,
    rows: list[Row],
    bases: Mapping[str, str],
    page_at: Callable[[str], StoredPage | None],
) -> str:
    """The one field whose values are addresses of the site's other pages."""

    def is_link(text: str, own: str) -> bool:
        is_address = "/" in text or "." in text or "?" in text
        page = is_address and page_at(resolve(text, bases[own]) or text)
        return bool(page and page.url != own)

    fields = [
        field
        for field in wrapper.fields
        if any(is_link(text, row["page"]) for row in rows for text in _texts(row[field]))
    ]
    if len(fields) == 1 or not rows:
        return (fields or wrapper.fields)[0]
    if fields:
        raise WrapperError(
            f"Several fields of {wrapper.name!r} name pages: {some_of(fields)}. Choose with --on."
        )
    raise WrapperError(
        f"No field of {wrapper.name!r} holds URLs of the site's pages. Learn it with one more"
        " field, whose example is the link's full URL."
    )


def changes(
    context: Context,
    site: str,
    wrapper: Wrapper | str,
    pages: Names | None,
    key: Names | None,
    under: str | None,
    store: bool,
) -> RecordRows:
    chosen, parts = _wrapper(context, wrapper), listed(key or ())
    _check_fields(chosen, [part for part in parts if part != "page"], "--key")
    if not parts and chosen.definition.many:
        raise WrapperError(
            f"{chosen.name!r} finds several records on a page. Name the field that tells them"
            f" apart with --key: {', '.join(chosen.fields)}."
        )
    named = None if pages is None else listed(pages)
    with context.store.writing(site) if store else context.store.reading([site]):
        finder = context.finder(site)
        stored = read_last_stored(context.store, finder.site, chosen.name)
        rows = list(run := wrappers.extract(context, site, chosen, named, store, under))
    if stored is None and rows and not store:
        raise WrapperError(
            f"{chosen.name!r} has stored no records for the site {site!r}, so there is nothing to"
            " compare with. Store them with --store, and ask again after the next ingest."
        )
    is_all = named is None and under is None
    paths = None if is_all else {page.path for page in wrappers.chosen_pages(finder, named, under)}
    urls = {page.path: page.url for page in finder.pages}  # the site may have moved
    old = (
        {field: unpacked(value) for field, value in row["values"].items()}
        | {"page": urls.get(row["path"], row["page"])}
        for row in stored or ()
        if paths is None or row["path"] in paths
    )
    found = record_changes(site, old, rows, parts or ["page"], chosen.fields)
    return RecordRows(found, list(RecordChange.__annotations__), run.report())


def _wrapper(context: Context, wrapper: Wrapper | str) -> Wrapper:
    return wrappers.read_wrapper(context, wrapper) if isinstance(wrapper, str) else wrapper


def _check_fields(wrapper: Wrapper, names: list[str], flag: str) -> None:
    for name in names:
        if name not in wrapper.fields:
            raise WrapperError(
                f"{flag} names no field of {wrapper.name!r}: {name!r}."
                f" It has {', '.join(wrapper.fields)}."
            )
