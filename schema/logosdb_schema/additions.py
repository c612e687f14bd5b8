"""What outlasts a site's copy: users' additions that wait for a place, and what was analysed."""

from typing import Any, TypedDict

from logosdb_schema.base import Node, described, private


class Detached(Node):
    """Holds the labels, properties and relationships that you added to something that is gone,
    [until it returns](ingest.md#adding-your-own-data).
    A property of yours with one of these names gets a `_`."""

    site: str | None = described("The name of the site; null for a part of a model.")
    path: str | None = described("The path of the page that it was, or was on.")
    detached_from: str = described("The label or the relationship type of what is gone.")
    detached_text: str | None = described("What tells it from others: a URL, a heading, a text.")
    detached_at: str = described("When it went, in UTC, as `2026-01-31T12:00:00Z`.")
    detached_owner: int = private("A hash of the name of the site or the model.")
    detached_place: str = private("JSON: the fingerprints by which its counterpart is found.")


class Analysis(Node):
    """A command that stored something for a site, and that each ingest of the site repeats."""

    public = False

    site: str = private("The site's name.")
    command: str = private("Such as `classify`, `regions text` or `extract books`.")
    options: str = private("JSON, compressed as a page's source is.")


NODES: tuple[type[Node], ...] = (Detached, Analysis)


class DetachedRow(TypedDict):
    site: str | None
    path: str | None
    detached_from: str
    detached_text: str | None
    detached_at: str
    labels: list[str]
    properties: dict[str, Any]
    relationships: int
