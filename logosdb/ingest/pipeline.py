"""Documents become pages and links.

A link's target is known only when every page has been read, so parsed pages wait in a temporary
file, and memory holds little more than their URLs and fragment names.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from urllib.parse import unquote

from logosdb.dom.tree import Source
from logosdb.ingest.catalogs.catalog import Catalog, Destination
from logosdb.ingest.catalogs.folder import FolderCatalog
from logosdb.ingest.catalogs.mirror import MirrorCatalog
from logosdb.ingest.catalogs.web import WebCatalog
from logosdb.ingest.loaded_files import LoadedFiles
from logosdb.ingest.routes import Routes
from logosdb.parallel import ordered_map
from logosdb.portable_urls import Publication
from logosdb.progress import Progress
from logosdb.skips import Skips
from logosdb.sources.documents import Document, Kind, SiteSource
from logosdb.sources.facts import PageFacts, Unparsed, read_facts, recalled_facts, unpickled_files
from logosdb.sources.folder import is_loss
from logosdb.sources.mirror import MirrorSite
from logosdb.sources.replies import pack_replies
from logosdb.spool import Spool
from logosdb.store.copies.rows import NewLink, NewLoad, NewPage, NewUrl, Target
from logosdb.store.graph.packed_bytes import pack, plain_values, unpack
from logosdb.urls import (
    INDEX_FILES,
    UrlKeys,
    folder_of,
    is_web,
    resolve,
    split_route,
    without_index_file,
)
from logosdb_schema.hypertext import PAGE_FACTS

_MANY_PAGES = 200
_REASONS = {Kind.RESOURCE: "not HTML", Kind.REDIRECT: "redirect", Kind.UNVISITED: "not fetched"}


class ParsedSite:
    def __init__(self, source: SiteSource, keys: UrlKeys, spool: Spool) -> None:
        self.source = source
        self.catalog = _catalog(source, keys)
        self.candidates = self.catalog.candidates()
        self.paths: list[str] = []
        self.dom_nodes = self.link_count = 0
        self._spool = spool
        self._routes = Routes(self.catalog)
        self._possible_aliases: list[tuple[Document, int]] = []
        self._canonicals: list[tuple[str, str | None]] = []
        self._related: set[str] = set()
        self._page_offsets: list[int] = []
        self._link_offsets: list[int] = []
        self._file_offsets: list[int] = []
        self._fragments: list[set[str]] = []
        self.memos: dict[str, int] = {}
        """By its digest, where the spool has each memo of the last ingest."""

    def remember(self, memos: Iterable[tuple[str, str]]) -> None:
        self.memos = {memo.partition(":")[0]: self._spool.put((memo, data)) for memo, data in memos}

    def read(self, document: Document) -> Unparsed | PageFacts | str:
        assert document.read is not None
        try:
            body = document.read()
        except OSError as error:
            return f"unreadable ({error.strerror})"
        page = Unparsed(
            body,
            self.catalog.base_of(document),
            document.content_type,
            document.path,
            document.headers,
        )
        place = self.memos.get(page.digest()) if self.memos else None
        return page if place is None else recalled_facts(*self._spool.get(place))

    def take(self, document: Document, facts: PageFacts | str) -> None:
        """Take one of the candidates. One that could not be read is left as a resource."""
        if isinstance(facts, str):
            self.catalog.refused[document.url] = facts
        elif self._names_another(document, facts.profile.canonical):
            self._possible_aliases.append((document, self._spool.put(facts)))
        else:
            self._accept(document, facts)

    def _names_another(self, document: Document, canonical: str | None) -> bool:
        # A script's routes all have their shell's `canonical`.
        if canonical is None or canonical not in self.source.scope or document.is_route:
            return False
        own, named = (without_index_file(self.catalog.keys(it)) for it in (document.url, canonical))
        return own != named

    def settle_aliases(self) -> None:
        """A URL whose `rel=canonical` names a page with the same content is its alias."""
        waiting = {self.catalog.keys(it.url): (it, at) for it, at in self._possible_aliases}
        self._possible_aliases = []
        while waiting:
            # One that names another of these waits for that one's turn.
            chain = [waiting.pop(next(iter(waiting)))]
            while (
                named := self.catalog.keys(self._spool.get(chain[-1][1]).profile.canonical)
            ) in waiting:
                chain.append(waiting.pop(named))
            for document, place in reversed(chain):
                facts: PageFacts = self._spool.get(place)
                number = self._page_at(facts.profile.canonical)
                if number is not None and _says_the_same(facts, self.page(number)):
                    self.catalog.accept_alias(document, number)
                else:
                    self._accept(document, facts)

    def _accept(self, document: Document, facts: PageFacts) -> None:
        self.catalog.accept(document)
        self.paths.append(self.catalog.path_of(document))
        page = NewPage(
            url=document.url,
            key=self.catalog.keys(document.url),
            http_status=document.status,
            content_type=document.content_type,
            fetched_at=document.fetched_at,
            in_sitemap=document.in_sitemap,
            path=self.paths[-1],
            title=facts.title,
            data=facts.data,
            encoding=facts.encoding,
            is_xml=facts.is_xml,
            stale_reason=document.stale_reason,
            replies=pack_replies(document.replies),
            served=pack(document.served()) if document.served else None,
            rendered=bool(document.served) or None,
            unrendered_reason=document.unrendered_reason,
            **{name: getattr(facts.profile, name) for name in PAGE_FACTS},
            markup=facts.profile.markup.packed(),
            facts=facts.memo,
        )
        self._canonicals.append((document.url, facts.profile.canonical))
        self._related.update(link.url for link in facts.profile.markup.related)
        self._page_offsets.append(self._spool.put(page))
        self._link_offsets.append(self._spool.put(facts.links))
        self._file_offsets.append(self._spool.put(facts.files))
        self._fragments.append(facts.fragments)
        self.dom_nodes += facts.tags
        self.link_count += facts.link_count

    def take_copy(self, copy: Document) -> None:
        """Take the stored copy of a candidate that was refused."""
        self.take(copy, read_facts(self.read(copy)))
        self.settle_aliases()
        self.source.lacks_unread_pages()

    @property
    def stale(self) -> list[Document]:
        return [page for page in self.catalog.pages if page.stale_reason]

    def account(self, skipped: Skips) -> None:
        """Add each document that is not stored as a page."""
        stored = {page.url for page in self.catalog.pages if not page.stale_reason}
        for document in self.source.documents:
            if document.url not in stored and not document.stale_reason:
                skipped.add(self._why_no_page(document), document.path or document.url)

    def refusals(self) -> list[tuple[str, str]]:
        """The pages that could not be read or are past a limit, each with the reason."""
        kept = {page.url for page in self.stale}
        return [
            (document.path or document.url, self._why_no_page(document))
            for document in self.source.documents
            if document.url in self.catalog.refused or (document.path and is_loss(document))
            if document.url not in kept
        ]

    def _why_no_page(self, document: Document) -> str:
        if document.kind is not Kind.PAGE:
            return document.reason or _REASONS.get(document.kind, f"HTTP {document.status}")
        if document.url not in self.source.scope:
            return "out of scope"
        return self.catalog.refused.get(document.url, "another URL of a stored page")

    def page(self, place: int) -> NewPage:
        page: NewPage = self._spool.get(self._page_offsets[place])
        return page

    def other_urls(self) -> Iterable[tuple[NewUrl, Target | None]]:
        """With what `<link>` elements name in vain, of which no link tells."""
        publication = Publication(self.source.scope, self._canonicals)
        named = self._related | {canonical for _, canonical in self._canonicals if canonical}
        for url in sorted(set(map(publication.local, filter(is_web, named)))):
            target = self._routes.locate(url).target
            if isinstance(target, NewUrl) and target.state == "broken":
                yield target, None
        yield from self.catalog.other_urls()

    def links(self) -> Generator[list[NewLink], None, None]:
        locate = lru_cache(maxsize=100_000)(self._routes.locate)
        for page, offset in zip(self.catalog.pages, self._link_offsets, strict=True):
            links = []
            found = plain_values(self._spool.get(offset))
            for tag, href, text, url, own_fragment, nofollow in found:
                if url and (own_fragment or page.is_route):
                    url, own_fragment = self._routes.split(page.url, href, url, own_fragment)
                target, redirected, fragment = locate(url) if url else _unparsable(href)
                fragment = fragment or own_fragment
                names = self._fragments[target] if isinstance(target, int) else frozenset()
                if fragment and fragment not in names:
                    # `:~:` starts a directive.
                    fragment = unquote(fragment.partition(":~:")[0]) or None
                via = url if redirected else None
                links.append(
                    NewLink(target, tag, href, text, fragment, fragment in names, via, nofollow)
                )
            yield links

    def loads(self) -> Iterator[list[NewLoad]]:
        files = LoadedFiles(self.catalog)
        return (files.of_page(unpickled_files(self._spool.get(at))) for at in self._file_offsets)

    def usual_root(self) -> int | None:
        """The root's place among the pages, or None where nothing says which it is."""
        for url in (self.source.start_url, self.source.scope.prefix):
            if (root := self._page_at(url)) is not None:
                return root
        scope = self.source.scope
        indexes = [
            (INDEX_FILES.index(name), number)
            for number, page in enumerate(self.catalog.pages)
            if (name := (scope.remainder(page.url) or "").lower()) in INDEX_FILES
        ]
        return min(indexes)[1] if indexes else None

    def page_named(self, name: str) -> int | None:
        if name in self.paths:
            return self.paths.index(name)
        top = self.source.base_url or folder_of(self.source.scope.prefix)
        return self._page_at(resolve(name, top))

    def _page_at(self, url: str | None) -> int | None:
        target = self._routes.locate(split_route(url)[0]).target if url else None
        return target if isinstance(target, int) else None


