"""What folders, crawls and archives all yield, and the one pipeline takes from there."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Literal, NamedTuple

from logosdb.dom.link_headers import Headers
from logosdb.skips import Skips
from logosdb.sources.page_files import PageFile
from logosdb.sources.replies import KeptReply
from logosdb.urls import Scope

if TYPE_CHECKING:
    from logosdb.sources.facts import PageFacts

WHOLE_REPLIES = range(200, 204)
"""The statuses whose body is the thing itself, and so may be a page."""
REDIRECTS = (301, 302, 303, 307, 308)
"""The statuses whose `Location` a browser follows."""
UNFOLLOWED = frozenset(range(300, 400)) - {304}
"""The statuses whose HTML is a page too, where there is no `Location` to follow."""
SERVER_CODE = "server-side code"
EXCLUDED = "excluded"


class Kind(StrEnum):
    PAGE = "page"
    RESOURCE = "resource"  # exists, and is no page
    REDIRECT = "redirect"
    MISSING = "missing"  # known not to be there: a 4xx or 5xx
    UNVISITED = "unvisited"  # nothing is known but why it was not fetched


@dataclass(frozen=True, slots=True)
class Document:
    """What a source knows of one URL. Bodies stay on disk until the pipeline reads them."""

    url: str
    """As `urls.resolve` returns it, with no fragment but a route."""
    kind: Kind
    read: Callable[[], bytes] | None = None
    """A page's or a stylesheet's bytes, decoded as for a browser. May be called again."""
    reason: str | None = None
    """Why this is no page, in a few words that the summary can group by."""
    size: int | None = None
    """In bytes, of what is no page."""
    status: int | None = None
    content_type: str | None = None
    """The whole Content-Type header."""
    location: str | None = None
    """Where a redirect leads: absolute, and with its fragment."""
    fetched_at: str | None = None
    """In UTC, as `2026-01-31T12:00:00Z`."""
    in_sitemap: bool = False
    path: str | None = None
    """A file's path in its folder."""
    facts: "Callable[[], PageFacts] | None" = field(default=None, compare=False)
    """Where the source has already parsed the page."""
    stale_reason: str | None = None
    """For a stored copy that stands in for a page: why the page could not be read."""
    served: Callable[[], bytes] | None = None
    """For a page that a browser built: its bytes as served. `read` then gives its DOM, as HTML."""
    unrendered_reason: str | None = None
    """For a page whose scripts should have been run: why they were not, or did not finish."""
    is_route: bool = False
    """Whether a script, and no server or file, says what is at this URL."""
    replies: tuple[KeptReply, ...] = ()
    """For a page: its own reply, then those of other URLs that gave the same bytes."""

    @property
    def headers(self) -> Headers:
        return self.replies[0].headers if self.replies else ()

    @property
    def is_left_out(self) -> bool:
        """Whether an option of the user's kept it from being fetched."""
        return self.reason == EXCLUDED or "--" in (self.reason or "")  # the others name their flag


class RedirectRule(NamedTuple):
    """A line of `_redirects`, as Netlify and Cloudflare Pages read it."""

    pattern: re.Pattern[str]
    target: str
    status: int
    is_forced: bool
    """Whether it holds also where a file has that path."""

    def target_for(self, path: str) -> str | None:
        if (found := self.pattern.fullmatch(path)) is None:
            return None
        parts = found.groupdict("")
        return re.sub(r":(\w+)", lambda name: parts.get(name[1], name[0]), self.target)


@dataclass(slots=True)
class SiteSource:
    """One site's documents, at most one for each URL."""

    name: str
    source: str
    """Where the site came from. Only the same text replaces it without being told to."""
    scope: Scope
    documents: list[Document]
    base_url: str | None = None
    """Set for a folder, whose links name files."""
    start_url: str | None = None
    """The root, once its redirects are followed, unless the user names another."""
    complete: bool = True
    """False where pages are known to be lacking: a crawl cut short, a damaged archive."""
    host_rules: Sequence[RedirectRule] = ()
    """Of a folder's `_redirects`."""
    partial: bool = False
    """For a folder: a file that is not there is unvisited, not broken."""
    listed: list[str] = field(default_factory=list)
    """For a folder: the URLs that its sitemaps list."""
    redirects_elsewhere: Mapping[str, Document] = field(default_factory=dict)
    """Redirects by URL that are out of scope, and may lead back into it."""
    files_elsewhere: Mapping[str, Document] = field(default_factory=dict)
    """By URL, what is known of the files out of scope that pages load."""
    only_failures: bool = False
    """True where it is incomplete only by pages that failed, for which stored ones can stand in."""
    unread_folders: list[str] = field(default_factory=list)
    """Paths, each with a slash at its end."""
    page_files: Callable[[], Iterable[tuple[str, PageFile]]] = tuple
    """Of a crawl, which cannot be read again later: the files that it has, each with its URL."""

    @property
    def is_whole(self) -> bool:
        """Whether the source was read to its end, though some pages may have failed."""
        return self.complete or self.only_failures

    def lacks_unread_pages(self) -> None:
        self.only_failures, self.complete = self.is_whole, False


@dataclass(slots=True)
class Reading:
    """What reading a folder, a crawl or a collection of archives gave.

    Each file, URL or record that was seen is either a document of one site or in `skipped`.
    """

    source: str
    unit: Literal["files", "URLs", "records"]
    seen: int
    sites: list[SiteSource]
    skipped: Skips = field(default_factory=Skips)
    warnings: list[str] = field(default_factory=list)
    finish: Callable[[], None] | None = None
    """Called once what was read is in the database."""
    forget: Callable[[], None] | None = None
    """Called where what was read is not to be used again."""
    is_private: bool = False
    """Whether it was read with a login."""
