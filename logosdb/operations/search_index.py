"""Keeping the search index in step with the database."""

import hashlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from logosdb.operations.context import Context
from logosdb.search.index import Index, Vocabulary
from logosdb.store.graph.pages import PageFinder, read_content_marks
from logosdb.store.graph.segments import read_categories
from logosdb.store.graph.sites import find_site


def forget(context: Context, sites: Iterable[str]) -> None:
    """What has left the database must not wait in the index for the next search."""
    path = context.store.engine.index_path
    if not path.exists():
        return
    try:
        with closing(open_index(path, patience=0)) as index, index.writing(None):
            index.remove(sites)
    except (sqlite3.Error, OSError):
        with suppress(OSError):
            path.unlink()


def open_index(path: Path, patience: float = 3_600) -> Index:
    """The patience is for another process that is building it."""
    try:
        index = Index(path, patience)
    except OSError:  # a database that we may only read
        return Index(None, patience)
    if not index.is_of_another_release():
        return index
    index.close()
    path.unlink()
    return Index(path, patience)


def refresh(context: Context, index: Index, version: str | None) -> None:
    from logosdb.search.entries import SiteEntries

    def update(name: str) -> None:
        finder = PageFinder(context.run, find_site(context.run, name))
        marks = read_content_marks(context.run, finder.pages)
        categories = read_categories(context.run, finder.site.id)
        paths = {page.id: page.path for page in finder.pages}
        facts = [
            (
                it.url,
                it.path,
                it.title,
                paths.get(it.parent_id or -1),
                marks.get(it.id),
                categories.get(it.id),
            )
            for it in finder.pages
        ]
        signature = hashlib.sha256(ascii(facts).encode()).hexdigest()
        if index.signatures().get(name) != signature:
            index.remove([name])
            words: Vocabulary = defaultdict(Counter)
            index.add(
                name,
                signature,
                SiteEntries(context.run, finder, context.progress).read(words),
                words,
            )

    def update_all() -> None:
        with index.writing(version), context.store.reading():
            names = context.site_names(None)
            index.remove(index.signatures().keys() - set(names))
            for name in names:
                update(name)

    context.store.read(update_all)
