"""Gives each URL's reply, from the journal or the site, and stops when the site shuts us out."""

import asyncio
from collections.abc import Sequence

from logosdb.progress import Progress
from logosdb.sources.background import for_each
from logosdb.sources.crawl.fetcher import Fetcher
from logosdb.sources.crawl.journal import Journal
from logosdb.sources.crawl.login import is_login_page
from logosdb.sources.crawl.revalidation import StoredReplies
from logosdb.sources.crawl.surveyor import Surveyor
from logosdb.sources.crawl.tokens import Tokens
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind
from logosdb.urls import without_index_file

_FAILURES = (Trouble.PASSING, Trouble.FAULT, Trouble.REFUSED)
_FIRST_SUSPICIOUS_RUN = 3
_LONGEST_SUSPICIOUS_RUN = 50


class Visitor:
    def __init__(
        self,
        fetcher: Fetcher,
        journal: Journal,
        stored: StoredReplies,
        surveyor: Surveyor,
        tokens: Tokens,
        concurrency: int,
        progress: Progress,
    ) -> None:
        self.reused_pages = 0
        self._pages: set[tuple[str, str]] = set()
        self._fetcher = fetcher
        self._journal = journal
        self._stored = stored
        self._surveyor = surveyor
        self._tokens = tokens
        self._concurrency = concurrency
        self._progress = progress
        self._good_page: str | None = None
        self._failures_in_a_row = 0
        self._refusals = 0
        self._refusals_outlived = 0
        """Refusals after which the site has still given a page."""
        self._suspicious_run = _FIRST_SUSPICIOUS_RUN

    @property
    def pages(self) -> int:
        """A folder and its index file count once, as they will in the site."""
        return len(self._pages)

    async def visit_all(self, urls: Sequence[str]) -> list[Visit]:
        """In the order of `urls`, whatever the order of the replies."""
        return await for_each(urls, self.visit, self._concurrency)

    async def visit(self, url: str, again: bool = False) -> Visit:
        kept = None if again else self._journal.get(url)
        if kept:
            self._tokens.send_with(kept.with_token)
            await asyncio.sleep(0)  # so that Ctrl-C is heard
        visit = kept or await self._fetch(url)
        page = without_index_file(url), visit.body_digest
        if visit.kind is Kind.PAGE and page not in self._pages:
            self._pages.add(page)
            self.reused_pages += visit is kept
        if _shows_access(visit):
            self._good_page = url
        delay = self._fetcher.pacer.delay
        stage = f"Crawling, {delay:g} s between requests" if delay >= 1 else "Crawling"
        self._progress(stage, self.pages, None)
        return visit

    async def check_ending(self) -> None:
        """A site that has begun to refuse us may leave too few URLs to make a run."""
        if self._refusals > self._refusals_outlived:
            await self._check_site()

    async def _fetch(self, url: str) -> Visit:
        refusals_before = self._refusals
        visit, body = await self._stored.get(self._fetcher, url)
        self._refusals += visit.trouble is Trouble.REFUSED
        if _shows_access(visit):
            self._refusals_outlived = max(self._refusals_outlived, refusals_before)
        compressed = await self._surveyor.survey(visit, body) if visit.kind is Kind.PAGE else None
        if visit.trouble not in _FAILURES:
            self._failures_in_a_row = 0
            # Such a redirect is part of a session, which a later run has to begin anew.
            if not (visit.location and visit.sets_cookie):
                self._journal.put(visit, body, compressed)
            return visit
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= self._suspicious_run:
            self._suspicious_run = min(self._suspicious_run * 2, _LONGEST_SUSPICIOUS_RUN)
            await self._check_site()
        return visit

    async def _check_site(self) -> None:
        """Tell a run of bad links from a site that is down or blocks us, by a page that worked."""
        self._failures_in_a_row = 0
        self._refusals_outlived = self._refusals
        if self._good_page and not self._fetcher.stopped:
            visit, _ = await self._stored.get(self._fetcher, self._good_page, once=True)
            if visit.trouble in _FAILURES and not self._fetcher.stopped:
                self._fetcher.stopped = f"{visit.why}, even for a page that had worked"


def _shows_access(visit: Visit) -> bool:
    return visit.kind is Kind.PAGE and not is_login_page(visit.url)
