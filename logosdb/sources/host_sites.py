"""The documents of archives or a mirror, divided into a site for each host that has a page."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from logosdb.errors import SourceError
from logosdb.skips import Skips
from logosdb.sources.documents import Document, Kind, SiteSource
from logosdb.sources.options import SourceOptions
from logosdb.sources.recorded import target_url
from logosdb.urls import Scope, UrlKeys, host_of, origin_of, without_fragment

_PORT = re.compile(r":\d+$")
_HOSTS_NAMED = 5


class NoPageError(SourceError):
    """The documents hold no page of the site that was asked for."""


@dataclass
class Host:
    """One host's documents, and what the source tells of the site on it."""

    documents: list[Document] = field(default_factory=list)
    seeds: list[str] = field(default_factory=list)
    name: str | None = None
    scope: str | None = None
    complete: bool | None = None

    @property
    def pages(self) -> list[Document]:
        return [document for document in self.documents if document.kind is Kind.PAGE]


class Redirects:
    def __init__(self, documents: Mapping[str, Document], keys: UrlKeys) -> None:
        self.by_url = {url: each for url, each in documents.items() if each.kind is Kind.REDIRECT}
        self._keys = keys
        self._by_key = {keys(url): each for url, each in self.by_url.items()}
        self._pages = {keys(url) for url, each in documents.items() if each.kind is Kind.PAGE}

    def page_reached(self, url: str) -> str | None:
        """The URL of the page at the end of `url`'s redirects."""
        passed = set()
        while (key := self._keys(url)) not in self._pages:
            redirect = self.by_url.get(url) or self._by_key.get(key)
            if not redirect or not redirect.location or url in passed:
                return None
            passed.add(url)
            url = without_fragment(redirect.location)
        return url


def divide(
    hosts: Mapping[str, Host],
    redirects: Redirects,
    options: SourceOptions,
    source: str,
    skipped: Skips,
) -> list[SiteSource]:
    """Each document goes to a site or to `skipped`. At least one host has a page."""
    with_pages = {name: host for name, host in sorted(hosts.items()) if host.pages}
    kept = _kept_hosts(with_pages, redirects, options)
    # Names are given among all hosts, so that a site is called the same when it is kept alone.
    names = _names(with_pages)
    sites = []
    for name, host in sorted(hosts.items()):
        if name not in kept:
            reason = "on a host that was not chosen" if host.pages else "on a host with no page"
            for document in host.documents:
                skipped.add(reason, document.url)
            continue
        scope = Scope(options.scope or host.scope or _top(host))
        site = SiteSource(
            options.site or names[name],
            source,
            scope,
            [],
            start_url=_start_url(host, scope, redirects),
            complete=host.complete is not False,
            redirects_elsewhere=redirects.by_url,
            files_elsewhere={it.url: it for it in host.documents if it.url not in scope},
        )
        for document in host.documents:
            if document.url in scope:
                site.documents.append(document)
            else:
                skipped.add("out of scope", document.url)
        sites.append(site)
    return sites


def _kept_hosts(
    hosts: Mapping[str, Host], redirects: Redirects, options: SourceOptions
) -> set[str]:
    if options.scope:
        scope, host = Scope(options.scope), hosts.get(host_of(options.scope))
        if not host or not any(page.url in scope for page in host.pages):
            raise NoPageError(
                f"There is no page under {options.scope}. Choose another --scope: "
                f"the source has {_listing(hosts)}."
            )
        return {host_of(options.scope)}
    if root := target_url(options.root):
        name = host_of(redirects.page_reached(root) or root)
        if name not in hosts:
            raise NoPageError(
                f"There is no page at {root}. Choose another --root: "
                f"the source has {_listing(hosts)}."
            )
        return {name}
    if len(hosts) > 1 and (options.site or options.root):
        flag = "--site names" if options.site else "A path as --root belongs to"
        raise SourceError(
            f"{flag} one site, and the source holds {len(hosts):,}: {_listing(hosts)}. "
            "Keep one with --root URL or --scope URL."
        )
    return set(hosts)


def _listing(hosts: Mapping[str, Host]) -> str:
    largest = Counter({_top(host): len(host.pages) for host in hosts.values()})
    named = ", ".join(
        f"{count:,} page{'s' * (count != 1)} under {top}"
        for top, count in largest.most_common(_HOSTS_NAMED)
    )
    others = len(hosts) - _HOSTS_NAMED
    return f"{named}, and {others:,} more hosts" if others > 0 else named


def _top(host: Host) -> str:
    """The top of the host, spelled as most of its pages spell it."""
    tops = Counter(f"{origin_of(page.url)}/" for page in host.pages)
    return min(tops, key=lambda top: (-tops[top], top))


def _names(hosts: Mapping[str, Host]) -> dict[str, str]:
    """A host's name has its port only where it would otherwise be another's."""
    short = {name: host.name or _PORT.sub("", name) for name, host in hosts.items()}
    uses = Counter(short.values())
    return {
        name: wish if uses[wish] == 1 and (wish == name or wish not in hosts) else name
        for name, wish in short.items()
    }


def _start_url(host: Host, scope: Scope, redirects: Redirects) -> str | None:
    seeds = sorted(host.seeds, key=lambda seed: scope.remainder(seed) != "")
    reached = filter(None, map(redirects.page_reached, seeds))
    return next((url for url in reached if url in scope), None)
