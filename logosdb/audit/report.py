"""An audit as one HTML file, with no script and nothing to fetch."""

from __future__ import annotations

import unicodedata
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import unquote

import jinja2

from logosdb.audit.checks import ABOUT, OF_GROUPS, OF_MARKUP, OF_PAGES
from logosdb.audit.hierarchy_picture import (
    ERROR,
    FINE,
    WARNING,
    WIDTH,
    Picture,
    hierarchy_picture,
)
from logosdb.audit.result import AuditedSite
from logosdb.urls import Scope, host_of, is_web
from logosdb_schema.findings import CHECKS, Check, Finding
from logosdb_schema.hypertext import LinkType

_MOST_LEVELS = 12
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd")
_STATES = {"error": ERROR, "warning": WARNING, "note": FINE}
_TYPES: dict[LinkType, str] = {
    "kernel": "to a child, making the hierarchy",
    "down": "to any descendant",
    "up": "to an ancestor",
    "across": "to another branch",
    "inside": "within the page",
    "orphan": "from an orphan",
    "outside": "to another site",
    "resource": "to a file",
    "nonweb": "mail and the like",
    "unvisited": "not captured",
    "broken": "to nothing",
}


class Level(NamedTuple):
    name: str
    pages: int
    links: Counter[LinkType]


@dataclass(frozen=True, slots=True)
class Chapter:
    audited: AuditedSite
    scope: Scope
    by_check: dict[Check, list[Finding]]
    weights: Counter[str]
    links: Counter[LinkType]
    levels: list[Level]
    picture: Picture | None
    has_unmarked: bool


def html_report(sites: list[AuditedSite]) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"n": "{:,}".format, "counted": _counted, "fitted": _fitted}
    environment.filters["relative"] = _relative
    environment.tests["public"] = _is_public
    folder = files(__package__)
    chapters = sorted(
        map(_chapter, sites), key=lambda each: (-each.weights["error"], -each.weights["warning"])
    )
    page = environment.from_string((folder / "report.html.jinja").read_text("utf-8")).render(
        style=(folder / "report.css").read_text("utf-8"),
        chapters=chapters,
        checks=[check for check in CHECKS if any(check in site.checks for site in sites)],
        totals=Counter(finding["check"] for site in sites for finding in site.findings),
        weights=sum((chapter.weights for chapter in chapters), Counter()),
        pages=sum(len(site.pages) for site in sites),
        links=sum(chapter.links.total() for chapter in chapters),
        known=sum(len(site.known) for site in sites),
        notes=Counter(finding["check"] for site in sites for finding in site.notes),
        of_pages=OF_PAGES | {"not-rendered"},
        of_groups=OF_GROUPS,
        of_markup=OF_MARKUP,
        about=ABOUT,
        types=_TYPES,
        width=WIDTH,
    )
    return page.strip().translate(_CONTROLS)


def _chapter(audited: AuditedSite) -> Chapter:
    by_check: dict[Check, list[Finding]] = {}
    ids = {page.url: page.id for page in audited.pages}
    states: dict[int, int] = {}
    has_unmarked = False
    for finding in audited.findings:
        by_check.setdefault(finding["check"], []).append(finding)
        if finding["check"] == "sitemap-mismatch":  # the fault of no page
            continue
        state = _STATES[ABOUT[finding["check"]].severity]
        # A fault of the template would colour every page, and hide the others.
        if len(finding["pages"]) > max(3, len(ids) / 2):
            has_unmarked = True
            continue
        for url in finding["pages"]:
            states[ids[url]] = max(state, states.get(ids[url], FINE))
    levels = _levels(audited)
    return Chapter(
        audited=audited,
        scope=Scope(audited.site.scope),
        by_check=by_check,
        weights=Counter(ABOUT[finding["check"]].severity for finding in audited.findings),
        links=sum((level.links for level in levels), Counter()),
        levels=levels,
        picture=hierarchy_picture(audited.pages, states),
        has_unmarked=has_unmarked,
    )


def _levels(audited: AuditedSite) -> list[Level]:
    pages = Counter(page.level for page in audited.pages)
    rows: dict[str, Level] = {}
    for level in sorted(pages, key=lambda level: (level is None, level)):
        name = "Orphans" if level is None else "Root" if level == 0 else f"Level {level}"
        name = f"Level {_MOST_LEVELS}+" if (level or 0) >= _MOST_LEVELS else name
        row = rows.get(name, Level(name, 0, Counter()))
        rows[name] = Level(
            name, row.pages + pages[level], row.links + audited.types_by_level[level]
        )
    return list(rows.values())


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _relative(url: str, scope: Scope) -> str:
    address, mark, fragment = url.partition("#")
    remainder = scope.remainder(address) if is_web(address) else None
    shown = url if remainder is None else unquote(remainder or "/") + mark + fragment
    return shown[:300] + "…" * (len(shown) > 300)


def _is_public(url: str) -> bool:
    """A folder's made-up host leads nowhere."""
    return is_web(url) and not host_of(url).endswith(".localhost")


def _fitted(text: str, pixels: float) -> str:
    """As much as fits at the pictures' size of type."""
    for place, character in enumerate(text):
        is_wide = unicodedata.east_asian_width(character) in "WF"
        pixels -= 12.5 if is_wide else 8.6 if character.isupper() else 6.6
        if pixels < 0:
            return text[: max(place - 1, 0)].rstrip() + "…"
    return text
