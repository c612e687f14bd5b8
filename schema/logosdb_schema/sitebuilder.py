"""What `build` takes and returns."""

from typing import Literal, TypedDict, get_args

Layout = Literal["pages", "sections", "leader"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)


class BuildSummary(TypedDict):
    site: str
    folder: str
    home: str
    """The root's file."""
    pages: int
    """HTML files in the built site."""
    written: list[str]
    removed: list[str]
    unchanged: int
    unreached: list[str]
    """Files of pages that the root does not reach, and that no menu lists."""
    not_copied: list[str]
    """URLs in the site that pages link to or show, and that the folder lacks.

    Not those that the source lacked too.
    """
