"""One run of a crawl, from robots.txt to the last page."""

from dataclasses import dataclass

from logosdb.progress import Progress
from logosdb.sources.crawl.client import Client
from logosdb.sources.crawl.fetcher import Fetcher, Pacer
from logosdb.sources.crawl.journal import Journal
from logosdb.sources.crawl.login import Login
from logosdb.sources.crawl.robots import Robots
from logosdb.sources.crawl.sitemaps import Listing, read_sitemaps
from logosdb.sources.crawl.start import Start, find_start
from logosdb.sources.crawl.surveyor import Surveyor
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.crawl.visitor import Visitor
from logosdb.sources.crawl.walk import Walk
from logosdb.sources.options import CrawlOptions, SourceOptions
from logosdb.urls import Scope, without_credentials


@dataclass(slots=True)
class Run:
    start: Start
    walk: Walk
    visits: list[Visit]
    """All in scope."""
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
    surveyor: Surveyor,
    progress: Progress,
) -> Run:
    def report_wait(seconds: float) -> None:
        progress(f"Crawling, waiting {seconds:g} s for a busy site", visitor.pages, None)

    warnings: list[str] = []
    scope = Scope(without_credentials(options.scope)) if options.scope else None
    async with Client(login, crawl.timeout, crawl.concurrency) as client:
        fetcher = Fetcher(client, Pacer(crawl.delay), report_wait)
        robots = Robots(fetcher, warnings)
        visitor = Visitor(fetcher, journal, surveyor, login.tokens, crawl.concurrency, progress)
        progress("Crawling", 0, None)
        start = await find_start(url, scope, visitor, robots, login)
        walk = Walk(start, crawl, options.keys, visitor, robots, login)
        await walk.from_root()
        listing = await read_sitemaps(start.scope, fetcher, robots) if crawl.sitemaps else None
        if listing:
            await walk.from_sitemaps(listing.urls)
        await visitor.check_ending()
    reused = visitor.reused_pages
    return Run(
        start=start,
        walk=walk,
        visits=walk.results(),
        listing=listing,
        stopped=fetcher.stopped,
        reused_pages=reused,
        fetched_pages=visitor.pages - reused,
        warnings=[*start.warnings, *warnings],
    )
