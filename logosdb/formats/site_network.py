"""The weighted graph of the links between sites, or between hosts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from logosdb.formats.attributes import AddedColumns, Columns
from logosdb.formats.flat import LinkChoice, may_meet
from logosdb.progress import Progress, reported
from logosdb.store.additions.detached import without
from logosdb.store.engine import Row
from logosdb.store.graph.links import count_links, read_urls
from logosdb.store.graph.pages import read_pages
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store
from logosdb.urls import Scope, host_of, is_web, resolve
from logosdb_schema.hypertext import Site
from logosdb_schema.series import member_name, series_and_time

_NODE: Columns = {"kind": str, "host": str, "url": str, "pages": int, "inner_links": int}


class SiteNetwork:
    """Links within a node are counted on it, and are no edge."""

    def __init__(
        self, store: Store, sites: Sequence[StoredSite], choice: LinkChoice, progress: Progress
    ) -> None:
        self._store, self._choice = store, choice
        self._by_host: dict[str, list[tuple[StoredSite, Scope]]] = defaultdict(list)
        for site in sorted(sites, key=lambda site: -len(site.scope)):
            self._by_host[host_of(site.scope)].append((site, Scope(site.scope)))
        self._nodes: dict[str, Row] = {}
        self._edges: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        added = {site: self._added(site) for site in sites}
        own = AddedColumns(added.values(), {"id", "label", *_NODE})
        self.node_columns = _NODE | own.columns
        self.edge_columns: Columns = {"weight": int, "source_pages": int}
        for site in sites:
            about = {"kind": choice.by, "host": host_of(site.scope), "url": site.root}
            row = about | {"pages": 0, "inner_links": 0} | own.of(added[site])
            self._nodes.setdefault(self._id_of(site), row)
        for site in reported(progress, "Exporting", sites, len(sites)):
            self._add_links(site)

    def _added(self, site: StoredSite) -> Row:
        if self._choice.by != "site":
            return {}
        engine = self._store.engine
        (row,) = engine.run("MATCH (s:LogosSite {id: $id}) RETURN s", id=site.id)
        node = engine.plain(row["s"])
        added = {
            k: engine.portable(v) for k, v in without(node.properties, Site.model_fields).items()
        }
        labels = sorted({*node.labels} - {Site.__name__, Site.private_label()})
        return added | ({"labels": labels} if labels else {})

    def _id_of(self, site: StoredSite) -> str:
        if self._choice.by == "site":
            return site.name
        _, time = series_and_time(site.name)
        return member_name(host_of(site.scope), time) if time else host_of(site.scope)

    def _add_links(self, site: StoredSite) -> None:
        run, source = self._store.run, self._id_of(site)
        pages = read_pages(run, site.id)
        self._nodes[source]["pages"] += len(pages)
        urls = {url.id: url for url in read_urls(run, site.id)}
        for counts in count_links(run, pages, self._choice.types, self._choice.content):
            weights = Counter[str]()
            for target, count in counts.items():
                if (url := urls.get(target)) is None:
                    weights[source] += count
                elif url.state != "nonweb" and is_web(address := resolve(url.url) or ""):
                    weights[self._node_at(address, site)] += count
            self._nodes[source]["inner_links"] += weights.pop(source, 0)
            for end, weight in weights.items():
                self._edges[source, end].update(weight=weight, source_pages=1)

    def _node_at(self, url: str, linking: StoredSite) -> str:
        """The site with the longest scope that holds the URL, or else its host."""
        host = host_of(url)
        holders = [
            site
            for site, scope in self._by_host.get(host, ())
            if (site is linking or may_meet(linking.name, site.name))
            and (self._choice.by == "host" or url in scope)
        ]
        if holders:
            is_own = linking in holders and len(linking.scope) == len(holders[0].scope)
            return self._id_of(linking if is_own else holders[0])
        is_taken = self._nodes.get(host, {}).get("kind") not in (None, "outside")
        own = f"{host} (outside)" if is_taken else host
        self._nodes.setdefault(own, {"kind": "outside", "host": host})
        return own

    def edges(self) -> Iterator[tuple[str, str, Row]]:
        return ((start, end, dict(row)) for (start, end), row in sorted(self._edges.items()))

    def nodes(self) -> Iterator[tuple[str, Row]]:
        order = sorted(self._nodes.items(), key=lambda it: (it[1]["kind"] == "outside", it[0]))
        return ((own, {"label": own, **row}) for own, row in order)
