"""Where links lead in a site whose scripts decide what a URL shows."""

from logosdb.ingest.catalogs.catalog import Catalog, Destination
from logosdb.sources.documents import Document, Kind
from logosdb.urls import is_web, route_as_anchor, split_route, without_index_file


class Routes:
    """Stands before a catalog, which knows only what a server or a folder would answer."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        documents = catalog.site.documents
        self._is_rendered = any(document.served for document in documents)
        self._by_key = {self._key(each.url): each for each in documents if each.is_route}

    def split(self, page: str, href: str, url: str, fragment: str | None) -> tuple[str, str | None]:
        """The URL with its route, and the fragment within that, of a link on `page`."""
        if not (self._is_rendered and is_web(url)):
            return url, fragment
        route, inner = split_route(f"{url}#{fragment or ''}")
        if route == url:
            stays = "#" in page and href.startswith("#") and inner == fragment
            return page if stays else url, inner
        if self._key(route) in self._by_key:
            return route, inner
        bare, name = route_as_anchor(route) or (None, None)
        if bare and (bare == url or self._key(bare) in self._by_key):
            return bare, name
        return url, fragment

    def locate(self, url: str) -> Destination:
        passed: list[Document] = []
        while self._by_key and (route := self._by_key.get(self._key(url))) and route not in passed:
            if not route.location:
                return self._at(route)._replace(redirected=bool(passed))
            passed.append(route)
            url = split_route(route.location)[0]
        if not is_web(url):
            return Destination(self._catalog.no_page(url, "nonweb"))
        found = self._catalog.locate(url)
        return found._replace(redirected=True) if passed else found

    def _at(self, route: Document) -> Destination:
        if (number := self._catalog.number_of(route)) is not None:
            return Destination(number)
        if route.kind is Kind.PAGE:  # another URL of a page, or past a limit
            return self._catalog.locate(route.url)
        state = "broken" if route.kind is Kind.MISSING else "unvisited"
        return Destination(self._catalog.no_page(route.url, state, route.reason))

    def _key(self, url: str) -> str:
        key = self._catalog.keys(url)
        return key if "#" in key else without_index_file(key)
