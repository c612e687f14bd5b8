"""What `explain` returns."""

from typing import TypedDict

from logosdb_schema.rows import LinkRow


class Click(TypedDict):
    """A page on the way from the root, and the text of the link that leads to it."""

    url: str
    path: str
    text: str | None


class Reason(TypedDict):
    evidence: str
    meaning: str


class Explanation(TypedDict):
    site: str
    url: str
    state: str
    """`page`; for any other URL its `state` in the graph, or `unknown`."""
    reason: str | None
    """Why it is no page, or why it has no parent."""
    redirects: list[str]
    """The URLs to which it redirects, in turn."""
    path: str | None
    title: str | None
    depth: int | None
    level: int | None
    parent: str | None
    kernel: str
    click_path: list[Click]
    ancestors: list[str]
    """From the root down to the parent."""
    headings: list[str]
    """The menu's headings between the parent and the page that have no page."""
    evidence: list[Reason]
    links_in: list[LinkRow]
    links_out: list[LinkRow]
