"""The breadth-first walk over a site.

A level is finished before the next begins, and replies are taken in the order of their links. So a
page's depth, and which pages fall within a limit, never depend on which reply came first.
"""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from logosdb.sources.crawl.browser_visitor import BrowserVisitor
from logosdb.sources.crawl.duplicates import Duplicates
from logosdb.sources.crawl.login import Login
from logosdb.sources.crawl.patterns import Patterns
from logosdb.sources.crawl.robots import Robots
from logosdb.sources.crawl.start import MAX_REDIRECTS, Start
from logosdb.sources.crawl.traps import TRAP, Descent, repeats_itself
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.documents import Kind
from logosdb.sources.options import CrawlOptions
from logosdb.urls import UrlKeys, origin_of, split_route, without_fragment

PAST_MAX_PAGES = "past --max-pages"
PAST_MAX_DEPTH = "past --max-depth"
PAST_MAX_REDIRECTS = f"past {MAX_REDIRECTS} redirects"
LOGS_OUT = "would end the login"


@dataclass(frozen=True, slots=True)
class Lead:
    """A URL to visit, and how the walk came to it."""

    url: str
    parent: Descent | None = None
    redirects: tuple[Visit, ...] = ()


class Walk:
    def __init__(
        self,
        start: Start,
        crawl: CrawlOptions,
        keys: UrlKeys,
        visitor: BrowserVisitor,
        robots: Robots,
        login: Login,
    ) -> None:
        self.patterns = Patterns(crawl.include, crawl.exclude)
        self.traps: dict[str, None] = {}
        """Where each trap begins."""
        self.links_inside = 0
        self.links_outside: Counter[str] = Counter()
        """Links to the same host that are out of scope, once for each page that has them."""
        self._start, self._scope = start, start.scope
        self._crawl, self._keys = crawl, keys
        self._visitor, self._robots, self._login = visitor, robots, login
        self._duplicates = Duplicates(keys)
        self._visits: dict[str, Visit] = {}
        self._passed_over: dict[str, Visit] = {}
        self._met: set[str] = set()
        self._next_level: list[Lead] = []

    async def from_root(self) -> None:
        for redirect in self._start.redirects:
            if redirect.url in self._scope:
                self._record(redirect)
        root = await self._visitor.root(self._start.root)
        if onward := await self._take(Lead(root.url), root):  # a script has sent us on
            self._next_level = [onward]
        seeds = [Lead(url) for url in self._crawl.seeds if url in self._scope]
        self._met.update(lead.url for lead in seeds)
        await self._visit_level(seeds, 0)
        await self._descend(0 if onward else 1)

    async def from_sitemaps(self, urls: Iterable[str]) -> None:
        """Visit what no link led to."""
        # Where the depth limit cut links, an orphan cannot be told from a page beyond it.
        was_cut = any(visit.reason == PAST_MAX_DEPTH for visit in self.results())
        self._next_level = [Lead(url) for url in urls if url not in self._met]
        await self._descend((self._crawl.max_depth or 0) + 1 if was_cut else 0)

    def results(self) -> list[Visit]:
        """One for each URL that was requested, and for each other that no request speaks for."""
        results = [
            visit
            for visit in self._visits.values()
            if not (visit.trouble and visit.status is None and self._duplicates.is_found(visit.url))
        ]
        # A redirect does not speak for its own target, such as its https twin.
        known = {self._keys(visit.url) for visit in results if not visit.location}
        for url, visit in self._passed_over.items():
            if url not in self._visits and (key := self._keys(url)) not in known:
                known.add(key)
                results.append(visit)
        return results

    async def _descend(self, depth: int) -> None:
        while self._next_level:
            leads, self._next_level = self._next_level, []
            await self._visit_level(leads, depth)
            depth += 1

    async def _visit_level(self, leads: list[Lead], depth: int) -> None:
        waiting = deque(self._best_first(leads))
        while waiting:
            batch = await self._take_batch(waiting, depth)
            visits = await self._visitor.visit_all([lead.url for lead in batch])
            onward = [await self._take(*pair) for pair in zip(batch, visits, strict=True)]
            # A redirect is no click: its target belongs to this level.
            waiting.extendleft(lead for lead in reversed(onward) if lead)

    def _best_first(self, leads: list[Lead]) -> list[Lead]:
        """In the order found, but among the URLs of one page, the likeliest to be its own first."""
        home = origin_of(self._start.root.url)
        by_key: dict[str, list[Lead]] = {}
        for lead in leads:
            by_key.setdefault(self._keys(lead.url), []).append(lead)
        return [
            lead
            for same in by_key.values()
            for lead in sorted(
                same, key=lambda it: (origin_of(it.url) != home, len(it.url), it.url)
            )
        ]

    async def _take_batch(self, waiting: deque[Lead], depth: int) -> list[Lead]:
        """As many leads as could all be pages within the limit, no two for one page."""
        room = self._crawl.max_pages - self._duplicates.pages
        batch: dict[str, Lead] = {}
        twins = []
        while waiting and (len(batch) < room or room <= 0):
            lead = waiting.popleft()
            url = lead.url
            if url in self._visits or self._duplicates.is_settled(url, bool(lead.redirects)):
                continue
            if (key := self._keys(url)) in batch:
                twins.append(lead)
            elif refusal := await self._refusal(lead, depth, room):
                self._passed_over[url] = refusal
            else:
                batch[key] = lead
        waiting.extendleft(reversed(twins))
        return list(batch.values())

    async def _refusal(self, lead: Lead, depth: int, room: int) -> Visit | None:
        """Reasons that a higher limit would not change come first."""
        url = lead.url
        if reason := self.patterns.refusal(url):
            return Visit(url, Kind.UNVISITED, reason)
        if self._login.ends_at(url):
            return Visit(url, Kind.UNVISITED, LOGS_OUT)
        if len(lead.redirects) > MAX_REDIRECTS:
            return Visit(url, Kind.UNVISITED, PAST_MAX_REDIRECTS)
        if entrance := (lead.parent and lead.parent.trap_entrance()) or (
            repeats_itself(url) and url
        ):
            self.traps[entrance] = None
            self._met.discard(url)  # a page outside the trap may yet link to it
            return Visit(url, Kind.UNVISITED, TRAP)
        if barred := await self._robots.refusal(without_fragment(url)):
            return replace(barred, url=url)
        if self._crawl.max_depth is not None and depth > self._crawl.max_depth:
            return Visit(url, Kind.UNVISITED, PAST_MAX_DEPTH)
        return Visit(url, Kind.UNVISITED, PAST_MAX_PAGES) if room <= 0 else None

    async def _take(self, lead: Lead, visit: Visit) -> Lead | None:
        """Record a reply, and give the lead that it redirects to, if any."""
        chain = (*lead.redirects, visit)
        self._record(visit)
        target = split_route(visit.location or "")[0]
        # A site may send us round once, to see that we keep its cookie.
        if any(hop.url == target for hop in chain) and any(hop.sets_cookie for hop in chain):
            visit = await self._visitor.visit(target, again=True)
            self._record(visit)
            target = split_route(visit.location or "")[0]
        if visit.kind is Kind.PAGE:
            self._follow_links(visit, lead.parent)
        return Lead(target, lead.parent, chain) if target and target in self._scope else None

    def _record(self, visit: Visit) -> None:
        self._visits[visit.url] = visit
        self._duplicates.add(visit)

    def _follow_links(self, page: Visit, parent: Descent | None) -> None:
        descent = Descent.to(page, parent)
        for url in page.links:
            if url in self._met:
                self.links_inside += 1
            elif url in self._scope:
                self.links_inside += 1
                self._met.add(url)
                self._next_level.append(Lead(url, descent))
            else:
                self.links_outside[url] += 1
        page.links = []
