"""The jobs behind the views of sites, maps and pages."""

import os
from collections import defaultdict
from typing import Any

import logosdb
from logosdb.row_text import Rows, csv_lines
from logosdb_schema.content import SegmentRow
from logosdb_schema.findings import Finding
from logosdb_schema.rows import SiteRow, Stats

_PAGE = "MATCH (:Site {name: $site})-[:HAS_PAGE]->(p:Page) WHERE p.path = $path WITH p"
_LINKS = """RETURN other.url AS url, other.path AS path, l.type AS type, l.text AS text,
l.fragment IS NULL AS is_whole, count(*) AS count, min(l.order) AS place"""
_LINKS_OUT = f"""{_PAGE} MATCH (p)-[l:LINKS_TO]->(other) WHERE l.first IS NOT NULL
{_LINKS} ORDER BY place"""
_LINKS_IN = f"""{_PAGE} MATCH (p)<-[l:LINKS_TO]-(other:Page)
WHERE l.first IS NOT NULL AND l.type <> 'inside' {_LINKS} ORDER BY path, type, place"""


def database(db: logosdb.Database) -> dict[str, Any]:
    """The version is read first, so that a write in between shows as a change next time."""
    location = db.location()
    if "://" not in location:
        location = os.path.abspath(os.path.expanduser(location))  # noqa: PTH100, PTH111
    return {"location": location, "version": db.version(), "sites": sites(db)}


def sites(db: logosdb.Database) -> list[SiteRow]:
    return db.sites() if db.exists() else []


def stats(site: str, db: logosdb.Database) -> Stats:
    return db.site(site).stats()


def findings(site: str, db: logosdb.Database) -> dict[str, Any]:
    audit, by_check = db.site(site).audit(notes=True), defaultdict(list)
    for finding in audit:
        by_check[finding["check"]].append(finding)
    checks = [
        {"check": check, **audit.about(check)._asdict(), "findings": found}
        for check, found in by_check.items()
    ]
    return {"checks": checks}


def findings_file(site: str, form: str, db: logosdb.Database) -> bytes:
    audit = db.site(site).audit(notes=form == "csv")
    if form == "html":
        return audit.to_html().encode(errors="replace")
    return csv_file(audit, list(Finding.__annotations__))


def csv_file(rows: Rows, columns: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in csv_lines(rows, columns)).encode(
        errors="backslashreplace"
    )


def kernel(site_name: str, db: logosdb.Database) -> list[tuple[Any, ...]]:
    """Path, URL, title, parent's place and headings: the tree in pre-order, then the unreached."""
    site = db.site(site_name)
    reached = site.tree()
    place = {page["url"]: number for number, page in enumerate(reached)}
    return [
        *(
            (p["path"], p["url"], p["title"], place.get(p["parent"] or ""), p.get("headings", []))
            for p in reached
        ),
        *((p["path"], p["url"], p["title"], None) for p in site.pages() if p["url"] not in place),
    ]


def links(site: str, path: str, db: logosdb.Database) -> dict[str, Any]:
    """One row for each other end and type, since a page may have a hundred thousand links."""
    named = {"site": site, "path": path}
    return {"out": _merged(db.query(_LINKS_OUT, named)), "in": _merged(db.query(_LINKS_IN, named))}


def _merged(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The text is the commonest of those that name the whole page, and not a place in it."""
    alike = defaultdict(list)
    for row in rows:
        alike[row["url"], row["type"]].append(row)
    return [
        max(some, key=lambda row: (bool(row["text"]), row["is_whole"], row["count"]))
        | {"count": sum(row["count"] for row in some)}
        for some in alike.values()
    ]


def explanation(site: str, path: str, db: logosdb.Database) -> dict[str, Any]:
    explained = db.site(site).explain(path)
    return {"evidence": explained["evidence"], "click_path": explained["click_path"]}


def segments(site: str, path: str, db: logosdb.Database) -> list[SegmentRow]:
    return db.site(site).segments([path])
