"""What came of asking for one URL."""

from dataclasses import dataclass, field
from enum import StrEnum

from logosdb.sources.documents import Kind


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
    size: int | None = None
    """Of the decoded body, where it was read or its length was stated."""
    sets_cookie: bool = False
    links: list[str] = field(default_factory=list)
    """A page's distinct targets on its own host."""
    body_digest: str = ""
    hrefs_digest: str = ""
    is_shell: bool = False
    with_token: list[str] = field(default_factory=list)
    """The URLs that it gave with the start URL's secret parameters, here without them."""

    def header(self, name: str) -> str | None:
        """The last header of this name, which is given in lower case."""
        return next((value for key, value in reversed(self.headers) if key.lower() == name), None)

    @property
    def why(self) -> str:
        return f"{self.reason} ({self.detail})" if self.detail else self.reason or "no page"
