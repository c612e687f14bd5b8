"""The index, in SQLite's FTS5. It holds nothing that the database does not, and may be deleted."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from logosdb.search.terms import stems

BREAK = "¶"
"""A term that no query has, so that no phrase runs from one text into the next."""

Vocabulary = dict[str, Counter[str]]
"""By language, how many pages have each word."""

_VERSION = 1
"""Raise it with any change to what is indexed. An index of another version is built anew."""
_MOST_COMPLETIONS = 64
_SCHEMA = (
    "CREATE TABLE database (version TEXT)",
    "CREATE TABLE sites (name TEXT PRIMARY KEY, signature TEXT, languages TEXT)",
    "CREATE TABLE pages (id INTEGER PRIMARY KEY, site TEXT, path TEXT, url TEXT, place TEXT)",
    "CREATE INDEX pages_by_path ON pages (path)",
    "CREATE INDEX pages_by_url ON pages (url)",
    "CREATE TABLE passages (id INTEGER PRIMARY KEY, data BLOB)",
    "CREATE TABLE words (word TEXT, site TEXT, term TEXT, pages INTEGER,"
    " PRIMARY KEY (word, site, term)) WITHOUT ROWID",
    "CREATE VIRTUAL TABLE texts USING fts5(title, heading, defined, links, body,"
    " stressed UNINDEXED, spelled UNINDEXED, tokenize = \"ascii tokenchars '+#'\")",
    f"PRAGMA user_version = {_VERSION}",
)
_RANK = "-bm25(texts, 8, 5, 4, 2, 1)"


class Fields(NamedTuple):
    """A page's terms. Each field but the title has a line for each passage."""

    title: str = ""
    heading: str = ""
    defined: str = ""
    links: str = ""
    """The texts of other pages' content links to it."""
    body: str = ""
    stressed: str = ""
    spelled: str = ""
    """The words of `heading` and `defined`, not stemmed."""


class Place(NamedTuple):
    """A page, and where it stands in its site."""

    url: str
    path: str
    title: str | None
    trail: list[str]
    ancestors: list[str]
    """The paths of those in `trail`."""
    categories: list[str]
    language: str
    above: str
    """The terms of its ancestors' titles, but for the root's."""
    referrers: int
    linked_share: float
    """How much of its own text is links."""


class Entry(NamedTuple):
    place: Place
    fields: Fields
    passages: bytes


class Match(NamedTuple):
    id: int
    site: str
    bm25: float


class Filter(NamedTuple):
    sites: Sequence[str] | None = None
    under: Sequence[tuple[str, str]] | None = None
    """Sites, each with the path of a subtree's top."""
    categories: Sequence[str] | None = None


