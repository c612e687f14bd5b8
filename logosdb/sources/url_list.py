"""A text file of URLs. Those of one host are one site, whose crawl starts from each of them."""

import re
from os.path import commonprefix
from pathlib import Path

from logosdb.errors import SourceError
from logosdb.sources.crawl.start_url import source_of, target_of
from logosdb.urls import folder_of, host_of, origin_of
from logosdb.user_files import read_text

_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_HEAD_BYTES = 64 * 1024
_PADDING = " \t\"',;\ufeff\x1a"


def is_url_list(path: Path) -> bool:
    """Whether its first line, comments aside, is a URL. A column's name may stand above that."""
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    return any(_URL.fullmatch(line) for _, line in _lines(head)[:2])


def read_url_list(path: Path) -> list[list[str]]:
    """For each host its URLs, the one nearest to the top first."""
    by_host: dict[str, dict[str, None]] = {}
    for place, (number, line) in enumerate(_lines(read_text(path))):
        if _URL.fullmatch(line):
            by_host.setdefault(host_of(source_of(line)), {})[line] = None
        elif place:
            raise SourceError(
                f"Line {number} of {path} is no URL. Give one on each line, with http:// or https://."
            )
    return [
        sorted(urls, key=lambda url: folder_of(source_of(url)).count("/") - url.endswith("/") / 2)
        for urls in by_host.values()
    ]


def common_folder(urls: list[str]) -> str:
    paths = [target_of(folder_of(source_of(url))) for url in urls]
    return folder_of(origin_of(source_of(urls[0])) + commonprefix(paths))  # noqa: RUF071


def _lines(text: str) -> list[tuple[int, str]]:
    lines = (
        (number, line.strip(_PADDING).strip()) for number, line in enumerate(text.splitlines(), 1)
    )
    return [(number, line) for number, line in lines if line and not line.startswith("#")]
