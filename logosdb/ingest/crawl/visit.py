"""What came of asking for one URL."""

import re
import sys
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import blake2b

from logosdb.errors import PageLimitError
from logosdb.ingest.documents import Kind
from logosdb.ingest.links import ParsedPage, parse_page
from logosdb.urls import host_of, is_web, without_credentials

_SHELL_TEXT = 60
_MOUNTED_SHELL_TEXT = 400
_MOUNT_POINT = "#root:empty, #app:empty, #__next:empty, #__nuxt:empty, app-root:empty"
_SPACE = re.compile(r"\s+")


class Trouble(StrEnum):
    PASSING = "passing"  # a time-out, a lost connection, a 429 or 503: worth another run
    FAULT = "fault"  # any other 5xx
    REFUSED = "refused"  # a 4xx that turns the crawler away, or a redirect to a login page
    UNREADABLE = "unreadable"  # too large, or damaged in a way that will not pass


@dataclass(slots=True)
class Visit:
    url: str
    kind: Kind
    reason: str | None = None
    """A few words that the summary can group by."""
    detail: str | None = None
    """The system's own words for a failure."""
    trouble: Trouble | None = None
    status: int | None = None
    headers: list[tuple[str, str]] = field(default_factory=list)
    """In ASCII, and without cookies or anything else that tells of a login."""
    location: str | None = None
    fetched_at: str | None = None
    sets_cookie: bool = False
    links: list[str] = field(default_factory=list)
    """A page's distinct targets on its own host."""
    body_digest: str = ""
    hrefs_digest: str = ""
    is_shell: bool = False

    def header(self, name: str) -> str | None:
        """The last header of this name, which is given in lower case."""
        return next((value for key, value in reversed(self.headers) if key.lower() == name), None)

    @property
    def why(self) -> str:
        return f"{self.reason} ({self.detail})" if self.detail else self.reason or "no page"


def survey(page: Visit, body: bytes) -> None:
    """Note in `page` all that the crawl needs from its body."""
    page.body_digest = _digest(body)
    try:
        parsed = parse_page(body, page.url, page.header("content-type"))
    except PageLimitError:
        return  # The pipeline meets the same limit, and reports it.
    host = host_of(page.url)
    targets = dict.fromkeys(link.url for link in parsed.links)
    # Most links are in every page's menus, and a whole level of pages is held at once.
    page.links = [
        sys.intern(without_credentials(url))
        for url in targets
        if url and url != page.url and is_web(url) and host_of(url) == host
    ]
    hrefs = "\n".join(link.href for link in parsed.links)
    page.hrefs_digest = _digest(hrefs.encode(errors="replace"))
    page.is_shell = not page.links and _is_shell(parsed)


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


def _is_shell(page: ParsedPage) -> bool:
    """Whether the page has scripts, and next to nothing to read without them."""
    body = page.root.css_first("body")
    if body is None or page.root.css_first("script") is None:
        return False
    most = _MOUNTED_SHELL_TEXT if body.css_first(_MOUNT_POINT) else _SHELL_TEXT
    body.strip_tags(["script", "style", "noscript"])
    return len(_SPACE.sub(" ", body.text()).strip()) < most
