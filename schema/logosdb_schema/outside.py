"""What other sites answered, when an audit asked for the targets of links."""

from typing import Literal, NamedTuple

from logosdb_schema.base import Node, private

Verdict = Literal["works", "broken", "unknown"]


class Answer(NamedTuple):
    url: str
    """With its fragment, where that was checked."""
    verdict: Verdict
    reason: str
    checked_at: str | None
    """In UTC, as `2026-01-31T12:00:00Z`. None where nothing was learned that is worth keeping."""


class OutsideAnswer(Node):
    """Kept by the site's name and the URL, so that it outlasts an ingest."""

    public = False

    site: str = private("The site's name.")
    url: str = private("What was asked for.")
    verdict: Verdict = private("`works`, `broken` or `unknown`.")
    reason: str = private("Such as `HTTP 404`.")
    checked_at: str = private("When, in UTC.")


NODES: tuple[type[Node], ...] = (OutsideAnswer,)
