"""Searching."""

import sqlite3
from contextlib import closing

from logosdb.errors import LogosError, NotFoundError
from logosdb.operations.context import Context, Names, listed, some_of
from logosdb.operations.search_index import open_index, refresh
from logosdb.operations.sites import one_site
from logosdb.search.hits import Hits, Search
from logosdb.search.index import Filter, Index
from logosdb.store.graph.sites import as_text

DEFAULT_LIMIT = 10


def search(
    context: Context,
    query: str,
    sites: Names | None,
    under: str | None,
    category: Names | None,
    limit: int | None,
    per_site: int | None,
    explain: bool,
) -> Hits:
    for name, number in (("limit", limit), ("per_site", per_site)):
        if number is not None and number < 1:
            raise LogosError(f"{name} must be 1 or more, not {number}.")
    limit = limit or (None if per_site else DEFAULT_LIMIT)
    version, path = context.store.engine.version(), context.store.engine.index_path
    if version is None:
        context.site_names(None)  # says that there is no database

    def answer() -> Hits:
        with closing(open_index(path)) as index:
            if index.version() != version:
                refresh(context, index, version)
            with index.reading():
                only = _filter(context, index, sites, under, category)
                return Search(index, only).hits(as_text(query), limit, per_site, explain)

    try:
        try:
            return answer()
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise
            path.unlink(missing_ok=True)  # it is damaged
            return answer()
    except (sqlite3.Error, OSError) as error:
        raise LogosError(
            f"Cannot use the search index {path}: {error}. Make room, or delete it."
        ) from error


def _filter(
    context: Context, index: Index, sites: Names | None, under: str | None, category: Names | None
) -> Filter:
    """The graph is asked only about a name that the index does not know."""
    names = None if sites is None else list(map(as_text, listed(sites)))
    if names and not set(names) <= index.signatures().keys():
        context.site_names(names)
    tops = None
    if under is not None:
        tops = [top for top in index.pages_named(as_text(under)) if not names or top[0] in names]
        for name in [] if tops else names or [one_site(context, None)]:
            tops.append((name, context.read(name, lambda finder: finder.find(under).path)))
    categories = None if category is None else listed(category)
    if categories and (unknown := sorted(set(categories) - (known := index.categories()))):
        hint = f"Pages have {some_of(sorted(known))}." if known else "Run `logosdb classify` first."
        raise NotFoundError(f"No page has the category {unknown[0]!r}. {hint}")
    return Filter(names, tops, categories)
