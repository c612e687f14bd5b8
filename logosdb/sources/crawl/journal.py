"""The replies of one crawl, on disk, so that a later run need not ask for them again.

The journal holds no queue. A resumed crawl walks from the start, and takes from here whatever it
can; so limits, scope and patterns may all differ from one run to the next.
"""

import json
import os
import sqlite3
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

import zstandard

from logosdb.errors import SourceError
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import Kind

FORMAT_VERSION = 1
RERUN_SECONDS = 3600
"""A stored crawl that is run again later than this, with the same limits, is meant as a refresh."""
IDLE_SECONDS = 86_400
"""A journal expires so long after its last reply."""
LIFE_SECONDS = 7 * 86_400
"""And at the latest so long after its first, which leaves a slow crawl the time to finish."""

_SCHEMA = f"""
BEGIN;
CREATE TABLE visits (url TEXT PRIMARY KEY, is_page INTEGER, visit TEXT, body BLOB);
CREATE TABLE crawl (began_at REAL, stored_at REAL, stored_limits TEXT);
INSERT INTO crawl VALUES (NULL, NULL, NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Journal:
    """Locked against other processes from opening to `close`."""

    def __init__(self, folder: Path, source: str, login_names: Sequence[str]) -> None:
        # A site looks different with a login and without.
        name = sha256(json.dumps([source, *login_names]).encode()).hexdigest()[:24]
        self.path = folder / f"crawl-{name}.sqlite"
        self._source = source
        self._db: sqlite3.Connection | None = None
        self._discarded = False

    def open(self, fresh: bool, limits: str) -> None:
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._connect()
                is_reusable = not fresh and self._is_reusable(limits)
            except sqlite3.DatabaseError as error:
                if not fresh or _is_locked(error):
                    raise
                is_reusable = False
            if not is_reusable:
                self.discard()
                self.close()
                self._connect()
                self._database.executescript(_SCHEMA)
            self._run("UPDATE crawl SET stored_at = NULL, stored_limits = NULL")

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None
        if self._discarded:
            self._discarded = False
            for path in (self.path.with_name(f"{self.path.name}-wal"), self.path):
                with suppress(OSError):
                    path.unlink()

    def discard(self) -> None:
        """Remove the journal, once it is closed."""
        self._discarded = True
        if not self._db:
            self.close()

    def get(self, url: str) -> Visit | None:
        row = self._run("SELECT visit FROM visits WHERE url = ?", url)
        if row is None:
            return None
        with self._explained():
            visit = Visit(**json.loads(row[0]))
            visit.kind = Kind(visit.kind)
            visit.trouble = Trouble(visit.trouble) if visit.trouble else None
            visit.headers = [(name, value) for name, value in visit.headers]
            visit.links = list(map(sys.intern, visit.links))
        return visit

    def put(self, visit: Visit, body: bytes, compressed: bytes | None = None) -> None:
        """`compressed` is the body's Zstandard frame, where one is at hand."""
        text = json.dumps({field.name: getattr(visit, field.name) for field in fields(visit)})
        row = visit.url, visit.kind is Kind.PAGE, text, compressed or zstandard.compress(body, 1)
        self._run("UPDATE crawl SET began_at = ? WHERE began_at IS NULL", time.time())
        self._run("INSERT OR REPLACE INTO visits VALUES (?, ?, ?, ?)", *row)

    def body(self, url: str) -> bytes:
        row = self._run("SELECT body FROM visits WHERE url = ?", url)
        with self._explained():
            return zstandard.decompress(row[0]) if row else b""

    def count_pages(self) -> int:
        return int(self._run("SELECT count(*) FROM visits WHERE is_page")[0])

    def age(self) -> float:
        """Seconds since the first reply."""
        began_at = self._run("SELECT began_at FROM crawl")[0]
        return max(time.time() - began_at, 0.0) if began_at else 0.0

    def mark_stored(self, limits: str) -> None:
        """Note that the crawl went as far as these limits let it, and is in the database."""
        was_closed = self._db is None
        with self._explained():
            if was_closed:
                self._connect()
            self._run("UPDATE crawl SET stored_at = ?, stored_limits = ?", time.time(), limits)
            if was_closed:
                self.close()

    @property
    def _database(self) -> sqlite3.Connection:
        assert self._db, "bodies can be read only while the crawl's reading is open"
        return self._db

    def _connect(self) -> None:
        # Pages may come from behind a login, so the file is the user's alone.
        with suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        # The crawl's thread and the caller's take turns, and never overlap.
        self._db = sqlite3.connect(self.path, 0, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
            "PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT;"
        )

    def _is_reusable(self, limits: str) -> bool:
        version = self._run("PRAGMA user_version")[0]
        if version > FORMAT_VERSION:
            raise SourceError(
                f"The unfinished crawl of {self._source} was begun by a newer logosdb. "
                "Upgrade to go on with it, or add --fresh to start again."
            )
        if not version or self._has_expired():
            return False
        stored_at, stored_limits = self._run("SELECT stored_at, stored_limits FROM crawl")
        return bool(stored_limits != limits or time.time() - stored_at < RERUN_SECONDS)

    def _has_expired(self) -> bool:
        row = self._run("SELECT url FROM visits ORDER BY rowid DESC LIMIT 1")
        last = self.get(row[0]) if row else None
        fetched_at = last and last.fetched_at
        idle = time.time() - datetime.fromisoformat(fetched_at).timestamp() if fetched_at else 0
        return idle > IDLE_SECONDS or self.age() > LIFE_SECONDS

    def _run(self, statement: str, *values: object) -> Any:
        with self._explained():
            return self._database.execute(statement, values).fetchone()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            if _is_locked(error):
                raise SourceError(
                    f"Another process is crawling {self._source}. Wait for it to end, or stop it."
                ) from error
            raise SourceError(
                f"Cannot keep the crawl's journal in {self.path.parent}: "
                f"{getattr(error, 'strerror', None) or error}. Fix that, and run the command again."
            ) from error
        except (sqlite3.DatabaseError, zstandard.ZstdError, ValueError, TypeError) as error:
            raise SourceError(
                f"The journal of the unfinished crawl, {self.path}, is damaged. "
                "Add --fresh to start again."
            ) from error


def _is_locked(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
