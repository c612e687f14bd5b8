"""One run of a crawl, from robots.txt to the last page."""

from contextlib import aclosing
from dataclasses import dataclass

from logosdb.progress import Progress
from logosdb.sources.browser.chromium import Chromium
from logosdb.sources.browser.views import Views
from logosdb.sources.crawl.browser_visitor import BrowserVisitor
from logosdb.sources.crawl.client import Client
from logosdb.sources.crawl.fetcher import Fetcher, Pacer
from logosdb.sources.crawl.files import Files
from logosdb.sources.crawl.journal import Journal
from logosdb.sources.crawl.live_network import Access, LiveNetwork, OwnSite
from logosdb.sources.crawl.login import Login
from logosdb.sources.crawl.revalidation import StoredReplies
from logosdb.sources.crawl.robots import Robots
from logosdb.sources.crawl.sitemaps import Listing, read_sitemaps
from logosdb.sources.crawl.start import Start, find_start
from logosdb.sources.crawl.surveyor import Surveyor
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.crawl.visitor import Visitor
from logosdb.sources.crawl.walk import LOGS_OUT, Walk
from logosdb.sources.documents import EXCLUDED, Kind
from logosdb.sources.facts import LoadedFile, Unparsed, read_facts, unpickled_files
from logosdb.sources.options import CrawlOptions, SourceOptions
from logosdb.urls import Scope, host_of, without_credentials


@dataclass(slots=True)
class Run:
    start: Start
    walk: Walk
    visits: list[Visit]
    """All in scope."""
    files: Files
    rendered: BrowserVisitor
    remedy: str | None
    """What to install, where a browser was needed and none started."""
    listing: Listing | None
    stopped: str | None
    """Why the crawl gave up on the site, if it did."""
    reused_pages: int
    fetched_pages: int
    warnings: list[str]


async def run_crawl(
    url: str,
    options: SourceOptions,
    crawl: CrawlOptions,
    login: Login,
    journal: Journal,
    stored: StoredReplies,
    surveyor: Surveyor,
    progress: Progress,
) -> Run:
    def report_wait(seconds: float) -> None:
        progress(f"Crawling, waiting {seconds:g} s for a busy site", visitor.pages, None)

    def refusal(url: str) -> str | None:
        """--include picks pages, and would keep out the scripts that build them."""
        return EXCLUDED if walk.patterns.excludes(url) else LOGS_OUT if login.ends_at(url) else None

    def files_of(page: Visit) -> list[LoadedFile]:
        if (seen := rendered.views.get(page.url)) and seen[1].compressed:
            facts = read_facts(Unparsed(seen[1].read(), page.url, None, None))
        elif surveyed := surveyor.facts(page.url):
            facts = surveyed()
        else:  # an earlier run fetched it
            body = journal.body(page.url)
            facts = read_facts(Unparsed(body, page.url, page.header("content-type"), None))
        return [] if isinstance(facts, str) else unpickled_files(facts.files)

    warnings: list[str] = []
    files = Files(journal, whole=crawl.keep_files or crawl.warc is not None)
    scope = Scope(without_credentials(options.scope)) if options.scope else None
    async with Client(login, crawl.timeout, crawl.concurrency) as client:
        fetcher = Fetcher(client, Pacer(crawl.delay), report_wait)
        robots = Robots(fetcher, warnings)
        visitor = Visitor(
            fetcher, journal, stored, surveyor, login.tokens, crawl.concurrency, progress
        )
        progress("Crawling", 0, None)
        start = await find_start(url, scope, visitor, robots, login)
        own = OwnSite(host_of(start.root.url), Access(fetcher, robots), refusal)
        async with (
            aclosing(LiveNetwork(crawl, own, files.keep)) as network,
            aclosing(Chromium(network, options.wait_for)) as browser,
            aclosing(Views(browser, start.scope, options.keys)) as views,
        ):
            rendered = BrowserVisitor(visitor, journal, views, options.render, progress)
            walk = Walk(start, crawl, options.keys, rendered, robots, login)
            await walk.from_root()
            listing = await read_sitemaps(start.scope, fetcher, robots) if crawl.sitemaps else None
            if listing:
                await walk.from_sitemaps(listing.urls)
            await visitor.check_ending()
            # A site that sends us away now has given its pages all the same.
            stopped = fetcher.stopped
            visits = [visit for visit in walk.results() if rendered.counts(visit.url)]
            by_page = (files_of(visit) for visit in visits if visit.kind is Kind.PAGE)
            await files.fetch(by_page, visits, own.host, network, crawl.concurrency, progress)
    reused = visitor.reused_pages
    return Run(
        start=start,
        walk=walk,
        visits=visits,
        files=files,
        rendered=rendered,
        remedy=browser.remedy,
        listing=listing,
        stopped=stopped,
        reused_pages=reused,
        fetched_pages=visitor.pages - reused,
        warnings=[*start.warnings, *warnings],
    )
