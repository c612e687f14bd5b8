"""The rows that the library returns and the command line prints."""

from typing import NotRequired, TypedDict

from logosdb_schema.hypertext import LinkType


class SiteRow(TypedDict):
    site: str
    pages: int
    root: str
    scope: str
    source: str
    kernel: str
    complete: bool
    ingested_at: str


class Origin(TypedDict):
    """What `ingest` takes to load a site again. It remembers the other options."""

    kind: str | None
    """`folder`, `crawl`, `archive` or `gxl`; None for a site that an older release stored."""
    sources: list[str]
    options: dict[str, str]
    """Those that tell which site is meant: `site`, `at` and `every`, where they were given."""


class PageRow(TypedDict):
    site: str
    url: str
    path: str
    title: str | None
    depth: int | None
    level: int | None
    parent: str | None
    headings: NotRequired[list[str]]
    """The menu's headings between its parent and it that have no page, if there are any."""


class LinkRow(TypedDict):
    site: str
    source: str
    target: str
    type: LinkType
    order: int
    tag: str
    text: str
    href: str
    fragment: str | None


class Stats(TypedDict):
    sites: int
    pages: int
    reached: int
    frames: int
    links: dict[LinkType, int]


class Skipped(TypedDict):
    reason: str
    count: int
    examples: list[str]


class SourceSummary(TypedDict):
    """`seen` is `pages` plus the counts of `skipped`."""

    source: str
    unit: str
    seen: int
    pages: int
    skipped: list[Skipped]


class SiteSummary(TypedDict):
    site: str
    root: str
    root_guessed: bool
    pages: int
    reached: int
    links: dict[LinkType, int]
    complete: bool
    dom: bool
    replaced: bool
    notes: list[str]
    reused: NotRequired[dict[str, object]]
    """The options that were taken from the stored site, by keyword, if any."""
    stale: NotRequired[int]
    """How many pages could not be read, and kept their stored copies, if any."""
    without_content: NotRequired[int]
    """For a site from GXL: how many of its pages came without a DOM subgraph."""


class IngestSummary(TypedDict):
    sites: list[SiteSummary]
    sources: list[SourceSummary]
    warnings: list[str]


class CopySummary(TypedDict):
    source: str
    target: str
    nodes: dict[str, int]
    """By logosdb's labels, with `other` for the nodes that users made."""
    relationships: int
