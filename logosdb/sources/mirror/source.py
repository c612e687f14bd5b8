"""A mirror's files, as a site for each host that has a page."""

import posixpath
from collections import defaultdict
from dataclasses import fields, replace
from pathlib import Path

from logosdb.skips import Skips
from logosdb.sources.documents import Document, Kind, Reading, SiteSource
from logosdb.sources.host_sites import Host, Redirects, divide
from logosdb.sources.mirror.httrack import find_httrack_mirror
from logosdb.sources.mirror.httrack_cache import CACHE
from logosdb.sources.mirror.mirror import File, Mirror, MirrorSite
from logosdb.sources.mirror.wget import find_wget_mirror
from logosdb.sources.options import SourceOptions
from logosdb.sources.recorded import name_of
from logosdb.urls import Scope, folder_of, host_of, origin_of


def read_mirror(top: Path, files: list[File], options: SourceOptions, reading: Reading) -> bool:
    """Give `reading` the sites of the mirror in `top`. False where it is a plain folder."""
    if options.base_url:
        if any(file.path == CACHE.as_posix() for file in files):
            reading.warnings.append(
                f"{reading.source} is an HTTrack mirror, which --base-url makes a plain folder. "
                "Leave the option out to load the mirrored pages with their own URLs."
            )
        return False
    mirror = find_httrack_mirror(top, files) or find_wget_mirror(top, files)
    if not mirror or not any(each.kind is Kind.PAGE for each in mirror.documents.values()):
        return False
    for place, reason in mirror.own_files.items():
        reading.skipped.add(reason, place[len(mirror.inside) :])
    documents = _by_url(mirror, reading.skipped)
    redirects = Redirects({reply.url: reply for reply in mirror.log} | documents, options.keys)
    hosts: dict[str, Host] = defaultdict(Host)
    for url, document in documents.items():
        hosts[host_of(url)].documents.append(document)
    for host in hosts.values():
        host.scope = _common_folder(host.pages)
        host.seeds = [mirror.start_url] if mirror.start_url else []
        host.complete = mirror.finished
    for site in divide(hosts, redirects, options, "", reading.skipped):
        site.source = _source(top, mirror, site)
        site.base_url, site.partial = folder_of(site.scope.prefix), options.partial
        shared = {field.name: getattr(site, field.name) for field in fields(site)}
        reading.sites.append(MirrorSite(**shared, mirror=mirror))
    if not mirror.finished:
        reading.warnings.append(
            f"{mirror.tool} has not finished the mirror in {reading.source}. "
            "Let it finish, and ingest the folder again."
        )
    return True


def _by_url(mirror: Mirror, skipped: Skips) -> dict[str, Document]:
    documents: dict[str, Document] = {}
    for place, document in sorted(mirror.documents.items()):
        if document.url in documents:
            skipped.add("another file has its URL", place[len(mirror.inside) :])
        else:
            documents[document.url] = replace(document, path=mirror.path_in_site(place))
    return documents


def _common_folder(pages: list[Document]) -> str | None:
    """A mirror of `/docs/` has nothing to say of the rest of its host."""
    if not pages:
        return None
    origin = origin_of(min(page.url for page in pages))
    common = posixpath.commonpath(
        [folder_of(page.url).split("/", 3)[3].lstrip("/") for page in pages]
    )
    scope = f"{origin}/{common}/"
    return scope if common and all(page.url in Scope(scope) for page in pages) else f"{origin}/"


def _source(top: Path, mirror: Mirror, site: SiteSource) -> str:
    """The host's folder, so that it and the folder above it replace the same site."""
    host = host_of(site.scope.prefix)
    folders = [folder for folder, origin in mirror.origins.items() if host_of(origin) == host]
    folder = top / min(folders) if folders and not mirror.inside else top
    return name_of(folder)
