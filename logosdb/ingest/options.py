"""What the user can say about a source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Literal, TypedDict

from logosdb.urls import UrlKeys


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceOptions:
    """Options for any source. `base_url` and `scope` have been through `urls.web_url`."""

    site: str | None = None
    base_url: str | None = None
    former_base_url: str | None = None
    """Stands in for `base_url`, unless the folder is a mirror."""
    root: str | None = None
    """A page's URL or path."""
    scope: str | None = None
    partial: bool = False
    keys: UrlKeys = field(default_factory=UrlKeys)


@dataclass(frozen=True, slots=True, kw_only=True)
class CrawlOptions:
    """Options for a crawl. Each is a keyword of `Database.ingest` and a flag of `ingest`."""

    max_pages: int = 10_000
    max_depth: int | None = None
    delay: float = 0.25
    concurrency: int = 2
    timeout: float = 30.0
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    sitemaps: bool = False
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    cookies: Mapping[str, str] = field(default_factory=dict, repr=False)
    warc: str | PathLike[str] | None = None
    fresh: bool = False


class IngestOptions(TypedDict, total=False):
    """The keywords of `Database.ingest`. None leaves an option as the site had it before."""

    site: str | None
    base_url: str | None
    root: str | None
    scope: str | None
    partial: bool | None
    kernel: str | None
    dom: Literal["auto", "all", "none"] | None
    replace: bool
    forget: Sequence[str] | None
    ignore_params: Sequence[str] | None
    keep_params: Sequence[str] | None

    max_pages: int | None
    max_depth: int | None
    delay: float | None
    concurrency: int | None
    timeout: float | None
    include: Sequence[str] | None
    exclude: Sequence[str] | None
    sitemaps: bool | None
    headers: Mapping[str, str] | None
    cookies: Mapping[str, str] | None
    warc: str | PathLike[str] | None
    fresh: bool
