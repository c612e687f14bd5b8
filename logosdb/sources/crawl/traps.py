"""Telling a site that has no end from one that is merely deep.

A trap answers every URL, and its relative links make new URLs at each step. So along one line of
descent the same page comes again and again, or the URL itself repeats.
"""

from collections import Counter
from dataclasses import dataclass

from logosdb.sources.crawl.start_url import target_of
from logosdb.sources.crawl.visit import Visit

TRAP = "in a crawler trap"
MAX_SAME_BODIES = 3
MAX_SAME_HREFS = 6
MAX_REPEATS_IN_URL = 12


@dataclass(frozen=True, slots=True)
class Descent:
    """A page, and the line of pages through which the crawl first came to it."""

    url: str
    body_digest: str
    hrefs_digest: str
    parent: "Descent | None"

    @classmethod
    def to(cls, page: Visit, parent: "Descent | None") -> "Descent":
        return cls(page.url, page.body_digest, page.hrefs_digest, parent)

    def trap_entrance(self) -> str | None:
        """Where the repeating began, if this page is a copy too many.

        Equal `href`s catch a page that also shows the time or its own URL. Looking back further
        than the limits catches a few pages that take turns.
        """
        bodies = hrefs = 0
        page: Descent | None = self
        for _ in range(MAX_SAME_HREFS * 3):
            if page is None:
                break
            bodies += page.body_digest == self.body_digest
            hrefs += page.hrefs_digest == self.hrefs_digest
            if bodies >= MAX_SAME_BODIES or hrefs >= MAX_SAME_HREFS:
                return page.url
            page = page.parent
        return None


def repeats_itself(url: str) -> bool:
    """Whether one folder name or one parameter comes more often than in any URL made on purpose."""
    path, _, query = target_of(url).partition("?")
    # A link that holds the page's own URL is escaped once more at each step.
    if "%" + "25" * MAX_REPEATS_IN_URL in query:
        return True
    return any(
        len(parts) > MAX_REPEATS_IN_URL and max(Counter(parts).values()) > MAX_REPEATS_IN_URL
        for parts in (path.split("/"), query.split("&"))
    )
