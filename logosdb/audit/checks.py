"""The checks: their names, and what each means to a reader of the report."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal, NamedTuple

from logosdb.errors import LogosError
from logosdb_schema.findings import CHECKS, Check


class About(NamedTuple):
    heading: str
    weight: Literal["error", "warning", "note"]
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
        "The page exists, but nothing on it has the name after the #, so readers land at its top."
        " Names that a script adds are not seen.",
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
    "deep-page": About(
        "Deep pages", "warning", "Many clicks from the root. Link it from a page nearer the top."
    ),
    "duplicate-page": About(
        "Duplicate pages", "warning", "The same content at several addresses. Keep one of them."
    ),
    "duplicate-title": About(
        "Duplicate titles",
        "warning",
        "Tabs, bookmarks and search results cannot tell these pages apart.",
    ),
    "not-captured": About(
        "Not captured",
        "note",
        "The target was not fetched or is not in this copy, so it may well work.",
    ),
}

_SHORT: dict[str, list[Check]] = {
    "all": list(CHECKS),
    "any": list(CHECKS),
    "broken": ["broken-link"],
    "fragment": ["missing-fragment"],
    "redirect": ["redirect-chain"],
    "orphanpage": ["orphan"],
    "deep": ["deep-page"],
    "duplicate": ["duplicate-page", "duplicate-title"],
    "unvisited": ["not-captured"],
    **{check.replace("-", ""): [check] for check in CHECKS},
}


def checks_named(names: str | Iterable[str]) -> list[Check]:
    """Each name may hold several, with commas between them."""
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
        chosen.update(_SHORT[spelling])
    return [check for check in CHECKS if check in chosen]
