"""robots.txt, by RFC 9309: one file for each scheme, host and port."""

import re

from protego import Protego

from logosdb.dom.encodings import declared_encoding, decode
from logosdb.errors import SourceError
from logosdb.sources.crawl.client import ROBOT_NAME
from logosdb.sources.crawl.fetcher import Fetcher
from logosdb.sources.crawl.start_url import same_site
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind
from logosdb.urls import origin_of

BARRED = "barred by robots.txt"
UNREADABLE = "robots.txt could not be read"
MAX_ROBOTS_BYTES = 512 * 1024
MAX_CRAWL_DELAY = 300.0

_AGENT = re.compile(r"(user[- ]?agent[ \t]*:[ \t]*)(\*|[\w-]+)", re.IGNORECASE)
_ALLOWED_INDEX = re.compile(r"(\ballow[ \t]*:[ \t]*\S*/index\.html)(?=[\s#]|\Z)", re.IGNORECASE)


class Robots:
    def __init__(self, fetcher: Fetcher, warnings: list[str]) -> None:
        self._fetcher = fetcher
        self._warnings = warnings
        self._by_origin: dict[str, Protego | Visit] = {}

    async def refusal(self, url: str) -> Visit | None:
        """Why `url` must not be requested, if so."""
        rules = await self._rules(url)
        if isinstance(rules, Visit):
            return Visit(url, Kind.UNVISITED, UNREADABLE, rules.why, Trouble.PASSING)
        return None if rules.can_fetch(url, ROBOT_NAME) else Visit(url, Kind.UNVISITED, BARRED)

    async def sitemaps(self, url: str) -> list[str]:
        rules = await self._rules(url)
        return [] if isinstance(rules, Visit) else list(rules.sitemaps)

    def failure(self, url: str) -> Visit | None:
        """What came in place of the robots.txt for `url`, where it could not be read."""
        rules = self._by_origin.get(origin_of(url))
        return rules if isinstance(rules, Visit) else None

    async def _rules(self, url: str) -> Protego | Visit:
        origin = origin_of(url)
        if origin not in self._by_origin:
            self._by_origin[origin] = await self._fetch(f"{origin}/robots.txt")
        return self._by_origin[origin]

    async def _fetch(self, url: str) -> Protego | Visit:
        visit, body = await self._fetcher.get_file(url)
        if visit.trouble not in (None, Trouble.REFUSED):
            return visit
        if visit.location and not same_site(visit.url, visit.location):
            self._warnings.append(
                f"{url} redirects to {visit.location}, which is on another site and was not read. "
                "Use --exclude to keep the crawl from what it bars."
            )
        rules = Protego.parse(_by_the_rfc(_text(body)))
        self._keep_delay(url, rules.crawl_delay(ROBOT_NAME) or 0.0)
        return rules

    def _keep_delay(self, url: str, delay: float) -> None:
        if delay > MAX_CRAWL_DELAY:
            raise SourceError(
                f"{url} asks for {delay:,.0f} s between requests, and a crawl waits at most "
                f"{MAX_CRAWL_DELAY:.0f} s. Ask the site's owner for a shorter Crawl-delay for "
                f"'User-agent: {ROBOT_NAME}', or ingest a copy of the site's files."
            )
        self._fetcher.pacer.delay = max(self._fetcher.pacer.delay, delay)


def _by_the_rfc(text: str) -> str:
    """Protego takes a group for `logos` as ours, and lets `Allow: /d/index.html` allow `/d/`."""
    text = _AGENT.sub(lambda line: line[0] if _is_ours(line[2]) else f"{line[1]}another", text)
    return _ALLOWED_INDEX.sub(r"\1*", text)


def _is_ours(token: str) -> bool:
    return token.lower() in (ROBOT_NAME, "*")


def _text(body: bytes) -> str:
    if len(body) > MAX_ROBOTS_BYTES:
        # Half a rule would match more than the whole.
        body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
    return decode(body, declared_encoding(body[:4]) or "utf-8").lstrip("\ufeff")
