"""Checks a crawl's options before the first request. No message repeats a login's value."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

from logosdb.errors import SourceError
from logosdb.files import check_writable
from logosdb.sources.options import CrawlOptions

MAX_CONCURRENCY = 64

_TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_COOKIE_NAME = re.compile(r"[^\x00-\x20\x7f;=\ud800-\udfff]+")
_NOT_IN_A_HEADER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")
# Copied from a browser with the login, these would make pages come empty or in part.
_RESERVED_HEADERS = (
    *("content-length", "transfer-encoding", "range", "if-range"),
    *("if-none-match", "if-modified-since"),
)


def validate(crawl: CrawlOptions) -> None:
    _check_count("--max-pages", crawl.max_pages, 1)
    if crawl.max_depth is not None:
        _check_count("--max-depth", crawl.max_depth, 0)
    _check_count("--concurrency", crawl.concurrency, 1)
    if crawl.concurrency > MAX_CONCURRENCY:
        raise SourceError(f"--concurrency must be at most {MAX_CONCURRENCY}.")
    if not _is_number(crawl.delay) or crawl.delay < 0:
        raise SourceError(f"--delay must be a number of seconds, 0 or more, not {crawl.delay!r}.")
    if not _is_number(crawl.timeout) or crawl.timeout <= 0:
        raise SourceError(f"--timeout must be a number of seconds above 0, not {crawl.timeout!r}.")
    _check_patterns("--include", crawl.include)
    _check_patterns("--exclude", crawl.exclude)
    _check_headers(crawl.headers)
    _check_cookies(crawl.cookies)
    if crawl.warc is not None:
        _check_warc(Path(crawl.warc))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _check_count(flag: str, value: object, least: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < least:
        raise SourceError(f"{flag} must be a whole number, {least} or more, not {value!r}.")


def _check_patterns(flag: str, patterns: object) -> None:
    if not isinstance(patterns, list | tuple | set | frozenset):
        raise SourceError(f"{flag} takes a list of patterns, such as ['/blog/'], not {patterns!r}.")
    for pattern in patterns:
        if not isinstance(pattern, str) or not pattern:
            raise SourceError(f"{flag} needs a pattern, such as '/blog/', not {pattern!r}.")


def _check_headers(headers: object) -> None:
    if not isinstance(headers, Mapping):
        raise SourceError("Give headers as a mapping of names to values.")
    for name, value in headers.items():
        if not isinstance(name, str) or not _TOKEN.fullmatch(name):
            raise SourceError("A header's name is not valid. Write --header 'Name: value'.")
        if not isinstance(value, str) or _NOT_IN_A_HEADER.search(value):
            raise SourceError(f"The value of the header {name} must be one line of text.")
        if name.lower() in _RESERVED_HEADERS:
            raise SourceError(f"The header {name} keeps pages from coming whole. Leave it out.")


def _check_cookies(cookies: object) -> None:
    if not isinstance(cookies, Mapping):
        raise SourceError("Give cookies as a mapping of names to values.")
    for name, value in cookies.items():
        if not isinstance(name, str) or not _COOKIE_NAME.fullmatch(name):
            raise SourceError("A cookie's name is not valid. Write --cookie NAME=VALUE.")
        if not isinstance(value, str) or _NOT_IN_A_HEADER.search(value):
            raise SourceError(f"The value of the cookie {name} must be one line of text.")


def _check_warc(path: Path) -> None:
    """The file is written last, so what can go wrong with it is better known now."""
    if path.suffix.lower() == ".wacz":
        raise SourceError(
            f"Cannot write {path}: the file would be a WARC, not a WACZ."
            " Give --warc a file such as crawl.warc.gz."
        )
    check_writable(path)
