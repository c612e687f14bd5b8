"""A batch of a site's links, with the anchors and the URLs that they need, ready for an engine."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class LinkRow(NamedTuple):
    """A `LINKS_TO` and its source anchor."""

    start: int
    end: int
    type: str
    order: int
    tag: str
    text: str
    first: bool
    fragment: str | None
    via: str | None
    region: str | None
    nofollow: bool
    anchor: int
    href: str
    target_anchor: int | None


LINK_PROPERTIES = LinkRow._fields[2 : LinkRow._fields.index("anchor")]


class TargetAnchor(NamedTuple):
    page: int
    id: int
    fragment: str | None


@dataclass
class LinkRows:
    urls: list[dict[str, Any]] = field(default_factory=list)
    target_anchors: list[TargetAnchor] = field(default_factory=list)
    to_pages: list[LinkRow] = field(default_factory=list)
    to_anchors: list[LinkRow] = field(default_factory=list)
    to_urls: list[LinkRow] = field(default_factory=list)
    redirects_to_pages: list[tuple[int, int]] = field(default_factory=list)
    redirects_to_urls: list[tuple[int, int]] = field(default_factory=list)

    def count_links(self) -> int:
        return len(self.to_pages) + len(self.to_anchors) + len(self.to_urls)
