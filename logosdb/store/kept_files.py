"""Copies of the files that a site's pages load, in a folder beside the database."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from logosdb.store.graph.sites import StoredSite


def _name(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


def discard_files(top: Path, site: str) -> None:
    shutil.rmtree(top / _name(site), ignore_errors=True)
    with suppress(OSError):
        top.rmdir()


class KeptFiles:
    """Those of one ingest of a site. They appear all at once, for their owner alone to read."""

    def __init__(self, top: Path, site: StoredSite) -> None:
        self._folder = top / _name(site.name) / _name(site.ingested_at)

    def exist(self) -> bool:
        return self._folder.is_dir()

    def write(self, files: Iterable[tuple[str, tuple[str, bytes]]]) -> None:
        """Each is a URL, with its media type and its bytes."""
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._folder.parent) as draft:
            for url, (media_type, body) in files:
                Path(draft, _name(url)).write_bytes(f"{media_type}\n".encode() + body)
            if not self.exist():
                Path(draft).rename(self._folder)

    def read(self, url: str) -> tuple[str, bytes] | None:
        try:
            media_type, _, body = (self._folder / _name(url)).read_bytes().partition(b"\n")
        except OSError:
            return None
        return media_type.decode(), body
