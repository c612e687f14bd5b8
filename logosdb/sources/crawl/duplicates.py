"""Which URLs need no request, because another URL of the same page has had one."""

from logosdb.sources.crawl.start_url import target_of
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.documents import Kind
from logosdb.urls import UrlKeys, origin_of, without_index_file


class Duplicates:
    """A shorter URL is always worth a request, since a page keeps its shortest."""

    def __init__(self, keys: UrlKeys) -> None:
        self._keys = keys
        self._found: dict[str, int] = {}
        # A URL may fail over http, or with `www.`, and yet work at another origin.
        self._failed: dict[tuple[str, str], int] = {}
        self._redirected: dict[tuple[str, str], int] = {}
        self._pages: set[tuple[str, str]] = set()
        self._page_keys: set[str] = set()

    @property
    def pages(self) -> int:
        """How many pages the site will have, once those that are one have been merged."""
        return len(self._pages)

    def add(self, visit: Visit) -> None:
        key, length = self._keys(visit.url), len(target_of(visit.url))
        if visit.kind is Kind.PAGE and key not in self._page_keys:
            self._page_keys.add(key)
            self._pages.add((without_index_file(key), visit.body_digest))
        if visit.kind in (Kind.PAGE, Kind.RESOURCE):
            self._found[key] = length
        elif visit.kind is Kind.REDIRECT:
            self._redirected[origin_of(visit.url), key] = length
        else:
            self._failed[origin_of(visit.url), key] = length

    def is_found(self, url: str) -> bool:
        return self._keys(url) in self._found

    def is_settled(self, url: str, is_redirect_target: bool) -> bool:
        key = self._keys(url)
        place = origin_of(url), key
        lengths = [self._found.get(key), self._failed.get(place)]
        # `/a` may well redirect to `/a;jsessionid=1`.
        if not is_redirect_target:
            lengths.append(self._redirected.get(place))
        return any(known is not None and known <= len(target_of(url)) for known in lengths)
