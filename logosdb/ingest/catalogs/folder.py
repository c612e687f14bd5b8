"""Which file a link names."""

import os
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote_to_bytes

from logosdb.ingest.catalogs.catalog import Catalog, Destination
from logosdb.privacy import is_hidden
from logosdb.sources.crawl.start_url import target_of
from logosdb.sources.documents import REDIRECTS, Document, Kind, SiteSource
from logosdb.sources.folder import printable_path
from logosdb.sources.static_host import REDIRECTS_FILE
from logosdb.store.copies.rows import NewUrl, Target
from logosdb.urls import INDEX_FILES, Scope, UrlKeys, host_of, resolve

_NO_SUCH_FILE = "no such file"
_FIRST_ERROR = 400
_MOST_REDIRECTS = 20


class FolderCatalog(Catalog):
    def __init__(self, site: SiteSource, keys: UrlKeys, base_url: str) -> None:
        super().__init__(site, keys)
        self._folder = Scope(base_url)
        self._listed = set(site.listed)
        self._files = {document.path: document for document in site.documents}
        self._steps: dict[str, Target] = {}

    def candidates(self) -> list[Document]:
        listed = {file.url for url in self.site.listed for file in self._files_at(url)[:1]}
        pages = sorted((d for d in self.site.documents if d.kind is Kind.PAGE), key=self.path_of)
        return [replace(page, in_sitemap=True) if page.url in listed else page for page in pages]

    def no_page(self, url: str, state: str, reason: str | None = None) -> NewUrl:
        return replace(super().no_page(url, state, reason), in_sitemap=url in self._listed)

    def _files_at(self, url: str) -> list[Document]:
        names = file_names(self._folder.remainder(url) or "")
        return [self._files[name] for name in names if name in self._files]

    def path_of(self, page: Document) -> str:
        return page.path or ""

    def locate(self, url: str) -> Destination:
        passed: list[str] = []
        found, fragment = self._file_at(url), None
        while step := self._rule_for(url, found):
            target, status = step
            if status >= _FIRST_ERROR:
                found = Destination(
                    self.no_page(url, "broken", f"HTTP {status} by {REDIRECTS_FILE}")
                )
                break
            if url in passed or len(passed) > _MOST_REDIRECTS:
                found = Destination(self.no_page(url, "broken", "redirect loop"))
                break
            target, _, new_fragment = target.partition("#")
            found = self._file_at(target)
            if status not in REDIRECTS:  # a rewrite, which the visitor does not see
                break
            passed.append(url)
            url, fragment = target, new_fragment or fragment
        if not (isinstance(found.target, NewUrl) and found.target.url in passed):
            ends = [*map(self._redirect, passed[1:]), found.target]
            self._steps.update(zip(passed, ends, strict=False))
        return Destination(found.target, bool(passed), fragment)

    def _rule_for(self, url: str, found: Destination) -> tuple[str, int] | None:
        """The first that fits. A file that is there goes before one that is not forced."""
        if not self.site.host_rules or host_of(url) != host_of(self._folder.prefix):
            return None
        is_missing = isinstance(found.target, NewUrl) and found.target.reason == _NO_SUCH_FILE
        path = percent_decoded(target_of(url).partition("?")[0])
        for rule in self.site.host_rules:
            target = (is_missing or rule.is_forced) and rule.target_for(path)
            if target and (resolved := resolve(target, url)):
                return resolved, rule.status
        return None

    def _redirect(self, url: str) -> NewUrl:
        return self.no_page(url, "redirect", REDIRECTS_FILE)

    def other_urls(self) -> Iterator[tuple[NewUrl, Target | None]]:
        for url in self.site.listed:
            if isinstance(target := self.locate(url).target, NewUrl):
                yield target, None
        yield from ((self._redirect(url), end) for url, end in self._steps.items())

    def _file_at(self, url: str) -> Destination:
        if url not in self.site.scope:
            return Destination(self.no_page(url, "outside"))
        remainder = self._folder.remainder(url)
        if remainder is None:
            return Destination(self.no_page(url, "unvisited", "not in the folder"))
        files = self._files_at(url)
        for file in files:
            if file.url in self._numbers:
                return Destination(self._numbers[file.url])
        if files:
            reason = files[0].reason or self.refused.get(files[0].url)
            state = "unvisited" if files[0].kind is Kind.UNVISITED else "resource"
            self._documents[url] = files[0]
            return Destination(replace(self.no_page(url, state, reason), size=files[0].size))
        if is_hidden(remainder):
            return Destination(self.no_page(url, "unvisited", "hidden"))
        state = "unvisited" if self.site.partial else "broken"
        return Destination(self.no_page(url, state, _NO_SUCH_FILE))


def file_names(remainder: str) -> list[str]:
    """The files that may answer a URL, best first."""
    raw_path, mark, query = remainder.partition("?")
    path = percent_decoded(raw_path)
    folder = path if path.endswith("/") or not path else path + "/"
    names = [path, folder + "index.html", folder + "index.htm", path + ".html"]
    names += (folder + name for name in INDEX_FILES[2:])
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
