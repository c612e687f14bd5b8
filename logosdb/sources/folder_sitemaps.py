"""What the sitemaps in a folder list. They name the host where it is published, not ours."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from logosdb.dom.limits import MAX_PAGE_BYTES
from logosdb.portable_urls import portable
from logosdb.sources.mirror import File
from logosdb.urls import Scope, is_web, resolve

_SITEMAP = re.compile(r"[\w-]*sitemap[\w.-]*\.xml(\.gz)?", re.IGNORECASE)
_SAMPLE = 200
_GZIP_OR_ZLIB = 47


def listed_urls(files: list[File], base_url: str) -> list[str]:
    """As URLs below `base_url`."""
    sitemaps = (file for file in files if _SITEMAP.fullmatch(file.path))
    urls = list(dict.fromkeys(url for file in sitemaps for url in _urls(file)))
    if any(url.startswith(base_url) for url in urls):
        return [url for url in urls if url.startswith(base_url)]
    scope = Scope(base_url)
    names = {_name(file.document.url, scope) for file in files if file.is_page} if urls else set()
    votes = Counter(
        url[: slash.end()]
        for url in urls[:_SAMPLE]
        for slash in list(re.finditer("/", url))[2:]
        if _name(base_url + url[slash.end() :], scope) in names
    )
    published = min(votes, key=lambda prefix: (-votes[prefix], len(prefix)), default=None)
    return [
        base_url + it[len(published) :] for it in urls if published and it.startswith(published)
    ]


def _name(url: str, scope: Scope) -> str:
    return portable(url, scope).removesuffix(".html").rstrip("/")


def _urls(file: File) -> Iterator[str]:
    from logosdb.sources.crawl.sitemaps import entries

    with suppress(OSError, ValueError, zlib.error), file.real.open("rb") as stream:
        body = stream.read(MAX_PAGE_BYTES)
        if file.path.endswith(".gz"):
            body = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, MAX_PAGE_BYTES)
        for text, is_sitemap in entries(body):
            if not is_sitemap and (url := resolve(text)) and is_web(url):
                yield url.partition("#")[0]