def parse_sites(sites: Sequence[ParsedSite], progress: Progress) -> None:
    """Give each site its candidates, parsed on all cores."""
    work = [(site, document) for site in sites for document in site.candidates]
    unparsed = [(site, document) for site, document in work if document.facts is None]
    bodies = (site.read(document) for site, document in unparsed)
    is_large = len(unparsed) - sum(len(site.memos) for site in sites) >= _MANY_PAGES
    with closing(ordered_map(read_facts, bodies, is_large=is_large)) as parsed:
        for done, (site, document) in enumerate(work, 1):
            site.take(document, document.facts() if document.facts else next(parsed))
            progress("Reading pages", done, len(work))
    for site in sites:
        site.settle_aliases()


def _says_the_same(facts: PageFacts, page: NewPage) -> bool:
    if facts.data == page.data or facts.title != page.title:
        return facts.data == page.data
    other, words = page.source(), Source(unpack(facts.data), facts.encoding, facts.is_xml).words()
    return bool(words) and other is not None and words == other.words()


def _catalog(source: SiteSource, keys: UrlKeys) -> Catalog:
    if isinstance(source, MirrorSite):
        return MirrorCatalog(source, keys)
    if source.base_url:
        return FolderCatalog(source, keys, source.base_url)
    return WebCatalog(source, keys)


def _unparsable(href: str) -> Destination:
    return Destination(NewUrl(url=href, key=href, state="broken", reason="cannot be parsed"))
