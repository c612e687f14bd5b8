"""What HTTrack writes into pages, and the pages that it writes itself."""

import html
import re
from pathlib import Path

from logosdb.sources.recorded import text_of

_MIRRORED = re.compile(
    rb"<!-- Mirrored from ([^\r\n<]{1,4096}?) by HTTrack Website Copier/[^<>]{0,200}-->"
)
_CHARSET = re.compile(
    rb'<!-- Added by HTTrack --><meta http-equiv="content-type" content="([^"<>]*)" ?/?>'
    rb"<!-- /Added by HTTrack -->"
)
_ADDED = re.compile(rb"(?:\r?\n)?(?:%s|%s)(?:\r?\n)?" % (_MIRRORED.pattern, _CHARSET.pattern))
_CREATED = b"<!-- Created by HTTrack Website Copier/"
_INDEX = b"<!-- Mirror and index made by HTTrack Website Copier/"
_MOVED = re.compile(rb'CONTENT="0; ?URL=([^"]*)">\s*<TITLE>Page has moved', re.IGNORECASE)


def mirrored_from(head: bytes) -> str | None:
    """The URL in a page's comment, mostly without its scheme."""
    found = _MIRRORED.search(head)
    return text_of(found[1]) if found else None


def added_content_type(head: bytes) -> str | None:
    found = _CHARSET.search(head)
    return text_of(found[1]) if found else None


def moved_to(head: bytes) -> str | None:
    """Where the stub that stands for a redirect leads."""
    found = _MOVED.search(head) if _CREATED in head else None
    return html.unescape(text_of(found[1])) if found else None


def is_httracks_own(head: bytes) -> bool:
    """Its index of the project, or its page for links that lead outside."""
    return (_INDEX in head or _CREATED in head) and not moved_to(head) and not mirrored_from(head)


def read_page(file: Path) -> bytes:
    """Without HTTrack's comments, whose URL and time would make equal pages differ."""
    return _ADDED.sub(b"", file.read_bytes())
