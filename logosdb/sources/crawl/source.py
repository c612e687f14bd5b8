"""A crawl, as the reading that the pipeline takes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from logosdb.errors import SourceError
from logosdb.parallel import Workers, cores
from logosdb.progress import Progress
from logosdb.sources.crawl.journal import Journal
from logosdb.sources.crawl.login import Login
from logosdb.sources.crawl.phrases import counted, same_command
from logosdb.sources.crawl.start_url import site_name, source_of
from logosdb.sources.crawl.validation import validate
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.documents import Document, Kind, Reading, SiteSource
from logosdb.sources.options import CrawlOptions, SourceOptions
from logosdb.spool import Spool

if TYPE_CHECKING:
    from logosdb.sources.crawl.crawler import Run
    from logosdb.sources.crawl.revalidation import NewReplies
    from logosdb.sources.crawl.surveyor import Surveyor
    from logosdb.sources.facts import PageFacts
    from logosdb.sources.replies import KeptReply


@contextmanager
def read_crawl(
    start_url: str,
    options: SourceOptions,
    crawl: CrawlOptions,
    state_folder: Path,
    progress: Progress,
    stored: Iterable[tuple[str, str]] = (),
) -> Iterator[Reading]:
    """Crawl, or go on with an unfinished crawl. Bodies can be read until the context ends.

    `stored` is what `read_replies` gives for the site's stored copy.
    """
    validate(crawl)
    source, login = source_of(start_url), Login(start_url, crawl)
    with closing(Journal(state_folder, source, login.names)) as journal, closing(Spool()) as spool:
        journal.open(crawl.fresh, _limits(crawl))
        try:
            yield _crawl(source, options, crawl, login, journal, stored, spool, progress)
        except BaseException as error:
            with suppress(SourceError):
                if not (pages := journal.count_pages()):
                    journal.discard()
                if isinstance(error, KeyboardInterrupt):
                    error.add_note(
                        f"The crawl of {source} has {counted(pages, 'page')} so far. "
                        f"Run {same_command(crawl)} to resume it."
                    )
            raise


def _limits(crawl: CrawlOptions) -> str:
    return f"{crawl.max_pages} pages, depth {crawl.max_depth}"


def _crawl(
    source: str,
    options: SourceOptions,
    crawl: CrawlOptions,
    login: Login,
    journal: Journal,
    stored: Iterable[tuple[str, str]],
    spool: Spool,
    progress: Progress,
) -> Reading:
    # These bring in aiohttp, which only a crawl should wait for.
    from logosdb.sources.background import run_in_background
    from logosdb.sources.browser.report import report_unrendered
    from logosdb.sources.crawl.advice import advise
    from logosdb.sources.crawl.crawler import run_crawl
    from logosdb.sources.crawl.revalidation import NewReplies, StoredReplies
    from logosdb.sources.crawl.surveyor import Surveyor
    from logosdb.sources.crawl.verdict import judge
    from logosdb.sources.crawl.warc import write_warc

    for_scripts: dict[str, int] = {}

    def keep(visit: Visit, body: bytes) -> None:
        for_scripts[visit.url] = spool.put((visit, body))

    record = None if crawl.warc is None else keep
    known = StoredReplies(() if crawl.fresh else stored, login, spool)
    with Workers(cores()) as workers:
        surveyor = Surveyor(spool, workers)
        crawling = run_crawl(
            source, options, crawl, login, journal, known, surveyor, progress, record
        )
        run = run_in_background(crawling)
    verdict = judge(run, crawl)
    elsewhere = [visit for visit in run.start.redirects if visit.url not in run.start.scope]
    served = (run.rendered.replies.get(visit.url, visit) for visit in run.visits)
    replies = [visit for visit in served if "#" not in visit.url]
    kept = NewReplies(replies, login, options.keys)
    site = SiteSource(
        name=site_name(source, options),
        source=source,
        scope=run.start.scope,
        documents=_documents(run, options, journal, surveyor, kept),
        start_url=run.start.root.url,
        complete=verdict.complete,
        only_failures=verdict.only_failures,
        redirects_elsewhere={visit.url: _document(visit, journal, False) for visit in elsewhere},
    )
    reading = Reading(source, "URLs", len(site.documents) + len(elsewhere), [site])
    for visit in elsewhere:
        reading.skipped.add("redirect from outside the scope", visit.url)
    reading.warnings = [*advise(run, journal.age()), *verdict.warnings]
    reading.warnings += report_unrendered(site, run.remedy)

    def finish() -> None:
        # Only now, so that a crawl that is refused leaves the file of the last good one.
        if crawl.warc is not None:
            visits = [*elsewhere, *replies]
            pages = {visit.url for visit in visits if visit.kind is Kind.PAGE}
            others = (spool.get(place) for url, place in for_scripts.items() if url not in pages)
            write_warc(
                crawl.warc,
                site,
                visits,
                journal,
                progress,
                is_private=login.is_secret,
                for_scripts=others,
            )
        if verdict.finished:
            journal.discard()
        elif not run.stopped:
            journal.mark_stored(_limits(crawl))

    reading.finish, reading.forget, reading.is_private = finish, journal.discard, login.is_secret
    return reading


def _documents(
    run: Run, options: SourceOptions, journal: Journal, surveyor: Surveyor, kept: NewReplies
) -> list[Document]:
    listed = set(map(options.keys, run.listing.urls)) if run.listing else set()
    documents = []
    for visit in run.visits:
        in_sitemap = bool(listed) and options.keys(visit.url) in listed
        if rendered := run.rendered.views.get(visit.url):
            served, view = rendered
            shell = _document(served, journal, in_sitemap, kept.of(served))
            documents.append(view.document(shell))
        else:
            facts = surveyor.facts(visit.url)
            documents.append(_document(visit, journal, in_sitemap, kept.of(visit), facts))
    return documents


def _document(
    visit: Visit,
    journal: Journal,
    in_sitemap: bool,
    replies: tuple[KeptReply, ...] = (),
    facts: Callable[[], PageFacts] | None = None,
) -> Document:
    return Document(
        url=visit.url,
        kind=visit.kind,
        read=partial(journal.body, visit.url) if visit.kind is Kind.PAGE else None,
        reason=visit.reason if visit.kind in (Kind.MISSING, Kind.UNVISITED) else None,
        status=visit.status if visit.kind is not Kind.UNVISITED else None,
        content_type=visit.header("content-type"),
        location=visit.location,
        fetched_at=visit.fetched_at,
        in_sitemap=in_sitemap,
        facts=facts,
        replies=replies,
        is_route="#" in visit.url,
    )
