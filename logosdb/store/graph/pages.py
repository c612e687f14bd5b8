"""Reading pages and their sources."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from logosdb.dom.tree import Source
from logosdb.dom.tree_source import TreeSource
from logosdb.errors import LogosError, NotFoundError
from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.graph.packed_bytes import pack, unpack
from logosdb.store.graph.sites import StoredSite, as_text
from logosdb.urls import UrlKeys, is_web, resolve, without_index_file

_TREE, _DIGEST = "tree:", "digest:"
_SOURCES = "UNWIND $ids AS id MATCH (p:LogosPage {id: id}) MATCH (p)-[:HAS_SOURCE]->(s:LogosSource)"


@dataclass(frozen=True, slots=True)
class StoredPage:
    id: int
    url: str
    path: str
    title: str | None
    depth: int | None
    level: int | None
    has_dom: bool
    kernel_pre: int | None
    parent_id: int | None
    headings: list[str] | None = field(default=None, compare=False)
    """The menu's headings between its parent and it."""


class Digest(NamedTuple):
    """All that GXL without DOM subgraphs holds of a page's content."""

    meta_tags: list[tuple[str, str]]
    tokens: list[tuple[str, int]]


class NoContentError(LogosError):
    def __init__(self, page: StoredPage) -> None:
        super().__init__(
            f"This needs the content of pages, and {page.url} has no content: it came from a GXL"
            " file without DOM subgraphs. Ingest one that `logosdb export --dom` wrote, or the"
            " site itself."
        )


def read_pages(run: Run, site_id: int) -> list[StoredPage]:
    """In the order of their paths, which is the same on both engines."""
    rows = run(
        """
        MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)
        OPTIONAL MATCH (p)<-[k:PARENT_OF]-(parent:LogosPage) WHERE k.order IS NOT NULL
        RETURN p.id AS id, p.url AS url, p.path AS path, p.title AS title, p.depth AS depth,
               p.level AS level, p.has_dom AS has_dom, p.kernel_pre AS kernel_pre,
               parent.id AS parent_id, k.headings AS headings
        """,
        site=site_id,
    )
    return sorted((StoredPage(**row) for row in rows), key=lambda page: page.path)


def read_referrers(run: Run, ids: Iterable[int]) -> dict[int, list[int]]:
    """By the id of each page that links to some of these pages, the ids of those."""
    found: dict[int, list[int]] = {}
    for batch in batches(ids):
        for row in run(
            "UNWIND $ids AS id MATCH (p:LogosPage {id: id})"
            " MATCH (p)<-[l:LINKS_TO]-(a:LogosPage) WHERE l.first RETURN id, a.id AS referrer",
            ids=batch,
        ):
            found.setdefault(row["referrer"], []).append(row["id"])
    return found


class PageFinder:
    """A site's pages, found by URL or by path."""

    def __init__(self, run: Run, site: StoredSite) -> None:
        self.site = site
        self.pages = read_pages(run, site.id)
        self._exact = {page.url: page for page in self.pages}
        self._exact |= {page.path: page for page in self.pages}
        self._key = UrlKeys()

    @cached_property
    def _by_key(self) -> dict[str, StoredPage]:
        exact = {self._key(page.url): page for page in self.pages}
        return {without_index_file(key): page for key, page in reversed(exact.items())} | exact

    def get(self, name: str) -> StoredPage | None:
        name = as_text(name)
        for spelling in (name, name.strip().replace("\\", "/").removeprefix("./").lstrip("/")):
            if spelling in self._exact:
                return self._exact[spelling]
        url = resolve(name, self.site.scope) if name.strip() else None
        if url is None or not is_web(url):
            return None
        key = self._key(url)
        return self._by_key.get(key) or self._by_key.get(without_index_file(key))

    @property
    def root(self) -> StoredPage:
        if page := self._exact.get(self.site.root):
            return page
        raise NotFoundError(
            f"The root of the site {self.site.name!r} has been deleted."
            " Name another with `logosdb derive --root PAGE`, or ingest the site again."
        )

    @cached_property
    def _by_id(self) -> dict[int, StoredPage]:
        return {page.id: page for page in self.pages}

    def ancestors(self, page: StoredPage) -> list[StoredPage]:
        """In the kernel, from the root down."""
        line = {page.id: page}
        while page.parent_id is not None and page.parent_id not in line:
            page = self._by_id[page.parent_id]
            line[page.id] = page
        return list(line.values())[:0:-1]

    def subtree(self, top: StoredPage) -> list[StoredPage]:
        """In the kernel: each page, then its children in order."""
        below = {top.id: top}
        reached = (page for page in self.pages if page.level is not None)
        for page in sorted(reached, key=lambda page: page.kernel_pre or 0):
            if page.parent_id in below:
                below[page.id] = page
        return list(below.values())

    def named(self, names: str | Iterable[str] | None) -> list[StoredPage]:
        """Each once, in the order given. None names all."""
        if names is None:
            return self.pages
        return list(dict.fromkeys(map(self.find, [names] if isinstance(names, str) else names)))

    def find(self, name: str) -> StoredPage:
        if page := self.get(name):
            return page
        close = get_close_matches(name[:200], [page.path[:200] for page in self.pages[:5000]], n=1)
        hint = f"Did you mean {close[0]!r}?" if close else "`logosdb pages` lists them."
        raise NotFoundError(f"The site {self.site.name!r} has no page {name!r}. {hint}")


