"""Folders that are named for hosts, and the URLs that names stand for."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from logosdb.sources.mirror.mirror import File
from logosdb.urls import host_of, resolve

_PAGES_SAMPLED = 200
_BYTES_SAMPLED = 256 * 1024
# wget writes `host:port`, or `host+port` for Windows, and HTTrack writes `host_port`.
_FOLDER = re.compile(
    r"(?P<address>localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:]+\])(?:[:+_](?P<port>\d{1,5}))?"
    r"|(?P<domain>[\w-]+(?:\.[\w-]+)*\.[^\W\d_][\w-]*?|[\w-]+(?=[:+]))(?:[:+_](?P<its_port>\d{1,5}))?",
    re.IGNORECASE,
)
_ABSOLUTE = re.compile(
    rb"""(?:href|src|action|content)\s*=\s*["']?((https?:)?//[^\s"'<>#]{1,2000})""", re.IGNORECASE
)
_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")


class HostName(NamedTuple):
    host: str
    port: str | None
    is_address: bool

    @property
    def with_port(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host

    def origin(self, own_links: Iterable[str] = ()) -> str:
        """With the scheme that its own links use most. No folder's name tells it."""
        schemes = Counter(link.partition(":")[0] for link in own_links if link.startswith("http"))
        likely = (
            "http"
            if (self.port or self.is_address) and not (self.port or "").endswith("443")
            else "https"
        )
        scheme = max([likely, *schemes], key=schemes.__getitem__)
        return resolve(f"{scheme}://{self.with_port}/") or ""


def host_name(folder: str) -> HostName | None:
    """The host for which a folder could be named."""
    found = _FOLDER.fullmatch(folder)
    if not found:
        return None
    host = (found["address"] or found["domain"]).lower()
    name = HostName(host, found["port"] or found["its_port"], bool(found["address"]))
    return name if name.origin() else None


def links_to_host(name: HostName, files: Iterable[File]) -> list[str]:
    """The URLs that name this host in full, from the pages nearest the top."""
    hosts = {
        host_of(resolve(f"{scheme}://{name.with_port}/") or "") for scheme in ("http", "https")
    }
    pages = sorted((file for file in files if file.is_page), key=lambda file: file.path.count("/"))
    links = []
    for page in islice(pages, _PAGES_SAMPLED):
        for link, scheme in _ABSOLUTE.findall(page.head(_BYTES_SAMPLED)):
            url = resolve(link.decode(errors="replace"), "https://localhost/")
            if url and host_of(url) in hosts:
                links.append(url if scheme else url.removeprefix("https:"))
    return links


def escaped(name: str, safe: str = "") -> str:
    """Part of a file's name as part of a URL. Escapes that the tool left in it stay."""
    kept = "/!$&'()*+,;=:@%[]|" + safe
    return quote(_LONE_PERCENT.sub("%25", name), safe=kept, errors="surrogateescape")
