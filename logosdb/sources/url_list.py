"""A list or a table of URLs. Those of one host are one site, whose crawl starts from each."""

import re
from contextlib import suppress
from os.path import commonprefix
from pathlib import Path

from logosdb.errors import SourceError
from logosdb.sources.crawl.start_url import source_of, target_of
from logosdb.urls import folder_of, host_of, origin_of
from logosdb.user_files import NoHeaderError, read_text, table_rows

_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_HEAD_BYTES = 64 * 1024
_PADDING = " \t\"',;\ufeff\x1a"
_COLUMN = re.compile(r"urls?|address|link|web ?site", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;\t|]")
_HEADER_LINES = 5


def is_url_list(path: Path) -> bool:
    """Whether it begins with a URL or a table's header. Comments or a name may stand above that."""
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    lines = [line for _, line in _lines(head)]
    return any(map(_URL.fullmatch, lines[:2])) or any(
        _is_header([cell.strip(_PADDING) for cell in _SEPARATOR.split(line)])
        for line in lines[:_HEADER_LINES]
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
    if not lines or _URL.fullmatch(lines[0][1]):
        return lines
    (_, header), *below = lines
    # A URL may hold a comma, so further columns would pass as a part of it.
    if (separator := _SEPARATOR.search(header)) and all(separator[0] in it for _, it in below):
        raise SourceError(f"{path} has several columns. Name the one with the URLs `url`.")
    return below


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
