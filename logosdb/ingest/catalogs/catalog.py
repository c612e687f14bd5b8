"""Which of a site's documents are its pages, and where a URL leads."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from logosdb.sources.documents import Document, SiteSource
from logosdb.store.copies.rows import NewUrl, Target
from logosdb.urls import UrlKeys


class Destination(NamedTuple):
    target: Target
    redirected: bool = False
    fragment: str | None = None
    """One that a redirect put in place of the link's own."""


class Catalog(ABC):
    """The pipeline parses the `candidates`, and `accept`s each that it could read."""

    def __init__(self, site: SiteSource, keys: UrlKeys) -> None:
        self.site = site
        self.keys = keys
        self.pages: list[Document] = []
        self.refused: dict[str, str] = {}
        """By URL, why a candidate is no page after all."""
        self._numbers: dict[str, int] = {}
        self._documents: dict[str, Document] = {}
        """By the URL of each target that `locate` gave, what stands there."""

    def accept(self, page: Document) -> None:
        self._numbers[page.url] = len(self.pages)
        self.pages.append(page)

    def accept_alias(self, alias: Document, number: int) -> None:
        self._numbers[alias.url] = number

    def number_of(self, page: Document) -> int | None:
        return self._numbers.get(page.url)

    @abstractmethod
    def candidates(self) -> list[Document]:
        """One document for each page, in an order that depends on nothing but the documents."""

    @abstractmethod
    def path_of(self, page: Document) -> str: ...

    @abstractmethod
    def locate(self, url: str) -> Destination:
        """Where a link to an http or https URL ends."""

    def file_at(self, url: str) -> tuple[Target, Document | None]:
        """Where a request for a file ends, and what the source has of it."""
        target = self.locate(url).target
        return target, self._documents.get(target.url) if isinstance(target, NewUrl) else None

    def base_of(self, page: Document) -> str:
        """The URL against which the page's links are resolved."""
        return page.url

    def other_urls(self) -> Iterator[tuple[NewUrl, Target | None]]:
        """URLs to store beside the links' targets, each with where it redirects. Asked last."""
        return iter(())

    def no_page(self, url: str, state: str, reason: str | None = None) -> NewUrl:
        return NewUrl(url=url, key=self.keys(url), state=state, reason=reason)
