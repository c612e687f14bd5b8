"""File names that are safe on every system, stay in the folder, and last from build to build."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from logosdb.store.graph.pages import StoredPage
from logosdb.urls import Scope

MANIFEST = ".logosdb-build.json"
STYLESHEET = "logosdb.css"

_PAGE_SUFFIXES = (".html", ".htm", ".shtml")
WELL_KNOWN = ".well-known"
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*\ud800-\udfff\ufffe\uffff]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_NAME_BYTES = 200
_PATH_BYTES = 700


def preferred_name(page: StoredPage, scope: Scope) -> str:
    """The page's path, changed only as far as a static HTML file needs."""
    path, _, query = page.path.partition("?")
    steps = path.split("/")
    if scope.remainder(page.url) == page.path:  # not a file's path, but a piece of a URL
        steps, query = list(map(unquote, steps)), unquote(query)
    *folders, name = steps
    name = name or "index.html"
    if query:
        name = f"{stem(name)}-{query}"
    if not name.lower().endswith(_PAGE_SUFFIXES):
        name += ".html"
    return safe_path([*filter(None, folders), name])


def safe_path(steps: Sequence[str]) -> str:
    path = "/".join(map(_safe_step, steps))
    return path if len(path.encode()) <= _PATH_BYTES else _marked(_safe_step(steps[-1]), path)


def _safe_step(step: str) -> str:
    safe = step if step == WELL_KNOWN else _UNSAFE.sub("_", step) or "_"
    if _DEVICE.match(safe):
        safe = "_" + safe
    return safe if len(safe.encode()) <= _NAME_BYTES else _marked(safe, step)


def stem(path: str) -> str:
    return path.rpartition(".")[0] if path.lower().endswith(_PAGE_SUFFIXES) else path


def slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60].strip("-") or "section"


def _marked(path: str, identity: str) -> str:
    """With a short hash before the suffix. A counter would shift when pages come and go."""
    folder, slash, name = path.rpartition("/")
    start, suffix = re.fullmatch(r"(.*?)(\.\w{1,8})?", name, re.DOTALL).groups("")  # type: ignore[union-attr]
    start = start.encode()[: _NAME_BYTES // 2].decode(errors="ignore")
    mark = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:8]
    return f"{folder}{slash}{start}-{mark}{suffix}"


def _folded(path: str) -> str:
    """Equal for names that macOS or Windows takes for one."""
    return unicodedata.normalize("NFC", path).casefold()


def folders_above(path: str) -> list[str]:
    return [path[:end] for end, character in enumerate(path) if character == "/"]


class FileNames:
    """Hands out each name once. Where a file and a folder want one name, the folder gets it."""

    def __init__(self, settings: Iterable[str]) -> None:
        self._files = {MANIFEST, STYLESHEET}
        self._folders = {_folded(folder) for wish in settings for folder in folders_above(wish)}

    def take(self, wish: str, identity: str) -> str:
        name = wish
        if any(_folded(folder) in self._files for folder in folders_above(name)):
            name = _marked(name.rpartition("/")[2], identity)
        while _folded(name) in self._files or _folded(name) in self._folders:
            name = _marked(name, identity + name)
        self._files.add(_folded(name))
        self._folders.update(map(_folded, folders_above(name)))
        return name
