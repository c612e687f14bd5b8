"""Which file a link names."""

import os
from urllib.parse import unquote_to_bytes

from logosdb.ingest.catalogs.catalog import Catalog, Destination
from logosdb.privacy import is_hidden
from logosdb.sources.documents import Document, Kind, SiteSource
from logosdb.sources.folder import printable_path
from logosdb.urls import Scope, UrlKeys


class FolderCatalog(Catalog):
    def __init__(self, site: SiteSource, keys: UrlKeys, base_url: str) -> None:
        super().__init__(site, keys)
        self._folder = Scope(base_url)
        self._files = {document.path: document for document in site.documents}

    def candidates(self) -> list[Document]:
        return sorted((d for d in self.site.documents if d.kind is Kind.PAGE), key=self.path_of)

    def path_of(self, page: Document) -> str:
        return page.path or ""

    def locate(self, url: str) -> Destination:
        if url not in self.site.scope:
            return Destination(self.no_page(url, "outside"))
        remainder = self._folder.remainder(url)
        if remainder is None:
            return Destination(self.no_page(url, "unvisited", "not in the folder"))
        files = [self._files[name] for name in file_names(remainder) if name in self._files]
        for file in files:
            if file.url in self._numbers:
                return Destination(self._numbers[file.url])
        if files:
            reason = files[0].reason or self.refused.get(files[0].url)
            return Destination(self.no_page(url, "resource", reason))
        if is_hidden(remainder):
            return Destination(self.no_page(url, "unvisited", "hidden"))
        state = "unvisited" if self.site.partial else "broken"
        return Destination(self.no_page(url, state, "no such file"))


def file_names(remainder: str) -> list[str]:
    """The files that may answer a URL, best first."""
    raw_path, mark, query = remainder.partition("?")
    path = percent_decoded(raw_path)
    folder = path if path.endswith("/") or not path else path + "/"
    names = [path, folder + "index.html", folder + "index.htm", path + ".html"]
    if not mark:
        return names
    # wget saves `/list?page=2` under that name, or with `.html` after it.
    saved = [
        f"{start}?{spelling}{suffix}"
        for start in (path, folder + "index.html")
        for spelling in (percent_decoded(query), query)
        for suffix in ("", ".html")
    ]
    return saved + names


def percent_decoded(text: str) -> str:
    return printable_path(os.fsdecode(unquote_to_bytes(text))) if "%" in text else text
