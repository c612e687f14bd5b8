"""The file and the line at which a fault is mended."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from logosdb.audit.faults import Fault
from logosdb.audit.subject import Subject
from logosdb.dom.encodings import decode
from logosdb.dom.limits import MAX_PAGE_BYTES
from logosdb.store.graph.pages import StoredPage, read_served
from logosdb_schema.findings import Check

_TAG_WITH = r"<{}\s[^<>]*?{}"
_TITLE, _ROBOTS = "<title", _TAG_WITH.format("meta", r"name\s*=\s*[\"']?robots")
_CANONICAL = _TAG_WITH.format("link", r"rel\s*=\s*[\"']?canonical")
_JSON_LD = _TAG_WITH.format("script", r"application/ld\+json")
_TAGS: dict[Check, str] = {
    "duplicate-title": _TITLE,
    "missing-title": rf"{_TITLE}|<head\b",
    "duplicate-description": _TAG_WITH.format("meta", r"name\s*=\s*[\"']?description"),
    "missing-description": r"<head\b",
    "broken-canonical": _CANONICAL,
    "redirected-canonical": _CANONICAL,
    "noindex-in-sitemap": _ROBOTS,
}
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ESCAPES = {"&": "&(?:amp;|#0*38;|#x26;)?", "'": "(?:'|&#0*39;|&#x27;|&apos;)", '"': '(?:"|&quot;)'}
_NAMES = re.compile(r"(?:href|src|poster|data|url)\s*=\s*[\"']?\s*$", re.IGNORECASE)
_IN_A_LIST = re.compile(r"(?:srcset\s*=\s*[\"']?|[,(]\s*[\"']?|import\s*[\"'])\s*$", re.IGNORECASE)


class Places:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._html = lru_cache(maxsize=16)(self._read_html)

    def of(self, fault: Fault) -> tuple[str | None, int | None]:
        page = fault.pages[0]
        if fault.check == "sitemap-mismatch":
            rest = self._subject.scope.remainder(fault.target or "") or ""
            return self._in_file("sitemap.xml", f"/{rest}<")
        if fault.stylesheet:
            rest = self._subject.scope.remainder(fault.stylesheet) or ""
            return self._in_file(unquote(rest.partition("?")[0]), fault.written[page])
        return _shown(self._subject.file(page.path)), self._line(fault, page)

    def _in_file(self, path: str, text: str) -> tuple[str | None, int | None]:
        if (file := self._subject.file(path)) is None:
            return None, None
        try:
            with file.open("rb") as stream:
                before, found, _ = stream.read(MAX_PAGE_BYTES).partition(
                    text.encode(errors="replace")
                )
        except OSError:
            return _shown(file), None
        return _shown(file), before.count(b"\n") + 1 if found else None

    def _line(self, fault: Fault, page: StoredPage) -> int | None:
        if written := fault.written.get(page, "").strip():
            return _line_of_address(self._html(page), written)
        if fault.check == "invalid-json-ld":
            faults = self._subject.profiles[page.id].markup.json_ld_faults
            place, within = next(it[1:] for it in faults if it[0] == fault.detail)
            line = _line_of_tag(self._html(page), _JSON_LD, place)
            return line and line + within
        if fault.check == "multiple-h1":
            return _line_of_tag(self._html(page), r"<h1\b", 1)
        return _line_of_tag(self._html(page), _TAGS[fault.check]) if fault.check in _TAGS else None

    def _read_html(self, page: StoredPage) -> str:
        """As it was served, with nothing left of comments but their line breaks."""
        if (source := self._subject.source(page)) is None:
            return ""
        body = dict(read_served(self._subject.run, [page])).get(page.id, source.body)
        html = decode(body, source.encoding).replace("\r\n", "\n").replace("\r", "\n")
        return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), html)


def _line_of_tag(html: str, pattern: str, place: int = 0) -> int | None:
    starts = [found.start() for found in re.finditer(pattern, html, re.IGNORECASE)]
    return html.count("\n", 0, starts[place]) + 1 if place < len(starts) else None


def _line_of_address(html: str, address: str) -> int | None:
    """Where it is an attribute's whole value, or stands in a `srcset` or in CSS."""
    spelling = "".join(_ESCAPES.get(it) or re.escape(it) for it in address[:500])
    for found in re.finditer(spelling + r"(?=[\s\"'>),])" * (len(address) <= 500), html):
        before = html[max(0, found.start() - 80) : found.start()]
        is_shown_as_code = before.rfind("&lt;") > before.rfind("<")
        if (_NAMES.search(before) or _IN_A_LIST.search(before)) and not is_shown_as_code:
            return html.count("\n", 0, found.start()) + 1
    return None


def _shown(file: Path | None) -> str | None:
    """From the current folder if it lies there, as CI services want it."""
    if file is None:
        return None
    here = Path.cwd()
    return (file.relative_to(here) if file.is_relative_to(here) else file).as_posix()
