"""The checks: their names, and what each means to a reader of the report."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from logosdb.errors import LogosError
from logosdb_schema.findings import CHECKS, Check, Severity


class About(NamedTuple):
    heading: str
    severity: Severity
    meaning: str


ABOUT: dict[Check, About] = {
    "not-rendered": About(
        "Pages not rendered",
        "error",
        "JavaScript builds the page, and it was not run. Its text and links are unchecked.",
    ),
    "broken-link": About(
        "Broken links",
        "error",
        "The target does not exist. Correct the link, restore the target, or redirect it.",
    ),
    "missing-fragment": About(
        "Missing fragments",
        "error",
        "The page exists, but nothing on it has the name after the #, so readers land at its top.",
    ),
    "missing-resource": About(
        "Missing files",
        "error",
        "An image, stylesheet, script or other file that the page loads does not exist.",
    ),
    "broken-outside-link": About(
        "Broken links to other sites",
        "error",
        "The other site says that the target is gone, or that site itself is.",
    ),
    "mixed-content": About(
        "Mixed content",
        "error",
        "A page on https loads this over http, which browsers refuse. Use https.",
    ),
    "broken-canonical": About(
        "Broken canonical URLs",
        "error",
        "The page sends search engines to an address where there is nothing.",
    ),
    "invalid-json-ld": About(
        "Invalid JSON-LD",
        "error",
        "Search engines cannot read this structured data, and pass over it.",
    ),
    "redirect-chain": About(
        "Redirect chains",
        "warning",
        "The link passes two or more redirects. Link to where they end.",
    ),
    "orphan": About(
        "Orphans", "warning", "No path of links leads here from the root. Link it, or remove it."
    ),
    "dead-end": About("Dead ends", "warning", "No link leads on to another page of the site."),
    "duplicate-page": About(
        "Duplicate pages", "warning", "The same content at several addresses. Keep one of them."
    ),
    "duplicate-title": About(
        "Duplicate titles",
        "warning",
        "Tabs, bookmarks and search results cannot tell these pages apart.",
    ),
    "missing-title": About(
        "Missing titles", "warning", "Tabs, bookmarks and search results have no name for the page."
    ),
    "redirected-canonical": About(
        "Canonical URLs that redirect", "warning", "Name the address where the redirect ends."
    ),
    "hreflang-no-return": About(
        "Translations without a return link",
        "warning",
        "Search engines heed hreflang only where both pages name each other.",
    ),
    "noindex-in-sitemap": About(
        "Noindex pages in the sitemap",
        "warning",
        "The sitemap offers a page that asks not to be listed. Remove one or the other.",
    ),
    "sitemap-mismatch": About(
        "Stale sitemap entries",
        "warning",
        "The sitemap lists an address that is missing or redirects.",
    ),
    "deep-page": About(
        "Deep pages", "note", "Many clicks from the root. Link it from a page nearer the top."
    ),
    "near-duplicate": About(
        "Near duplicates",
        "note",
        "Their own text is nearly the same, so search engines may list only one.",
    ),
    "missing-description": About(
        "Missing descriptions", "note", "Search results show some text of the page in its place."
    ),
    "duplicate-description": About(
        "Duplicate descriptions", "note", "Search results say the same of each of these pages."
    ),
    "missing-h1": About("Pages without h1", "note", "Nothing marks the page's main heading."),
    "multiple-h1": About(
        "Pages with several h1", "note", "It is unclear which heading is the main one."
    ),
    "missing-alt": About(
        "Images without alt",
        "note",
        "Screen readers cannot say what it shows. Give a decoration an empty alt.",
    ),
    "not-in-sitemap": About(
        "Pages not in the sitemap", "note", "Search engines find them by links alone."
    ),
    "not-captured": About(
        "Not captured",
        "note",
        "The target was not fetched or is not in this copy, so it may well work.",
    ),
    "not-judged": About(
        "Not judged",
        "note",
        "The server wants a login or fewer requests, or is silent, so the target may well work.",
    ),
}
FAULTS = [check for check in CHECKS if ABOUT[check].severity != "note"]
"""The checks whose findings are listed unasked."""
OF_PAGES: set[Check] = {"orphan", "dead-end", "deep-page"}
OF_GROUPS: set[Check] = {
    "duplicate-page",
    "duplicate-title",
    "duplicate-description",
    "near-duplicate",
}
OF_MARKUP: set[Check] = {
    *("missing-title", "missing-description", "missing-h1", "multiple-h1", "invalid-json-ld"),
    *("noindex-in-sitemap", "not-in-sitemap"),
}
"""These have no target, and one finding may hold many pages."""
OF_CONTENT: set[Check] = {
    *OF_MARKUP,
    *("duplicate-page", "near-duplicate", "duplicate-description", "missing-alt"),
    *("broken-canonical", "redirected-canonical", "hreflang-no-return"),
}
"""These need the pages' content."""

_SHORT: dict[str, list[Check]] = {
    "all": list(CHECKS),
    "any": list(CHECKS),
    "error": [check for check in CHECKS if ABOUT[check].severity == "error"],
    "warning": FAULTS,
    "note": list(CHECKS),
    "resource": ["missing-resource"],
    "broken": ["broken-link"],
    "fragment": ["missing-fragment"],
    "redirect": ["redirect-chain"],
    "orphanpage": ["orphan"],
    "deep": ["deep-page"],
    "duplicate": ["duplicate-page", "duplicate-title"],
    "unvisited": ["not-captured"],
    **{check.replace("-", ""): [check] for check in CHECKS},
}


def checks_named(names: str | Iterable[str], *, to_fail: bool = False) -> list[Check]:
    """Each name may hold several, with commas between them. A severity names those above it too.

    Where they are `to_fail` a run, `all` leaves out the notes.
    """
    listed = ",".join([names] if isinstance(names, str) else names)
    chosen: set[Check] = set()
    for name in filter(None, map(str.strip, listed.split(","))):
        spelling = re.sub(r"[-_ ]", "", name.lower()).removesuffix("s")
        if spelling not in _SHORT:
            close = get_close_matches(name[:100], CHECKS, n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise LogosError(
                f"There is no check {name[:100]!r}.{hint} The checks are {', '.join(CHECKS)}."
            )
        chosen.update(FAULTS if to_fail and spelling in ("all", "any") else _SHORT[spelling])
    return [check for check in CHECKS if check in chosen]
