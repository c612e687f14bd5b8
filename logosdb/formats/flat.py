"""Sites as one plain graph, for the formats that have no hyperedges and no graphs in nodes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from logosdb.errors import warn
from logosdb.formats.attributes import AddedColumns, Columns
from logosdb.progress import Progress
from logosdb.store.engine import Row
from logosdb.store.graph.details import read_details, read_redirects
from logosdb.store.graph.links import read_links, read_urls
from logosdb.store.graph.pages import StoredPage, read_pages
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store
from logosdb.store.users_work.reader import Holder, UsersWork, read_users_work
from logosdb.urls import without_index_file
from logosdb_schema.hypertext import LinkType, Page, Url
from logosdb_schema.measures import Measured
from logosdb_schema.series import series_and_time

_NODE: Columns = {"kind": str, "site": str, "url": str, "path": str, "title": str}
_NODE |= {"depth": int, "level": int, "parent": str, "categories": list, "fetched_at": str}
_LINK: Columns = {"type": str, "order": int, "tag": str, "text": str}
_LINK |= {"href": str, "fragment": str, "region": str}
_MERGED: Columns = {"type": str, "weight": int}
# What a site knows to be missing or no page stays so, even if another copy of it has the page.
_UNKNOWN_STATES = ("outside", "unvisited")
_MAX_REDIRECTS = 30
_OF_EDGE_TABLES = ("id", "label", "source", "target", "link_type", "site", "target_site")


@dataclass(frozen=True)
class LinkChoice:
    types: list[LinkType] | None = None
    merge: bool = False
    content: bool = False
    by: str | None = None


class FlatGraph:
    """A node's id is its URL. Where that would be several sites' node, the site's name follows."""

    def __init__(
        self, store: Store, sites: list[StoredSite], choice: LinkChoice, progress: Progress
    ) -> None:
        run = store.run
        self._run, self._choice, self._progress = run, choice, progress
        self._named: dict[tuple[str | None, str | None, str | None], str] = {}
        """Ids by the site, kind and name of a holder."""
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
        self.edge_columns = dict(_MERGED if choice.merge else _LINK)
        self._others: dict[str, Row] = {}
        self._added_to_links: dict[tuple[str, str, int], Row] = {}
        self._relationships: dict[str, list[tuple[str, Row]]] = defaultdict(list)
        self._add_work(read_users_work(store, sites))

    def _add_work(self, work: UsersWork) -> None:
        """Where only some links are chosen, users' own nodes and relationships are not."""
        if self._choice.types or self._choice.content:
            work = UsersWork([holder for holder in work.holders if holder.name], work.links)
        if any(holder.labels for holder in work.holders):
            self.node_columns["labels"] = list
        if any(holder.addition for holder in work.holders):
            self.node_columns["text"] = str
        taken = {"id", "label", "labels", *self.node_columns}
        of_nodes = AddedColumns((holder.properties for holder in work.holders), taken)
        self.node_columns |= of_nodes.columns
        ids = [self._add_holder(holder, of_nodes) for holder in work.holders]
        added = [*work.links.values(), *(each.properties for each in work.relationships)]
        of_edges = AddedColumns(added, {*_OF_EDGE_TABLES, *self.edge_columns})
        self.edge_columns |= of_edges.columns
        self._added_to_links = {link: of_edges.of(row) for link, row in work.links.items()}
        for start, name, end, properties in work.relationships:
            row = {"type": name, **of_edges.of(properties)}
            self._relationships[ids[start]].append((ids[end], row))

    def _add_holder(self, holder: Holder, columns: AddedColumns) -> str:
        added = columns.of(holder.properties) | (
            {"labels": [*holder.labels]} if holder.labels else {}
        )
        if own := self._named.get((holder.site, holder.kind, holder.name)):
            (self.pages.get(own) or self._targets[own]).update(added)
            if not (self._choice.types or self._choice.content):
                self._linked.add(own)
            return own
        kind = (holder.kind or "own").lower()
        own, row = f"{kind} {len(self._others) + 1}", {"kind": kind, "site": holder.site}
        if addition := holder.addition:
            parent = self._named.get((holder.site, Page.__name__, addition.place.path))
            row |= {"parent": parent, "text": addition.text}
        self._others[own] = row | added
        return own

    def site_of(self, node: str) -> str | None:
        return (self.pages.get(node) or self._others.get(node, {})).get("site")

    def _add_pages(self, site: str) -> None:
        pages = self._pages[site]
        for page in pages:
            is_shared = self._holders[page.url] > 1
            self._ids[page.id] = f"{page.url} ({site})" if is_shared else page.url
        names = ["key", "categories", "fetched_at", *Measured.model_fields]
        details = read_details(self._run, Page, (page.id for page in pages), names)
        for page in pages:
            own, key = self._ids[page.id], details[page.id].pop("key", page.url)
            self._by_key[key].insert(0, (site, own))
            self._by_key[without_index_file(key)].append((site, own))
            self._named[site, Page.__name__, page.path] = own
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
        dates = read_details(self._run, Url, (url.id for url in urls), ["fetched_at"])
        for url in urls:
            if url.id in keys and (page := self._page_at(keys[url.id].get("key", ""), site.name)):
                self._ids[url.id] = self._named[site.name, Url.__name__, url.url] = page
                continue
            self._ids[url.id] = own = (
                f"{url.url} ({site.name})" if self._holders[url.url] else url.url
            )
            self._named[site.name, Url.__name__, url.url] = own
            if own not in self._targets or self._targets[own]["kind"] in _UNKNOWN_STATES:
                self._targets[own] = {"kind": url.state, "url": url.url} | dates[url.id]

    def _page_at(self, key: str, linking_site: str) -> str | None:
        found = [*self._by_key.get(key, ()), *self._by_key.get(without_index_file(key), ())]
        return next((page for site, page in found if may_meet(linking_site, site)), None)

    def edges(self) -> Iterator[tuple[str, str, Row]]:
        for source, found in self._by_source():
            self._linked.update(target for target, _ in found)
            each = self._merged(found).items() if self._choice.merge else found
            yield from ((source, target, row) for target, row in each)

    def _by_source(self) -> Iterator[tuple[str, list[tuple[str, Row]]]]:
        pages = [page for of_site in self._pages.values() for page in of_site]
        names = ["type"] if self._choice.merge else list(_LINK)
        for done, (page, links) in enumerate(read_links(self._run, pages, self._choice.types), 1):
            source = self._ids[page.id]
            site, added = self.pages[source]["site"], self._added_to_links
            found = [
                (
                    self._ids[link.target_id],
                    {name: getattr(link, name) for name in names}
                    | added.get((site, page.path, link.order), {}),
                )
                for link in links
                if link.region == "content" or not self._choice.content
            ]
            yield source, found + self._relationships.get(source, [])
            self._progress("Exporting", done, len(pages))
        yield from (item for item in self._relationships.items() if item[0] not in self.pages)

    def _merged(self, edges: list[tuple[str, Row]]) -> dict[str, Row]:
        merged: dict[str, Row] = {}
        for target, edge in edges:
            row = merged.setdefault(target, {"type": edge["type"], "weight": 0})
            row["weight"] += 1
            if edge["type"] == "kernel":
                row["type"] = edge["type"]
            for name, value in edge.items():
                if row.setdefault(name, value) != value and name != "type":
                    warn(f"Parallel edges differ in {name!r}. A merged edge has the first's value.")
        return merged

    def nodes(self) -> Iterator[tuple[str, Row]]:
        """The pages, the other targets of the edges that have been read, and what users added."""
        yield from self.pages.items()
        yield from (item for item in self._targets.items() if item[0] in self._linked)
        yield from self._others.items()


def may_meet(site: str, other: str) -> bool:
    """Whether a link of one may end in the other: they are two, and not of two times."""
    times = {series_and_time(site)[1], series_and_time(other)[1]} - {None}
    return site != other and len(times) < 2
