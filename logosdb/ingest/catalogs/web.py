"""Pages and link targets over HTTP, where many URLs can be one page and redirects lead on."""

from collections.abc import Iterator
from dataclasses import replace

from logosdb.ingest.catalogs.catalog import Catalog, Destination
from logosdb.sources.documents import Document, Kind, SiteSource
from logosdb.store.copies.rows import NewUrl, Target
from logosdb.urls import UrlKeys, is_web, route_of, without_index_file

_STATES = {Kind.RESOURCE: "resource", Kind.MISSING: "broken", Kind.UNVISITED: "unvisited"}
_BEST_FIRST = (Kind.PAGE, Kind.RESOURCE, Kind.REDIRECT, Kind.MISSING, Kind.UNVISITED)


def _preference(document: Document) -> tuple[int, int, str]:
    return _BEST_FIRST.index(document.kind), len(document.url), document.url


class WebCatalog(Catalog):
    def __init__(self, site: SiteSource, keys: UrlKeys) -> None:
        super().__init__(site, keys)
        self._by_url = {document.url: document for document in site.documents}
        self._by_key: dict[str, list[Document]] = {}
        for document in sorted(site.documents, key=_preference):
            self._by_key.setdefault(keys(document.url), []).append(document)
        self._page_of_key = self._merge_pages()
        self._paths: set[str] = set()
        self._steps: dict[str, tuple[Document, Target | Document]] = {}
        self._loops: set[str] = set()

    def _merge_pages(self) -> dict[str, Document]:
        """By key, the document that stands for its page."""
        pages = {
            key: same[0]
            for key, same in self._by_key.items()
            if same[0].kind is Kind.PAGE and same[0].url in self.site.scope
        }
        of_folder: dict[str, list[Document]] = {}
        for key, page in pages.items():
            others = of_folder.setdefault(without_index_file(key), [])
            pages[key] = next((other for other in others if _same_body(other, page)), page)
            others.append(page)
        return pages

    def candidates(self) -> list[Document]:
        listed = {
            page.url
            for key, page in self._page_of_key.items()
            if any(document.in_sitemap for document in self._by_key[key])
        }
        pages = {page.url: page for page in self._page_of_key.values()}
        return [replace(pages[url], in_sitemap=url in listed) for url in sorted(pages)]

    def path_of(self, page: Document) -> str:
        remainder = (self.site.scope.remainder(page.url) or "") + route_of(page.url) or "/"
        # `/a` and `/a/` both leave `/` of the scope `/a`.
        path = page.url if remainder in self._paths else remainder
        self._paths.add(path)
        return path

    def locate(self, url: str) -> Destination:
        chain: list[Document] = []
        fragment = None
        step = self._look_up(url, chain)
        while isinstance(step, Document):
            if step in chain:
                return self._after_loop(chain, step, fragment)
            chain.append(step)
            location, _, new_fragment = (step.location or "").partition("#")
            fragment = new_fragment or fragment
            step = self._look_up(location, chain)
            self._steps[chain[-1].url] = (chain[-1], step)
        if isinstance(step, NewUrl) and step.state == "unvisited":
            # A redirect to a spelling that was not captured, of a page that was.
            step = next((page for d in chain if (page := self._page(d.url)) is not None), step)
        return Destination(step, bool(chain), fragment)

    def file_at(self, url: str) -> tuple[Target, Document | None]:
        """A site's files may lie out of its scope, as `/static/` does for `/docs/`."""
        target, document = super().file_at(url)
        passed: list[Document] = []
        while isinstance(target, NewUrl) and target.state == "outside":
            known = self.site.files_elsewhere.get(target.url)
            if known is None or known in passed:
                break
            if not known.location:
                return self._url(known.url, _STATES.get(known.kind, "resource"), known), known
            passed.append(known)
            target, document = super().file_at(known.location.partition("#")[0])
        return target, document

    def _after_loop(
        self, chain: list[Document], again: Document, fragment: str | None
    ) -> Destination:
        for document in chain:
            if (page := self._page(document.url)) is not None:
                return Destination(page, True, fragment)
        self._loops.update(document.url for document in chain[chain.index(again) :])
        return Destination(self._redirect(again), again is not chain[0])

    def _look_up(self, url: str, chain: list[Document]) -> Target | Document:
        """What is at `url`: a target, or a redirect to follow."""
        if not is_web(url):
            return self.no_page(url, "nonweb")
        exact = self._by_url.get(url) or self.site.redirects_elsewhere.get(url)
        if exact and exact.kind is Kind.REDIRECT and exact.location:
            return exact
        if url not in self.site.scope:
            return self._url(url, "outside", exact)
        if (page := self._page(url)) is not None:
            return page
        alike = (d for d in self._by_key.get(self.keys(url), ()) if d not in chain)
        document = exact if exact and exact.kind is not Kind.UNVISITED else next(alike, None)
        if document is None:
            return self._url(url, "unvisited", None)
        if document.kind is Kind.REDIRECT:
            return document if document.location else self._url(url, "broken", document)
        return self._url(url, _STATES.get(document.kind, "resource"), document)

    def _page(self, url: str) -> int | None:
        page = self._page_of_key.get(self.keys(url))
        return self._numbers.get(page.url) if page else None

    def _redirect(self, document: Document) -> NewUrl:
        if document.url in self._loops:
            return replace(self._url(document.url, "broken", document), reason="redirect loop")
        return self._url(document.url, "redirect", document)

    def _url(self, url: str, state: str, document: Document | None) -> NewUrl:
        if document is None:
            return self.no_page(url, state)
        self._documents[url] = document
        return replace(
            self.no_page(url, state, document.reason or self.refused.get(document.url)),
            size=document.size,
            http_status=document.status,
            content_type=document.content_type,
            fetched_at=document.fetched_at,
            in_sitemap=document.in_sitemap,
        )

    def other_urls(self) -> Iterator[tuple[NewUrl, Target | None]]:
        for url in sorted(document.url for document in self.site.documents if document.in_sitemap):
            if isinstance(target := self.locate(url).target, NewUrl):
                yield target, None
        for document, step in self._steps.values():
            following = self._redirect(step) if isinstance(step, Document) else step
            yield self._redirect(document), following


def _same_body(one: Document, other: Document) -> bool:
    return bool(one.read and other.read and one.read() == other.read())
