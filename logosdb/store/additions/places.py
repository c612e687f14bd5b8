"""Where each of our nodes and links stands in a site or a model, and finding that place again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from logosdb.store.additions.fingerprints import (
    Fingerprints,
    Member,
    dom_members,
    fingerprints,
    naming_field,
)
from logosdb.store.additions.renames import Renames, address_of
from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Engine, Row, Run
from logosdb.store.graph.analyses import record_properties
from logosdb.store.graph.links import read_links, read_urls
from logosdb.store.graph.pages import StoredPage, read_pages, read_sources
from logosdb.store.graph.sites import StoredSite
from logosdb.store.graph.subgraphs import subgraph_ids
from logosdb_schema.base import Node
from logosdb_schema.content import Category, Compound, Model, Segment
from logosdb_schema.grammar import Rule
from logosdb_schema.hypertext import Anchor, Element, LinksTo, Page, Site, Source, Text, Url
from logosdb_schema.wrappers import Record

Kind = type[Node] | type[LinksTo]

_PAGE = "UNWIND $pages AS page MATCH (p:LogosPage {id: page})"
# The embedded engine gives ids that it loaded in bulk a type that `range` refuses.
_DOM = _PAGE + (
    " MATCH (p)-[d:HAS_DOM]->(e:LogosElement)"
    " UNWIND range(toInteger(e.id), toInteger(e.id) + d.size - 1) AS id"
)
_OWNED: dict[type[Node], str] = {
    Site: "MATCH (n:LogosSite {id: $owner})",
    Url: "MATCH (:LogosSite {id: $owner})-[:HAS_URL]->(n:LogosUrl)",
    Rule: "MATCH (:LogosSite {id: $owner})-[:USES_RULE]->(n:LogosRule)",
    Model: "MATCH (n:LogosModel {id: $owner})",
    Category: "MATCH (:LogosModel {id: $owner})-[:HAS_CATEGORY]->(n:LogosCategory)",
}
_ON_PAGES: dict[type[Node], str] = {
    Page: "UNWIND $pages AS page MATCH (n:LogosPage {id: page})",
    **{kind: f"{_DOM} MATCH (n:{kind.private_label()} {{id: id}})" for kind in (Element, Text)},
    **{
        kind: f"{_PAGE} MATCH (p)-[:{kind.hangs_by}]->(n:{kind.private_label()})"
        for kind in (Source, Anchor, Segment, Compound, Record)
    },
}
MODEL_NODES = (Model, Category)
SITE_NODES = tuple(kind for kind in (*_OWNED, *_ON_PAGES) if kind not in MODEL_NODES)
KINDS: dict[str, Kind] = {kind.__name__: kind for kind in (*_OWNED, *_ON_PAGES)}
KINDS[LinksTo.__name__] = LinksTo


class Place(NamedTuple):
    kind: str
    path: str | None
    fingerprints: Fingerprints


class Counterpart(NamedTuple):
    kind: Kind
    page: int | None
    key: int


@dataclass
class _Group:
    members: dict[int, tuple[str | None, Fingerprints]]
    by_fingerprint: dict[int, int]


class Places:
    """Of the site's copy or the model with the id `owner`. It reads only what it is asked about."""

    def __init__(
        self,
        engine: Engine,
        run: Run,
        owner: int,
        site: StoredSite | None,
        renames: Renames | None = None,
    ) -> None:
        self._engine, self._run, self._owner, self._site = engine, run, owner, site
        self.renames = renames or Renames()
        self.pages = {page.id: page for page in read_pages(run, owner)} if site else {}
        self._by_path = {page.path: page for page in self.pages.values()}
        self._group = lru_cache(maxsize=8)(self._read_group)

    def rows(
        self, kind: type[Node], rest: str, pages: Sequence[int] | None = None, **parameters: Any
    ) -> Iterator[Row]:
        """Run `rest` for each node `n` of a kind. `{page}` in it stands for the id of n's page."""
        if kind in _OWNED:
            statement = f"{_OWNED[kind]} {rest.replace('{page}', 'null')}"
            yield from self._run(statement, owner=self._owner, **parameters)
            return
        chosen = self.pages if pages is None else pages
        if kind in (Element, Text):
            chosen = [page for page in chosen if self.pages[page].has_dom]
        statement = f"{_ON_PAGES[kind]} {rest.replace('{page}', 'page')}"
        for batch in batches(chosen, PAGES):
            yield from self._run(statement, pages=batch, **parameters)

    def own_properties(self, kind: type[Node], properties: Row) -> set[str]:
        """Those that logosdb sets. A record also has its wrapper's fields."""
        fields = self._record_properties.get(properties["wrapper"], ()) if kind is Record else ()
        return {*kind.model_fields, *fields}

    @cached_property
    def _record_properties(self) -> dict[str, set[str]]:
        return record_properties(self._run, self._site.name) if self._site else {}

    def place_of(self, kind: Kind, page: int | None, key: int) -> tuple[Place, str | None]:
        """Also gives the text to know it by."""
        text, found = self._group(kind, None if kind is Record else page).members[key]
        return Place(kind.__name__, None if page is None else self.pages[page].path, found), text

    def page_at(self, old_path: str | None) -> StoredPage | None:
        return None if old_path is None else self._by_path.get(self.renames.path_of(old_path))

    def find(self, place: Place) -> tuple[int, Counterpart] | None:
        """The counterpart, after the rank of the fingerprint that found it."""
        kind, page = KINDS[place.kind], self.page_at(place.path)
        # A record may move to another page of its list.
        page_id = None if page is None or kind is Record else page.id
        if page_id is None and kind is not Record and kind not in _OWNED:
            return None
        keys = self._group(kind, page_id).by_fingerprint
        for rank, fingerprint in enumerate(place.fingerprints):
            if fingerprint in keys:
                return rank, Counterpart(kind, page_id, keys[fingerprint])
        return None

    def _read_group(self, kind: Kind, page: int | None) -> _Group:
        group = _Group({}, {})
        for members in self._peers(kind, page):
            for member, found in zip(members, fingerprints(members), strict=True):
                group.members[member.key] = member.text, found
                group.by_fingerprint |= {each: member.key for each in found if each is not None}
        return group

    def _peers(self, kind: Kind, page: int | None) -> list[list[Member]]:
        if kind is LinksTo:
            return [self._links(page)]
        assert issubclass(kind, Node)
        if kind in (Element, Text):
            return [self._dom(page).get(kind.__name__, [])]
        rows = self.rows(kind, "RETURN {page} AS page, n", None if page is None else [page])
        nodes = [(row["page"], self._engine.plain(row["n"]).properties) for row in rows]
        nodes.sort(key=lambda node: node[1]["id"])
        if kind is Record:
            return self._records(nodes)
        if kind is Anchor:
            return self._anchors(page, [node for _, node in nodes])
        return [[self._member(kind, node) for _, node in nodes]]

    def _member(self, kind: type[Node], node: Row) -> Member:
        if kind is Segment:
            heading, text = node.get("heading"), node["text"]
            body = text.removeprefix(heading or "").strip()
            return Member(node["id"], heading or text, text, ((heading,), body or None))
        if kind is Url:
            return Member(node["id"], node["url"], self._addresses[node["id"]])
        name = _NAMES.get(kind, lambda _: None)(node)
        return Member(node["id"], name or node.get("title"), name)

    @cached_property
    def _addresses(self) -> dict[int, str]:
        """By id. A page that was renamed has its old address, so that links to it are known."""
        site, renames = self._site, self.renames
        assert site is not None
        old = {new: renames.gone[path].address for path, new in renames.paths.items()}
        return {url.id: address_of(url.url, site) for url in read_urls(self._run, site.id)} | {
            page.id: old.get(page.path, address_of(page.url, site)) for page in self.pages.values()
        }

    def _links(self, page: int | None) -> list[Member]:
        ((_, links),) = read_links(self._run, [self.pages[page or 0]])
        members = []
        for link in links:
            target = (self._addresses.get(link.target_id), link.fragment)
            traits = ((link.href, link.text), target)
            text = f"{link.text} -> {link.href}"
            members.append(Member(link.order, text, (link.tag, target, link.text), traits))
        return members

    def _anchors(self, page: int | None, anchors: list[Row]) -> list[list[Member]]:
        ids = {each["order"]: each["id"] for each in anchors if each["role"] == "source"}
        sources = [it._replace(key=ids[it.key]) for it in self._links(page) if it.key in ids]
        # One whose link a user has deleted.
        linked = {source.key for source in sources}
        rest = [
            Member(each["id"], each.get("href") or f"#{each.get('fragment')}", _anchor_name(each))
            for each in anchors
            if each["id"] not in linked
        ]
        return [sources, rest]

    def _dom(self, page: int | None) -> dict[str, list[Member]]:
        stored = self.pages[page or 0]
        for ids in subgraph_ids(self._run, [stored.id]):
            ((_, source),) = read_sources(self._run, [stored])
            return dom_members(source.tree(), ids.start)
        return {}

    def _records(self, nodes: list[tuple[int, Row]]) -> list[list[Member]]:
        by_wrapper = defaultdict(list)
        for page, node in nodes:
            names = self.own_properties(Record, node) - Record.model_fields.keys()
            values = {name: str(node[name]) for name in sorted(names & node.keys())}
            by_wrapper[node["wrapper"]].append((node["id"], self._addresses[page], values))
        groups = []
        for wrapper, records in by_wrapper.items():
            field = naming_field([values for _, _, values in records])
            members = []
            for key, address, values in records:
                name, content = values.get(field or ""), (wrapper, *values.items())
                traits = (name and (wrapper, field, name), content, (wrapper, address))
                text = f"{wrapper}: {', '.join(values.values())}"
                members.append(Member(key, text, (address, content), traits))
            groups.append(members)
        return groups


def _anchor_name(anchor: Row) -> tuple[str | None, ...]:
    return anchor["role"], anchor.get("fragment"), anchor.get("href")


# The kinds that are missing here have one node in their page, site or model.
_NAMES: dict[type[Node], Callable[[Row], str | None]] = {
    Compound: lambda node: node["category"],
    Rule: lambda node: f"{node['left']} -> {node['right']}",
    Category: lambda node: node["name"],
}
