"""What `search` returns."""

from typing import NotRequired, TypedDict


class HitRow(TypedDict):
    site: str
    url: str
    """With the section's fragment, where it has one."""
    path: str
    title: str | None
    heading: str | None
    trail: list[str]
    """The titles of the page's ancestors, from the root down."""
    snippet: str
    score: float
    parts: NotRequired[dict[str, float]]
    """With `explain`: what each signal adds to the score."""


class StartRow(TypedDict):
    site: str
    url: str
    path: str
    title: str | None
    hits: int
    """How many of the hits are it or lie under it."""
