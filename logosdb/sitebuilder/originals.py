"""Images and documents: a database holds pages alone, so these come from the site's folder."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import unquote

from logosdb.dom.signatures import HEAD_BYTES, begins_as_html
from logosdb.dom.tree import Source
from logosdb.privacy import has_server_code, is_hidden
from logosdb.sitebuilder.active_xml import without_scripts
from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.sites import StoredSite
from logosdb.urls import Scope

# Copied, these would be markup that nobody has sanitised, or a program that a server runs.
_ACTIVE = re.compile(
    r"\.((?:[sxpmr]|cs|vb)?html?|xht|mht|hta|swf|svgz|xslt?|php\d?|phps|pht|phar|as[aph]x?|as[cm]x"
    r"|jsp[xf]?|cf[mc]|f?cgi|erb)(?![a-z0-9])",
    re.IGNORECASE,
)
# A browser opens these as documents, and runs their scripts.
_XML = re.compile(r"\.(svg|xml|rss|atom|rdf|mml|xsd|xul)(?![a-z0-9])", re.IGNORECASE)
_SEARCHED_BYTES = 16 * 2**20


def source_folder(site: StoredSite, sample: Iterable[tuple[StoredPage, Source]]) -> Path | None:
    """The folder that the site was loaded from, if it still holds one of its pages as stored.

    A GXL file can name any folder as its source, and must not get that folder's files published.
    """
    folder = Path(site.source)
    if not folder.is_absolute() or not os.path.isdir(folder):  # noqa: PTH112
        return None
    for page, source in sample:
        file = _file_in(folder.resolve(), page.path)
        if file and file.stat().st_size == len(source.body) > 0 and _read(file) == source.body:
            return folder
    return None


class Originals:
    """Without a folder, the `earlier` build's copies serve: they may be the last there are."""

    def __init__(
        self,
        folder: Path | None,
        earlier: Callable[[str], Path | None],
        scope: Scope,
        root: StoredPage,
        *,
        is_whole_site: bool,
    ) -> None:
        self._is_whole_site = is_whole_site
        self._folder, self._earlier = folder and folder.resolve(), earlier
        # With `--scope`, paths start above the scope.
        base = root.url.rsplit("/", root.path.count("/") + 1)[0] + "/"
        is_above = unquote(root.url) == unquote(base) + root.path and scope.prefix in Scope(base)
        self._base = Scope(base) if is_above else scope

    def path_of(self, url: str) -> str | None:
        """Where the site has `url` below its top, or None for a URL elsewhere."""
        remainder = self._base.remainder(url)
        return None if remainder is None else unquote(remainder.partition("?")[0])

    def never_had(self, path: str) -> bool:
        """Whether the old site is known to lack this file."""
        if self._folder is None or not self._is_whole_site:
            return False
        return not os.path.lexists(self._folder / path.lstrip("/"))

    def file(self, path: str, name: str) -> Path | bytes | None:
        """What to copy to `name`."""
        last = name.rpartition("/")[2]
        if _ACTIVE.search(last) or is_hidden(path):
            return None
        file = _file_in(self._folder, path) if self._folder else self._earlier(name)
        head = _read(file, HEAD_BYTES) if file else None
        if file is None or head is None or begins_as_html(head):
            return None
        is_text = b"\0" not in head and not head.startswith(b"%PDF")
        if is_text and has_server_code(last, _read(file, _SEARCHED_BYTES) or b""):
            return None
        if _XML.search(last) or b"<svg" in head:
            return _inert(file, last)
        return file


def _inert(file: Path, name: str) -> Path | bytes | None:
    """A drawing is worth having without its scripts. Other XML is copied whole or not at all."""
    data = _read(file) or b""
    safe = without_scripts(data)
    if safe is data or (safe is None and "." in name and not _XML.search(name)):
        return file  # the latter only quotes SVG, as a style sheet may
    return safe if name.lower().endswith(".svg") else None


def _file_in(folder: Path, path: str) -> Path | None:
    """Never a hidden file, nor one that `..` or a symbolic link puts outside the folder."""
    try:
        file = (folder / path).resolve()
        is_public = not is_hidden(file.relative_to(folder).as_posix())
        return file if file.is_file() and is_public else None
    except (OSError, RuntimeError, ValueError):
        return None


def _read(file: Path, size: int = -1) -> bytes | None:
    try:
        with file.open("rb") as stream:
            return stream.read(size)
    except OSError:
        return None
