"""What the user should know of a crawl, besides whether it is complete."""

import shlex
from collections.abc import Iterator

from logosdb.sources.crawl.crawler import Run
from logosdb.sources.crawl.phrases import counted, duration
from logosdb.sources.crawl.traps import TRAP
from logosdb.urls import Scope, folder_of, origin_of

_NAMED = 3


def advise(run: Run, age: float) -> Iterator[str]:
    if run.reused_pages:
        yield (
            f"Resumed a crawl that began {duration(age)} ago: {counted(run.reused_pages, 'page')} "
            f"from then, and {run.fetched_pages:,} fetched now. --fresh fetches every page anew."
        )
    yield from run.warnings
    yield from _traps(run)
    yield from _scope(run)
    yield from _sitemaps(run)
    for name in run.walk.patterns.unmatched():
        yield (
            f"{name} matched no URL that the crawl met. A pattern is text to find in a URL's path "
            "and query, where * is any text, ^ the start and $ the end."
        )


def _traps(run: Run) -> Iterator[str]:
    if cut := sum(visit.reason == TRAP for visit in run.visits):
        yield (
            f"Found a crawler trap at {', '.join(list(run.walk.traps)[:_NAMED])}: the same page "
            f"or path repeats under ever longer URLs. Left {counted(cut, 'URL')} in it unvisited; "
            "--exclude keeps the crawl out of it altogether."
        )


def _scope(run: Run) -> Iterator[str]:
    outside = run.walk.links_outside
    total = outside.total()
    if total <= run.walk.links_inside:
        return
    # The narrowest folder above the scope that takes in most of them.
    wider = folder_of(run.start.scope.prefix)
    while wider != f"{origin_of(wider)}/":
        scope = Scope(wider)
        if 2 * sum(count for url, count in outside.items() if url in scope) > total:
            break
        wider = folder_of(wider[:-1])
    yield (
        f"{total:,} of the {counted(total + run.walk.links_inside, 'link')} to this host lead "
        f"outside the scope {run.start.scope.prefix}. To follow them, add "
        f"--scope {shlex.quote(wider)}"
    )


def _sitemaps(run: Run) -> Iterator[str]:
    if not (listing := run.listing):
        return
    for url, reason in list(listing.unread.items())[:_NAMED]:
        yield f"Could not read the sitemap {url}: {reason}."
    if len(listing.unread) > _NAMED:
        yield f"Could not read {counted(len(listing.unread) - _NAMED, 'more sitemap')}."
    if not listing.read and not listing.unread:
        yield "Found no sitemap: robots.txt names none, and there is no readable sitemap.xml."
    elif listing.read and not listing.urls:
        yield f"The sitemaps list no URL within the scope {run.start.scope.prefix}."
