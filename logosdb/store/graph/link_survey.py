"""One pass over a site's links, which keeps the faulty ones and a few counts."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.checked_links import (
    CheckedLink,
    UrlFacts,
    read_checked_links,
    read_redirects,
    read_refreshes,
    read_url_facts,
)
from logosdb.store.graph.links import read_target_anchors
from logosdb.store.graph.loads import StoredLoad, read_loads
from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.sites import StoredSite
from logosdb_schema.findings import Check
from logosdb_schema.hypertext import FRAME_TAGS, LinkType

# What was not captured may be a page.
_LEADS_ON = frozenset(["kernel", "up", "down", "across", "orphan", "unvisited"])
_MOST_STEPS = 20  # where browsers give up
FIRST_LOAD_ORDER = -1_000_000
_NO_VERDICT = (401, 407, 429)
# A CDN answers at this path itself, and not to crawlers: it hides mail addresses there.
_OF_THE_CDN = re.compile(r"https?://[^/]+/cdn-cgi/")
_INSECURE = re.compile(r"\s*http://(?!(?:[^/]*\.)?localhost\b|127\.|\[::1\])", re.IGNORECASE)


class FaultyLink(NamedTuple):
    check: Check
    page: StoredPage
    order: int
    target: str
    detail: str
    href: str | None = None
    """Of a load or a `<link>`, which has no anchor. Its `order` is below 0."""
    is_shared: bool = False
    """Whether it is of a kind that templates write, and authors do not."""
    stylesheet: str | None = None
    """The one that names it."""


def check_for(facts: UrlFacts, if_broken: Check) -> Check | None:
    """What a link to it is a finding of."""
    if facts.state not in ("broken", "unvisited") or _OF_THE_CDN.match(facts.url):
        return None
    if facts.http_status in _NO_VERDICT:
        return "not-judged"
    return if_broken if facts.state == "broken" else "not-captured"


def why(facts: UrlFacts) -> str:
    reason = facts.reason or (facts.http_status and f"HTTP {facts.http_status}")
    if facts.state == "unvisited" and reason in (None, "no such file"):
        return "not in this copy"
    return reason or "missing"


def faulty_load(check: Check, page: StoredPage, load: StoredLoad, url: str, why: str) -> FaultyLink:
    detail = f"{why}; named in {load.via or f'<{load.tag}>'}"
    is_shared = load.tag in ("link", "script") or bool(load.via)
    order = FIRST_LOAD_ORDER - load.order
    return FaultyLink(check, page, order, url, detail, load.href, is_shared, load.via)


def names_an_element(fragment: str | None) -> bool:
    """As in a browser, `#top` needs none. `#/a` and `#!a` are for a script to read."""
    return bool(fragment and fragment[0] not in "/!" and fragment.lower() != "top")


class Survey:
    def __init__(
        self,
        run: Run,
        site: StoredSite,
        pages: list[StoredPage],
        progress: Progress,
        published: str = "",
    ) -> None:
        self._is_secure = published.startswith("https:")
        self.site = site
        self.pages = pages
        self.urls = read_url_facts(run, site.id)
        self.url_of = {url_id: facts.url for url_id, facts in self.urls.items()}
        self.url_of |= {page.id: page.url for page in pages}
        self.refreshes = read_refreshes(run, pages)
        self.faulty: list[FaultyLink] = []
        self.types_by_level: dict[int | None, Counter[LinkType]] = defaultdict(Counter)
        self.with_exit: set[int] = set()
        self.linked: set[int] = set()
        """What another page links to."""
        self.from_orphans: dict[int, set[int]] = {}
        """What each page that the root does not reach links to."""
        self.in_frames: set[int] = set()
        """What a `frame` or an `iframe` shows."""
        self.framed: set[int] = set()
        """What a frameset's pages link to: a menu in one frame opens its targets in the next."""
        self._steps = read_redirects(run, site.id)
        self._redirects = {self.url_of[url_id]: url_id for url_id in self._steps}
        self._redirects |= {self.url_of[page_id]: page_id for page_id in self.refreshes}
        self._steps |= {page_id: self._start(*step) for page_id, step in self.refreshes.items()}
        self._names = {key: set(names) for key, names in read_target_anchors(run, pages).items()}

        in_frameset: set[int] = set()
        for done, (page, links) in enumerate(read_checked_links(run, pages)):
            progress(f"Checking the links of {site.name}", done, len(pages))
            self._take(page, links)
            in_frameset.update(link.target_id for link in links if link.tag == "frame")
        for _, links in read_checked_links(run, (page for page in pages if page.id in in_frameset)):
            self.framed.update(link.target_id for link in links)
        self.has_loads = False
        for page, loads in read_loads(run, pages):
            self.has_loads |= bool(loads)
            for load in loads:
                self._check_load(page, load)

    def _check_load(self, page: StoredPage, load: StoredLoad) -> None:
        facts = self.urls[load.target_id]
        check, detail = check_for(facts, "missing-resource"), why(facts)
        if self._is_secure and _INSECURE.match(load.href):
            check, detail = "mixed-content", "loaded over http"
        if check:
            self.faulty.append(faulty_load(check, page, load, facts.url, detail))

    def _take(self, page: StoredPage, links: list[CheckedLink]) -> None:
        self.types_by_level[page.level].update(link.type for link in links)
        self.linked.update(link.target_id for link in links if link.type != "inside")
        self.in_frames.update(link.target_id for link in links if link.tag in FRAME_TAGS)
        if page.depth is None:
            self.from_orphans[page.id] = {link.target_id for link in links}
        if any(link.type in _LEADS_ON for link in links):
            self.with_exit.add(page.id)
        for link in sorted(links):
            # A user's query may have deleted the target, or led the link elsewhere.
            if link.target_id in self.url_of:
                self._check(page, link)

    def _check(self, page: StoredPage, link: CheckedLink) -> None:
        def report(check: Check, target: str, detail: str) -> None:
            self.faulty.append(FaultyLink(check, page, link.order, target, detail))

        url = self.url_of[link.target_id]
        if facts := self.urls.get(link.target_id):
            if check := check_for(facts, "broken-link"):
                report(check, url, why(facts) + f", redirected from {link.via}" * bool(link.via))
            elif link.tag in FRAME_TAGS and self._is_secure and _INSECURE.match(url):
                report("mixed-content", url, f"loaded over http; named in <{link.tag}>")
        elif self._lacks_fragment(link):
            report("missing-fragment", f"{url}#{link.fragment}", "no such id or name")
        may_redirect = link.via or link.target_id in self._steps
        if may_redirect and len(chain := self._chain(self._start(link.via, link.target_id))) > 2:
            report("redirect-chain", chain[0], f"{len(chain) - 1} redirects to {chain[-1]}")

    def _lacks_fragment(self, link: CheckedLink) -> bool:
        names = self._names.get(link.target_id, ())
        return names_an_element(link.fragment) and link.fragment not in names

    def _start(self, via: str | None, target_id: int) -> int:
        """The id of what a link names, before any redirect."""
        return self._redirects.get(via or "", target_id)

    def steps_from(self, url: str) -> list[str]:
        """It, and each URL that it redirects to."""
        return self._chain(self._redirects[url]) if url in self._redirects else [url]

    def _chain(self, start: int) -> list[str]:
        """The URLs that a browser passes, by HTTP redirects and refreshes."""
        ids = [start]
        while ids[-1] in self._steps and len(ids) <= _MOST_STEPS:
            if ids[-1] in self.urls and self.urls[ids[-1]].state == "broken":
                break  # a loop, which is a broken link
            ids.append(self._steps[ids[-1]])
            if ids[-1] in ids[:-1]:
                break
        return [self.url_of[step] for step in ids if step in self.url_of]
