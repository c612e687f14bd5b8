"""What the store takes to write a site."""

from dataclasses import dataclass
from typing import NamedTuple

from logosdb.dom.tree import Source
from logosdb.store.graph.pages import unpack_content


@dataclass(frozen=True, slots=True, kw_only=True)
class Address:
    url: str
    key: str
    http_status: int | None = None
    content_type: str | None = None
    fetched_at: str | None = None
    in_sitemap: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class NewPage(Address):
    path: str
    title: str | None
    data: str
    """Its bytes, from `pages.pack`."""
    encoding: str
    is_xml: bool
    stale_reason: str | None = None
    served: str | None = None
    """Packed like `data`, where that is the DOM that a browser built."""
    replies: str | None = None
    rendered: bool | None = None
    unrendered_reason: str | None = None
    description: str | None = None
    canonical: str | None = None
    robots: str | None = None
    language: str | None = None
    word_count: int | None = None
    markup: str | None = None
    facts: str | None = None

    def source(self) -> Source | None:
        """None for a page from GXL that came without its content."""
        content = unpack_content(self.data, self.encoding, self.is_xml)
        return content if isinstance(content, Source) else None


@dataclass(frozen=True, slots=True, kw_only=True)
class NewUrl(Address):
    state: str
    reason: str | None = None
    size: int | None = None


class NewLoad(NamedTuple):
    target: NewUrl
    tag: str
    href: str
    via: str | None


Target = int | NewUrl
"""A page, by its place in the site's list of pages, or a URL that is none."""


class NewLink(NamedTuple):
    target: Target
    tag: str
    href: str
    text: str
    fragment: str | None
    has_target_anchor: bool
    via: str | None
    nofollow: bool
    region: str | None = None
