"""Answers a browser from an archive's captures, and from nothing else."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from logosdb.sources.archive.captures import Capture
from logosdb.sources.browser.network import LIMIT_SECONDS, MAX_REDIRECTS, Refusal, Reply, Request
from logosdb.sources.browser.saved_site import NOT_ARCHIVED
from logosdb.urls import UrlKeys

# What scripts add to a URL to get past caches, and which differs at each visit.
_CACHE_BUSTERS = ("_", "t", "ts", "v", "cb", "timestamp", "nocache", "rnd", "rand", "random")


class ArchiveNetwork:
    limit, gap = LIMIT_SECONDS, 0.0

    def __init__(self, latest: Mapping[str, Capture], captures: Iterable[Capture]) -> None:
        self._keys, self._loose_keys = UrlKeys(), UrlKeys(_CACHE_BUSTERS)
        self._latest = latest
        self._by_key = {self._keys(url): capture for url, capture in latest.items()}
        self._alike: dict[tuple[str, str], list[Capture]] = defaultdict(list)
        for capture in (*latest.values(), *(it for it in captures if it.method == "POST")):
            self._alike[capture.method, self._loose_keys(capture.url)].append(capture)

    async def answer(self, request: Request) -> Reply | Refusal:
        capture = self.final_capture(request.url, "POST" if request.method == "POST" else "GET")
        if not (capture and capture.status) or (capture.status < 400 and not capture.body):
            return Refusal(NOT_ARCHIVED)
        headers = {"content-type": capture.content_type} if capture.content_type else {}
        return Reply(capture.status, headers, capture.body.read() if capture.body else b"")

    async def aclose(self) -> None:
        pass

    def final_capture(self, url: str, method: str = "GET") -> Capture | None:
        """Where its redirects end."""
        capture = self._find(url, method)
        for _ in range(MAX_REDIRECTS):
            if capture and capture.location:
                capture = self._find(capture.location, "GET")
        return capture

    def _find(self, url: str, method: str) -> Capture | None:
        """A near miss counts only where no other capture could be meant."""
        if method == "GET" and (
            exact := self._latest.get(url) or self._by_key.get(self._keys(url))
        ):
            return exact
        alike = self._alike.get((method, self._loose_keys(url)), [])
        return alike[0] if len({capture.digest for capture in alike}) == 1 else None
