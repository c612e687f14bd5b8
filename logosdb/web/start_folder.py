"""The folder that the server was started in. The page can load sites from there alone."""

import os
import re
from pathlib import Path
from typing import TypedDict

from logosdb.errors import SourceError
from logosdb.privacy import is_hidden

_URL = re.compile(r"\s*https?://", re.IGNORECASE)
_ARCHIVE = re.compile(r".*\.(w?arc|wacz|gxl)(\.(gz|zst))?", re.IGNORECASE)


class Listing(TypedDict):
    folders: list[str]
    archives: list[str]
    pages: int
    """How many HTML files lie directly in it."""


class StartFolder:
    def __init__(self, top: Path) -> None:
        self.top = top.resolve()

    def source(self, name: str) -> str:
        """As `ingest` must be given it: a URL, or a path that nothing will lead elsewhere."""
        return name.strip() if _URL.match(name) else str(self._path(name))

    def within(self, name: str) -> list[str]:
        """The folders and archives that a folder holds, as a corpus does."""
        found = self.listing(name)
        if not (names := [*found["folders"], *found["archives"]]):
            raise SourceError(f"There is no folder or archive in {name!r}.")
        return [str(self._path(name) / each) for each in names]

    def listing(self, name: str) -> Listing:
        try:
            names = sorted(os.listdir(folder := self._path(name)))  # noqa: PTH208
        except OSError as error:
            raise SourceError(f"Cannot list {name!r}: {error.strerror}.") from error
        paths = [folder / each for each in names if each.isprintable()]
        paths = [path for path in paths if self._is_offered(path)]
        return Listing(
            folders=[path.name for path in paths if path.is_dir()],
            archives=[it.name for it in paths if _ARCHIVE.fullmatch(it.name)],
            pages=sum(path.suffix.lower() in (".html", ".htm") for path in paths),
        )

    def _path(self, name: str) -> Path:
        path = self.top / name.strip()
        # One message, so that it does not tell what exists elsewhere.
        if not (name.strip() and self._is_offered(path)):
            raise SourceError(
                f"There is no folder or archive {name!r} in {self.top}, and the page reads none"
                " that is elsewhere or hidden; `logosdb ingest SOURCE` does. A URL begins with"
                " https:// or http://."
            )
        return path.resolve()

    def _is_offered(self, path: Path) -> bool:
        try:
            return not is_hidden(path.resolve(strict=True).relative_to(self.top).as_posix())
        except (OSError, RuntimeError, ValueError):
            return False
