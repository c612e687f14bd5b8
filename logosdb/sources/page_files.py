"""The images, stylesheets and fonts that pages load. A database holds none of them."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from logosdb.dom.limits import MAX_PAGE_BYTES
from logosdb.privacy import is_hidden

STYLESHEET = "text/css"
_TYPES = {
    ".css": STYLESHEET,
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
    ".ico": "image/x-icon",
    **{f".{name}": f"image/{name}" for name in ("apng", "avif", "bmp", "gif", "jpeg", "png")},
    ".webp": "image/webp",
    **{f".{name}": f"font/{name}" for name in ("otf", "ttf", "woff", "woff2")},
}


class PageFile(NamedTuple):
    media_type: str
    body: bytes


def media_type_of(name: str, content_type: str | None = None) -> str | None:
    """Of a URL or a file's name; None for all but images, stylesheets and fonts."""
    stated = (content_type or "").partition(";")[0].strip().lower()
    if stated in _TYPES.values():
        return stated
    if "html" in stated:  # an error page
        return None
    # wget keeps a query in the name, and may add the suffix after it.
    names = (name.partition("?")[0], name)
    return next(filter(None, (_TYPES.get(PurePosixPath(it).suffix.lower()) for it in names)), None)


def file_in_folder(folder: Path, paths: Iterable[str]) -> PageFile | None:
    """The first that is there. Never one that is hidden, outside the folder, or of another kind."""
    for path in paths:
        try:
            top, file = folder.resolve(), Path(os.path.realpath(folder / path))
            # A symbolic link's own name says nothing of what it leads to.
            media_type = media_type_of(file.name)
            is_public = not is_hidden(path) and not is_hidden(file.relative_to(top).as_posix())
            if media_type and is_public and file.is_file():
                is_small = file.stat().st_size <= MAX_PAGE_BYTES
                return PageFile(media_type, file.read_bytes()) if is_small else None
        except (OSError, ValueError):
            continue
    return None
