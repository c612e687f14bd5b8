"""What the browser is given for a page, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from logosdb.dom.encodings import encoding_of


class Shell(NamedTuple):
    """A document as it is served."""

    url: str
    body: bytes
    served_type: str | None

    @property
    def content_type(self) -> str:
        return f"text/html; charset={encoding_of(self.body, self.served_type)}"


@dataclass
class Rendering:
    url: str
    """Where the page's scripts have left its address bar."""
    body: bytes | None = None
    failure: str | None = None
    """Why it is not whole, whatever it shows."""
    error: str | None = None
    """Of a script. Like a refused request, this matters only where the page stays empty."""
    own_refusals: list[str] = field(default_factory=list)
    other_refusals: list[str] = field(default_factory=list)
    has_http_error: bool = False
    is_router: bool = False
    """Whether it follows the history API."""
    title: str = ""

    @property
    def is_flawless(self) -> bool:
        return not (self.failure or self.error or self.own_refusals or self.has_http_error)
