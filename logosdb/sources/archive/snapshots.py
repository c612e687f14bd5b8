"""Dividing captures by time, so that each site is as it was at one time."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from logosdb.dom.links import parse_page
from logosdb.errors import PageLimitError, SourceError
from logosdb.sources.archive.captures import NO_DATE, Capture, parse_date
from logosdb.sources.archive.latest import is_page
from logosdb.sources.options import SourceOptions
from logosdb.urls import UrlKeys, host_of, without_index_file

NEAR = timedelta(days=90)
_PAUSE = timedelta(days=1)
"""Between two crawls of a host."""
_LONGEST_CRAWL = timedelta(days=14)
_FEW = 4
"""Up to one page in so many."""
_PERIODS = {"year": len("2024"), "month": len("2024-05")}
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d)?Z?)?)?)?", re.ASCII)
_LAST_MOMENT = "9999-12-31T23:59:59"


@dataclass
class Snapshot:
    period: str | None
    """As it was asked for, such as `2024`."""
    captures: list[Capture] = field(default_factory=list)
    """In the order of their dates, host by host."""
    far: list[Capture] = field(default_factory=list)
    """Left out for their distance in time."""
    gone: list[Capture] = field(default_factory=list)
    """Left out since a later crawl neither has them nor links to them."""


def check_time(options: SourceOptions) -> None:
    at = options.at
    if at is not None and not (_DATE.fullmatch(at) and parse_date(at)):
        raise SourceError(
            f"--at takes a date in UTC, such as 2019, 2019-05, 2019-05-31 or 2019-05-31T12:00;"
            f" not {at!r}."
        )
    if options.every not in (None, *_PERIODS):
        raise SourceError(f"--every is year or month, not {options.every!r}.")
    if options.within is not None and options.within < 0:
        raise SourceError("--within is a number of days, and cannot be negative.")


def snapshots(
    captures: list[Capture], options: SourceOptions
) -> tuple[list[Snapshot], list[Capture]]:
    """Of captures in the order of their dates. Also gives those that are later than `--at`."""
    # Dates are compared as text, in which `2019` lasts until that year's last moment.
    until = (options.at or _LAST_MOMENT).removesuffix("Z")
    by_host: dict[str, list[Capture]] = defaultdict(list)
    later = []
    for capture in captures:
        if options.at and _text(capture.date)[: len(until)] > until:
            later.append(capture)
        else:
            by_host[host_of(capture.url)].append(capture)
    if later and not any(is_page(it) for of_host in by_host.values() for it in of_host):
        first = next(filter(is_page, later), later[0])
        raise SourceError(
            f"The archives have no page from {options.at} or before. Their first is of"
            f" {first.date:%Y-%m-%d}. Choose a later --at."
        )
    found: dict[str | None, Snapshot] = {} if options.every else {options.at: Snapshot(options.at)}
    for of_host in by_host.values():
        periods = _by_period(of_host, options.every) if options.every else {options.at: of_host}
        for period, some in periods.items():
            _add_host(found.setdefault(period, Snapshot(period)), some, options)
    return sorted(found.values(), key=lambda each: each.period or "") or [Snapshot(None)], later


def _text(date: datetime) -> str:
    return date.astimezone(UTC).isoformat()


def _by_period(captures: list[Capture], every: str) -> dict[str | None, list[Capture]]:
    """A crawl that runs past the end of a period stays whole, in the one where it began."""
    periods: dict[str | None, list[Capture]] = defaultdict(list)
    for crawl in _crawls(captures):
        is_short = crawl[-1].date - crawl[0].date <= _LONGEST_CRAWL
        for capture in crawl:
            date = crawl[0].date if is_short else capture.date
            periods[None if date == NO_DATE else _text(date)[: _PERIODS[every]]].append(capture)
    return periods


def _crawls(captures: list[Capture]) -> list[list[Capture]]:
    crawls: list[list[Capture]] = []
    for capture in captures:
        if not crawls or capture.date - crawls[-1][-1].date >= _PAUSE:
            crawls.append([])
        crawls[-1].append(capture)
    return crawls


def _add_host(snapshot: Snapshot, captures: list[Capture], options: SourceOptions) -> None:
    """The time of a host is that of its last page."""
    pages = list(filter(is_page, captures))
    if not pages:
        snapshot.captures += captures
        return
    is_asked = options.at or options.every or options.within is not None
    last = pages[-1].date if is_asked else _last_of_site(pages, options.keys)
    reach = timedelta.max if options.every else NEAR
    if options.within is not None:
        reach = timedelta(days=min(options.within, timedelta.max.days))
    near: list[Capture] = []
    for capture in captures:
        is_near = capture.date == NO_DATE or abs(capture.date - last) <= reach
        (near if is_near else snapshot.far).append(capture)
    gone = set() if options.within is not None else _gone(near, options.keys)
    for capture in near:
        is_gone = gone and _key(capture.url, options.keys) in gone
        (snapshot.gone if is_gone else snapshot.captures).append(capture)


def _last_of_site(pages: list[Capture], keys: UrlKeys) -> datetime:
    """The date of the last page, but for a few that a crawl of other sites came by much later.

    Those link to more of the host's earlier pages than they are. A site that shrank does not.
    """
    times: list[list[Capture]] = []
    for page in reversed(pages):
        if not times or times[-1][0].date - page.date > NEAR:
            times.append([])
        times[-1].append(page)
    if len(times) == 1:
        return pages[-1].date
    urls = [{_key(page.url, keys) for page in some} for some in times]
    known, most = set[str]().union(*urls), max(map(len, urls))

    def is_stray(some: list[Capture], own: set[str]) -> bool:
        linked = (_key(url, keys) for page in some for url in _targets(page))
        return len(own) * _FEW <= most and len(known.intersection(linked) - own) > len(own)

    last = next(some[0] for some, own in zip(times, urls, strict=True) if not is_stray(some, own))
    return pages[-1].date if last.date == NO_DATE else last.date


def _key(url: str, keys: UrlKeys) -> str:
    return without_index_file(keys(url))


def _gone(captures: list[Capture], keys: UrlKeys) -> set[str]:
    """The keys of the pages that only a repeated crawl has, and that no later page leads to.

    A crawl was repeated if later ones have half of its pages. Fewer are a patch to it.
    """
    crawls = _crawls([capture for capture in captures if capture.date != NO_DATE])
    latest: dict[str, Capture] = {}
    doubtful: set[str] = set()
    for crawl in reversed(crawls if len(crawls) > 1 else []):
        own = {_key(capture.url, keys): capture for capture in crawl}
        pages = {key for key, capture in own.items() if is_page(capture)}
        if len(pages - latest.keys()) <= len(pages) / 2:
            doubtful |= {key for key, it in own.items() if key in pages or it.location} - {*latest}
        latest = own | latest
    pending = [capture for key, capture in latest.items() if key not in doubtful]
    while pending and doubtful:
        reached = doubtful.intersection(_key(url, keys) for url in _targets(pending.pop()))
        doubtful -= reached
        pending += map(latest.__getitem__, reached)
    return {key for key in doubtful if is_page(latest[key])}


def _targets(capture: Capture) -> Iterator[str]:
    if capture.location:
        yield capture.location
    elif capture.body and is_page(capture):
        with suppress(PageLimitError):
            page = parse_page(capture.body.read(), capture.url, capture.content_type)
            yield from (link.url for link in page.links if link.url)


def time_warnings(snapshot: Snapshot, hosts: set[str], keys: UrlKeys) -> Iterator[str]:
    """For each of the stored `hosts` that is not of the time that a user would expect."""
    left_out, asked = snapshot.far + snapshot.gone, parse_date(snapshot.period)
    if not (left_out or asked):
        return
    kept = {keys(capture.url) for capture in snapshot.captures}
    others: dict[str, list[Capture]] = defaultdict(list)
    for capture in sorted(left_out, key=lambda it: it.date):
        if is_page(capture) or keys(capture.url) in kept:
            others[host_of(capture.url)].append(capture)
    ends = {host_of(it.url): it.date for it in snapshot.captures if is_page(it)}
    for host in sorted(hosts & ends.keys()):
        told = f"{host} is stored as it was on {ends[host]:%Y-%m-%d}"
        if asked and asked - ends[host] > NEAR:
            yield f"{told}, which is its last capture up to {snapshot.period}."
        elif not asked and (captures := others[host]):
            lacking = len({keys(capture.url) for capture in captures} - kept)
            span = " to ".join(dict.fromkeys(f"{captures[at].date:%Y-%m-%d}" for at in (0, -1)))
            yield (
                f"{told}. Captures of {span} were left out"
                + f", with {lacking:,} page(s) that only they have" * bool(lacking)
                + ". --at DATE takes another time, --every year or month stores a series, and"
                " --within DAYS joins captures."
            )
