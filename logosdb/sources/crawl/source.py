"""A crawl, as the reading that the pipeline takes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from logosdb.dom.signatures import is_html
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
from logosdb.urls import host_of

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

    known = StoredReplies(() if crawl.fresh else stored, login, spool)
    with Workers(cores()) as workers:
        surveyor = Surveyor(spool, workers)
        crawling = run_crawl(source, options, crawl, login, journal, known, surveyor, progress)
        run = run_in_background(crawling)
    verdict = judge(run, crawl)
    elsewhere = [visit for visit in run.start.redirects if visit.url not in run.start.scope]
    served = (run.rendered.replies.get(visit.url, visit) for visit in run.visits)
    replies = [visit for visit in served if "#" not in visit.url]
    kept = NewReplies(replies, login, options.keys)
    documents = {it.url: it for it in _documents(run, options, journal, surveyor, kept)}
    files_elsewhere: dict[str, Document] = {}
    for file in _files(run, documents):
        (documents if file.url in run.start.scope else files_elsewhere)[file.url] = file
    site = SiteSource(
        name=site_name(source, options),
        source=source,
        scope=run.start.scope,
        documents=list(documents.values()),
        start_url=run.start.root.url,
        complete=verdict.complete,
        only_failures=verdict.only_failures,
        redirects_elsewhere={visit.url: _document(visit, journal, False) for visit in elsewhere},
        files_elsewhere=files_elsewhere,
    )
    site.page_files = run.files.page_files
    reading = Reading(source, "URLs", len(site.documents) + len(elsewhere), [site])
    for visit in elsewhere:
        reading.skipped.add("redirect from outside the scope", visit.url)
    reading.warnings = [*advise(run, journal.age()), *verdict.warnings]
    reading.warnings += report_unrendered(site, run.remedy)

    def finish() -> None:
        # Only now, so that a crawl that is refused leaves the file of the last good one.
        if crawl.warc is not None:
            pages = {visit.url for visit in replies if visit.kind is Kind.PAGE}
            files = {url: it for url, it in run.files.kept.items() if url not in pages}
            others = {visit.url: visit for visit in (*run.files.visits.values(), *elsewhere)}
            others |= {it.url: it for it in replies if it.url not in others or it.status}
            visits = [visit for url, visit in others.items() if url not in files]
            write_warc(
                crawl.warc,
                site,
                visits,
                journal,
                progress,
                is_private=login.is_secret,
                files=((visit, run.files.body(url)) for url, visit in files.items()),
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


def _files(run: Run, linked: Mapping[str, Document]) -> Iterator[Document]:
    """Those of the site's host, where they tell more than a link to them did."""
    host = host_of(run.start.root.url)
    for url, visit in run.files.visits.items():
        link = linked.get(url)
        is_no_page = not is_html(visit.header("content-type"), b"")
        if host_of(url) == host and (
            link is None or (visit.status and is_no_page and link.kind is not Kind.PAGE)
        ):
            has_body = url in run.files.kept and visit.kind is Kind.RESOURCE
            yield replace(
                _reply(visit),
                read=partial(run.files.body, url) if has_body else None,
                in_sitemap=bool(link and link.in_sitemap),
            )


def _document(
    visit: Visit,
    journal: Journal,
    in_sitemap: bool,
    replies: tuple[KeptReply, ...] = (),
    facts: Callable[[], PageFacts] | None = None,
) -> Document:
    return replace(
        _reply(visit),
        read=partial(journal.body, visit.url) if visit.kind is Kind.PAGE else None,
        in_sitemap=in_sitemap,
        facts=facts,
        replies=replies,
        is_route="#" in visit.url,
    )


def _reply(visit: Visit) -> Document:
    return Document(
        url=visit.url,
        kind=visit.kind,
        reason=visit.reason if visit.kind in (Kind.MISSING, Kind.UNVISITED) else None,
        size=visit.size if visit.kind is Kind.RESOURCE else None,
        status=visit.status if visit.kind is not Kind.UNVISITED else None,
        content_type=visit.header("content-type"),
        location=visit.location,
        fetched_at=visit.fetched_at,
    )
