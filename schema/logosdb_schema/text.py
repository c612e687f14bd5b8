"""What `text` returns."""

from typing import NotRequired, TypedDict


class TextRow(TypedDict):
    """A page's own content, or one chunk of it."""

    site: str
    url: str
    """A chunk's has the fragment of its section, where that has one."""
    path: str
    title: str | None
    trail: list[str]
    """The titles of the page's ancestors, from the root down. A path stands in for no title."""
    headings: NotRequired[list[str]]
    """Of a chunk: the headings that it stands under in its page, from the highest down."""
    text: str


class TextSummary(TypedDict):
    site: str
    folder: str
    pages: int
    written: list[str]
    removed: list[str]
    unchanged: int
