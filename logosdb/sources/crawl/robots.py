"""robots.txt, by RFC 9309: one file for each scheme, host and port."""

import re
from string import punctuation
from urllib.parse import quote, unquote_to_bytes

from protego import Protego

from logosdb.dom.encodings import declared_encoding, decode
from logosdb.errors import SourceError
from logosdb.sources.crawl.addresses import PRIVATE
from logosdb.sources.crawl.client import ROBOT_NAME
from logosdb.sources.crawl.fetcher import Fetcher
from logosdb.sources.crawl.start_url import target_of
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind
from logosdb.urls import origin_of

BARRED = "barred by robots.txt"
UNREADABLE = "robots.txt could not be read"
MAX_ROBOTS_BYTES = 512 * 1024
MAX_CRAWL_DELAY = 300.0

_AGENT = re.compile(r"\s*user[- ]?agent[\s:]+(\*(?![^\s#])|[\w-]*)", re.IGNORECASE)
_RULE = re.compile(r"\s*(allow|di\w+)[\s:]+([^#]*)", re.IGNORECASE)  # Protego knows misspellings
_KEPT_ESCAPES = re.compile("(%2F|%25)", re.IGNORECASE)
_END = "-zz"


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
        target = target_of(url)
        if target == "/robots.txt" or rules.can_fetch(f"/{_spelled(target)}{_END}", ROBOT_NAME):
            return None
        return Visit(url, Kind.UNVISITED, BARRED)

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
        if visit.reason == PRIVATE:
            self._warnings.append(
                f"{url} redirects to {visit.url}, which is {PRIVATE} and was not read. "
                "Use --exclude to keep the crawl from what it bars."
            )
        rules = Protego.parse("\n".join(map(_by_the_rfc, _text(body).splitlines())))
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


def _by_the_rfc(line: str) -> str:
    """A line in a form in which Protego reads it as the RFC does."""
    if agent := _AGENT.match(line):
        # Protego takes a group for `logos` as ours, and not one for `logosdb/1.0`.
        return f"User-agent: {agent[1] if agent[1].lower() in (ROBOT_NAME, '*') else 'another'}"
    if (rule := _RULE.match(line)) and (pattern := rule[2].strip()):
        spelled = "***".join(map(_spelled, pattern.removesuffix("$").split("*")))
        return f"{rule[1]}: /{spelled}{_END * pattern.endswith('$')}"
    return line


def _spelled(path: str) -> str:
    """Three plain characters for each of a path's: `/?` is `-2f-3f`.

    The longest rule wins. Protego measures rules after it has escaped `?` and `&`, which makes
    them longer than they are; and it lets `Allow: /d/index.html` allow `/d/`.
    """
    normal = "".join(
        part.upper() if number % 2 else quote(unquote_to_bytes(part), punctuation)
        for number, part in enumerate(_KEPT_ESCAPES.split(path))
    )
    return f"-{normal.encode().hex('-')}" if normal else ""


def _text(body: bytes) -> str:
    if len(body) > MAX_ROBOTS_BYTES:
        # Half a rule would match more than the whole.
        body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
    return decode(body, declared_encoding(body[:4]) or "utf-8").lstrip("\ufeff")
