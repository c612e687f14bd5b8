"""The jobs of searching."""

import re
from itertools import pairwise
from typing import Any

import logosdb
from logosdb.urls import INDEX_FILES, without_fragment
from logosdb_schema.search import HitRow

_NAMED = """MATCH (s:Site)-[:HAS_PAGE]->(p:Page)
WHERE ($site IS NULL OR s.name = $site)
AND (p.url IN $urls OR p.path CONTAINS $name)
RETURN s.name AS site, p.path AS path, p.title AS title ORDER BY size(path), site, path LIMIT 5"""
_CATEGORIES = """MATCH (s:Site)-[:HAS_PAGE]->(p:Page)
WHERE ($site IS NULL OR s.name = $site) AND p.categories IS NOT NULL
UNWIND p.categories AS category RETURN DISTINCT category ORDER BY category"""
_ADDRESS = re.compile(r"\S*[/.]\S*")
_ENDS_IN_A_WORD = re.compile(r'(?:[^"]*"[^"]*")*[^"]*(?<!\S)[^\s"-][^\s"]*(?<=\w)')


def search(
    text: str,
    site: str | None,
    under: str | None,
    category: str | None,
    limit: int,
    db: logosdb.Database,
) -> dict[str, Any]:
    """The hits of `logosdb search`, then those for which the last word is only begun."""

    def hits_of(query: str) -> Any:
        return db.search(query, site, under=under, category=category, limit=limit + 1)

    hits = hits_of(text)
    rows = list(map(_row, hits, hits.marks))
    if (hits.is_partial or len(hits) <= limit) and _ENDS_IN_A_WORD.fullmatch(text):
        begun = hits_of(f"{text}*")
        if begun and not begun.is_partial:
            if hits.is_partial or not hits or _is_outdone(hits, begun[0]):
                hits, rows = begun, []
            found = {(row["site"], row["path"]) for row in rows}
            more = map(_row, begun, begun.marks)
            rows += (row for row in more if (row["site"], row["path"]) not in found)
    name = text.strip()
    bare = without_fragment(name)
    urls = [name, bare, *(f"{bare.removesuffix('/')}/{file}" for file in INDEX_FILES)]
    named = {"site": site, "name": name, "urls": urls}
    is_address = _ADDRESS.fullmatch(name) and not (under or category)
    return {
        "hits": rows[:limit],
        "has_more": len(rows) > limit,
        "named": db.query(_NAMED, named) if is_address else [],
        "start": hits.start,
        "suggestion": hits.suggestion,
        "is_partial": hits.is_partial,
    }


def _is_outdone(hits: list[HitRow], rival: HitRow) -> bool:
    """As where `ind` happens to be a word, and `index` is meant."""
    is_new = all(hit["url"] != rival["url"] for hit in hits)
    return is_new and rival["score"] > hits[0]["score"]


def _row(hit: HitRow, marks: list[tuple[int, int]]) -> dict[str, Any]:
    """Its snippet is in pieces, of which every second one is marked."""
    cuts = [0, *(place for mark in marks for place in mark), None]
    return {**hit, "snippet": [hit["snippet"][start:end] for start, end in pairwise(cuts)]}


def categories(site: str | None, db: logosdb.Database) -> list[str]:
    return [row["category"] for row in db.query(_CATEGORIES, {"site": site})]
