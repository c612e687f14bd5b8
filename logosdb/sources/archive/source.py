"""Archives in, sites out."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from logosdb.errors import SourceError
from logosdb.progress import Progress
from logosdb.skips import Skips
from logosdb.sources.archive.captures import Capture
from logosdb.sources.archive.collection import Collection, Note
from logosdb.sources.archive.latest import (
    document_of,
    latest_captures,
    resolved,
    share_latest_bodies,
)
from logosdb.sources.archive.snapshots import Snapshot, check_time, snapshots, time_warnings
from logosdb.sources.browser.shells import pages_to_render
from logosdb.sources.documents import Document, Kind, Reading, SiteSource
from logosdb.sources.host_sites import Host, NoPageError, Redirects, divide
from logosdb.sources.options import SourceOptions
from logosdb.sources.recorded import Fields, name_of, target_url
from logosdb.spool import Spool
from logosdb.urls import UrlKeys, host_of
from logosdb_schema.series import member_name

_STAGE = "Reading archives"
_WARNINGS_SHOWN = 20
_FILES_NAMED = 3


@contextmanager
def read_archives(
    paths: Sequence[Path], options: SourceOptions, progress: Progress
) -> Iterator[Reading]:
    """Read the files as one collection. Pages can be read until the context ends."""
    check_time(options)
    files = sorted({path.resolve() for path in paths})
    with closing(Spool()) as spool:
        collection = Collection(spool)
        _read_files(collection, files, progress)
        source = source_of_archives(files, options.at, options.every)
        reading, periods = _reading(collection, source, options)
        _render(reading, periods, files, spool, options, progress)
        yield reading


def _render(
    reading: Reading,
    periods: Mapping[str, str | None],
    files: list[Path],
    spool: Spool,
    options: SourceOptions,
    progress: Progress,
) -> None:
    wanted = [(site, pages) for site in reading.sites if (pages := pages_to_render(site, options))]
    if not wanted:
        return
    from logosdb.sources.archive.network import ArchiveNetwork
    from logosdb.sources.browser.saved_site import SavedSite

    # Read once more, so that no other archive pays for keeping scripts and their data.
    collection = Collection(spool, wanted="for scripts")
    _read_files(collection, files, progress)
    networks = {
        each.period: ArchiveNetwork(latest_captures(each.captures, Skips()), each.captures)
        for each in snapshots(resolved(collection.captures), options)[0]
    }
    for site, pages in wanted:
        urls = {options.keys(it.url): it.url for it in site.documents}
        network = networks.get(periods[site.name]) or ArchiveNetwork({}, [])
        SavedSite(site, options, network, partial(_url_among, urls, options.keys), progress).render(
            pages, reading
        )


def _url_among(urls: Mapping[str, str], keys: UrlKeys, url: str) -> str | None:
    return urls.get(keys(url))


def _read_files(collection: Collection, files: list[Path], progress: Progress) -> None:
    file = None
    try:
        sizes = [file.stat().st_size for file in files]
        before, total = 0, sum(sizes)
        for file, size in zip(files, sizes, strict=True):
            for done in collection.read_file(file):
                progress(_STAGE, before + done, total)
            before += size
    except OSError as error:
        raise SourceError(
            f"Cannot read {error.filename or file}: {error.strerror or error}. "
            "Check the file, or leave it out."
        ) from error
    progress(_STAGE, total, total)
    collection.methods.settle(collection.captures)


def source_of_archives(paths: Sequence[Path], at: str | None, every: str | None) -> str:
    """The same for the same files and time, and short for many."""
    files = sorted({path.resolve() for path in paths})
    named = ", ".join(map(name_of, files[:_FILES_NAMED]))
    if len(files) > _FILES_NAMED:
        digest = hashlib.sha256(b"\0".join(map(os.fsencode, files))).hexdigest()[:12]
        named += f" and {len(files) - _FILES_NAMED:,} more ({digest})"
    return named + (f" every {every}" if every else f" at {at}" if at else "")


def _reading(
    collection: Collection, source: str, options: SourceOptions
) -> tuple[Reading, dict[str, str | None]]:
    """Also gives each site's period."""
    reading = Reading(source, "records", collection.seen, [], collection.skipped)
    found, later = snapshots(resolved(collection.captures), options)
    left_out = {"captured after the time of --at": later}
    left_out["captured at another time"] = [it for each in found for it in each.far + each.gone]
    for reason, captures in left_out.items():
        for capture in captures:
            collection.skipped.add(reason, capture.url)
    damage, periods, errors, of_time = dict(collection.damage), {}, [], list[str]()
    for snapshot, notes in zip(found, _notes_of(found, collection), strict=True):
        chosen = latest_captures(snapshot.captures, collection.skipped)
        share_latest_bodies(chosen, options.keys)
        documents = _documents(chosen, notes, collection.skipped)
        try:
            sites = _sites(collection, chosen, documents, source, options, damage)
        except NoPageError as error:  # one period of a series may well lack the site
            errors.append(error)
            continue
        for site in sites:
            if snapshot.period and (options.every or not options.site):
                site.name = member_name(site.name, snapshot.period)
            periods[site.name] = snapshot.period
        reading.sites += sites
        of_time += time_warnings(snapshot, {host_of(it.scope.prefix) for it in sites}, options.keys)
    if not reading.sites:
        raise errors[-1]
    reading.warnings = [
        *_first_of([*collection.unread, *damage.values()], "The archives are damaged in {} places"),
        *_first_of(of_time, "So it is with {} hosts"),
    ]
    return reading, periods


