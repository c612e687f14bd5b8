"""Stored pages that must not be published: hidden files, and files with server-side code."""

from collections.abc import Sequence

from logosdb.dom.tree import Source
from logosdb.errors import warn
from logosdb.privacy import has_server_code, is_hidden
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage, read_contents


def private_pages(run: Run, pages: Sequence[StoredPage]) -> dict[int, StoredPage]:
    """By id. Warns that they are left out."""
    found = {
        page.id: page
        for page, content in read_contents(run, pages)
        if is_hidden(page.path)
        or (isinstance(content, Source) and has_server_code(page.path, content.body))
    }
    if found:
        warn(
            f"{len(found):,} page(s) are hidden files or hold server-side code, and were left out,"
            f" such as {min(page.path for page in found.values())}."
        )
    return found