def pack_content(content: Source | Digest) -> str:
    """What a page's source node holds. Base64 has no colon, so a prefix tells the other forms."""
    if isinstance(content, Digest):
        return _DIGEST + pack(json.dumps(content).encode())
    if isinstance(content, TreeSource):
        return f"{_TREE}{pack(content.nodes.encode())}:{pack(content.body)}"
    return pack(content.body)


def unpack_content(data: str, encoding: str, is_xml: bool) -> Source | Digest:
    if data.startswith(_DIGEST):
        parts = json.loads(unpack(data.removeprefix(_DIGEST)))
        return Digest._make([tuple(pair) for pair in part] for part in parts)
    if data.startswith(_TREE):
        nodes, body = map(unpack, data.removeprefix(_TREE).split(":"))
        return TreeSource(body, encoding, nodes=nodes.decode())
    return Source(unpack(data), encoding, is_xml)


def read_contents(
    run: Run, pages: Iterable[StoredPage]
) -> Iterator[tuple[StoredPage, Source | Digest]]:
    for batch in batches(pages, PAGES):
        rows = run(
            f"{_SOURCES} RETURN id, s.data AS data, s.encoding AS encoding, s.is_xml AS is_xml",
            ids=[page.id for page in batch],
        )
        by_page = {row["id"]: row for row in rows}
        for page in batch:
            row = by_page[page.id]
            yield page, unpack_content(row["data"], row["encoding"], row["is_xml"])


def read_sources(run: Run, pages: Iterable[StoredPage]) -> Iterator[tuple[StoredPage, Source]]:
    """Raises `NoContentError` at a page that has no content."""
    for page, content in read_contents(run, pages):
        if isinstance(content, Digest):
            raise NoContentError(page)
        yield page, content


def read_served(run: Run, pages: Iterable[StoredPage]) -> Iterator[tuple[int, bytes]]:
    """For each of `pages` that a browser built, its id and its bytes as they were served."""
    for ids in batches((page.id for page in pages), PAGES):
        for row in run(f"{_SOURCES} WHERE s.served IS NOT NULL RETURN id, s.served AS it", ids=ids):
            yield row["id"], unpack(row["it"])


def read_replies(run: Run, ids: Iterable[int]) -> Iterator[tuple[int, str, str]]:
    """For each page that has kept replies: its id, those, and its bytes as served, still packed."""
    for batch in batches(ids, PAGES):
        for row in run(
            f"{_SOURCES} WHERE s.replies IS NOT NULL"
            " RETURN id, s.replies AS replies, coalesce(s.served, s.data) AS body",
            ids=batch,
        ):
            yield row["id"], row["replies"], row["body"]


def without_content(run: Run, pages: Iterable[StoredPage]) -> set[int]:
    """The ids of those of `pages` that have no content. No source is unpacked or sent."""
    return {
        row["id"]
        for ids in batches(page.id for page in pages if not page.has_dom)
        for row in run(
            f"{_SOURCES} WHERE s.data STARTS WITH $mark RETURN id", ids=ids, mark=_DIGEST
        )
    }


def read_content_marks(run: Run, pages: Iterable[StoredPage]) -> dict[int, tuple[int, str]]:
    """By id, what tells one content from another: its packed length and last characters."""
    return {
        row["id"]: (row["length"], row["ending"])
        for ids in batches(page.id for page in pages)
        for row in run(
            f"{_SOURCES} RETURN id, size(s.data) AS length, right(s.data, 64) AS ending", ids=ids
        )
    }