def _notes_of(found: list[Snapshot], collection: Collection) -> list[list[Note]]:
    """What our crawler noted of a crawl goes with the pages in the same file."""
    notes: list[list[Note]] = [[] for _ in found]
    places = {c.file: at for at, each in enumerate(found) for c in each.captures if c.body}
    with_captures = {capture.file for capture in collection.captures}
    for file, of_file in collection.notes.items():
        if file in places or file not in with_captures:
            notes[places.get(file, -1)] += of_file
            continue
        for note in of_file:
            collection.skipped.add("metadata record", note.url)
    return notes


def _sites(
    collection: Collection,
    chosen: Mapping[str, Capture],
    documents: Mapping[str, Document],
    source: str,
    options: SourceOptions,
    damage: dict[str, str],
) -> list[SiteSource]:
    """Those of one snapshot. Each document goes to one of them, or is counted as skipped."""
    if not any(document.kind is Kind.PAGE for document in documents.values()):
        raise _no_page(collection, documents, source)
    redirects = Redirects(documents, options.keys)
    hosts = _hosts(documents, redirects, chosen, collection)
    try:
        sites = divide(hosts, redirects, options, source, collection.skipped)
    except NoPageError:
        for url in documents:
            collection.skipped.add("on a host that was not chosen", url)
        raise
    for site in sites:
        flawed = [
            capture
            for document in site.documents
            if (capture := chosen.get(document.url)) and capture.flaw and capture.is_whole
            if not capture.is_subresource
        ]
        for capture in flawed:
            where = f"{capture.file}, {capture.place}"
            damage.setdefault(where, f"{where}: the page {capture.url} {capture.flaw}.")
        # Our own crawler has judged the pages that it archived, as it did for the crawl itself.
        own = hosts[host_of(site.scope.prefix)].complete is not None
        if collection.unread or collection.damage or (flawed and not own):
            site.complete = False
        elif own:
            reasons = (document.reason or "" for document in site.documents)
            site.only_failures = not any(reason.startswith("past --max-") for reason in reasons)
    return sites


def _documents(
    chosen: Mapping[str, Capture], notes: list[Note], skipped: Skips
) -> dict[str, Document]:
    listed = {note.url for note in notes if note.in_sitemap}
    documents = {url: document_of(capture, url in listed) for url, capture in chosen.items()}
    for note in reversed(notes):
        if note.unvisited and note.url not in documents:
            documents[note.url] = Document(
                note.url, Kind.UNVISITED, reason=note.unvisited, in_sitemap=note.url in listed
            )
        else:
            skipped.add("metadata record", note.url)
    return dict(sorted(documents.items()))


def _hosts(
    documents: Mapping[str, Document],
    redirects: Redirects,
    chosen: Mapping[str, Capture],
    collection: Collection,
) -> dict[str, Host]:
    hosts: dict[str, Host] = defaultdict(Host)
    for url, document in documents.items():
        hosts[host_of(url)].documents.append(document)
    for seed in collection.seeds:
        if page := redirects.page_reached(seed):
            hosts[host_of(page)].seeds.append(page)
    for name, host in hosts.items():
        captures = sorted((chosen[page.url] for page in host.pages), key=lambda each: each.date)
        crawls = [collection.crawls.get(capture.file, {}) for capture in captures]
        scopes = {target_url(crawl.get("logosdb-scope")) for crawl in crawls}
        if len(scopes) == 1 and host_of(scopes.pop() or "") == name:
            _as_we_crawled_it(host, crawls[-1])
    return hosts


def _as_we_crawled_it(host: Host, warcinfo: Fields) -> None:
    host.name = warcinfo.get("logosdb-site")
    host.scope = target_url(warcinfo.get("logosdb-scope"))
    host.complete = warcinfo.get("logosdb-complete", "true").lower() != "false"
    if start_url := target_url(warcinfo.get("logosdb-start-url")):
        host.seeds = [start_url]


def _first_of(warnings: list[str], rest: str) -> list[str]:
    more = len(warnings) - _WARNINGS_SHOWN
    if more <= 1:
        return warnings
    return [*warnings[:_WARNINGS_SHOWN], rest.format(f"{more:,} more") + "."]


def _no_page(collection: Collection, documents: Mapping[str, Document], source: str) -> NoPageError:
    found = collection.skipped
    for document in documents.values():
        found.add(
            document.reason or ("redirect" if document.location else "not HTML"), document.url
        )
    counts = "; ".join(f"{reason}: {count:,}" for reason, count in sorted(found.counts.items()))
    flaws = [f"The page {c.url} {c.flaw}." for c in collection.captures if c.refusal and c.flaw]
    faults = [*collection.unread, *collection.damage.values(), *flaws][:_FILES_NAMED]
    records = f"{collection.seen:,} record{'s' * (collection.seen != 1)}"
    records += f" ({counts})" if counts else ""
    advice = (
        f"{' '.join(faults)} Use another copy of the archive, if there is one."
        if faults
        else "If the crawl wrote other files, give them all in one command."
    )
    return NoPageError(f"There is no HTML page in {source}, which gave {records}. {advice}")