class Index:
    def __init__(self, path: Path | None, patience: float) -> None:
        """Without a `path`, it lasts until it is closed."""
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
        self._db = sqlite3.connect(path or "", patience, isolation_level=None)

    def close(self) -> None:
        self._db.close()

    def is_of_another_release(self) -> bool:
        return self._number("PRAGMA user_version") not in (0, _VERSION)

    def version(self) -> str | None:
        """That of the database, when the index was last found to agree with it."""
        if not self._number("PRAGMA user_version"):
            return None
        return next((row[0] for row in self._db.execute("SELECT version FROM database")), None)

    @contextmanager
    def reading(self) -> Iterator[None]:
        self._db.execute("BEGIN")
        try:
            yield
        finally:
            self._db.rollback()

    @contextmanager
    def writing(self, version: str | None) -> Iterator[None]:
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute("BEGIN IMMEDIATE")
        try:
            if not self._number("PRAGMA user_version"):
                for statement in _SCHEMA:
                    self._db.execute(statement)
            yield
            self._db.execute("DELETE FROM database")
            self._db.execute("INSERT INTO database VALUES (?)", [version])
            self._db.commit()
        finally:
            with suppress(sqlite3.Error):
                self._db.rollback()

    def signatures(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, signature FROM sites"))

    def remove(self, sites: Iterable[str]) -> None:
        """Leaves no word of theirs in the file."""
        if not (names := [[name] for name in self.signatures().keys() & set(sites)]):
            return
        for table in ("texts", "passages"):
            own = "SELECT id FROM pages WHERE site = ?"
            self._db.executemany(f"DELETE FROM {table} WHERE rowid IN ({own})", names)
        for table, column in (("pages", "site"), ("words", "site"), ("sites", "name")):
            self._db.executemany(f"DELETE FROM {table} WHERE {column} = ?", names)
        self._db.execute("INSERT INTO texts (texts) VALUES ('optimize')")

    def add(self, site: str, signature: str, entries: Iterable[Entry], words: Vocabulary) -> None:
        """`words` is read after `entries`."""
        for place, fields, passages in entries:
            row = site, place.path, place.url, json.dumps(place)
            page = self._db.execute("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            self._db.execute("INSERT INTO passages VALUES (?, ?)", [page, passages])
            self._db.execute(
                f"INSERT INTO texts (rowid, {', '.join(Fields._fields)}) VALUES (?{', ?' * 7})",
                [page, *fields],
            )
        for language, counts in words.items():
            found = sorted(counts)
            self._db.executemany(
                "INSERT INTO words VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET pages = pages + excluded.pages",
                (
                    (word, site, term, counts[word])
                    for word, term in zip(found, stems(found, language), strict=True)
                ),
            )
        self._db.execute(
            "INSERT INTO sites VALUES (?, ?, ?)", [site, signature, json.dumps([*words])]
        )

    def languages(self) -> list[str]:
        rows = self._db.execute("SELECT DISTINCT value FROM sites, json_each(languages)")
        return sorted(row[0] for row in rows)

    def count(self, expression: str | None = None) -> int:
        """Of the pages that match, or of all."""
        if expression is None:
            return self._number("SELECT count(*) FROM pages")
        return self._number("SELECT count(*) FROM texts WHERE texts MATCH ?", expression)

    def completions(self, prefix: str) -> list[str]:
        """The terms of the commonest words that begin so."""
        rows = self._db.execute(
            "SELECT term FROM words WHERE word >= ? AND word < ?"
            " GROUP BY term ORDER BY sum(pages) DESC, term LIMIT ?",
            [prefix, f"{prefix}\U0010ffff", _MOST_COMPLETIONS],
        )
        return [row[0] for row in rows]

    def words_like(self, word: str, sites: Sequence[str] | None) -> dict[str, int]:
        """Those of about its length that begin with one of its first two letters."""
        rows = self._db.execute(
            "SELECT word, sum(pages) FROM json_each(?1) AS first CROSS JOIN words"
            " WHERE word >= first.value AND word < first.value || char(1114111)"
            " AND abs(length(word) - ?2) <= 2"
            " AND (?3 IS NULL OR site IN (SELECT value FROM json_each(?3))) GROUP BY word",
            [json.dumps([*set(word[:2])]), len(word), _listed(sites)],
        )
        return dict(rows)

    def pages_named(self, name: str) -> list[tuple[str, str]]:
        """The site and the path of each page with this path or URL."""
        found = "SELECT site, path FROM pages WHERE path = ?1 OR url = ?1 ORDER BY site"
        return list(self._db.execute(found, [name]))

    def categories(self) -> set[str]:
        column = f"$[{Place._fields.index('categories')}]"
        rows = self._db.execute("SELECT DISTINCT value FROM pages, json_each(place, ?)", [column])
        return {row[0] for row in rows}

    def matches(self, expression: str, only: Filter, most: int, per_site: int) -> list[Match]:
        """The best by BM25."""
        ancestors, categories = map(Place._fields.index, ("ancestors", "categories"))
        rows = self._db.execute(
            f"""
            WITH found AS MATERIALIZED (
                SELECT rowid AS id, {_RANK} AS score FROM texts WHERE texts MATCH :expression
            ), kept AS (
                SELECT id, site, path, score,
                       row_number() OVER (PARTITION BY site ORDER BY score DESC, path) AS number
                FROM found CROSS JOIN pages USING (id)
                WHERE (:sites IS NULL OR site IN (SELECT value FROM json_each(:sites)))
                AND (:categories IS NULL OR EXISTS (
                    SELECT 1 FROM json_each(place, '$[{categories}]')
                    WHERE value IN (SELECT value FROM json_each(:categories))))
                AND (:under IS NULL OR EXISTS (
                    SELECT 1 FROM json_each(:under) AS top
                    WHERE json_extract(top.value, '$[0]') = site
                    AND json_extract(top.value, '$[1]') IN (
                        SELECT pages.path
                        UNION SELECT value FROM json_each(place, '$[{ancestors}]'))))
            )
            SELECT id, site, score FROM kept WHERE number <= :per_site
            ORDER BY score DESC, site, path LIMIT :most
            """,
            {"expression": expression, "most": most, "per_site": per_site}
            | {name: _listed(values) for name, values in only._asdict().items()},
        )
        return list(map(Match._make, rows))

    def place(self, page: int) -> Place:
        (row,) = self._db.execute("SELECT place FROM pages WHERE id = ?", [page])
        return Place._make(json.loads(row[0]))

    def place_at(self, site: str, path: str) -> Place:
        return self.place(
            self._number("SELECT id FROM pages WHERE path = ? AND site = ?", path, site)
        )

    def fields(self, page: int) -> Fields:
        columns = ", ".join(Fields._fields)
        (row,) = self._db.execute(f"SELECT {columns} FROM texts WHERE rowid = ?", [page])
        return Fields._make(row)

    def passages(self, page: int) -> bytes:
        (row,) = self._db.execute("SELECT data FROM passages WHERE id = ?", [page])
        return bytes(row[0])

    def _number(self, statement: str, *values: object) -> int:
        return int(self._db.execute(statement, values).fetchone()[0])


def _listed(values: Sequence[object] | None) -> str | None:
    return None if values is None else json.dumps(values)
