"""What each page loads, with what its stylesheets load in turn, and whether those files exist."""

from collections.abc import Iterable
from functools import cache

from logosdb.dom.loads import MAX_LOADS, css_loads
from logosdb.ingest.catalogs.catalog import Catalog
from logosdb.sources.facts import LoadedFile, loaded_files
from logosdb.store.copies.rows import NewLoad, NewUrl


class LoadedFiles:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._file_at = cache(catalog.file_at)
        self._named_in = cache(self._read_stylesheet)

    def of_page(self, files: Iterable[LoadedFile]) -> list[NewLoad]:
        """Each file once: the page's own, then those of its stylesheets."""
        found: dict[str, NewLoad] = {}
        pending: list[tuple[LoadedFile, str | None]] = [(file, None) for file in files]
        for file, via in pending:
            target, _ = self._file_at(file.url)
            if not isinstance(target, NewUrl) or target.url in found or len(found) == MAX_LOADS:
                continue
            found[target.url] = NewLoad(target, file.tag, file.href, via)
            if file.is_stylesheet:
                pending += ((named, target.url) for named in self._named_in(file.url))
        return list(found.values())

    def _read_stylesheet(self, url: str) -> list[LoadedFile]:
        _, document = self._file_at(url)
        try:
            css = document.read() if document and document.read else b""
        except OSError:
            return []
        return loaded_files(css_loads(css), document.url if document else url)
