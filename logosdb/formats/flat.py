"""Sites as one plain graph, for the formats that have no hyperedges and no graphs in nodes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from logosdb.progress import Progress
from logosdb.store.engine import Row, Run
from logosdb.store.graph.details import read_details, read_redirects
from logosdb.store.graph.links import read_links, read_urls
from logosdb.store.graph.pages import StoredPage, read_pages
from logosdb.store.graph.sites import StoredSite
from logosdb.urls import without_index_file
from logosdb_schema.hypertext import LinkType, Page, Url
from logosdb_schema.measures import Measured

Columns = dict[str, type]
"""The names of attributes, each with the type of its values."""

_NODE: Columns = {"kind": str, "site": str, "url": str, "path": str, "title": str}
_NODE |= {"depth": int, "level": int, "parent": str, "categories": list}
_LINK: Columns = {"type": str, "order": int, "tag": str, "text": str}
_LINK |= {"href": str, "fragment": str, "region": str}
_MERGED: Columns = {"type": str, "weight": int}
# What a site knows to be missing or no page stays so, even if another copy of it has the page.
_UNKNOWN_STATES = ("outside", "unvisited")
_MAX_REDIRECTS = 30


@dataclass(frozen=True)
class LinkChoice:
    types: list[LinkType] | None = None
    merge: bool = False


class FlatGraph:
    """A node's id is its URL. Where that would be several sites' node, the site's name follows."""

    def __init__(
        self, run: Run, sites: list[StoredSite], choice: LinkChoice, progress: Progress
    ) -> None:
        self._run, self._choice, self._progress = run, choice, progress
        self._pages = {site.name: read_pages(run, site.id) for site in sites}
        self._holders = Counter(page.url for pages in self._pages.values() for page in pages)
        self._ids: dict[int, str] = {}
        self._by_key: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.pages: dict[str, Row] = {}
        self._targets: dict[str, Row] = {}
        self._linked: set[str] = set()
        for site in sites:
            self._add_pages(site.name)
        for site in sites if len(sites) > 1 else ():
            self._add_redirects(site)
        for site in sites:
            self._add_urls(site)
        measures = {k: type(v) for row in self.pages.values() for k, v in row.items()}
        self.node_columns = _NODE | {k: measures[k] for k in Measured.model_fields if k in measures}
        self.edge_columns = _MERGED if choice.merge else _LINK

    def _add_pages(self, site: str) -> None:
        pages = self._pages[site]
        for page in pages:
            is_shared = self._holders[page.url] > 1
            self._ids[page.id] = f"{page.url} ({site})" if is_shared else page.url
        names = ["key", "categories", *Measured.model_fields]
        details = read_details(self._run, Page, (page.id for page in pages), names)
        for page in pages:
            own, key = self._ids[page.id], details[page.id].pop("key", page.url)
            self._by_key[key].insert(0, (site, own))
            self._by_key[without_index_file(key)].append((site, own))
            self.pages[own] = self._page_row(site, page) | details[page.id]

    def _page_row(self, site: str, page: StoredPage) -> Row:
        return {
            **{"kind": "page", "site": site, "url": page.url, "path": page.path},
            **{"title": page.title, "depth": page.depth, "level": page.level},
            **{"parent": self._ids.get(page.parent_id or -1), "categories": None},
        }

    def _add_redirects(self, site: StoredSite) -> None:
        """Another site may link to an old address of a page."""
        redirects = read_redirects(self._run, site.id)
        for url_id, row in read_details(self._run, Url, sorted(redirects), ["key"]).items():
            for _ in range(_MAX_REDIRECTS):
                url_id = redirects.get(url_id, url_id)
            if url_id in self._ids and "key" in row:
                self._by_key[row["key"]].append((site.name, self._ids[url_id]))

    def _add_urls(self, site: StoredSite) -> None:
        urls = read_urls(self._run, site.id)
        unknown = [url.id for url in urls if url.state in _UNKNOWN_STATES and len(self._pages) > 1]
        keys = read_details(self._run, Url, unknown, ["key"])
        for url in urls:
            if url.id in keys and (page := self._page_at(keys[url.id].get("key", ""), site.name)):
                self._ids[url.id] = page
                continue
            self._ids[url.id] = own = (
                f"{url.url} ({site.name})" if self._holders[url.url] else url.url
            )
            if own not in self._targets or self._targets[own]["kind"] in _UNKNOWN_STATES:
                self._targets[own] = {"kind": url.state, "url": url.url}

    def _page_at(self, key: str, linking_site: str) -> str | None:
        found = [*self._by_key.get(key, ()), *self._by_key.get(without_index_file(key), ())]
        return next((page for site, page in found if site != linking_site), None)

    def edges(self) -> Iterator[tuple[str, str, Row]]:
        pages = [page for of_site in self._pages.values() for page in of_site]
        for done, (page, links) in enumerate(read_links(self._run, pages, self._choice.types), 1):
            source = self._ids[page.id]
            merged: dict[str, Row] = {}
            for link in links:
                self._linked.add(target := self._ids[link.target_id])
                if not self._choice.merge:
                    yield source, target, {name: getattr(link, name) for name in _LINK}
                    continue
                row = merged.setdefault(target, {"type": link.type, "weight": 0})
                row["weight"] += 1
                if link.type == "kernel":
                    row["type"] = link.type
            yield from ((source, target, row) for target, row in merged.items())
            self._progress("Exporting", done, len(pages))

    def nodes(self) -> Iterator[tuple[str, Row]]:
        """The pages, and the other targets of the edges that have been read."""
        yield from self.pages.items()
        yield from (item for item in self._targets.items() if item[0] in self._linked)


def label_of(node: Row) -> str:
    return str(node.get("title") or node.get("path") or node["url"])
