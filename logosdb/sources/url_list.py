"""A list or a table of URLs. Those of one host are one site, whose crawl starts from each."""

import re
from contextlib import suppress
from os.path import commonprefix
from pathlib import Path

from logosdb.errors import SourceError
from logosdb.sources.crawl.start_url import source_of, target_of
from logosdb.urls import folder_of, host_of, origin_of
from logosdb.user_files import NoHeaderError, headless_rows, read_text, table_rows

_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_HEAD_BYTES = 64 * 1024
_PADDING = " \t\"',;\ufeff\x1a"
_COLUMN = re.compile(r"urls?|address|link|web ?site", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;\t|]")
_LATER_URL = re.compile(_SEPARATOR.pattern + r"\"?https?://", re.IGNORECASE)
_HEADER_LINES = 5


def is_url_list(path: Path) -> bool:
    """Whether it begins with a URL or a table's row. Comments or a name may stand above that."""
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    rows = [
        [cell.strip(_PADDING) for cell in _SEPARATOR.split(line)]
        for _, line in _lines(head)[:_HEADER_LINES]
    ]
    return any(_URL.fullmatch(cell) for row in rows[:2] for cell in row) or any(
        map(_is_header, rows)
    )


def read_url_list(path: Path) -> list[list[str]]:
    """For each host its URLs, the one nearest to the top first."""
    by_host: dict[str, dict[str, None]] = {}
    for number, line in _entries(read_text(path), path):
        if _URL.fullmatch(line):
            by_host.setdefault(host_of(source_of(line)), {})[line] = None
        else:
            raise SourceError(
                f"Line {number} of {path} is no URL. Give one on each line, with http:// or https://."
            )
    if not by_host:
        raise SourceError(f"{path} has no URL below its header.")
    return [
        sorted(urls, key=lambda url: folder_of(source_of(url)).count("/") - url.endswith("/") / 2)
        for urls in by_host.values()
    ]


def common_folder(urls: list[str]) -> str:
    paths = [target_of(folder_of(source_of(url))) for url in urls]
    return folder_of(origin_of(source_of(urls[0])) + commonprefix(paths))  # noqa: RUF071


def _entries(text: str, path: Path) -> list[tuple[int, str]]:
    """The numbered lines or cells that must be URLs."""
    with suppress(NoHeaderError):
        rows = table_rows(text, str(path), _is_header)
        cells = ((number, row[next(filter(_COLUMN.fullmatch, row))]) for number, row in rows)
        return [(number, cell) for number, cell in cells if cell]
    lines = _lines(text)
    # A URL may hold a comma, so further columns would pass as a part of it.
    is_plain = all(_URL.fullmatch(line) and not _LATER_URL.search(line) for _, line in lines)
    if path.suffix.lower() in (".csv", ".tsv") or not is_plain:
        lines = _column_of_urls(headless_rows(text), path) or lines
    return lines[1:] if lines and not _URL.fullmatch(lines[0][1]) else lines


def _column_of_urls(rows: list[tuple[int, list[str]]], path: Path) -> list[tuple[int, str]]:
    places = {at for _, cells in rows for at, cell in enumerate(cells) if _URL.fullmatch(cell)}
    if len(places) > 1:
        raise SourceError(f"{path} has several columns of URLs. Name the one to crawl `url`.")
    return [(number, row[at]) for at in places for number, row in rows if any(row[at : at + 1])]


def _is_header(cells: list[str]) -> bool:
    names = [cell for cell in cells if cell]
    return (
        len(names) > 1
        and any(map(_COLUMN.fullmatch, names))
        and not any(_URL.match(name) or name.startswith("# ") for name in names)
    )


def _lines(text: str) -> list[tuple[int, str]]:
    lines = (
        (number, line.strip(_PADDING).strip()) for number, line in enumerate(text.splitlines(), 1)
    )
    return [(number, line) for number, line in lines if line and not line.startswith("#")]
