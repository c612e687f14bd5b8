"""The jobs behind the views of sites, maps and pages."""

from collections import defaultdict
from typing import Any

import logosdb
from logosdb_schema.content import SegmentRow
from logosdb_schema.rows import SiteRow, Stats

_FINDINGS_OF_A_CHECK = 2_000
_OTHER_PAGES_OF_A_FINDING = 20

_PAGE = "MATCH (:Site {name: $site})-[:HAS_PAGE]->(p:Page) WHERE p.path = $path WITH p"
_LINKS_OUT = f"""{_PAGE} MATCH (p)-[l:LINKS_TO]->(other) WHERE l.first IS NOT NULL
RETURN other.url AS url, other.path AS path, l.type AS type, max(l.text) AS text,
       count(*) AS count, min(l.order) AS place ORDER BY place"""
_LINKS_IN = f"""{_PAGE} MATCH (p)<-[l:LINKS_TO]-(other:Page)
WHERE l.first IS NOT NULL AND l.type <> 'inside'
RETURN other.path AS path, l.type AS type, max(l.text) AS text, count(*) AS count
ORDER BY path, type"""


def sites(db: logosdb.Database) -> list[SiteRow]:
    return db.sites() if db.exists() else []


def stats(site: str, db: logosdb.Database) -> Stats:
    return db.site(site).stats()


def findings(site: str, db: logosdb.Database) -> dict[str, Any]:
    by_check = defaultdict(list)
    for finding in db.site(site).audit(notes=True):
        others = finding["pages"][1:]
        listed = {"pages": others[:_OTHER_PAGES_OF_A_FINDING], "others": len(others)}
        by_check[finding["check"]].append({**finding, **listed})
    checks = [
        {
            "check": check,
            "severity": found[0]["severity"],
            "total": len(found),
            "findings": found[:_FINDINGS_OF_A_CHECK],
        }
        for check, found in by_check.items()
    ]
    return {"checks": checks}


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
    return {"out": db.query(_LINKS_OUT, named), "in": db.query(_LINKS_IN, named)}


def explanation(site: str, path: str, db: logosdb.Database) -> dict[str, Any]:
    explained = db.site(site).explain(path)
    return {"evidence": explained["evidence"], "click_path": explained["click_path"]}


def segments(site: str, path: str, db: logosdb.Database) -> list[SegmentRow]:
    return db.site(site).segments([path])
